"""The options of Golf that a policy for any table learns better from inputs of their own."""

from sim.core.cards import RANK_NAMES
from sim.games.golf.layouts import MIDDLE_LAYOUT, SMALL_LAYOUT
from sim.games.golf.rules import GolfRules
from sim.games.network_inputs import TableFeatures, flag

TWO, JACK, QUEEN, JOKER = (RANK_NAMES.index(name) for name in ("2", "J", "Q", "JK"))
USUAL_POINTS = {TWO: (-2, 2), JACK: range(21), QUEEN: range(21), JOKER: range(-5, 1)}
"""What the expert has learned to play with. Of the other ranks, one may have one of BONUS_POINTS."""
BONUS_POINTS = range(-5, 1)
# Parts of the deck from its lowest card up, in eighths, and the mean card of each in most decks.
_PARTS = {
    "points_lowest": (0, 1, -1),
    "points_low": (1, 2, 1),
    "points_middle": (2, 4, 4),
    "points_high": (4, 6, 7),
    "points_highest": (6, 8, 10),
}


def unusual_rules(rules: GolfRules) -> str | None:
    """What lies outside the expert's training, in words."""
    if rules.deck.numbered:
        return None
    points = dict(enumerate(rules.points[: JOKER + (rules.jokers > 0)]))
    odd = [rank for rank in points if points[rank] not in USUAL_POINTS.get(rank, [GolfRules.points[rank]])]
    if not odd or (len(odd) == 1 and odd[0] != JOKER and points[odd[0]] in BONUS_POINTS):
        return None
    return f"these card values ({', '.join(f'{RANK_NAMES[rank]} at {points[rank]}' for rank in odd)})"


def _deck_features(rules: GolfRules) -> dict[str, int]:
    deck = sorted(rules.points[:JOKER] * 4 * rules.decks + rules.points[JOKER:] * rules.jokers)
    features = {}
    for name, (start, end, usual) in _PARTS.items():
        part = deck[len(deck) * start // 8 : len(deck) * end // 8]
        features[name] = 4 * sum(part) // len(part) - 4 * usual
    features["points_highest"] //= 2
    return features


def table_features(rules: GolfRules, players: int) -> TableFeatures:
    pairing, penalty, flips = rules.pairing, rules.failed_knock_points, rules.flip_after_toss
    pairs = {"pairs_none": flag(not pairing.column_pairs)}
    if rules.hand_size == SMALL_LAYOUT:
        pairs["pairs_not_in_rows"] = flag(not pairing.row_pairs)
        pairs["pairs_anywhere"] = flag(pairing.diagonal_pairs)
    elif "row_pairs" in rules.layout.extras:
        pairs["pairs_in_rows"] = flag(pairing.row_pairs)
    # The features of wider layouts tell of this, and only in a match.
    leader = {"next_leader_finisher": flag(rules.finisher_leads)} if rules.hand_size <= MIDDLE_LAYOUT else {}
    return {
        "next_leader": leader,
        "points": {} if rules.deck.numbered else _deck_features(rules),
        "jokers": {},  # They are part of the deck.
        "pairs": pairs,
        "pair_once": {"pair_once": flag(pairing.row_pairs and rules.pair_once)},
        "four_alike": {"four_alike": -(rules.four_alike or 0) // 2},
        "failed_knock": {
            "failed_knock_double": flag(rules.failed_knock == "double"),
            # Of two players, one who fails is the worst already.
            "failed_knock_worst": flag(rules.failed_knock == "worst" and players > 2),
        },
        "failed_knock_points": {
            "failed_knock_points_to_8": 2 * min(penalty, 8),
            "failed_knock_points": penalty,
        },
        "opening_flips": {"opening_flips": 8 * (2 - rules.opening_flips)},
        "flip_after_toss": {
            "flip_after_toss": flag(flips),
            "flip_after_toss_of_taken": flag(flips and rules.toss_taken),
        },
        "flip_optional": {
            "flip_optional": flag(flips and bool(rules.flip_optional)),
            "flip_optional_last": flag(flips and rules.flip_optional == "last"),
        },
    }
