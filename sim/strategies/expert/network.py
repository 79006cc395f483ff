"""A policy's network in whole numbers, so that its moves are the same on every processor, compiled or not."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import FLIP, MOST_MOVES
from sim.games.network_inputs import NO_OUTPUT, ONE
from sim.jit.vectors import CEILING

LARGEST_SUM = 2**24
LARGEST_WEIGHT = 2**15 - 1
LARGEST_INPUT = 128
UNIT = 64  # what an activation of 1 is stored as
WIDEST = 256
HEAVIEST_NEURON = 4096  # the sum of its weights' sizes; beyond that, whole numbers could not hold its sums


class Layer(NamedTuple):
    """Each array has a row for each neuron. Its sum is shifted right to undo the scaling of its weights."""

    weights: NDArray[np.int64]
    biases: NDArray[np.int64]
    shifts: NDArray[np.int64]

    def sums(self, signal: NDArray[np.int64]) -> NDArray[np.int64]:
        return self.weights @ signal + self.biases


def _rounded(layer: NDArray[np.float64], largest_input: int, shared_scale: bool) -> Layer:
    """Scaled by the highest power of two that keeps every weight and every sum in range."""
    rows, room = layer.T, LARGEST_SUM - largest_input * len(layer)  # rounding can raise every weight
    reach = np.array([math.fsum(np.abs(row[:-1])) * largest_input + abs(row[-1]) for row in rows])
    heaviest = np.abs(rows[:, :-1]).max(axis=1)
    scales = np.minimum(room / np.maximum(reach, 1), LARGEST_WEIGHT / np.maximum(heaviest, 2**-9))
    shifts = np.frexp(np.full_like(scales, scales.min()) if shared_scale else scales)[1] - 1
    whole = np.rint(np.ldexp(rows, shifts[:, None])).astype(np.int64)
    return Layer(whole[:, :-1], whole[:, -1], shifts.astype(np.int64))


class Network:
    """Two hidden layers, and a head for each decision with an output for each move."""

    def __init__(self, layers: tuple[NDArray[np.float32], ...]) -> None:
        first, second, last = (layer.astype(np.float64) for layer in layers)
        first[:-1] /= ONE
        first, second[-1], last[-1] = first * UNIT, second[-1] * UNIT, last[-1] * UNIT
        self.hidden = [_rounded(first, LARGEST_INPUT, False), _rounded(second, CEILING, False)]
        heads = [last[:, decision * MOST_MOVES :][:, :MOST_MOVES] for decision in range(FLIP + 1)]
        self.heads = [_rounded(head, CEILING, True) for head in heads]

    def choose(self, decision: int, column: NDArray[np.int8]) -> int:
        """The move for one lane's features."""
        moves, signal = column[:MOST_MOVES], column[MOST_MOVES:].astype(np.int64)
        for layer in self.hidden:
            signal = (layer.sums(signal) >> layer.shifts).clip(0, CEILING)
        return int(moves[np.where(moves == NO_OUTPUT, -np.inf, self.heads[decision].sums(signal)).argmax()])
