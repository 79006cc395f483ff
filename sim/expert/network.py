"""A policy's network in whole numbers, as plain numpy and as a kernel.

Weights and activations are rounded so that no sum passes 2**24. Floats hold such sums exactly, in any order,
so the moves are the same on every processor, compiled or not.
"""

import math
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from sim.engine.kernels import Kernel, pointer_to
from sim.engine.lanes import ROW, call_at, numbers_at, vector_lanes
from sim.engine.table import SEATS, SHARED, Table
from sim.engine.values import compiled, emitted_by
from sim.expert.inputs import NO_OUTPUT, ONE
from sim.moves import FLIP, MOST_MOVES

EXACT = 2**24
LARGEST_INPUT = 128
UNIT = 64  # what an activation of 1 is stored as
CEILING = 2047
TOGETHER = 4  # neurons worked out at once, so that each input is loaded once for all of them
TILE = 64 if vector_lanes() == 64 else 16  # lanes at once: as many as leave the sums in registers
HEAD = 8  # outputs for each decision, padded to a multiple of TOGETHER
WIDEST = 256
FLOAT = 4

# The kernel's argument: the features' kernel, a network for each size of table, then working space.
FEATURES, SCRATCH = 0, SEATS + 1
TILE_BYTES = WIDEST * TILE * FLOAT
WORK_BYTES = 2 * TILE_BYTES + 2 * ROW + WIDEST * ROW
ARGUMENT_WORDS = SCRATCH + WORK_BYTES // 8 + 8


def _rounded(layer: NDArray[np.float64], largest_input: int, shared_scale: bool) -> NDArray[np.float64]:
    """A row for each neuron: its weights, its bias, and the power of two that undoes their scaling."""
    rows = layer.T
    reach = np.array([math.fsum(np.abs(row[:-1])) * largest_input + abs(row[-1]) for row in rows])
    reach = np.full_like(reach, reach.max()) if shared_scale else reach
    room = EXACT - largest_input * len(layer)  # rounding can raise every weight
    powers = np.frexp(room / np.maximum(reach, 1))[1] - 1
    rounded = np.column_stack([np.rint(np.ldexp(rows, powers[:, None])), np.ldexp(1.0, -powers)])
    return np.pad(rounded, ((0, -len(rows) % TOGETHER), (0, 0)))


class Network:
    def __init__(self, layers: tuple[NDArray[np.float32], ...]) -> None:
        first, second, last = (layer.astype(np.float64) for layer in layers)
        first[:-1] /= ONE
        first, second[-1], last[-1] = first * UNIT, second[-1] * UNIT, last[-1] * UNIT
        self.hidden = [_rounded(first, LARGEST_INPUT, False)]
        self.hidden.append(_rounded(self._widened(second), CEILING, False))
        heads = [last[:, decision * MOST_MOVES :][:, :MOST_MOVES] for decision in range(FLIP + 1)]
        self.heads = [_rounded(self._widened(head), CEILING, True) for head in heads]
        sizes = [len(first) - 1, *map(len, self.hidden)]
        self.packed = np.concatenate(
            [sizes, *(part.ravel() for part in self.hidden + self.heads)], dtype="f4"
        )

    def _widened(self, layer: NDArray[np.float64]) -> NDArray[np.float64]:
        """With zero weights for the neurons that pad the layer before."""
        padding = np.zeros((len(self.hidden[-1]) + 1 - len(layer), layer.shape[1]))
        return np.vstack([layer[:-1], padding, layer[-1:]])

    def choose(self, decision: int, column: NDArray[np.int8]) -> int:
        """The move for one lane's features."""
        moves, signal = column[:MOST_MOVES], column[MOST_MOVES:].astype(np.float64)
        for layer in self.hidden:
            signal = np.floor((layer[:, :-2] @ signal + layer[:, -2]) * layer[:, -1]).clip(0, CEILING)
        head = self.heads[decision][:MOST_MOVES]
        return int(moves[np.where(moves == NO_OUTPUT, -np.inf, head[:, :-2] @ signal + head[:, -2]).argmax()])


