"""What a counter-strategy sees of a Golf view beyond the expert's features."""

from typing import Any

from sim.core.moves import NO_CARD
from sim.games.golf.features import copies_left, unseen_in_a_deck
from sim.games.golf.scoring import SECRET, UNKNOWN
from sim.games.golf.view import GolfView
from sim.games.network_inputs import flag, is_value, own_turn_of
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, pick

ROUNDS_OF_TURNS = tuple(range(2, 12))


@inlined
def _rival_slot(slot: int, view: GolfView) -> Any:
    rank, given_up = item(view.rival_layouts[0], slot), item(view.rival_given_up[0], slot)
    return (
        flag(rank == UNKNOWN),
        flag(rank == SECRET),
        pick(rank >= 0, byte(2 * item(view.rival_points[0], slot)), 0),
        byte(4 * copies_left(rank, unseen_in_a_deck(view))),
        pick(given_up >= 0, byte(2 * item(view.rank_points, given_up)), 0),
    )


@inlined
def _scarcity(count: int) -> int:
    return byte(12 - 4 * count)


@inlined
def finer_features(view: GolfView) -> Any:
    """What the expert's features blur: each rank's count, the rival's slots, the exact card and turn."""
    offered = pick(view.drawn == NO_CARD, view.top, view.drawn)
    exact = each(is_value, indices(view.unseen), offered), each(is_value, ROUNDS_OF_TURNS, own_turn_of(view))
    return each(_scarcity, unseen_in_a_deck(view)), each(_rival_slot, indices(view.layout), view), exact
