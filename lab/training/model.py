"""The network while it learns: its outputs, its gradients and Adam's steps."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.games.network_inputs import ONE
from sim.jit.vectors import CEILING
from sim.strategies.expert.network import UNIT
from sim.strategies.expert.wiring import VALUE

Floats = NDArray[np.float32]

MOMENTUM, SQUARES_MOMENTUM = 0.9, 0.995
LONGEST_GRADIENT = 1.0
SOFTENING = 0.3
IDLE_SHARE = 0.001
LARGEST_ACTIVATION = CEILING / UNIT


class Model:
    """Its layers are as a policy's. The last `table_inputs` of its features reach every layer."""

    def __init__(self, layers: Sequence[Floats], table_inputs: int = 0) -> None:
        self.table_inputs = table_inputs
        self.weights = np.concatenate([layer.ravel() for layer in layers], dtype=np.float32)
        self.mean, self.square = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self.steps = 0
        self._shapes = [layer.shape for layer in layers]
        self.layers = self._split(self.weights)

    def _split(self, flat: Floats) -> list[Floats]:
        ends = pairwise(accumulate((rows * columns for rows, columns in self._shapes), initial=0))
        return [
            flat[start:end].reshape(shape) for (start, end), shape in zip(ends, self._shapes, strict=True)
        ]

    @classmethod
    def fresh(cls, inputs: int, hidden: Sequence[int], outputs: int, random: np.random.Generator) -> "Model":
        layers = []
        for index, (rows, columns) in enumerate(pairwise((inputs, *hidden, outputs))):
            spread = 0.01 if index == len(hidden) else (1 / rows) ** 0.5
            layers.append(np.vstack([random.normal(0, spread, (rows, columns)), np.zeros(columns)]))
        return cls(layers)

    @classmethod
    def grown(cls, layers: Sequence[Floats], inputs: int, more: int, random: np.random.Generator) -> "Model":
        """With further inputs, and `more` neurons in each layer, none of which changes an output yet."""
        grown = []
        for index, layer in enumerate(layers):
            rows = inputs if index == 0 else len(layer) - 1 + more
            padded = np.vstack([layer[:-1], np.zeros((rows + 1 - len(layer), layer.shape[1])), layer[-1:]])
            added = random.normal(0, rows**-0.5, (rows + 1, more if index + 1 < len(layers) else 0))
            grown.append(np.hstack([padded, added]))
        return cls(grown)

    def for_any_table(self, table_inputs: int) -> "Model":
        """With that many table inputs, none of which changes an output yet."""
        added = table_inputs - self.table_inputs
        layers = [np.insert(layer, [-1] * added, 0, axis=0) if added else layer for layer in self.layers]
        return Model(layers, table_inputs)

    def softened(self) -> "Model":
        """Less sure of the same best moves, so that it tries others again."""
        self.layers[-1][:, :VALUE] *= SOFTENING
        return self

    def revive(self, features: NDArray[np.int8], random: np.random.Generator) -> None:
        """Give neurons that fire in hardly any of these positions a new start, at which nothing heeds them.

        A neuron that never fires never learns, and up to half of a layer can end that way.
        """
        for index, (layer, above) in enumerate(pairwise(self.layers)):
            inputs, activations = self.forward(features)[index + 1 : index + 3]
            idle = np.flatnonzero((activations > 0).mean(axis=0) < IDLE_SHARE)
            weights = random.normal(0, 1, (inputs.shape[1], len(idle))).astype(np.float32)
            weights /= (inputs @ weights).std(axis=0) * 2
            layer[:, idle], above[idle] = 0, 0
            layer[: len(weights), idle], layer[-1, idle] = weights, -inputs.mean(axis=0) @ weights

    def forward(self, features: NDArray[np.int8]) -> list[Floats]:
        """The table's inputs, the others, each layer's activations and the outputs, by position."""
        scaled = np.multiply(features, np.float32(1 / ONE), dtype=np.float32)
        inputs = features.shape[1] - self.table_inputs
        signals = [scaled[:, inputs:], scaled[:, :inputs]]
        for layer in self.layers:
            signal = signals[-1] @ layer[: signals[-1].shape[1]]
            signal += layer[-1]
            if self.table_inputs:
                signal += signals[0] @ layer[-1 - self.table_inputs : -1]
            signals.append(signal if layer is self.layers[-1] else signal.clip(0, LARGEST_ACTIVATION, signal))
        return signals

    def gradient(self, signals: list[Floats], slope: Floats) -> Floats:
        """Of a loss with this `slope` at each output."""
        (table, *signals), gradient = signals, np.empty_like(self.weights)
        ones = np.ones(len(slope), np.float32)
        for index, part in reversed(list(enumerate(self._split(gradient)))):
            inputs = signals[index].shape[1]
            np.matmul(signals[index].T, slope, out=part[:inputs])
            np.matmul(table.T, slope, out=part[inputs:-1])
            np.matmul(ones, slope, out=part[-1])
            if index:
                slope = slope @ self.layers[index][:inputs].T
                slope *= signals[index] > 0
        return gradient

    def learn(self, gradient: Floats, rate: float) -> None:
        """One step of Adam."""
        gradient *= min(1.0, LONGEST_GRADIENT / (float(np.linalg.norm(gradient)) + 1e-12))
        self.steps += 1
        self.mean += (1 - MOMENTUM) * (gradient - self.mean)
        # The small terms keep idle weights' averages from sinking into denormals, which are slow.
        self.mean += 1e-20
        self.square += (1 - SQUARES_MOMENTUM) * (gradient**2 + 1e-20 - self.square)
        size = rate * (1 - SQUARES_MOMENTUM**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        self.weights -= size * self.mean / (np.sqrt(self.square) + 1e-7)

    def state(self) -> dict[str, Any]:
        """What a checkpoint needs beside the layers."""
        return {"mean": self.mean, "square": self.square, "steps": np.array(self.steps)}

    def restore(self, state: dict[str, Any]) -> None:
        self.mean[:], self.square[:], self.steps = state["mean"], state["square"], int(state["steps"])
