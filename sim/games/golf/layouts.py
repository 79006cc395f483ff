"""The layouts of Golf, as data. The rules, the state and the steps of each game follow from its line here."""

from collections.abc import Callable, Sized
from typing import NamedTuple, TypeVar

from sim.core.decks import NumberedDeck
from sim.core.moves import TOSS
from sim.jit.marks import inlined

Value = TypeVar("Value")


class Layout(NamedTuple):
    """Slots count row by row. No two layouts have the same number of them."""

    rows: int
    columns: int
    extras: tuple[str, ...]
    """The ways to score that its house rules may add to matching columns."""
    face_up: bool = True
    """Otherwise cards stay face down, and a knock ends the round."""
    packs: int = 1
    """Of 52 cards, for which its plain state has room."""
    numbered: NumberedDeck | None = None

    @property
    def slots(self) -> int:
        return self.rows * self.columns


LAYOUTS = {
    "golf4": Layout(2, 2, ("four_alike", "row_pairs", "diagonal_pairs", "pair_once"), face_up=False),
    "golf6": Layout(2, 3, ("four_alike",)),
    "golf8": Layout(2, 4, ("column_bonus",), numbered=NumberedDeck(dict.fromkeys(range(13), 8) | {-5: 4})),
    "golf9": Layout(3, 3, ("row_pairs", "sets_leave"), packs=2),
    "golf12": Layout(
        3, 4, ("sets_leave",), numbered=NumberedDeck(dict.fromkeys(range(-1, 13), 10) | {-2: 5, 0: 15})
    ),
}
SMALL_LAYOUT, MIDDLE_LAYOUT = LAYOUTS["golf4"].slots, LAYOUTS["golf6"].slots
COLUMNS = tuple(range(max(layout.columns for layout in LAYOUTS.values())))


def games_where(test: Callable[[Layout], object]) -> tuple[str, ...]:
    return tuple(game for game, layout in LAYOUTS.items() if test(layout))


def games_with(extra: str) -> tuple[str, ...]:
    return games_where(lambda layout: extra in layout.extras)


def by_slots(value_of: Callable[[Layout], Value]) -> tuple[Value, ...]:
    """A table that lane code reads by the length of a tuple, which the compiler knows."""
    layouts = {layout.slots: layout for layout in LAYOUTS.values()}
    return tuple(value_of(layouts.get(slots, layouts[SMALL_LAYOUT])) for slots in range(max(layouts) + 1))


class Shape(NamedTuple):
    """A layout as lane code sees it."""

    rows: int
    columns: int
    toss: int
    """The number of the move that tosses or passes."""
    face_up: bool
    row_pairs: bool
    column_bonus: bool
    sets_leave: bool


def _shape(layout: Layout) -> Shape:
    extras = (extra in layout.extras for extra in ("row_pairs", "column_bonus", "sets_leave"))
    return Shape(layout.rows, layout.columns, max(layout.slots, TOSS), layout.face_up, *extras)


_SHAPES = by_slots(_shape)


@inlined
def shape_of(by_slot: Sized) -> Shape:
    """It is a constant in a kernel, so code for what a layout lacks is left out."""
    return _SHAPES[len(by_slot)]
