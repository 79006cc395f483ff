"""The kernel that runs a network for every lane of a block that has a move to make."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import FLIP
from sim.engine.state import SEATS, State
from sim.games.network_inputs import NO_OUTPUT
from sim.jit.kernels import Kernel
from sim.jit.lanes import ROW, WIDEST_VECTOR, each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import aligned_zeros, call_at, numbers_at
from sim.jit.values import byte, each, pick, signed, word
from sim.jit.vectors import BAND, HEAD, TOGETHER, WORD, head_band, hidden_band
from sim.strategies.expert.network import MOST_TRAITS, WIDEST, Layer, Network
from sim.strategies.expert.wiring import Wiring

SCORED_CHOICES = 7  # in every game without traits
PLACES = tuple(range(TOGETHER))
# The lanes whose inputs are paired at once. More would push the weights out of the cache.
TILE = 2 * WIDEST_VECTOR
SIGNAL_BYTES = 2 * WIDEST
NOT_LEGAL = -(2**40)  # as a score: so far below any other that the only legal move is a clear one

# A packed network starts with a vector of words: its wiring, the pairs in each kind of signal, and for each
# decision where its reflex lies, if it has one, and the lead that is clear.
HEADER = WIDEST_VECTOR // WORD
CHOICES, TRAITS, INPUT_PAIRS, MIDDLE_PAIRS, LAST_PAIRS, REFLEX_PAIRS, REFLEXES = range(7)
CLEAR_LEADS = REFLEXES + FLIP + 1

# The kernel's argument: the features' kernel, a network for each size of table, then this working space.
FEATURES, SCRATCH = 0, SEATS + 1
PAIRS = 0
FIRST_SIGNALS = PAIRS + WIDEST // 2 * TILE * WORD
SECOND_SIGNALS = FIRST_SIGNALS + TOGETHER * SIGNAL_BYTES
OUTPUTS = SECOND_SIGNALS + TOGETHER * SIGNAL_BYTES
WEIGHED = OUTPUTS + TILE * MOST_TRAITS * WORD
MOVING = WEIGHED + (3 + MOST_TRAITS) * TILE * WORD
FEATURE_ROWS = MOVING + 2 * TILE


@inlined
def _pair_up(pairs: Any, even: Any, odd: Any, lane: int) -> None:
    pairs[lane] = word(even[lane] & 0xFFFF | odd[lane] << 16)


@inlined
def lane_at(place: int, lanes: Any, start: int, size: int) -> int:
    return int(start + lanes[place] * size)


@inlined
def signal_at(place: int, start: int) -> int:
    return start + place * SIGNAL_BYTES


@inlined
def _hidden_layer(weights: int, pairs: int, sources: Any, step: int, pairs_made: int, signals: int) -> int:
    """Returns the address of the next layer's weights."""
    for neuron in range(0, 2 * pairs_made, BAND):
        hidden_band(weights, pairs, sources, step, each(signal_at, PLACES, signals + 2 * neuron))
        weights += (pairs + 2) * BAND * WORD
    return weights


@inlined
def hidden_layers(network: int, scratch: int, lanes: Any) -> int:
    """Write the second signals of TOGETHER lanes of a tile. Returns the address of the heads."""
    sizes, first, second = numbers_at(network, np.int32), scratch + FIRST_SIGNALS, scratch + SECOND_SIGNALS
    inputs, middle, last = signed(sizes[INPUT_PAIRS]), signed(sizes[MIDDLE_PAIRS]), signed(sizes[LAST_PAIRS])
    features = each(lane_at, PLACES, lanes, scratch + PAIRS, WORD)
    weights = _hidden_layer(network + HEADER * WORD, inputs, features, TILE * WORD, middle, first)
    return _hidden_layer(weights, middle, each(signal_at, PLACES, first), WORD, last, second)


@inlined
def _score_moves(network: int, decision: int, scratch: int, lanes: Any) -> None:
    """Write the outputs of TOGETHER lanes of a tile."""
    last = signed(numbers_at(network, np.int32)[LAST_PAIRS])
    head = hidden_layers(network, scratch, lanes) + decision * (last + 2) * HEAD * WORD
    outputs = each(lane_at, PLACES, lanes, scratch + OUTPUTS, HEAD * WORD)
    head_band(head, last, each(signal_at, PLACES, scratch + SECOND_SIGNALS), WORD, outputs)


@inlined
def _score_by_reflex(network: int, decision: int, scratch: int, lanes: Any) -> None:
    """As `_score_moves`."""
    header, signals = numbers_at(network, np.int32), scratch + FIRST_SIGNALS
    inputs, made = signed(header[INPUT_PAIRS]), signed(header[REFLEX_PAIRS])
    features = each(lane_at, PLACES, lanes, scratch + PAIRS, WORD)
    head = _hidden_layer(network + header[REFLEXES + decision], inputs, features, TILE * WORD, made, signals)
    outputs = each(lane_at, PLACES, lanes, scratch + OUTPUTS, HEAD * WORD)
    head_band(head, made, each(signal_at, PLACES, signals), WORD, outputs)


