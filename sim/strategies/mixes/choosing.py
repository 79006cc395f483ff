"""The kernel of a mix, which has each lane's move made by the member that its seat drew.

Members that differ only in their parameters form one part, and take one pass over the block together. A
costly member that has few lanes gets them in a small block of their own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import OVER
from sim.engine.dealing import lot
from sim.engine.members import LOTS, has_members, mark_of_mix
from sim.engine.state import ITEM_SIZE, OFFSET, SEAT, State
from sim.games.game import Game
from sim.jit.kernels import Code, Kernel
from sim.jit.lanes import ROW, WIDEST_VECTOR, each_lane
from sim.jit.lookup import TABLE_SIZE, looked_up
from sim.jit.marks import compiled, inlined
from sim.jit.memory import address_of, call_at, copy_bytes, numbers_at, start_of, start_of_struct
from sim.jit.structs import Memory, Row, Rows, Struct, array
from sim.jit.values import bits, byte, each, pick, short, signed

MEMBER_BITS = 8
TABLE = 1 << MEMBER_BITS  # a table has a byte for each member
MOST_MEMBERS = TABLE - 1
FEW = 4  # it pays to set lanes aside if at most one in so many is wanted
PLACES = tuple(range(TABLE_SIZE))
KERNEL, ARGUMENTS, COSTLY, TOSSES_COINS, PARAMETERS, TABLES, LOWS = range(7)  # the columns of `Blend.parts`


class Blend(Struct):
    """What the kernel is given: a mix, and working space for one block."""

    bounds: Row = array("u4", TABLE)  # by member, the highest lot that picks it
    part_of: Row = array("u1", TABLE)  # by member
    parts: Rows = array("i8", TABLE, LOWS + 1)
    # By lane.
    part: Row = array("i2", ROW)
    phase: Row = array("i1", ROW)
    move: Row = array("i1", ROW)
    listed: Row = array("u2", ROW)

    mark: int  # the same for mixes with the same bounds
    members: int
    part_count: int
    tosses: int  # for the next call alone: how many rows of moves to write at `tossed`
    tossed: int
    aside: int  # the address of a spare state
    rows: int  # this and the next three are from `_places_of_position`
    row_count: int
    numbers: int
    number_count: int


@compiled
def _draw_members(state: State, blend: Blend) -> None:
    seat = state.seat
    if has_members(state, blend.mark):
        return
    for lane in range(state.count):
        drawn, member = lot(state, seat, lane), 0
        for bit in range(MEMBER_BITS - 1, -1, -1):
            member += pick(drawn > blend.bounds[member + (1 << bit) - 1], 1 << bit, 0)
        state.member[seat, lane] = member
    state.members_drawn |= 1 << seat
    state.drawn_for[seat] = blend.mark


@inlined
def _entry(place: int, entries: Any) -> int:
    return byte(entries[place])


@inlined
def _look_up(state: State, seat: int, entries: Any, first: int, low: int, row: Any, lane: int) -> None:
    member = state.member[seat, lane]
    found = short(low + bits(looked_up(entries, member)))
    row[lane] = pick(member >= first, found, row[lane])


@compiled
def _fill_row(state: State, blend: Blend, table: int, low: int, row: int) -> None:
    """Give each lane `low` plus its member's byte of the table."""
    for first in range(0, blend.members, TABLE_SIZE):
        entries, values = each(_entry, PLACES, numbers_at(table + first, np.int8)), numbers_at(row, np.int16)
        each_lane(_look_up, state.width, state, state.seat, entries, bits(first), short(low), values)


@inlined
def _show_only(state: State, blend: Blend, part: int, decision: int, lane: int) -> bool:
    state.phase[lane] = phase = pick(blend.part[lane] == part, blend.phase[lane], byte(OVER))
    return phase == decision


@inlined
def _keep_move(state: State, blend: Blend, part: int, moves: Any, lane: int) -> None:
    moves[lane] = pick(blend.part[lane] == part, state.move[lane], moves[lane])


@inlined
def _gather(kind: Any, target: int, source: int, blend: Blend, count: int) -> None:
    gathered, row = numbers_at(target, kind), numbers_at(source, kind)
    for place in range(count):
        gathered[np.uintp(place)] = row[blend.listed[np.uintp(place)]]


@compiled
def _ask_aside(state: State, blend: Blend, part: int, count: int) -> None:
    """Copy the `count` lanes that are moving to the front of the spare state, and ask the part there."""
    listed, start, width = 0, start_of_struct(state), state.width
    for lane in range(width):
        blend.listed[np.uintp(listed)] = lane
        listed += state.phase[lane] == state.decision
    rows, numbers = numbers_at(blend.rows, np.int64), numbers_at(blend.numbers, np.int64)
    for row in range(blend.row_count):
        offset, size = rows[3 * row + OFFSET], rows[3 * row + ITEM_SIZE]
        if rows[3 * row + SEAT] >= state.players:
            continue
        if size == 1:
            _gather(np.uint8, blend.aside + offset, start + offset, blend, count)
        elif size == 2:
            _gather(np.uint16, blend.aside + offset, start + offset, blend, count)
        else:
            _gather(np.uint32, blend.aside + offset, start + offset, blend, count)
    phases = numbers_at(blend.aside + start_of(state.phase) - start, np.int8)
    for lane in range(count, count + WIDEST_VECTOR):
        phases[lane] = OVER
    state.width = count  # for a moment, so that the spare state is given it with the other numbers
    for number in range(blend.number_count):
        offset = numbers[2 * number + OFFSET]
        copy_bytes(blend.aside + offset, start + offset, numbers[2 * number + ITEM_SIZE])
    state.width = width
    call_at(blend.parts[part, KERNEL], blend.aside, blend.parts[part, ARGUMENTS])
    moves = numbers_at(blend.aside + start_of(state.move) - start, np.int8)
    for place in range(count):
        state.move[blend.listed[place]] = moves[place]


