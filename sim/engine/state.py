"""The state of a block of rounds: a few numbers that all share, and rows with one lane for each round.

Compiled code holds it as one struct. Plain Python holds the same fields for one lane, with no bounds.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sized
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any, ClassVar, Self

from sim.core.cards import NUMBERS, RANK_NAMES
from sim.jit.lanes import ROW, WIDEST_VECTOR
from sim.jit.structs import Field, Memory, NestedRows, Row, Rows, Struct, array

SEATS = 9
DECK_ROWS = 7  # of a stock, for one deck and the jokers
LONGEST_SCRIPT = 288  # the largest deal, and a draw on every turn
MOST_ROWS = 256
MOST_RULE_NUMBERS = 56
DEAL_NAMES = ("deal", "round_number")
OFFSET, ITEM_SIZE, SEAT, COUNTED = range(4)  # the columns of `row_places`


@dataclass(frozen=True)
class LaneField(Field):
    by_seat: bool
    carried: bool
    counted: bool
    history: bool
    for_matches: bool


def by_lane(
    kind: str = "i1",
    *,
    by_seat: bool = False,
    each: int = 0,
    carried: bool = True,
    counted: bool = False,
    history: bool = False,
    for_matches: bool = False,
) -> Any:
    """Declares a field with a value for each lane. `carried` ones move with their lane in a compaction.

    Once its round is over, a lane may lose all but those that are `counted` at the showdown or in a tally.
    `history` is what players have seen their rivals do. No rule needs it, so a `bare` state keeps none.
    A field `for_matches` is all zeros in single rounds, and is not carried there.
    """
    shape = (SEATS,) * by_seat + (each,) * bool(each)
    return LaneField(kind, (*shape, ROW), by_seat, carried, counted, history, for_matches)


def by_slot(seats: int, slots: int, **kind: Any) -> Any:
    """Declares a field with a byte for each lane, seat and slot. `kind` is as for `by_lane`."""
    return replace(by_lane(by_seat=True, **kind), shape=(seats, slots, ROW))


def constant(length: int) -> Any:
    """Declares a field that has only a length, which the compiler knows."""
    return array("i1", length)


class State(Struct):
    """What every game has, which is all that the driver knows. Each game's class adds its own fields."""

    slots: Sized
    """A `constant` as long as a hand. A game declares this and the next three in its own sizes."""
    hand: NestedRows
    stock_rows: Sized
    stock: Rows
    """See sim/engine/dealing.py."""
    ranks: Sized = constant(len(RANK_NAMES))
    scored_from: ClassVar[str] = "hand"
    """The field that the showdown reads, which is therefore counted."""

    phase: Row = by_lane(counted=True)
    origin: Row = by_lane("i2", counted=True)  # where the lane was before any compaction
    group: Row = by_lane(counted=True)  # of the deal, for the tallies
    key_low: Row = by_lane("u4")
    key_high: Row = by_lane("u4")
    stock_size: Row = by_lane()
    draws: Row = by_lane("u1")  # from the stock, since the deal
    top: Row = by_lane()
    standing: Rows = by_lane("i2", by_seat=True, counted=True, for_matches=True)  # lives or total so far
    rounds_left: Row = by_lane(counted=True, for_matches=True)  # after this one, at most
    match_rotation: Row = by_lane("u1", for_matches=True)  # adds to `rotation`, for matches that are pooled
    knocker: Row = by_lane(counted=True)  # or who went out
    knock_turn: Row = by_lane("u1", counted=True)
    turns: Row = by_lane("u1", counted=True)
    ending: Row = by_lane(counted=True)
    member: Rows = by_lane("u1", by_seat=True, history=True)  # of the mix that plays there

    # These last only for a turn.
    move: Row = by_lane(carried=False)
    place: Row = by_lane(carried=False)  # of the next card among those in the stock
    drawn: Row = by_lane(carried=False)
    taken: Row = by_lane(carried=False)

    # The showdown fills in these.
    score: Rows = by_lane("i2", by_seat=True, carried=False)  # in the game's `score_step`
    cost: Rows = by_lane("i2", by_seat=True, carried=False)
    lowest: Row = by_lane("i2", carried=False)
    highest: Row = by_lane("i2", carried=False)
    at_lowest: Row = by_lane(carried=False)
    knock_score: Row = by_lane("i2", carried=False)  # as far as the knocker knew it
    held: Row = by_lane(carried=False)  # whether the knock held
    standing_after: Rows = by_lane("i2", by_seat=True, carried=False)
    survivors: Row = by_lane(carried=False)
    stays_in: Rows = by_lane(by_seat=True, carried=False)
    wins_match: Rows = by_lane(by_seat=True, carried=False)

    # By origin. With the seed they decide the cards.
    deal: Row = array("u8", ROW)
    round_number: Row = array("u8", ROW)
    script: Rows = array("i1", ROW, LONGEST_SCRIPT)

    # Compaction's working space, and where it finds each carried row.
    spare: Row = array("u8", ROW)
    live_lanes: Row = array("u8", WIDEST_VECTOR)
    order: Row = array("u1", ROW)
    live_before: Row = array("u2", ROW)
    row_places: Rows = array("i8", MOST_ROWS, COUNTED + 1)
    carried_rows: int

    rule_numbers: Row = array("i1", MOST_RULE_NUMBERS)  # see sim/games/rule_numbers.py
    seed: int = array("u8")
    players: int
    count: int  # lanes that were dealt
    width: int  # the rounds that are not over lie within this many lanes
    live: int  # rounds that are not over
    seat: int
    turn: int  # from 1; 0 during the opening flips
    decision: int
    flips_left: int
    illegal: int  # how many moves were refused; if any were, none was made
    deck_size: int
    full_stock: Row = array("u1", len(NUMBERS))  # the rows of a stock that holds the whole deck
    cards_dealt: int
    rotation: int  # gives each replay of a deal its own coin flips
    scripted: int  # how many of each lane's cards `script` may name
    knocks_barred: int  # to ask a strategy what it would do instead
    bare: int  # only built-in strategies that read no history play, so moves need no check either
    in_match: int
    target: int  # the total that ends a match, or 0
    first_players: int  # in a match's first round
    to_first_seat: Row = array("i1", SEATS)  # from each seat to its player's in that round, if not rotated
    members_drawn: int  # a bit for each seat whose `member` is filled in
    drawn_for: Row = array("i8", SEATS)  # by seat, the mark of the mix whose members those are

    def __init__(self, numbers: dict[str, Any]) -> None:
        """One lane, for plain Python. A row is a dictionary by index, so that this needs no numpy."""
        rows = {name: defaultdict[Any, int](int) for name in (*self.lane_fields(), *DEAL_NAMES, "script")}
        shapes = {name: self.fields()[name].shape for name in self.number_names()}
        blanks = {name: (0,) * shape[0] if shape else 0 for name, shape in shapes.items()}
        vars(self).update(rows | blanks | {"count": 1} | numbers)

    @classmethod
    def length(cls, name: str) -> int:
        """Of a `constant`."""
        return cls.fields()[name].shape[0]

    @classmethod
    @cache
    def lane_fields(cls) -> dict[str, LaneField]:
        return {name: field for name, field in cls.fields().items() if isinstance(field, LaneField)}

    @classmethod
    @cache
    def number_names(cls) -> list[str]:
        """The fields that all lanes share."""
        return [name for name, field in cls.fields().items() if math.prod(field.shape) < WIDEST_VECTOR]

    @classmethod
    def places_of(cls, name: str) -> Iterator[tuple[int, ...]]:
        """For each of a field's rows, the columns of `row_places`."""
        kind, start = cls.dtype().fields[name][:2]  # type: ignore[index]
        field, size = cls.lane_fields()[name], kind.base.itemsize
        for row, index in enumerate(product(*map(range, field.shape[:-1]))):
            seat = index[0] if field.by_seat else 0
            yield start + row * ROW * size, size, seat, field.counted or name == cls.scored_from

    @classmethod
    @cache
    def _row_places(cls, in_match: bool, bare: bool) -> list[tuple[int, ...]]:
        return [
            place
            for name, field in cls.lane_fields().items()
            if field.carried and (in_match or not field.for_matches) and not (bare and field.history)
            for place in cls.places_of(name)
        ]

    @classmethod
    def all_lanes(cls, numbers: dict[str, Any]) -> Memory:
        """A whole block, for compiled code."""
        memory, places = (
            cls.allocate(),
            cls._row_places(bool(numbers.get("in_match")), bool(numbers.get("bare"))),
        )
        memory["row_places"][: len(places)] = places
        for name, value in (numbers | {"carried_rows": len(places)}).items():
            memory[name] = value
        return memory

    @classmethod
    def lane_of(cls, memory: Memory, lane: int) -> Self:
        """One lane of a block, for plain Python."""
        alone = cls({name: memory[name].tolist() for name in cls.number_names()})
        for name, field in cls.lane_fields().items():
            places = product(*map(range, field.shape[:-1]), [0]) if field.shape[:-1] else [0]
            getattr(alone, name).update(zip(places, memory[name][..., lane].ravel().tolist(), strict=True))
        for name in DEAL_NAMES:
            getattr(alone, name)[0] = int(memory[name][alone.origin[0]])
        alone.count = alone.width = 1
        alone.origin[0] = alone.scripted = 0
        return alone

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **{name: getattr(self, name).copy() for name in self.lane_fields()})
        return twin
