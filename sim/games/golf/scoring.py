"""What a Golf layout scores. A layout is a tuple of ranks, and beside it a tuple of their points."""

from typing import NamedTuple, Protocol

from sim.games.golf.layouts import COLUMNS, MIDDLE_LAYOUT, SMALL_LAYOUT, shape_of
from sim.jit.arithmetic import clamp
from sim.jit.marks import inlined
from sim.jit.values import Value, byte, each, indices, item, pick, short, total

UNKNOWN = -1
"""The rank of a card that its owner has not seen. Ranks below zero pair with nothing."""
SECRET = -2
"""The rank of a rival's card that only the rival has seen."""
FOUR_ALIKE_OFF = 1
NARROW_FOUR_ALIKE = -20  # down to this, what one card does to a score always fits in a byte
COLUMN_BONUSES = (0, -10, -5, -5)  # what the first, second, third and fourth column of one number add
BLANK = -4  # a rank that pairs with nothing


class Pairing(Protocol):
    """The rules for pairs. A view has these fields too."""

    @property
    def column_pairs(self) -> bool: ...
    @property
    def row_pairs(self) -> bool: ...
    @property
    def negative_pairs_kept(self) -> int: ...
    @property
    def four_alike(self) -> int: ...
    @property
    def diagonal_pairs(self) -> bool: ...
    @property
    def pair_once(self) -> bool: ...
    @property
    def column_bonus(self) -> bool: ...


class PairRules(NamedTuple):
    column_pairs: bool
    row_pairs: bool
    negative_pairs_kept: int
    four_alike: int
    diagonal_pairs: bool
    pair_once: bool
    column_bonus: bool


@inlined
def is_unknown(rank: int) -> bool:
    return rank == UNKNOWN


@inlined
def mate(slot: int, step: int, values: tuple[Value, ...]) -> Value:
    """The item so many rows further down the slot's column, going round."""
    return item(values, (slot + step * shape_of(values).columns) % len(values))


@inlined
def partner(slot: int, values: tuple[Value, ...]) -> Value:
    """The item for the next slot of the column."""
    return mate(slot, 1, values)


@inlined
def mates_total(slot: int, values: tuple[int, ...]) -> int:
    """Of the items for the other slots of the column."""
    return total((partner(slot, values), pick(shape_of(values).rows > 2, mate(slot, 2, values), 0)))


@inlined
def completing_rank(slot: int, ranks: tuple[int, ...]) -> int:
    """The rank that would make the column match if it lay in this slot, or a number below zero."""
    rank = partner(slot, ranks)
    return pick((shape_of(ranks).rows == 2) | (rank == mate(slot, 2, ranks)), rank, BLANK)


@inlined
def makes_two_of_three(slot: int, rank: int, ranks: tuple[int, ...]) -> bool:
    """Whether a column of three has exactly two cards of this rank if one lies in this slot."""
    one_alike = (rank == partner(slot, ranks)) != (rank == mate(slot, 2, ranks))
    return (shape_of(ranks).rows > 2) & (rank >= 0) & one_alike


@inlined
def _alike(one: int, other: int, ranks: tuple[int, ...], by_rule: bool) -> bool:
    """Whether two slots show one rank, and `by_rule`. It is one comparison, as three would be slower."""
    shown = byte(item(ranks, min(one, other)) & 0x1F)  # now unlike any rank below zero
    return byte(shown | pick(by_rule, 0, 0x40)) == item(ranks, max(one, other))


@inlined
def _line_matches(first: int, step: int, length: int, ranks: tuple[int, ...], by_rule: bool) -> bool:
    """Whether a column or a row of two or three cards shows one rank, and `by_rule`."""
    third = (length == 2) | _alike(first + step, first + 2 * step, ranks, True)
    return _alike(first, first + step, ranks, by_rule) & third


@inlined
def _when_matched(points: int, pairing: Pairing) -> int:
    """A mask, as LLVM makes a branch of a choice that all lanes share."""
    return byte(min(byte(points), byte(0)) & byte(0 - pairing.negative_pairs_kept))


@inlined
def slot_points(slot: int, ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing) -> int:
    """What one card adds to the layout, after pairing."""
    alone, shape = item(points, slot), shape_of(ranks)
    column = slot % shape.columns
    in_column = _line_matches(column, shape.columns, shape.rows, ranks, pairing.column_pairs)
    elsewhere = shape.row_pairs & _line_matches(slot - column, 1, shape.columns, ranks, pairing.row_pairs)
    if len(ranks) == SMALL_LAYOUT:
        across = _alike(slot, slot ^ 3, ranks, True)
        # Of three alike, those in one column are the pair.
        left_over = pairing.pair_once & across & _alike(slot, slot ^ 1, ranks, True)
        elsewhere = (elsewhere | (pairing.diagonal_pairs & across)) & (not left_over)
    return pick(in_column | elsewhere, _when_matched(alone, pairing), alone)


