"""A view of four or six cards as the expert takes it. Slots are sorted, so that mirrored ones look alike."""

from typing import Any

from sim.core.moves import DRAW, FLIP, JUST_FLIP, KNOCK, NOBODY, PASS, PLACE, STOCK, TAKE, TOSS
from sim.games.golf.layouts import SMALL_LAYOUT
from sim.games.golf.match_features import match_features
from sim.games.golf.scoring import SECRET, UNKNOWN, partner, slot_points
from sim.games.golf.state import RANKS
from sim.games.golf.step import FIRST_NEAR_SLOT
from sim.games.golf.view import GolfView
from sim.games.network_inputs import NO_OUTPUT, flag, own_turn_of, sorted_indices, within
from sim.games.turns_and_rivals import least_rival
from sim.jit.arithmetic import quotient
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, most, pick, position, short, total

OUTPUTS = tuple(range(TOSS + 1))
POINT_BANDS = (0, 3, 6, 10)
NO_CHANGE = 40


@inlined
def _halved(count: int, halves: bool) -> int:
    return pick(halves, byte(byte(count + 1) >> 1), count)


@inlined
def unseen_in_a_deck(view: GolfView) -> tuple[int, ...]:
    """The view's `unseen`, on the scale of one deck."""
    return each(_halved, view.unseen, view.decks > 1)


@inlined
def copies_left(rank: int, unseen: tuple[int, ...]) -> int:
    return pick(rank >= 0, item(unseen, rank), 0)


@inlined
def matchable(rank: int, pairs: bool) -> int:
    return pick(pairs | (rank < 0), rank, SECRET)


@inlined
def _worth_to(slot: int, rank: int, ranks: tuple[int, ...], values: tuple[int, ...]) -> int:
    return pick((rank >= 0) & (item(ranks, slot) == rank), item(values, slot), 0)


@inlined
def pairs_for(rank: int, rival: Any) -> int:
    """The points that the next rival could cancel with a card of this rank."""
    ranks, values = rival
    return byte(2 * most(each(_worth_to, indices(ranks), rank, ranks, values)))


@inlined
def _prospect(slot: int, ranks: tuple[int, ...], values: tuple[int, ...], unseen: tuple[int, ...]) -> int:
    """What pairing this slot would save, weighted by the cards left that would do it."""
    return byte(short(item(values, slot) * copies_left(item(ranks, slot), unseen)) >> 1)


@inlined
def _beside(slot: int, values: tuple[int, ...], view: GolfView) -> int:
    """The sum over the slots that this one can pair with."""
    in_row = pick((len(values) == SMALL_LAYOUT) & view.row_pairs, item(values, slot ^ 1), 0)
    return byte(partner(slot, values) + in_row + pick(view.diagonal_pairs, item(values, slot ^ 3), 0))


@inlined
def _unknown_flag(rank: int) -> int:
    return flag(rank == UNKNOWN)


@inlined
def _slot_columns(slot: int, view: GolfView, own: Any, rival: Any) -> Any:
    values, prospects, unknowns = own
    rank, value = item(view.layout, slot), item(values, slot)
    return (
        item(unknowns, slot),
        pick(rank == UNKNOWN, 0, byte(2 * value)),
        byte(item(view.points, slot) - value),
        within(2 * item(view.changes, slot), -48, 32),
        _beside(slot, unknowns, view),
        _beside(slot, values, view),
        item(prospects, slot),
        _beside(slot, prospects, view),
        pairs_for(rank, rival),
    )


@inlined
def _slot_key(columns: Any) -> int:
    """Unknown slots first, then the dearest; among equals, those beside the dearest."""
    return short(-512 * columns[0] - 32 * columns[1] - columns[5])


@inlined
def _column_of(columns: tuple[int, ...], column: int) -> int:
    return item(columns, column)


@inlined
def _cell(column: int, slot: int, by_slot: Any) -> int:
    return item(each(_column_of, by_slot, column), slot)


@inlined
def _columns_of(slot: int, by_slot: Any) -> tuple[int, ...]:
    return each(_cell, indices(by_slot[0]), slot, by_slot)


@inlined
def _move(output: int, view: GolfView, decision: int, order: tuple[int, ...]) -> int:
    slot = pick(output < len(order), item(order, output), NO_OUTPUT)
    knock = pick(view.can_knock, KNOCK, NO_OUTPUT)
    just_flip = pick(view.can_flip, JUST_FLIP, NO_OUTPUT)
    draw = item((byte(NO_OUTPUT), byte(STOCK), byte(TAKE), knock, just_flip), output + 1)
    swap = pick((output == TOSS) & view.can_toss, TOSS, slot)
    passes = (output == PASS) & view.can_pass
    flip = pick(output < view.unknown, slot, pick(passes, PASS, NO_OUTPUT))
    return pick(decision == DRAW, draw, pick(decision == PLACE, swap, flip))


@inlined
def change_if(slot: int, view: GolfView, unknown: bool) -> int:
    return pick((item(view.layout, slot) == UNKNOWN) == unknown, item(view.changes, slot), NO_CHANGE)


