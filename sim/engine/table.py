"""The state of a block of rounds: a few numbers that all share, and rows with one lane for each round.

Compiled code holds it as one record, so every row is at a fixed offset. Plain Python holds the same
fields for a single lane, as unbounded integers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from sim.cards import RANK_NAMES
from sim.engine.lanes import ROW, WIDEST_VECTOR, aligned_zeros
from sim.moves import NO_CARD

Table = Any

SEATS = 9
SLOTS = 6
STOCK_ROWS = 7
LONGEST_SCRIPT = 256
MOST_ROWS = 256
DEAL_NAMES = ("deal", "round_number")  # by origin; with the seed they decide the cards
OFFSET, ITEM_SIZE, SEAT, COUNTED = range(4)  # the columns of `row_places`


@dataclass(frozen=True)
class Rows:
    """A field with a value for each lane. `carried` ones move with their lane when a block is compacted.

    Once its round is over, a lane may lose all but those that are `counted` at the showdown or in a tally.
    """

    name: str
    kind: str = "i1"
    by_seat: bool = False
    each: int = 0
    carried: bool = True
    counted: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return (SEATS,) * self.by_seat + ((self.each,) if self.each else ())


SHARED_NUMBERS = (
    "players",
    "count",  # lanes that were dealt
    "width",  # the rounds that are not over lie within this many lanes
    "live",  # rounds that are not over
    "seat",
    "turn",  # from 1; 0 during the opening flips
    "decision",
    "flips_left",
    "illegal",  # how many moves were refused; if any were, none was made
    "hand_size",
    "deck_size",
    "rotation",  # gives each replay of a deal its own coin flips
    "scripted",  # how many of each lane's cards `script` may name
    "knocks_barred",  # to ask a strategy what it would do instead
    "in_match",
    "rounds_left",
    "carried_rows",
)
SHARED_ROWS = (
    Rows("phase", counted=True),
    Rows("origin", "i2", counted=True),  # where the lane was before any compaction
    Rows("group", counted=True),  # of the deal, for the tallies
    Rows("key_low", "u4"),
    Rows("key_high", "u4"),
    Rows("stock", "u1", each=STOCK_ROWS),  # one bit for each card
    Rows("stock_size"),
    Rows("dealt", "u1"),  # cards that have left the deck
    Rows("top"),
    Rows("hand", by_seat=True, each=SLOTS),
    Rows("standing", "i2", by_seat=True, counted=True),  # lives or total before this round
    Rows("knocker", counted=True),  # or who went out
    Rows("knock_turn", "u1", counted=True),
    Rows("knock_score", "i2", counted=True),
    Rows("turns", "u1", counted=True),
    Rows("ending", counted=True),
    # These last only for a turn.
    Rows("move", carried=False),
    Rows("place", carried=False),  # of the next card among those in the stock
    Rows("drawn", carried=False),
    Rows("taken", carried=False),
    # The showdown fills in these.
    Rows("score", "i2", by_seat=True, carried=False),  # in half points for Scat
    Rows("cost", "i2", by_seat=True, carried=False),
    Rows("lowest", "i2", carried=False),
    Rows("at_lowest", carried=False),
    Rows("held", carried=False),
    Rows("standing_after", "i2", by_seat=True, carried=False),
    Rows("survivors", carried=False),
    Rows("stays_in", by_seat=True, carried=False),
    Rows("wins_match", by_seat=True, carried=False),
)


@dataclass(frozen=True)
class Layout:
    """The shared fields, followed by a game's own. The driver knows only the shared ones."""

    hand_size: int = SLOTS
    numbers: tuple[str, ...] = ()
    rows: tuple[Rows, ...] = ()
    by_rank: tuple[str, ...] = ()
    scored_from: str = "hand"  # the row that the showdown reads, which is therefore counted

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        fields: list[tuple[Any, ...]] = [(row.name, row.kind, (*row.shape, ROW)) for row in SHARED_ROWS]
        fields += [(name, "u8", (ROW,)) for name in DEAL_NAMES]
        fields += [("script", "i1", (ROW, LONGEST_SCRIPT))]  # by origin
        fields += [("spare", "u8", (ROW,)), ("live_lanes", "u8", (WIDEST_VECTOR,))]  # for compaction
        fields += [("order", "u1", (ROW,)), ("live_before", "u2", (ROW,))]  # likewise
        fields += [("row_places", "i8", (MOST_ROWS, COUNTED + 1)), ("seed", "u8")]
        fields += [(name, "i8") for name in SHARED_NUMBERS]
        used = np.dtype(fields).itemsize
        fields += [("padding", "u1", (WIDEST_VECTOR - used % WIDEST_VECTOR,))]
        fields += [(row.name, row.kind, (*row.shape, ROW)) for row in self.rows]
        fields += [(name, "i1", (len(RANK_NAMES),)) for name in self.by_rank]
        return np.dtype(fields + [(name, "i8") for name in self.numbers], align=True)

    @property
    def all_rows(self) -> tuple[Rows, ...]:
        return SHARED_ROWS + self.rows

    @property
    def all_numbers(self) -> tuple[str, ...]:
        return ("seed", *SHARED_NUMBERS, *self.numbers, *self.by_rank)

    def _row_places(self, in_match: bool) -> Iterator[tuple[int, ...]]:
        """`row_places` for each row that compaction moves."""
        for row in self.all_rows:
            if row.carried and (in_match or row.name != "standing"):
                size, counted = np.dtype(row.kind).itemsize, row.counted or row.name == self.scored_from
                start = self.dtype.fields[row.name][1]  # type: ignore[index]
                for seat in range(SEATS if row.by_seat else 1):
                    for index in range(self.hand_size if row.name == "hand" else row.each or 1):
                        yield start + (seat * (row.each or 1) + index) * ROW * size, size, seat, counted

    @cached_property
    def _places(self) -> list[list[tuple[int, ...]]]:
        return [list(self._row_places(in_match)) for in_match in (False, True)]

    def allocate(self, numbers: dict[str, Any]) -> Table:
        """A table for compiled code: a record array with no dimensions, each row aligned to a vector."""
        table = np.ndarray((), self.dtype, aligned_zeros(self.dtype.itemsize))
        places = self._places[bool(numbers.get("in_match"))]
        table["row_places"][: len(places)] = places
        for name, value in (numbers | {"carried_rows": len(places)}).items():
            table[name] = value
        return table

    def one_lane(self, numbers: dict[str, Any]) -> Table:
        """A table for plain Python."""
        rows = {row.name: np.zeros((*row.shape, 1), object) for row in self.all_rows}
        rows |= {name: np.zeros(1, object) for name in DEAL_NAMES}
        rows["script"] = np.full((1, LONGEST_SCRIPT), NO_CARD, object)
        return SimpleNamespace(**rows, **dict.fromkeys(self.all_numbers, 0) | {"count": 1} | numbers)

    def lane_of(self, table: Table, lane: int) -> Table:
        """One lane of a compiled table, as a table for plain Python."""
        alone = self.one_lane({name: table[name].tolist() for name in self.all_numbers})
        for row in self.all_rows:
            getattr(alone, row.name)[..., 0] = table[row.name][..., lane].tolist()
        for name in DEAL_NAMES:
            getattr(alone, name)[0] = int(table[name][alone.origin[0]])
        alone.count = alone.width = 1
        alone.origin[0] = alone.scripted = 0
        return alone


SHARED = Layout()