@inlined
def _make_best_move(state: State, first_lane: int, moves: Any, outputs: Any, lane: int) -> int:
    """Returns its lead over the next best."""
    best = second = signed(NOT_LEGAL)
    chosen = byte(NO_OUTPUT)
    for output in range(SCORED_CHOICES):
        move = moves[output * ROW + lane]
        score = pick(move == NO_OUTPUT, NOT_LEGAL, signed(outputs[lane * HEAD + output]))
        chosen, second, best = (
            pick(score > best, move, chosen),
            max(second, min(score, best)),
            max(score, best),
        )
    state.move[first_lane + lane] = chosen
    return best - second


@inlined
def fill_spare_places(listed: Any, count: int) -> None:
    """Lanes are scored TOGETHER, so the last group repeats one."""
    for place in range(count, count + TOGETHER):
        listed[place] = listed[0]


@inlined
def _choose(score: Any, state: State, network: int, scratch: int, first_lane: int, count: int) -> int:
    """Move in `count` listed lanes of a tile. Returns how many stay listed, as their move was not clear."""
    listed, unclear = numbers_at(scratch + MOVING, np.uint8), 0
    fill_spare_places(listed, count)
    for start in range(0, count, TOGETHER):
        score(network, state.decision, scratch, numbers_at(scratch + MOVING + start, np.uint8))
    moves = numbers_at(scratch + FEATURE_ROWS + first_lane, np.int8)
    outputs = numbers_at(scratch + OUTPUTS, np.int32)
    clear_lead = numbers_at(network, np.int32)[CLEAR_LEADS + state.decision]
    for place in range(count):  # lane by lane, as gathering the outputs into vectors costs more
        lane = listed[unclear] = listed[place]
        unclear += _make_best_move(state, first_lane, moves, outputs, lane) < clear_lead
    return unclear


@inlined
def list_movers(state: State, scratch: int, first_lane: int, size: int) -> int:
    """Returns how many lanes of a tile have this decision to make."""
    moving, count = numbers_at(scratch + MOVING, np.uint8), 0
    for lane in range(size):
        moving[count] = lane
        count += state.phase[first_lane + lane] == state.decision
    return count


@inlined
def pair_inputs(network: int, scratch: int, rows: int, size: int) -> None:
    for pair in range(numbers_at(network, np.int32)[INPUT_PAIRS]):
        even, pairs = rows + 2 * pair * ROW, numbers_at(scratch + PAIRS + pair * TILE * WORD, np.uint32)
        each_lane(_pair_up, size, pairs, numbers_at(even, np.int8), numbers_at(even + ROW, np.int8))


@compiled
def _choose_in_tile(state: State, network: int, scratch: int, first_lane: int) -> None:
    size = min(TILE, state.width - first_lane)
    count = list_movers(state, scratch, first_lane, size)
    if not count:
        return
    pair_inputs(network, scratch, scratch + FEATURE_ROWS + SCORED_CHOICES * ROW + first_lane, size)
    if numbers_at(network, np.int32)[REFLEXES + state.decision]:
        count = _choose(_score_by_reflex, state, network, scratch, first_lane, count)
    _choose(_score_moves, state, network, scratch, first_lane, count)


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


def _pairs_made(layer: Layer) -> int:
    return -(-len(layer.weights) // BAND) * BAND // 2


def pack(network: Network) -> NDArray[np.int32]:
    """The network as the kernel reads it."""
    (first, second), header = network.hidden, np.zeros(HEADER, np.int32)
    inputs, middle, last = -(-first.weights.shape[1] // 2), _pairs_made(first), _pairs_made(second)
    header[:REFLEX_PAIRS] = *network.wiring, inputs, middle, last
    parts = [header, _packed(first, inputs, BAND), _packed(second, middle, BAND)]
    parts += [_packed(head, last, HEAD) for head in network.heads]
    for decision, reflex in enumerate(network.reflexes):
        header[REFLEX_PAIRS] = made = _pairs_made(reflex.hidden)
        header[REFLEXES + decision] = sum(part.nbytes for part in parts)
        header[CLEAR_LEADS + decision] = reflex.clear_lead
        parts += [_packed(reflex.hidden, inputs, BAND), _packed(reflex.head, made, HEAD)]
    words = np.concatenate(parts)
    aligned = aligned_zeros(words.nbytes).view(np.int32)
    aligned[:] = words
    return aligned


def kernel_arguments(
    features: Kernel, wiring: Wiring, by_players: dict[int, NDArray[np.int32]]
) -> NDArray[np.int64]:
    """Fresh for each caller, as it holds the working space."""
    head = 2 * WIDEST_VECTOR
    given = aligned_zeros(head + FEATURE_ROWS + (wiring.first_input + WIDEST) * ROW).view(np.int64)
    given[FEATURES], given[SCRATCH] = features.address, given.ctypes.data + head
    for players, network in by_players.items():
        given[players] = network.ctypes.data
    return given
