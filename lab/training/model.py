"""The network while it learns: its outputs, its gradients and Adam's steps."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.games.network_inputs import ONE
from sim.jit.vectors import CEILING
from sim.strategies.expert.network import UNIT
from sim.strategies.expert.policy import OUTPUTS, VALUE

Floats = NDArray[np.float32]

MOMENTUM, SQUARES_MOMENTUM = 0.9, 0.995
LONGEST_GRADIENT = 1.0
SOFTENING = 0.3
LARGEST_ACTIVATION = CEILING / UNIT


class Model:
    """Each layer has a row for each input and then the biases, as a policy's has."""

    def __init__(self, layers: Sequence[Floats]) -> None:
        self.weights = np.concatenate([layer.ravel() for layer in layers], dtype=np.float32)
        self.gradient, self.mean, self.square = (np.zeros_like(self.weights) for _ in range(3))
        self.steps = 0
        self._shapes = [layer.shape for layer in layers]
        self.layers, self._slopes = self._split(self.weights), self._split(self.gradient)

    def _split(self, flat: Floats) -> list[Floats]:
        ends = np.cumsum([rows * columns for rows, columns in self._shapes])
        return [
            part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), self._shapes, strict=True)
        ]

    @classmethod
    def fresh(cls, inputs: int, hidden: Sequence[int], random: np.random.Generator) -> "Model":
        layers = []
        for rows, columns in pairwise((inputs, *hidden, OUTPUTS)):
            spread = 0.01 if columns == OUTPUTS else (1 / rows) ** 0.5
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

    def softened(self) -> "Model":
        """Less sure of the same best moves, so that it tries others again."""
        self.layers[-1][:, :VALUE] *= SOFTENING
        return self

    def forward(self, features: NDArray[np.int8]) -> list[Floats]:
        """The inputs, each layer's activations, and the outputs, with a row for each position."""
        signals = [np.multiply(features, np.float32(1 / ONE), dtype=np.float32)]
        for layer in self.layers:
            signal = signals[-1] @ layer[:-1]
            signal += layer[-1]
            signals.append(signal if layer is self.layers[-1] else signal.clip(0, LARGEST_ACTIVATION, signal))
        return signals

    def learn(self, signals: list[Floats], slope: Floats, rate: float) -> None:
        """One step of Adam, given the loss's `slope` at each output."""
        ones = np.ones(len(slope), np.float32)
        for index in reversed(range(len(self.layers))):
            np.matmul(signals[index].T, slope, out=self._slopes[index][:-1])
            np.matmul(ones, slope, out=self._slopes[index][-1])
            if index:
                slope = slope @ self.layers[index][:-1].T
                slope *= signals[index] > 0
        self.gradient *= min(1.0, LONGEST_GRADIENT / (float(np.linalg.norm(self.gradient)) + 1e-12))
        self.steps += 1
        self.mean += (1 - MOMENTUM) * (self.gradient - self.mean)
        # The small terms keep idle weights' averages from sinking into denormals, which are slow.
        self.mean += 1e-20
        self.square += (1 - SQUARES_MOMENTUM) * (self.gradient**2 + 1e-20 - self.square)
        size = rate * (1 - SQUARES_MOMENTUM**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        self.weights -= size * self.mean / (np.sqrt(self.square) + 1e-7)

    def state(self) -> dict[str, Any]:
        """What a checkpoint needs beside the layers."""
        return {"mean": self.mean, "square": self.square, "steps": np.array(self.steps)}

    def restore(self, state: dict[str, Any]) -> None:
        self.mean[:], self.square[:], self.steps = state["mean"], state["square"], int(state["steps"])