@inlined
def _column_rank(column: int, ranks: tuple[int, ...]) -> int:
    """The rank of all its cards, or else a number that no other column has."""
    rank, exists = item(ranks, column), column < shape_of(ranks).columns
    return pick(exists & (rank >= 0) & (rank == completing_rank(column, ranks)), rank, byte(-1 - column))


@inlined
def _column_points(column: int, worths: tuple[int, ...]) -> int:
    points = byte(item(worths, column) + mates_total(column, worths))
    return pick(column < shape_of(worths).columns, points, 0)


@inlined
def _is_alike_before(other: int, column: int, matched: tuple[int, ...]) -> bool:
    return (other < column) & (item(matched, other) == item(matched, column))


@inlined
def _next_bonus(alike: int) -> int:
    """For one more column of a number that so many have."""
    return item(each(byte, COLUMN_BONUSES), alike)


@inlined
def _column_bonus(column: int, matched: tuple[int, ...]) -> int:
    return _next_bonus(total(each(_is_alike_before, COLUMNS, column, matched)))


@inlined
def _parts(ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing) -> tuple[int, ...]:
    """The score in parts that each fit a byte. Two whole columns of one rank may count as `four_alike`."""
    worths = each(slot_points, indices(ranks), ranks, points, pairing)
    bonus = pairing.four_alike != FOUR_ALIKE_OFF
    if len(ranks) == SMALL_LAYOUT:
        alike = _alike(0, 1, ranks, bonus) & (ranks[0] == ranks[2]) & (ranks[0] == ranks[3])
        return (pick(alike, pairing.four_alike, total(worths)),)
    matched, columns = each(_column_rank, COLUMNS, ranks), each(_column_points, COLUMNS, worths)
    if len(ranks) == MIDDLE_LAYOUT:
        left, middle, right = matched[0], matched[1], matched[2]
        alike = bonus & ((left == middle) | (left == right) | (middle == right))
        other = pick(left == middle, columns[2], pick(left == right, columns[1], columns[0]))
        return pick(alike, pairing.four_alike, byte(columns[0] + columns[1])), pick(alike, other, columns[2])
    earns = shape_of(ranks).column_bonus & pairing.column_bonus
    return *columns, pick(earns, total(each(_column_bonus, COLUMNS, matched)), 0)


@inlined
def layout_score(ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing) -> int:
    return total(each(short, _parts(ranks, points, pairing)))


@inlined
def _score_in_a_byte(ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing) -> int:
    """The score, wrapped if it passes 127. Differences of it are still right, at half the cost."""
    return total(_parts(ranks, points, pairing))


@inlined
def _new_or_old(index: int, values: tuple[int, ...], slot: int, new: int) -> int:
    return pick(index == slot, new, item(values, index))


@inlined
def replaced(values: tuple[int, ...], slot: int, new: int) -> tuple[int, ...]:
    """`values` with `new` in `slot`."""
    return each(_new_or_old, indices(values), values, slot, new)


@inlined
def _is_other_with(other: int, column: int, rank: int, matched: tuple[int, ...]) -> bool:
    return (other != column) & (item(matched, other) == rank)


@inlined
def _column_with(
    slot: int, rank: int, worth: int, ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing
) -> int:
    """What a column adds to the layout with this card in `slot`, where rows do not match."""
    shape, bonus = shape_of(ranks), byte(0)
    if shape.column_bonus:
        matched = each(_column_rank, COLUMNS, ranks)
        alike = total(each(_is_other_with, COLUMNS, slot % shape.columns, rank, matched))
        bonus = pick(pairing.column_bonus, _next_bonus(alike), 0)
    matches = pairing.column_pairs & (rank >= 0) & (rank == completing_rank(slot, ranks))
    whole = byte(shape.rows * _when_matched(worth, pairing) + bonus)
    return pick(matches, whole, byte(worth + mates_total(slot, points)))


@inlined
def change(
    slot: int, rank: int, worth: int, ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing
) -> int:
    """How the score moves when a card of this `rank` and `worth` goes in `slot`."""
    if len(ranks) > MIDDLE_LAYOUT and not (shape_of(ranks).row_pairs & pairing.row_pairs):
        # In a large layout it pays to look at one column alone.
        top = slot % shape_of(ranks).columns
        before = _column_with(top, item(ranks, top), item(points, top), ranks, points, pairing)
        return byte(_column_with(slot, rank, worth, ranks, points, pairing) - before)
    after = _score_in_a_byte(replaced(ranks, slot, rank), replaced(points, slot, worth), pairing)
    return byte(after - _score_in_a_byte(ranks, points, pairing))


@inlined
def wide_change(
    slot: int, rank: int, worth: int, ranks: tuple[int, ...], points: tuple[int, ...], pairing: Pairing
) -> int:
    """As `change`, but held within a byte where it would wrap: four cards of 25 can become a bonus of -30."""
    after = layout_score(replaced(ranks, slot, rank), replaced(points, slot, worth), pairing)
    return byte(clamp(short(after - layout_score(ranks, points, pairing)), short(-126), short(126)))