def _emit_neurons(typing: Any, activates: Any, *rest: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        single, (_, weights, size, source, target) = ir.FloatType(), values
        vector = ir.VectorType(single, TILE)
        weights = builder.inttoptr(weights, single.as_pointer())
        source, target = (builder.inttoptr(address, vector.as_pointer()) for address in (source, target))

        def weight(neuron: int, index: Any) -> Any:
            place = builder.add(builder.mul(builder.add(size, size.type(2)), size.type(neuron)), index)
            value = builder.load(builder.gep(weights, [place]))
            first = builder.insert_element(ir.Constant(vector, None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(
                first, first, ir.Constant(ir.VectorType(ir.IntType(32), TILE), None)
            )

        sums = [cgutils.alloca_once_value(builder, weight(neuron, size)) for neuron in range(TOGETHER)]
        with cgutils.for_range(builder, size) as loop:
            inputs = builder.load(builder.gep(source, [loop.index]), align=FLOAT)
            for neuron, summed in enumerate(sums):
                product = builder.fmul(inputs, weight(neuron, loop.index), flags=["contract"])
                builder.store(builder.fadd(builder.load(summed), product, flags=["contract"]), summed)
        for neuron, summed in enumerate(sums):
            signal = builder.load(summed)
            if activates.literal_value:
                signal = builder.fmul(signal, weight(neuron, builder.add(size, size.type(1))))
                for comparison, bound in ((">", 0.0), ("<", float(CEILING))):
                    limit = ir.Constant(vector, [bound] * TILE)
                    signal = builder.select(builder.fcmp_ordered(comparison, signal, limit), signal, limit)
                signal = builder.sitofp(builder.fptosi(signal, ir.VectorType(ir.IntType(32), TILE)), vector)
            builder.store(signal, builder.gep(target, [size.type(neuron)]), align=FLOAT)
        return context.get_dummy_value()

    return types.none, emit


@emitted_by(_emit_neurons)
def _neurons(activates: bool, weights: int, inputs: int, source: int, target: int) -> None:
    """Work out TOGETHER neurons for a tile of lanes."""
    raise NotImplementedError("only compiled code has pointers")


@compiled
def _hidden_layer(weights: int, inputs: int, neurons: int, source: int, target: int) -> int:
    """Returns the address of the next layer's weights."""
    for neuron in range(0, neurons, TOGETHER):
        _neurons(
            True, weights + neuron * (inputs + 2) * FLOAT, inputs, source, target + neuron * TILE * FLOAT
        )
    return weights + neurons * (inputs + 2) * FLOAT


@compiled
def _choose_in_tile(table: Table, network: int, rows: int, lanes: Any, count: int, tiles: int) -> None:
    sizes, front, back = numbers_at(network, np.float32), tiles, tiles + TILE_BYTES
    inputs, first, second = int(sizes[0]), int(sizes[1]), int(sizes[2])
    features, signal = numbers_at(rows, np.int8), numbers_at(front, np.float32)
    for index in range(inputs):
        row = numbers_at(rows + (MOST_MOVES + index) * ROW, np.int8)
        for place in range(count):
            signal[index * TILE + place] = row[lanes[place]]
    weights = _hidden_layer(network + 3 * FLOAT, inputs, first, front, back)
    weights = _hidden_layer(weights, first, second, back, front)
    for neuron in range(0, HEAD, TOGETHER):
        head = weights + (table.decision * HEAD + neuron) * (second + 2) * FLOAT
        _neurons(False, head, second, front, back + neuron * TILE * FLOAT)
    scores = numbers_at(back, np.float32)
    for place in range(count):
        lane, best, chosen = lanes[place], np.float32(-np.inf), np.int8(NO_OUTPUT)
        for output in range(MOST_MOVES):
            move, score = features[output * ROW + lane], scores[output * TILE + place]
            better = (move != NO_OUTPUT) & (score > best)
            best, chosen = (score if better else best), (move if better else chosen)
        table.move[lane] = chosen


def _choose_moves(table: Table, given: Any) -> None:
    tiles = given[SCRATCH]
    moving = tiles + 2 * TILE_BYTES
    rows, lanes, count = moving + 2 * ROW, numbers_at(moving, np.uint16), 0
    call_at(given[FEATURES], table, rows)
    for lane in range(table.width):
        lanes[count] = lane
        count += table.phase[lane] == table.decision
    for start in range(0, count, TILE):
        tile = numbers_at(moving + 2 * start, np.uint16)
        _choose_in_tile(table, given[table.players], rows, tile, min(TILE, count - start), tiles)


@cache
def network_kernel() -> Kernel:
    return Kernel("network", lambda: _choose_moves, [SHARED.dtype, pointer_to(np.int64)], [__name__])


def kernel_arguments(features: Kernel, by_players: dict[int, Network]) -> NDArray[np.int64]:
    """Fresh for each caller, as it holds the working space."""
    given = np.zeros(ARGUMENT_WORDS + 1, np.int64)
    given[FEATURES], given[SCRATCH] = features.address, (given[SCRATCH + 1 :].ctypes.data + 63) & -64
    for players, network in by_players.items():
        given[players] = network.packed.ctypes.data
    return given
