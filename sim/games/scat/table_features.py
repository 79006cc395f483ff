"""The options of Scat that a policy for any table learns better from inputs of their own."""

from sim.games.network_inputs import ONE, TableFeatures, flag
from sim.games.scat.rules import ScatRules


def table_features(rules: ScatRules, players: int) -> TableFeatures:
    # Of two players, one who is not lowest is highest.
    must_be_highest = rules.knocker_needs == "highest" and players > 2
    return {
        "three_of_a_kind": {
            "three_of_a_kind_scores": flag(rules.three_of_a_kind > 0),
            "three_of_a_kind_beats_30": flag(rules.three_of_a_kind > 30),
        },
        "failed_knock_lives": {
            "failed_knock_one_life": flag(rules.failed_knock_lives == 1),
            "failed_knock_one_life_of_two_players": flag(rules.failed_knock_lives == 1 and players == 2),
        },
        "min_knock": {
            f"min_knock_over_{start}": min(max(4 * (rules.min_knock - start), 0), ONE)
            for start in (14, 18, 22, 26)
        },
        "knocker_needs": {
            "knocker_needs_highest": flag(must_be_highest),
            "knocker_needs_highest_of_many": 4 * (players - 3) * must_be_highest,
        },
    }
