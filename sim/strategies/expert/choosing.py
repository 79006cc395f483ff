"""The kernel that runs a network for every lane of a block that has a move to make."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import MOST_MOVES
from sim.engine.state import SEATS, State
from sim.games.network_inputs import NO_OUTPUT
from sim.jit.kernels import Kernel
from sim.jit.lanes import ROW, WIDEST_VECTOR, each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import aligned_zeros, call_at, numbers_at
from sim.jit.values import byte, each, pick, signed, word
from sim.jit.vectors import BAND, HEAD, TOGETHER, WORD, head_band, hidden_band
from sim.strategies.expert.network import LARGEST_SUM, WIDEST, Layer, Network

PLACES = tuple(range(TOGETHER))
TILE = (
    2 * WIDEST_VECTOR
)  # lanes whose inputs are paired at once; more would push the weights out of the cache
SIGNAL_BYTES = 2 * WIDEST
SIZES = (
    WIDEST_VECTOR // WORD
)  # a packed network starts with this many words: the pairs in each of its signals

# The kernel's argument: the features' kernel, a network for each size of table, then this working space.
FEATURES, SCRATCH = 0, SEATS + 1
PAIRS = 0
FIRST_SIGNALS = PAIRS + WIDEST // 2 * TILE * WORD
SECOND_SIGNALS = FIRST_SIGNALS + TOGETHER * SIGNAL_BYTES
OUTPUTS = SECOND_SIGNALS + TOGETHER * SIGNAL_BYTES
MOVING = OUTPUTS + TILE * HEAD * WORD
FEATURE_ROWS = MOVING + 2 * TILE
SCRATCH_BYTES = FEATURE_ROWS + (MOST_MOVES + WIDEST) * ROW


@inlined
def _pair_up(pairs: Any, even: Any, odd: Any, lane: int) -> None:
    pairs[lane] = word(even[lane] & 0xFFFF | odd[lane] << 16)


@inlined
def _lane_at(place: int, lanes: Any, start: int, size: int) -> int:
    return int(start + lanes[place] * size)


@inlined
def _signal_at(place: int, start: int) -> int:
    return start + place * SIGNAL_BYTES


@inlined
def _hidden_layer(weights: int, pairs: int, sources: Any, step: int, pairs_made: int, signals: int) -> int:
    """Returns the address of the next layer's weights."""
    for neuron in range(0, 2 * pairs_made, BAND):
        hidden_band(weights, pairs, sources, step, each(_signal_at, PLACES, signals + 2 * neuron))
        weights += (pairs + 2) * BAND * WORD
    return weights


@inlined
def _score_moves(network: int, decision: int, scratch: int, lanes: Any) -> None:
    """Write the outputs of TOGETHER lanes of a tile."""
    sizes, first, second = numbers_at(network, np.int32), scratch + FIRST_SIGNALS, scratch + SECOND_SIGNALS
    inputs, middle, last = signed(sizes[0]), signed(sizes[1]), signed(sizes[2])
    features = each(_lane_at, PLACES, lanes, scratch + PAIRS, WORD)
    weights = _hidden_layer(network + SIZES * WORD, inputs, features, TILE * WORD, middle, first)
    weights = _hidden_layer(weights, middle, each(_signal_at, PLACES, first), WORD, last, second)
    head = weights + decision * (last + 2) * HEAD * WORD
    outputs = each(_lane_at, PLACES, lanes, scratch + OUTPUTS, HEAD * WORD)
    head_band(head, last, each(_signal_at, PLACES, second), WORD, outputs)


@inlined
def _make_best_move(state: State, first_lane: int, moves: Any, outputs: Any, lane: int) -> None:
    best, chosen = np.int32(-2 * LARGEST_SUM), byte(NO_OUTPUT)
    for output in range(MOST_MOVES):
        move, score = moves[output * ROW + lane], outputs[lane * HEAD + output]
        better = (move != NO_OUTPUT) & (score > best)
        best, chosen = pick(better, score, best), pick(better, move, chosen)
    state.move[first_lane + lane] = chosen


@compiled
def _choose_in_tile(state: State, network: int, scratch: int, first_lane: int) -> None:
    moving, count, size = numbers_at(scratch + MOVING, np.uint8), 0, min(TILE, state.width - first_lane)
    for lane in range(size):
        moving[count] = lane
        count += state.phase[first_lane + lane] == state.decision
    if not count:
        return
    for place in range(count, count + TOGETHER):  # spare places repeat a lane
        moving[place] = moving[0]
    rows = scratch + FEATURE_ROWS + first_lane
    for pair in range(numbers_at(network, np.int32)[0]):
        even = rows + (MOST_MOVES + 2 * pair) * ROW
        pairs = numbers_at(scratch + PAIRS + pair * TILE * WORD, np.uint32)
        each_lane(_pair_up, size, pairs, numbers_at(even, np.int8), numbers_at(even + ROW, np.int8))
    for start in range(0, count, TOGETHER):
        _score_moves(network, state.decision, scratch, numbers_at(scratch + MOVING + start, np.uint8))
    moves, outputs = numbers_at(rows, np.int8), numbers_at(scratch + OUTPUTS, np.int32)
    for place in range(count):  # lane by lane, as gathering the outputs into vectors costs more
        _make_best_move(state, first_lane, moves, outputs, moving[place])


def _choose_moves(state: State, given: Any) -> None:
    call_at(given[FEATURES], state, given[SCRATCH] + FEATURE_ROWS)
    for first_lane in range(0, state.width, TILE):
        _choose_in_tile(state, given[state.players], given[SCRATCH], first_lane)


def _network_loop() -> Any:
    return _choose_moves


@cache
def network_kernel() -> Kernel:
    return Kernel("expert", [State, np.int64], _network_loop)


def _packed(layer: Layer, pairs: int, band: int) -> NDArray[np.int32]:
    """For each band of neurons: their biases, their shifts, then their weights for each of `pairs`."""
    neurons, inputs = layer.weights.shape
    weights = np.pad(layer.weights, ((0, 0), (0, 2 * pairs - inputs))).astype(np.int16, order="C")
    rows = np.column_stack([layer.biases, layer.shifts, weights.view(np.int32)]).astype(np.int32)
    return (
        np.pad(rows, ((0, -neurons % band), (0, 0))).reshape(-1, band, pairs + 2).transpose(0, 2, 1).ravel()
    )


def pack(network: Network) -> NDArray[np.int32]:
    """The network as the kernel reads it."""
    first, second = network.hidden
    inputs = -(-first.weights.shape[1] // 2)
    middle, last = (-(-len(layer.weights) // BAND) * BAND // 2 for layer in network.hidden)
    parts = [np.pad(np.array([inputs, middle, last], np.int32), (0, SIZES - 3))]
    parts += [_packed(first, inputs, BAND), _packed(second, middle, BAND)]
    words = np.concatenate(parts + [_packed(head, last, HEAD) for head in network.heads])
    aligned = aligned_zeros(words.nbytes).view(np.int32)
    aligned[:] = words
    return aligned


def kernel_arguments(features: Kernel, by_players: dict[int, NDArray[np.int32]]) -> NDArray[np.int64]:
    """Fresh for each caller, as it holds the working space."""
    head = 2 * WIDEST_VECTOR
    given = aligned_zeros(head + SCRATCH_BYTES).view(np.int64)
    given[FEATURES], given[SCRATCH] = features.address, given.ctypes.data + head
    for players, network in by_players.items():
        given[players] = network.ctypes.data
    return given
