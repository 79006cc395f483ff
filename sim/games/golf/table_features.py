"""The rules and the size of a Golf table, as inputs of a policy for any table."""

from sim.core.cards import RANK_NAMES
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import SMALL_LAYOUT
from sim.games.network_inputs import flag, size_features

TWO, JACK, QUEEN, JOKER = (RANK_NAMES.index(name) for name in ("2", "J", "Q", "JK"))
USUAL_POINTS = {TWO: (-2, 2), JACK: range(21), QUEEN: range(21), JOKER: range(-5, 1)}
"""What the expert has learned to play with. Of the other ranks, one may have one of BONUS_POINTS."""
BONUS_POINTS = range(-5, 1)
# Parts of the deck from its lowest card up, in eighths, and the mean card of each in most decks.
_PARTS, _USUAL_MEANS = ((0, 1), (1, 2), (2, 4), (4, 6), (6, 8)), (-1, 1, 4, 7, 10)


def unusual_rules(rules: GolfRules) -> str | None:
    """What lies outside the expert's training, in words."""
    points = dict(enumerate(rules.points[: JOKER + (rules.jokers > 0)]))
    odd = [rank for rank in points if points[rank] not in USUAL_POINTS.get(rank, [GolfRules.points[rank]])]
    if not odd or (len(odd) == 1 and odd[0] != JOKER and points[odd[0]] in BONUS_POINTS):
        return None
    return f"these card values ({', '.join(f'{RANK_NAMES[rank]} at {points[rank]}' for rank in odd)})"


def table_features(rules: GolfRules, players: int) -> tuple[int, ...]:
    deck = sorted(rules.points[:JOKER] * 4 * rules.decks + rules.points[JOKER:] * rules.jokers)
    parts = [deck[len(deck) * start // 8 : len(deck) * end // 8] for start, end in _PARTS]
    means = [4 * sum(part) // len(part) - 4 * usual for part, usual in zip(parts, _USUAL_MEANS, strict=True)]
    pairing, penalty = rules.pairing, rules.failed_knock_points
    if rules.hand_size == SMALL_LAYOUT:
        own = [
            flag(not pairing.row_pairs),
            flag(pairing.diagonal_pairs),
            flag(pairing.row_pairs and rules.pair_once),
        ]
    else:
        own = [
            8 * (2 - rules.opening_flips),
            flag(rules.flip_after_toss),
            flag(rules.flip_after_toss and rules.flip_optional),
            flag(rules.flip_after_toss and rules.toss_taken),
            flag(rules.flip_as_turn),
            flag(rules.last_turn),
        ]
    return (
        *size_features(players),
        *means[:-1],
        means[-1] // 2,
        flag(rules.decks > 1),
        flag(not pairing.column_pairs),
        flag(pairing.negative_pairs_kept),
        -(rules.four_alike or 0) // 2,
        2 * min(penalty, 8),
        penalty,
        flag(rules.failed_knock == "double"),
        flag(
            rules.failed_knock == "worst" and players > 2
        ),  # of two players, one who fails is the worst already
        flag(rules.toss_taken),
        *own,
    )
