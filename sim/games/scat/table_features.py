"""The rules and the size of a Scat table, as inputs of a policy for any table."""

from sim.games.network_inputs import ONE, flag, size_features
from sim.games.scat.rules import ScatRules


def table_features(rules: ScatRules, players: int) -> tuple[int, ...]:
    # Of two players, one who is not lowest is highest.
    must_be_highest = rules.knocker_needs == "highest" and players > 2
    return (
        *size_features(players),
        flag(rules.three_of_a_kind > 0),
        flag(rules.three_of_a_kind > 30),
        flag(rules.failed_knock_lives == 1),
        flag(rules.failed_knock_lives == 1 and players == 2),
        flag(rules.tied_knocker == "loses"),
        *(min(max(4 * (rules.min_knock - start), 0), ONE) for start in (14, 18, 22, 26)),
        flag(not rules.first_turn_knock),
        flag(rules.reshuffles),
        flag(must_be_highest),
        4 * (players - 3) * must_be_highest,
        flag(rules.discard_taken),
    )
