"""Golf's part of a table: its rows, its rules as numbers, and reading a layout from them."""

from typing import Any, NamedTuple

from sim.cards import RANK_NAMES
from sim.dealing import coin_counter
from sim.engine.table import Layout, Rows, Table
from sim.engine.values import byte, each, emit_indices, emitted_by, inlined
from sim.golf.scoring import SMALL_LAYOUT, mean_card, pair_rules
from sim.rules import GolfRules

RANKS = tuple(range(len(RANK_NAMES)))


def rule_numbers(rules: GolfRules) -> dict[str, Any]:
    """The rules in the form that the steps read."""
    return pair_rules(rules)._asdict() | {
        "guess": mean_card(rules),
        "failed_knock_points": rules.failed_knock_points,
        "toss_taken": rules.toss_taken,
        "opening_flips": rules.opening_flips,
        "flip_after_toss": rules.flip_after_toss,
        "last_turn": rules.last_turn,
        "rank_points": rules.points,
    }


def layout_for(hand_size: int) -> Layout:
    face_down = hand_size == SMALL_LAYOUT  # only then does an owner know more than the rivals
    return Layout(
        hand_size=hand_size,
        numbers=tuple(name for name in rule_numbers(GolfRules("golf6", "golf6")) if name != "rank_points"),
        by_rank=("rank_points",),
        rows=(
            Rows("known", by_seat=True, each=hand_size),  # the rank, as far as the owner knows it
            Rows("worth", by_seat=True, each=hand_size),  # its points, or the guess
            Rows("picked_up", by_seat=True, carried=face_down),  # a bit for each slot filled from the pile
            Rows("given_up", by_seat=True, each=hand_size, carried=face_down),
            Rows("top_points"),
            Rows("drawn_points", carried=False),
        ),
    )


class Moment(NamedTuple):
    """What all lanes share at a decision, read once before the loop."""

    players: int
    seat: int
    turn: int
    coin: int
    knocking_open: bool
    in_match: bool
    rounds_left: int
    rank_points: tuple[int, ...]
    guess: int
    column_pairs: bool
    row_pairs: bool
    negative_pairs_kept: bool
    four_alike: int
    failed_knock_points: int
    toss_taken: bool
    flip_after_toss: bool
    last_turn: bool


@inlined
def _points_of_rank(rank: int, table: Table) -> int:
    return byte(table.rank_points[rank])


@inlined
def moment(table: Table) -> Moment:
    return Moment(
        table.players,
        table.seat,
        table.turn,
        coin_counter(table),
        table.knocks_barred == 0,
        table.in_match != 0,
        byte(table.rounds_left),
        each(_points_of_rank, RANKS, table),
        byte(table.guess),
        table.column_pairs != 0,
        table.row_pairs != 0,
        table.negative_pairs_kept != 0,
        byte(table.four_alike),
        byte(table.failed_knock_points),
        table.toss_taken != 0,
        table.flip_after_toss != 0,
        table.last_turn != 0,
    )


@emitted_by(lambda typing, table: emit_indices(table.typeof("known").shape[1]))
def slots(table: Table) -> tuple[int, ...]:
    """0 to 3, or 0 to 5. Compiled code knows which from the table's type."""
    return tuple(range(table.hand_size))


@inlined
def has_knock(table: Table) -> bool:
    """Whether this is Four-card Golf, where cards stay face down and a knock ends the round."""
    return len(slots(table)) == SMALL_LAYOUT


@inlined
def _card(slot: int, table: Table, seat: int, lane: int) -> int:
    return byte(table.hand[seat, slot, lane])


@inlined
def _rank(slot: int, table: Table, seat: int, lane: int) -> int:
    return byte(table.known[seat, slot, lane])


@inlined
def _worth(slot: int, table: Table, seat: int, lane: int) -> int:
    return byte(table.worth[seat, slot, lane])


@inlined
def cards_of(table: Table, seat: int, lane: int) -> tuple[int, ...]:
    return each(_card, slots(table), table, seat, lane)


@inlined
def known_ranks(table: Table, seat: int, lane: int) -> tuple[int, ...]:
    return each(_rank, slots(table), table, seat, lane)


@inlined
def known_points(table: Table, seat: int, lane: int) -> tuple[int, ...]:
    return each(_worth, slots(table), table, seat, lane)
