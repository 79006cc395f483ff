"""A policy's network in whole numbers, so that its moves are the same on every processor, compiled or not."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import FLIP
from sim.games.network_inputs import NO_OUTPUT, ONE
from sim.jit.vectors import CEILING
from sim.strategies.expert.wiring import TRAIT_ONE, Wiring

LARGEST_SUM = 2**24
LARGEST_WEIGHT = 2**15 - 1
LARGEST_INPUT = 128
UNIT = 64  # what an activation of 1 is stored as
WIDEST = 256
HEAVIEST_NEURON = 4096  # the sum of its weights' sizes; beyond that, whole numbers could not hold its sums
MOST_TRAITS = 24
WEIGHT_SHIFT = 5  # takes a head's sums down, so that a choice's weighted traits add up within 32 bits

Weights = NDArray[np.float32]


class Layer(NamedTuple):
    """Each array has a row for each neuron. Its sum is shifted right to undo the scaling of its weights."""

    weights: NDArray[np.int64]
    biases: NDArray[np.int64]
    shifts: NDArray[np.int64]

    def sums(self, signals: NDArray[np.int64]) -> NDArray[np.int64]:
        # Floats multiply far sooner, and hold sums of this size exactly.
        return (signals.astype(np.float64) @ self.weights.T.astype(np.float64)).astype(np.int64) + self.biases


def _rounded(layer: NDArray[np.float64], largest_input: int, shared_scale: bool) -> Layer:
    """Scaled by the highest power of two that keeps every weight and every sum in range."""
    rows, room = layer.T, LARGEST_SUM - largest_input * len(layer)  # rounding can raise every weight
    reach = np.array([math.fsum(np.abs(row[:-1])) * largest_input + abs(row[-1]) for row in rows])
    heaviest = np.abs(rows[:, :-1]).max(axis=1)
    scales = np.minimum(room / np.maximum(reach, 1), LARGEST_WEIGHT / np.maximum(heaviest, 2**-9))
    shifts = np.frexp(np.full_like(scales, scales.min()) if shared_scale else scales)[1] - 1
    whole = np.rint(np.ldexp(rows, shifts[:, None])).astype(np.int64)
    return Layer(whole[:, :-1], whole[:, -1], shifts.astype(np.int64))


def _in_units(layers: Sequence[Weights]) -> list[NDArray[np.float64]]:
    """For inputs in which ONE stands for 1, and activations in which UNIT does."""
    first, *others = (layer.astype(np.float64) for layer in layers)
    first[:-1] /= ONE
    for layer in others:
        layer[-1] *= UNIT
    return [first * UNIT, *others]


def _scores(
    wiring: Wiring, hidden: Sequence[Layer], head: Layer, columns: NDArray[np.int8]
) -> NDArray[np.float64]:
    """By lane and choice, in whole numbers."""
    signals = wiring.inputs_in(columns).astype(np.int64)
    for layer in hidden:
        signals = (layer.sums(signals) >> layer.shifts).clip(0, CEILING)
    scores = head.sums(signals)
    if wiring.traits:
        scores = np.einsum("lct,lt->lc", wiring.traits_in(columns), scores >> WEIGHT_SHIFT)
    return np.where(wiring.moves_in(columns) == NO_OUTPUT, -np.inf, scores)


class Reflex:
    """A tiny network for one decision. Where its best move leads by 1, the large one is not asked."""

    def __init__(self, *layers: Weights) -> None:
        first, last = _in_units(layers)
        self.hidden, self.head = _rounded(first, LARGEST_INPUT, False), _rounded(last, CEILING, True)
        self.clear_lead = math.ceil(math.ldexp(UNIT, int(self.head.shifts[0])))


class Network:
    """Two hidden layers, and a head for each decision.

    `reflex_layers` are two for each decision of the game, or none.
    """

    def __init__(
        self, wiring: Wiring, layers: Sequence[Weights], reflex_layers: Sequence[Weights] = ()
    ) -> None:
        self.wiring, (first, second, last) = wiring, _in_units(layers)
        self.hidden = [_rounded(first, LARGEST_INPUT, False), _rounded(second, CEILING, False)]
        self.heads = [_rounded(last[:, wiring.head(decision)], CEILING, True) for decision in range(FLIP + 1)]
        self.reflexes = list(map(Reflex, reflex_layers[::2], reflex_layers[1::2]))

    def _choice_scores(self, decision: int, columns: NDArray[np.int8]) -> NDArray[np.float64]:
        """The one that it makes is always the highest: it is raised if it tied, or a reflex chose it."""
        scores = _scores(self.wiring, self.hidden, self.heads[decision], columns)
        chosen = scores.argmax(axis=1)
        if self.reflexes:
            reflex = self.reflexes[decision]
            quick = _scores(self.wiring, [reflex.hidden], reflex.head, columns)
            second, best = np.sort(quick)[:, -2:].T
            chosen = np.where(best - second >= reflex.clear_lead, quick.argmax(axis=1), chosen)
        scores[np.arange(len(scores)), chosen] = scores.max(axis=1) + 0.5
        return scores

    def choose(self, decision: int, column: NDArray[np.int8]) -> int:
        """The move for one lane's features."""
        return int(
            self.wiring.moves_in(column[None])[0, self._choice_scores(decision, column[None]).argmax()]
        )

    def move_scores(self, decision: int, columns: NDArray[np.int8], moves: int) -> NDArray[np.float64]:
        """By lane and by each of the game's `moves`, the logits, with -inf for a move that is not legal."""
        scores, by_move = self._choice_scores(decision, columns), np.full((len(columns), moves), -np.inf)
        lanes, choices = np.nonzero(scores > -np.inf)
        np.maximum.at(by_move, (lanes, self.wiring.moves_in(columns)[lanes, choices]), scores[lanes, choices])
        unit = math.ldexp(UNIT, int(self.heads[decision].shifts[0]))
        by_move /= math.ldexp(unit * TRAIT_ONE, -WEIGHT_SHIFT) if self.wiring.traits else unit
        return by_move
