"""The kernel for a network whose head weighs the traits of each choice (see `wiring`)."""

from functools import cache
from typing import Any

import numpy as np

from sim.engine.state import State
from sim.games.network_inputs import NO_OUTPUT
from sim.jit.kernels import Kernel
from sim.jit.lanes import ROW, each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import call_at, numbers_at
from sim.jit.values import each, pick, signed
from sim.jit.vectors import HEAD, TOGETHER, WORD, head_band
from sim.strategies.expert.choosing import (
    CHOICES,
    FEATURE_ROWS,
    FEATURES,
    LAST_PAIRS,
    MOVING,
    OUTPUTS,
    PLACES,
    SCRATCH,
    SECOND_SIGNALS,
    TILE,
    TRAITS,
    WEIGHED,
    fill_spare_places,
    hidden_layers,
    lane_at,
    list_movers,
    pair_inputs,
    signal_at,
)
from sim.strategies.expert.network import MOST_TRAITS, WEIGHT_SHIFT

# Rows of a word for each lane of a tile: a choice's score, the best so far and its move, then each weight.
SCORES, BEST_SCORES, BEST_MOVES, WEIGHTS = (WEIGHED + row * TILE * WORD for row in range(4))
LOWEST_SCORE = -(2**31)


@inlined
def _find_weights(network: int, decision: int, scratch: int, lanes: Any) -> None:
    """For TOGETHER lanes of a tile."""
    header = numbers_at(network, np.int32)
    last, traits = signed(header[LAST_PAIRS]), signed(header[TRAITS])
    head = hidden_layers(network, scratch, lanes) + decision * (last + 2) * traits * WORD
    signals = each(signal_at, PLACES, scratch + SECOND_SIGNALS)
    for trait in range(0, traits, HEAD):
        outputs = each(lane_at, PLACES, lanes, scratch + OUTPUTS + trait * WORD, MOST_TRAITS * WORD)
        head_band(head + trait * (last + 2) * WORD, last, signals, WORD, outputs)


@inlined
def _begin(scores: Any, best_scores: Any, lane: int) -> None:
    scores[lane], best_scores[lane] = 0, LOWEST_SCORE


@inlined
def _add_trait(scores: Any, weights: Any, traits: Any, lane: int) -> None:
    scores[lane] += weights[lane] * traits[lane]


@inlined
def _keep_best(scores: Any, best_scores: Any, best_moves: Any, moves: Any, lane: int) -> None:
    better = (moves[lane] != NO_OUTPUT) & (scores[lane] > best_scores[lane])
    best_scores[lane] = pick(better, scores[lane], best_scores[lane])
    best_moves[lane] = pick(better, moves[lane], best_moves[lane])
    scores[lane] = 0


@inlined
def _find_best_moves(scratch: int, rows: int, choices: int, traits: int, size: int) -> None:
    """In all the lanes of a tile, whose features start at `rows`."""
    scores, best_scores = numbers_at(scratch + SCORES, np.int32), numbers_at(scratch + BEST_SCORES, np.int32)
    best_moves = numbers_at(scratch + BEST_MOVES, np.int8)
    each_lane(_begin, size, scores, best_scores)
    for choice in range(choices):
        moves = rows + choice * (1 + traits) * ROW
        for trait in range(traits):
            weights = numbers_at(scratch + WEIGHTS + trait * TILE * WORD, np.int32)
            each_lane(_add_trait, size, scores, weights, numbers_at(moves + (1 + trait) * ROW, np.int8))
        each_lane(_keep_best, size, scores, best_scores, best_moves, numbers_at(moves, np.int8))


@compiled
def _weigh_in_tile(state: State, network: int, scratch: int, first_lane: int) -> None:
    size, header = min(TILE, state.width - first_lane), numbers_at(network, np.int32)
    count = list_movers(state, scratch, first_lane, size)
    if not count:
        return
    choices, traits = signed(header[CHOICES]), signed(header[TRAITS])
    listed, rows = numbers_at(scratch + MOVING, np.uint8), scratch + FEATURE_ROWS + first_lane
    pair_inputs(network, scratch, rows + choices * (1 + traits) * ROW, size)
    fill_spare_places(listed, count)
    for start in range(0, count, TOGETHER):
        _find_weights(network, state.decision, scratch, numbers_at(scratch + MOVING + start, np.uint8))
    outputs, weights = numbers_at(scratch + OUTPUTS, np.int32), numbers_at(scratch + WEIGHTS, np.int32)
    for place in range(count):
        lane = signed(listed[place])
        for trait in range(MOST_TRAITS):
            weights[trait * TILE + lane] = outputs[lane * MOST_TRAITS + trait] >> WEIGHT_SHIFT
    _find_best_moves(scratch, rows, choices, traits, size)
    best_moves = numbers_at(scratch + BEST_MOVES, np.int8)
    for place in range(count):
        state.move[first_lane + listed[place]] = best_moves[listed[place]]


def _weigh_moves(state: State, given: Any) -> None:
    call_at(given[FEATURES], state, given[SCRATCH] + FEATURE_ROWS)
    for first_lane in range(0, state.width, TILE):
        _weigh_in_tile(state, given[state.players], given[SCRATCH], first_lane)


def _weighing_loop() -> Any:
    return _weigh_moves


@cache
def weighing_kernel() -> Kernel:
    return Kernel("expert", [State, np.int64], _weighing_loop)
