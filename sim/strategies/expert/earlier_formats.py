"""Turns the policy files of earlier releases into today's form as they are read."""

from collections.abc import Sequence

from sim.core.moves import DRAW, FLIP, JUST_FLIP, PASS
from sim.strategies.expert.network import Weights
from sim.strategies.expert.wiring import Wiring

_SIZE = "players_2 players_3 players_4 players_many"
_GOLF = f"""{_SIZE} points_lowest points_low points_middle points_high points_highest decks pairs_none
    negative_pairs_kept four_alike failed_knock_points_to_8 failed_knock_points failed_knock_double
    failed_knock_worst toss_taken"""
FORMAT_2_TABLE_INPUTS = {
    "scat": f"""{_SIZE} three_of_a_kind_scores three_of_a_kind_beats_30 failed_knock_one_life
        failed_knock_one_life_of_two_players tied_knocker_loses min_knock_over_14 min_knock_over_18
        min_knock_over_22 min_knock_over_26 first_turn_knock empty_stock_reshuffle knocker_needs_highest
        knocker_needs_highest_of_many discard_taken""".split(),
    "golf4": f"{_GOLF} pairs_not_in_rows pairs_anywhere pair_once".split(),
    "golf6": f"""{_GOLF} opening_flips flip_after_toss flip_optional flip_after_toss_of_taken flip_as_turn
        last_turn""".split(),
}
"""Format 2 gave only their number."""
FORMAT_1_FEATURES = {"golf4": "every_rank", "golf6": "every_rank"}


def without_later_moves(wiring: Wiring, layers: Sequence[Weights]) -> tuple[Weights, ...]:
    """Format 1 never flips as a turn or passes, and never learned the outputs of those moves.

    They become copies of their decision's first output, which is always legal and wins a tie.
    """
    *hidden, last = (layer.copy() for layer in layers)
    for decision, move in ((DRAW, JUST_FLIP), (FLIP, PASS)):
        head = last[:, wiring.head(decision)]
        head[:, move] = head[:, 0]
    return (*hidden, last)