@inlined
def _offer_features(view: GolfView, decision: int, rival: Any, pairs: bool) -> Any:
    holding, slots = decision == PLACE, indices(view.layout)
    rank, points = pick(holding, view.drawn, view.top), pick(holding, view.drawn_points, view.top_points)
    return (
        byte(2 * points - 10),
        byte(6 * copies_left(matchable(rank, pairs), unseen_in_a_deck(view)) - 12),
        pairs_for(rank, rival),
        flag(view.taken),
        within(4 * view.best_change, -32, 16),
        within(2 * least(each(change_if, slots, view, False)), -48, 16),
        within(2 * least(each(change_if, slots, view, True)), -48, 16),
    )


@inlined
def _unseen_points(rank: int, view: GolfView) -> int:
    return short(item(unseen_in_a_deck(view), rank) * item(view.rank_points, rank))


@inlined
def _unseen_within(rank: int, view: GolfView, points: int) -> int:
    return pick(item(view.rank_points, rank) <= points, item(unseen_in_a_deck(view), rank), 0)


@inlined
def _band(points: int, view: GolfView) -> int:
    return byte(
        quotient(64 * total(each(_unseen_within, RANKS, view, points)), total(unseen_in_a_deck(view)))
        - 4 * points
        - 8
    )


@inlined
def _stock_features(view: GolfView) -> Any:
    mean = quotient(12 * total(each(_unseen_points, RANKS, view)), total(unseen_in_a_deck(view)))
    return within(mean - 12 * view.guess, -48, 48), each(_band, POINT_BANDS, view)


@inlined
def _secret(slot: int, view: GolfView) -> Any:
    """A hidden card that its owner chose over a known one is likely to be lower than that was."""
    secret, given_up = item(view.rival_layouts[0], slot) == SECRET, item(view.rival_given_up[0], slot)
    bounded, near = secret & (given_up != UNKNOWN), slot >= FIRST_NEAR_SLOT
    return (
        pick(bounded, 8, 0),
        pick(bounded, item(view.rank_points, given_up), 0),
        pick(secret & (not bounded) & near, 8, 0),
        pick(secret & (not bounded) & (not near), 8, 0),
    )


@inlined
def column_total(column: int, by_slot: Any) -> int:
    return total(each(_column_of, by_slot, column))


@inlined
def countdown(unknown: int) -> Any:
    return flag(unknown == 1), flag(unknown == 2), byte(6 * unknown - 12)


@inlined
def _rival_features(view: GolfView, rival: Any) -> Any:
    """Most is told of the next rival, who is offered the discard."""
    ranks, values = rival
    secrets = each(_secret, indices(ranks), view)
    fewest = byte(least_rival(view.rival_unknown, view.players))
    nearest = position(view.rival_unknown, fewest)
    mean = quotient(total(view.rival_estimates), view.players - 1)
    return (
        within(view.rival_estimates[0] - 16, -32, 64),
        byte(6 * view.rival_unknown[0] - 12),
        byte(2 * most(values) - 12),
        within(
            total(each(short, each(_prospect, indices(ranks), ranks, values, unseen_in_a_deck(view)))),
            -32,
            64,
        ),
        each(column_total, indices(secrets[0]), secrets),
        countdown(fewest),
        byte(6 * nearest),
        within(item(view.rival_estimates, nearest) - mean, -48, 48),
        within(view.estimate - mean, -48, 48),
        within(3 * (view.estimate - least_rival(view.rival_estimates, view.players)), -32, 32),
    )


@inlined
def weighed(ranks: tuple[int, ...], points: tuple[int, ...], view: GolfView, pairs: bool) -> Any:
    """A layout's ranks, and its points after pairing. Where pairs do not count, its ranks match nothing."""
    return each(matchable, ranks, pairs), each(slot_points, indices(ranks), ranks, points, view)


@inlined
def sorted_features(view: GolfView, decision: int, pairs: bool) -> Any:
    """`features`, and the order of the slots in them. `pairs` says whether cards of a rank match."""
    slots, own_turn = indices(view.layout), own_turn_of(view)
    ranks, values = weighed(view.layout, view.points, view, pairs)
    own = (
        values,
        each(_prospect, slots, ranks, values, unseen_in_a_deck(view)),
        each(_unknown_flag, view.layout),
    )
    rival = weighed(view.rival_layouts[0], view.rival_points[0], view, pairs)
    by_slot = each(_slot_columns, slots, view, own, rival)
    order = sorted_indices(each(_slot_key, by_slot))
    moment = (
        flag(decision == PLACE),
        flag(decision == FLIP),
        flag(view.turn == 0),
        flag(own_turn == 0),
        byte(3 * own_turn - 12),
        quotient(16 * view.seat, view.players - 1),
        byte(6 * (view.players - 2)),
        flag(view.knocker != NOBODY),
        within(view.estimate - 16, -32, 64),
        countdown(view.unknown),
    )
    inputs = (
        moment,
        each(_columns_of, order, by_slot),
        _offer_features(view, decision, rival, pairs),
        _stock_features(view),
        _rival_features(view, rival),
        match_features(view),
    )
    return each(_move, OUTPUTS, view, decision, order), inputs, order


@inlined
def features(view: GolfView, decision: int) -> Any:
    """The move behind each output, or NO_OUTPUT where it is not legal; then the network's inputs."""
    return sorted_features(view, decision, view.column_pairs)[:2]


@inlined
def every_rank_features(view: GolfView, decision: int) -> Any:
    """For a policy that has learned to see matching ranks even where they make no pair."""
    return sorted_features(view, decision, True)[:2]
