"""Proximal policy optimisation: play a few blocks, then favour the moves that did better than expected."""

from dataclasses import dataclass

import numpy as np

from lab.training.experience import Experience, play_block, preferences, with_results
from lab.training.games import GameTraining, Whole, training_of
from lab.training.model import Floats, Model
from sim.core.moves import FLIP, MOST_MOVES
from sim.games.registry import game_of
from sim.jit.kernels import Kernel
from sim.jit.lanes import LANES
from sim.play import lineup
from sim.play.block import Block, Outcome
from sim.rules import Rules
from sim.strategies.expert.features import feature_kernel
from sim.strategies.expert.policy import OUTPUTS, VALUE
from sim.strategies.strategy import Player

BLOCKS = 3
ROUNDS_A_LESSON = BLOCKS * LANES
BATCH = 1024
TRUST = 0.25  # how far a move's chance may drift from what it was when it was tried
VALUE_WEIGHT = 1.0
SURE = 0.995
SURE_KEPT = 0.3  # moves that were never in doubt teach only the value, so a share of them is enough


@dataclass(frozen=True)
class Plan:
    """What is learned, and how boldly. The rate and the temperature fall from these to almost nothing."""

    rules: Rules
    players: int
    seed: int
    lessons: int
    rate: float
    temperature: float
    """The edge, in lives, that a move may give up and still be tried about a third as often as the best."""
    rival: Player | None = None
    """Without one the model plays every seat, in matches too. With one it plays rounds, on finer features."""


def plan_kernels(rules: Rules, rival: Player | None) -> list[Kernel]:
    """All that a plan compiles."""
    game = game_of(rules)
    return [feature_kernel(game, rival is not None), *lineup.kernels_of(game, [rival] if rival else [])]


def _rewards(game: GameTraining, outcome: Outcome, standing: Whole | None, rounds_left: int) -> Floats:
    """By lane and seat: the edge, or in a match the effect on the chance of winning that."""
    if standing is None:
        edges = np.column_stack([outcome.edges(seat) for seat in range(outcome.costs.shape[1])])
        return (edges / game.unit).astype(np.float32)
    return game.stakes(standing, outcome.standing_after.astype(np.int64), rounds_left).astype(np.float32)


def _gather(plan: Plan, model: Model, lesson: int, random: np.random.Generator) -> Experience:
    parts, game = [], training_of(plan.rules)
    for index in range(BLOCKS):
        standing, rounds_left = None, 0
        seats: list[Player | None] = [plan.rival] * plan.players
        seats[(lesson * BLOCKS + index) % plan.players] = None
        if plan.rival is None and index == 0:
            standing, rounds_left = game.some_standings(plan.players, LANES, random)
        seed = int(random.integers(2**63))
        block = Block(plan.rules, plan.players, seed, LANES, standing=standing, rounds_left=rounds_left)
        steps = play_block(block, model, seats, plan.rival is not None, random)
        if steps:
            earned = [_rewards(game, one, standing, rounds_left) for one in game.showdowns(block, random)]
            parts.append(with_results(steps, np.mean(earned, axis=0), block.finished))
    return Experience.joined(parts)


def _improve(model: Model, batch: Experience, weights: np.ndarray, rate: float, temperature: float) -> None:
    """`batch` is sorted by decision."""
    signals = model.forward(batch.columns[:, MOST_MOVES:])
    outputs, slope = signals[-1], np.zeros((len(batch), OUTPUTS), np.float32)
    ends = np.searchsorted(batch.decisions, np.arange(FLIP + 2))
    for decision in range(FLIP + 1):
        rows, head = (
            slice(*ends[decision : decision + 2]),
            slice(decision * MOST_MOVES, (decision + 1) * MOST_MOVES),
        )
        if rows.start == rows.stop:
            continue
        scores = preferences(outputs[rows, head], batch.columns[rows])
        chances = np.exp(scores)
        chances /= chances.sum(axis=0)
        tried = batch.outputs[rows], np.arange(rows.stop - rows.start)
        gain, drift = batch.results[rows] - batch.values[rows], chances[tried] / batch.chances[rows]
        pull = np.where((drift - 1) * np.sign(gain) > TRUST, 0, gain * np.minimum(drift, 3))
        scores -= (chances * scores).sum(axis=0)
        chances *= pull + temperature * scores
        chances[tried] -= pull
        slope[rows, head] = chances.T
    slope[:, VALUE] = VALUE_WEIGHT * (outputs[:, VALUE] - batch.results)
    slope *= weights[:, None] / len(batch)
    slope[np.abs(slope) < 1e-15] = 0
    model.learn(signals, slope, rate)


def learn(plan: Plan, model: Model, lesson: int) -> None:
    """One lesson. Its deals and its luck depend only on the seed and its number."""
    random = np.random.default_rng([plan.seed, lesson])
    seen, left = _gather(plan, model, lesson, random), 1 - lesson / plan.lessons
    rate = plan.rate * min((lesson + 1) / 5, left + 0.01)
    temperature = plan.temperature * (0.1 + 0.9 * left**2)
    sure = seen.chances > SURE
    kept = random.permutation(np.flatnonzero(~sure | (random.random(len(seen)) < SURE_KEPT)))
    weights = np.where(sure, np.float32(1 / SURE_KEPT), np.float32(1))
    for rows in np.array_split(kept, max(len(kept) // BATCH, 1)):
        rows = rows[np.argsort(seen.decisions[rows], kind="stable")]
        _improve(model, seen[rows], weights[rows], rate, temperature)
