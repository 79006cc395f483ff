"""What a Golf layout scores. A layout is a tuple of ranks, and beside it a tuple of their points."""

from typing import NamedTuple, Protocol

from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, pick, short, total

UNKNOWN = -1
"""The rank of a card that its owner has not seen. Ranks below zero pair with nothing."""
SECRET = -2
"""The rank of a rival's card that only the rival has seen."""
FOUR_ALIKE_OFF = 1
SMALL_LAYOUT = 4


class Pairing(Protocol):
    """The rules for pairs. A view has these fields too."""

    @property
    def column_pairs(self) -> bool: ...
    @property
    def row_pairs(self) -> bool: ...
    @property
    def negative_pairs_kept(self) -> bool: ...
    @property
    def four_alike(self) -> int: ...


class PairRules(NamedTuple):
    column_pairs: bool
    row_pairs: bool
    negative_pairs_kept: bool
    four_alike: int


@inlined
def is_unknown(rank: int) -> bool:
    return rank == UNKNOWN


@inlined
def partner(slot: int, values: tuple[int, ...]) -> int:
    """The item for the other slot of the column."""
    return item(values, (slot + len(values) // 2) % len(values))


@inlined
def slot_points(slot: int, ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing) -> int:
    """What one card adds to the layout, after pairing."""
    rank, alone, slots = item(ranks, slot), item(points, slot), len(ranks)
    in_column = pairing.column_pairs & (rank == partner(slot, ranks))
    in_row = (slots == SMALL_LAYOUT) & pairing.row_pairs & (rank == item(ranks, slot ^ 1))
    paired = pick(pairing.negative_pairs_kept, min(alone, byte(0)), 0)
    return pick((rank >= 0) & (in_column | in_row), paired, alone)


@inlined
def _is_four_alike(ranks: tuple[int, ...], pairing: Pairing) -> bool:
    alike = (ranks[0] >= 0) & (ranks[0] == ranks[1]) & (ranks[0] == ranks[2]) & (ranks[0] == ranks[3])
    return alike & (len(ranks) == SMALL_LAYOUT) & (pairing.four_alike != FOUR_ALIKE_OFF)


@inlined
def layout_score(ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing) -> int:
    summed = total(each(short, each(slot_points, indices(ranks), ranks, points, pairing)))
    return pick(_is_four_alike(ranks, pairing), pairing.four_alike, summed)


@inlined
def _score_in_a_byte(ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing) -> int:
    """The score, wrapped if it passes 127. Differences of it are still right, at half the cost."""
    summed = total(each(slot_points, indices(ranks), ranks, points, pairing))
    return pick(_is_four_alike(ranks, pairing), pairing.four_alike, summed)


@inlined
def _new_or_old(index: int, values: tuple[int, ...], slot: int, new: int) -> int:
    return pick(index == slot, new, item(values, index))


@inlined
def replaced(values: tuple[int, ...], slot: int, new: int) -> tuple[int, ...]:
    """`values` with `new` in `slot`."""
    return each(_new_or_old, indices(values), values, slot, new)


@inlined
def change(
    slot: int, rank: int, worth: int, ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing
) -> int:
    """How the score moves when a card of this `rank` and `worth` goes in `slot`."""
    after = _score_in_a_byte(replaced(ranks, slot, rank), replaced(points, slot, worth), pairing)
    return byte(after - _score_in_a_byte(ranks, points, pairing))
