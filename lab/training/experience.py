"""Plays a block of rounds with a model that tries its moves at random, and notes how each one turned out."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.training.model import Floats, Model
from sim.core.moves import MOST_MOVES
from sim.games.network_inputs import NO_OUTPUT
from sim.play.move_scores import read_columns
from sim.play.open_block import OpenBlock
from sim.strategies.expert.policy import VALUE
from sim.strategies.strategy import Player

ILLEGAL = np.float32(-1e4)
# How much of a move's result is read from what happened later, rather than from the model's next estimate.
HINDSIGHT = 0.6
STRAGGLERS = 150  # once no more than one lane in this many is playing, a step costs more than it teaches


@dataclass
class Experience:
    """A row for each decision."""

    columns: NDArray[np.int8]
    """The move behind each output, then the inputs, then any of the table."""
    decisions: NDArray[np.int8]
    outputs: NDArray[np.intp]
    chances: Floats
    """With which the output was chosen."""
    values: Floats
    results: Floats

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, rows: Any) -> "Experience":
        return Experience(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))

    def __len__(self) -> int:
        return len(self.values)


def preferences(outputs: Floats, columns: NDArray[np.int8]) -> Floats:
    """One decision's outputs, turned to have a row for each move, less the highest legal one."""
    scores = np.ascontiguousarray(outputs.T)
    scores += ILLEGAL * (np.ascontiguousarray(columns[:, :MOST_MOVES].T) == NO_OUTPUT)
    scores -= scores.max(axis=0)
    return np.maximum(scores, -60, out=scores)  # lower ones would be denormal as chances, which is slow


def _try_moves(block: OpenBlock, model: Model, kind: str, random: np.random.Generator) -> Experience:
    lanes, decision = np.flatnonzero(block.moving), block.decision
    columns = read_columns(block, kind, lanes)
    outputs = model.forward(columns[:, MOST_MOVES:])[-1]
    scores = preferences(outputs[:, decision * MOST_MOVES :][:, :MOST_MOVES], columns)
    odds, every = np.exp(scores), np.arange(len(lanes))
    running = odds.cumsum(axis=0)
    throw = random.random(len(lanes), np.float32).clip(1e-6, 1 - 1e-6) * running[-1]
    chosen = (running < throw).sum(axis=0)
    moves = np.zeros(block.lanes, np.int8)
    moves[lanes] = columns[every, chosen]
    block.play(moves)
    chances, values = odds[chosen, every] / odds.sum(axis=0), outputs[:, VALUE].copy()
    return Experience(columns, np.full(len(lanes), decision, np.int8), chosen, chances, values, values.copy())


Step = tuple[int, NDArray[np.intp], Experience]


def play_block(
    block: OpenBlock,
    model: Model,
    seats: Sequence[Player | None],
    kind: str,
    random: np.random.Generator,
) -> list[Step]:
    """The model plays the seats that are None."""
    steps, enough = [], block.lanes - block.lanes // STRAGGLERS
    while block.finished.sum() < enough:
        seat, player = block.seat, seats[block.seat]
        if player is None:
            steps.append((seat, np.flatnonzero(block.moving), _try_moves(block, model, kind, random)))
        else:
            block.play(player)
    return steps


def with_results(steps: list[Step], rewards: Floats, finished: NDArray[np.bool_]) -> Experience:
    """Each decision's result, from the end backwards, through the same seat's later decisions."""
    later = np.where(finished, rewards.T, np.nan).astype(np.float32)
    for seat, lanes, step in reversed(steps):
        result = later[seat, lanes]
        step.results = np.where(np.isnan(result), step.values, result)
        later[seat, lanes] = HINDSIGHT * step.results + (1 - HINDSIGHT) * step.values
    return Experience.joined([step for _, _, step in steps])