@inlined
def _fill_parameters(state: State, blend: Blend, part: int) -> None:
    rows, lows = blend.parts[part, ARGUMENTS], numbers_at(blend.parts[part, LOWS], np.int64)
    for index in range(blend.parts[part, PARAMETERS]):
        _fill_row(
            state, blend, blend.parts[part, TABLES] + index * TABLE, lows[index], rows + index * 2 * ROW
        )


@inlined
def _ask(state: State, blend: Blend, part: int, count: int) -> None:
    if blend.parts[part, COSTLY] and count * FEW <= state.width:
        _ask_aside(state, blend, part, count)
    else:
        call_at(blend.parts[part, KERNEL], state, blend.parts[part, ARGUMENTS])


def _choose_moves(state: State, blend: Blend) -> None:
    tosses, rows = max(blend.tosses, 1), pick(blend.tosses > 0, blend.tossed, start_of(blend.move))
    lanes, rotation, blend.tosses = state.width + -state.width % WIDEST_VECTOR, state.rotation, 0
    _draw_members(state, blend)
    _fill_row(state, blend, start_of(blend.part_of), signed(0), start_of(blend.part))
    copy_bytes(start_of(blend.phase), start_of(state.phase), lanes)
    for part in range(blend.part_count):
        count = each_lane(_show_only, state.width, state, blend, short(part), byte(state.decision))
        if not count:
            continue
        _fill_parameters(state, blend, part)
        for toss in range(tosses):
            if toss == 0 or blend.parts[part, TOSSES_COINS]:
                state.rotation = rotation + toss  # It changes the coins and leaves the cards.
                _ask(state, blend, part, count)
            each_lane(
                _keep_move, state.width, state, blend, short(part), numbers_at(rows + toss * ROW, np.int8)
            )
    state.rotation = rotation
    copy_bytes(start_of(state.phase), start_of(blend.phase), lanes)
    copy_bytes(start_of(state.move), rows, lanes)


def _mixing_loop() -> Any:
    return _choose_moves


@cache
def mix_kernel() -> Kernel:
    return Kernel("mixes", [State, Blend], _mixing_loop)


class Bound(NamedTuple):
    """A kernel with its arguments for one block, and whatever those point to."""

    kernel: Code
    arguments: NDArray[Any]
    held: object = None


@dataclass(frozen=True)
class Part:
    """The members that one call of a kernel answers for."""

    numbers: Sequence[int]
    costly: bool
    tosses_coins: bool
    by_lane: Kernel | None = None
    """If there are several, their kernel that takes a row for each parameter. The next two fill the rows."""
    lows: NDArray[np.int64] | None = None
    tables: NDArray[np.uint8] | None = None


def blend_of(game: Game, bounds: Sequence[int], parts: Sequence[Part], bind: Callable[[int], Bound]) -> Bound:
    """`bind` is given the number of each member that is a part by itself."""
    blend, held = drawing_blend(bounds), list[object]()
    for index, part in enumerate(parts):
        if part.by_lane and part.tables is not None:
            bound = Bound(part.by_lane, np.zeros((len(part.tables), ROW), np.int16))
            blend["parts"][index, PARAMETERS:] = len(part.tables), *map(address_of, (part.tables, part.lows))
        else:
            bound = bind(part.numbers[0])
        addresses = bound.kernel.address, address_of(bound.arguments)
        blend["parts"][index, :PARAMETERS] = *addresses, part.costly, part.tosses_coins
        blend["part_of"][part.numbers] = index
        held.append(bound)
    blend["part_count"] = len(parts)
    if any(part.costly for part in parts):
        aside, (rows, numbers) = game.state.allocate(), _places_of_position(game)
        blend["aside"], blend["rows"], blend["numbers"] = map(address_of, (aside, rows, numbers))
        blend["row_count"], blend["number_count"] = len(rows), len(numbers)
        held.append(aside)
    return Bound(mix_kernel(), blend, (parts, held))


def tossed_moves(bound: Bound, state: Memory, tosses: int) -> NDArray[np.int8]:
    """By toss and lane, a mix's moves with so many coins. Members that toss none are asked only once."""
    moves = np.zeros((tosses, ROW), np.int8)
    bound.arguments["tosses"], bound.arguments["tossed"] = tosses, address_of(moves)
    bound.kernel(state, bound.arguments)
    return moves


def drawing_blend(bounds: Sequence[int]) -> Memory:
    """With no parts yet, so that the kernel only draws the members."""
    blend = Blend.allocate()
    blend["bounds"] = LOTS - 1
    blend["bounds"][: len(bounds)], blend["members"] = bounds, len(bounds)
    blend["mark"] = mark_of_mix(bounds)
    return blend


@cache
def _places_of_position(game: Game) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where all that a view may read lies: each row's offset, item size and seat; each number's first two."""
    kind = game.state
    fields: Any = kind.dtype().fields
    rows = [
        place[: SEAT + 1]
        for name, field in kind.lane_fields().items()
        if field.carried or name in ("drawn", "taken")
        for place in kind.places_of(name)
    ]
    numbers = [(fields[name][1], fields[name][0].itemsize) for name in kind.number_names()]
    return np.array(rows, np.int64), np.array(numbers, np.int64)
