"""Plays a block of rounds with a model that tries its moves at random, and notes how each one turned out."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.training.model import Floats, Model
from sim.games.network_inputs import NO_OUTPUT
from sim.play.move_scores import read_columns
from sim.play.open_block import OpenBlock
from sim.strategies.expert.features import wiring_of
from sim.strategies.expert.wiring import TRAIT_ONE, VALUE, Wiring
from sim.strategies.strategy import Player

ILLEGAL = np.float32(-1e4)
# How much of a move's result is read from what happened later, rather than from the model's next estimate.
HINDSIGHT = 0.6
STRAGGLERS = 150  # once no more than one lane in this many is playing, a step costs more than it teaches


@dataclass
class Experience:
    """A row for each decision."""

    columns: NDArray[np.int8]
    """The choices, then the inputs."""
    table: NDArray[np.int8]
    """Any inputs of the table."""
    decisions: NDArray[np.int8]
    moves: NDArray[np.int8]
    chances: Floats
    """With which the move was chosen."""
    values: Floats
    results: Floats

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, rows: Any) -> "Experience":
        return Experience(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))

    def inputs(self, wiring: Wiring) -> NDArray[np.int8]:
        return np.hstack([wiring.inputs_in(self.columns), self.table])

    def __len__(self) -> int:
        return len(self.values)


class Choices:
    """Those of some positions with one decision. Its arrays have a row for each choice."""

    def __init__(self, wiring: Wiring, columns: NDArray[np.int8]) -> None:
        self.moves = np.ascontiguousarray(wiring.moves_in(columns).T)
        self._traits = None
        if wiring.traits:  # Whole rows turn into floats far sooner than their parts.
            self._traits = wiring.traits_in(columns[:, : wiring.first_input].astype(np.float32))

    def preferences(self, head: Floats) -> Floats:
        """The scores that these outputs give, less the highest legal one."""
        if self._traits is not None:
            head = (self._traits @ (head / TRAIT_ONE)[:, :, None])[:, :, 0]
        scores = np.ascontiguousarray(head.T)
        scores += ILLEGAL * (self.moves == NO_OUTPUT)
        scores -= scores.max(axis=0)
        return np.maximum(scores, -60, out=scores)  # lower ones would be denormal as chances, which is slow

    def slope_at_head(self, slope: Floats) -> Floats:
        """By position, from the slope at each score."""
        if self._traits is None:
            return slope.T
        return np.asarray((np.ascontiguousarray(slope.T / TRAIT_ONE)[:, None] @ self._traits)[:, 0])


def _try_moves(block: OpenBlock, model: Model, kind: str, random: np.random.Generator) -> Experience:
    lanes, decision, wiring = np.flatnonzero(block.moving), block.decision, wiring_of(block.game)
    columns = read_columns(block, kind, lanes)
    outputs, choices = model.forward(wiring.inputs_in(columns))[-1], Choices(wiring, columns)
    odds = np.exp(choices.preferences(outputs[:, wiring.head(decision)]))
    running = odds.cumsum(axis=0)
    throw = random.random(len(lanes), np.float32).clip(1e-6, 1 - 1e-6) * running[-1]
    tried = choices.moves[(running < throw).sum(axis=0), np.arange(len(lanes))]
    moves = np.zeros(block.lanes, np.int8)
    moves[lanes] = tried
    block.play(moves)
    chances, values = (odds * (choices.moves == tried)).sum(axis=0) / running[-1], outputs[:, VALUE].copy()
    decisions, no_table = np.full(len(lanes), decision, np.int8), columns[:, :0]
    return Experience(columns, no_table, decisions, tried, chances, values, values.copy())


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


def with_results(steps: list[Step], rewards: Floats, finished: NDArray[np.bool_]) -> list[Experience]:
    """Each decision's result, from the end backwards, through the same seat's later decisions."""
    later = np.where(finished, rewards.T, np.nan).astype(np.float32)
    for seat, lanes, step in reversed(steps):
        result = later[seat, lanes]
        step.results = np.where(np.isnan(result), step.values, result)
        later[seat, lanes] = HINDSIGHT * step.results + (1 - HINDSIGHT) * step.values
    return [step for _, _, step in steps]
