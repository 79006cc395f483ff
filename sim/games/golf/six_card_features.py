"""The expert's further features in Six-card Golf, where a rival's layout lies face up."""

from typing import Any

from sim.core.moves import PLACE
from sim.games.golf.features import NO_CHANGE, column_total, sorted_features, unseen_in_a_deck, weighed
from sim.games.golf.scoring import UNKNOWN, partner
from sim.games.golf.state import RANKS
from sim.games.golf.view import GolfView
from sim.games.network_inputs import sorted_indices, within
from sim.jit.arithmetic import product, quotient
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, most, pick, total


@inlined
def _gain(slot: int, rank: int, points: int, ranks: tuple[int, ...], values: tuple[int, ...]) -> int:
    """Roughly what a card saves in a slot: enough for a feature, and far cheaper than scoring the layout."""
    shed, partner_rank, partner_value = item(values, slot), partner(slot, ranks), partner(slot, values)
    pairs = (partner_rank == byte(rank)) & (partner_rank >= 0)
    is_paired = (item(ranks, slot) == partner_rank) & (partner_rank >= 0)
    return pick(is_paired, 0, byte(shed + pick(pairs, partner_value, byte(-points))))


@inlined
def _gain_where(slot: int, rank: int, points: int, hand: Any, unknown: bool) -> int:
    ranks, values = hand
    fits = (item(ranks, slot) == UNKNOWN) == unknown
    return pick(fits, _gain(slot, rank, points, ranks, values), byte(-NO_CHANGE))


@inlined
def _gains(rank: int, points: int, hand: Any) -> tuple[int, int]:
    """The most that a card gains in a face-up slot, and in a face-down one."""
    slots = indices(hand[0])
    face_up = most(each(_gain_where, slots, rank, points, hand, False))
    return max(face_up, byte(0)), most(each(_gain_where, slots, rank, points, hand, True))


@inlined
def _weighted_gains(rank: int, view: GolfView, hand: Any) -> tuple[int, ...]:
    face_up, face_down = _gains(rank, item(view.rank_points, rank), hand)
    copies = item(unseen_in_a_deck(view), rank)
    return each(product, (face_up, max(face_down, byte(0)), max(face_up, face_down)), copies)


@inlined
def _mean_gain(column: int, by_rank: Any, cards: int) -> int:
    return within(quotient(4 * column_total(column, by_rank), cards) - 12, -16, 64)


@inlined
def _stock_gains(view: GolfView, hand: Any) -> tuple[int, ...]:
    by_rank = each(_weighted_gains, RANKS, view, hand)
    return each(_mean_gain, indices(by_rank[0]), by_rank, total(unseen_in_a_deck(view)))


@inlined
def _gift(rank: int, points: int, rival: Any) -> tuple[int, int]:
    face_up, face_down = _gains(rank, points, rival)
    return pick(rank >= 0, byte(2 * face_up), 0), pick(rank >= 0, within(2 * face_down, -8, 60), 0)


@inlined
def _slot_gift(slot: int, view: GolfView, rival: Any) -> tuple[int, int]:
    return _gift(item(view.layout, slot), item(view.points, slot), rival)


@inlined
def _dearness(slot: int, ranks: tuple[int, ...], values: tuple[int, ...]) -> int:
    return pick(item(ranks, slot) == UNKNOWN, 0, byte(-item(values, slot)))


@inlined
def _doubled(slot: int, costs: tuple[int, ...]) -> int:
    return byte(-2 * item(costs, slot))


@inlined
def _features(view: GolfView, decision: int, pairs: bool) -> Any:
    """Those of four cards, and what the stock and each discard would gain the player and the next rival."""
    moves, inputs, order = sorted_features(view, decision, pairs)
    own = weighed(view.layout, view.points, view, pairs)
    rival = weighed(view.rival_layouts[0], view.rival_points[0], view, pairs)
    holding = decision == PLACE
    offer = _gift(
        pick(holding, view.drawn, view.top), pick(holding, view.drawn_points, view.top_points), rival
    )
    costs = each(_dearness, indices(order), *rival)
    dearest = sorted_indices(costs)
    gains = _stock_gains(view, own), _stock_gains(view, rival), offer, each(_slot_gift, order, view, rival)
    return moves, (inputs, gains, each(_doubled, (dearest[0], dearest[1], dearest[2]), costs))


@inlined
def features(view: GolfView, decision: int) -> Any:
    return _features(view, decision, view.column_pairs)


@inlined
def every_rank_features(view: GolfView, decision: int) -> Any:
    return _features(view, decision, True)
