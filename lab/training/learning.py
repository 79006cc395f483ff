"""Proximal policy optimisation: play a few blocks, then favour the moves that did better than expected."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from lab.tournaments.workers import count_threads
from lab.training.experience import Choices, Experience, play_block, with_results
from lab.training.game_training import GameTraining, MatchSoFar, Whole, training_of
from lab.training.model import Floats, Model
from lab.training.tables import SomeTable, table_to_learn_at
from sim.core.moves import FLIP
from sim.games.registry import game_of
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome
from sim.rules import Rules
from sim.strategies.expert.features import USUAL, wiring_of
from sim.strategies.expert.policy import with_table_fixed
from sim.strategies.expert.table_inputs import table_column
from sim.strategies.expert.wiring import VALUE, Wiring
from sim.strategies.strategy import Player

BLOCKS = 3  # in a lesson
# Against rivals one block in so many is no part of a match, so that the policy plays single rounds well too.
# It is a prime above the most players, so that every seat has its turn.
BLOCKS_FOR_A_SINGLE_ROUND = 11
BATCH = 1024
TRUST = 0.25  # how far a move's chance may drift from what it was when it was tried
VALUE_WEIGHT = 1.0
ROUND_SHARE = 0.1  # of the round's edge in a match's reward, so that no move is a matter of indifference
LESSONS_BETWEEN_REVIVALS, REVIVAL_SAMPLE = 30, 20_000
SURE = 0.995
SURE_KEPT = 0.3  # moves that were never in doubt teach only the value, so a share of them is enough


@dataclass(frozen=True)
class Plan:
    """What is learned, and how boldly. The rate and the temperature fall from these to almost nothing."""

    rules: Rules
    players: int
    seed: int
    rounds: int
    rate: float
    temperature: float
    """The edge, in lives, that a move may give up and still be tried about a third as often as the best."""
    rivals: tuple[Player, ...] = ()
    """From the model's left, at the table where the match began. Without any the model plays every seat."""
    by_matches: bool = True
    usual_costs: tuple[float, ...] = ()
    """Of a round, for the model and then for each rival."""
    features: str = USUAL
    table_inputs: tuple[str, ...] = ()
    """With any, each block is at a table drawn at random, in place of that of `rules` and `players`."""
    some_table: SomeTable = table_to_learn_at
    blocks_for_a_match: int = 3
    """In self-play, one block in so many is part of a match."""

    @property
    def any_table(self) -> bool:
        return bool(self.table_inputs)

    @property
    def blocks(self) -> int:
        return training_of(self.rules).blocks_for_any_table if self.any_table else BLOCKS

    @property
    def lanes(self) -> int:
        return training_of(self.rules).lanes_for_any_table if self.any_table else LANES

    @property
    def lessons(self) -> int:
        return -(-self.rounds // (self.blocks * self.lanes))

    @property
    def batches_a_step(self) -> int:
        """They are worked out side by side. With many tables mixed, the larger step is the steadier too."""
        return 1 + self.any_table


def _seating(plan: Plan, seat: int, random: np.random.Generator) -> tuple[list[Player | None], Floats]:
    """The model, as None, in `seat` and some of the rivals in their order; and what a round costs each."""
    staying = np.sort(random.permutation(len(plan.rivals))[: plan.players - 1])
    by_seat = np.roll([0, *staying + 1], seat)
    everyone: list[Player | None] = [None, *plan.rivals]
    return [everyone[one] for one in by_seat], np.take(plan.usual_costs, by_seat)


def _is_in_a_match(plan: Plan, block: int) -> bool:
    if plan.rivals:
        return plan.by_matches and block % BLOCKS_FOR_A_SINGLE_ROUND > 0
    return block % plan.blocks_for_a_match == 0


def _rewards(game: GameTraining, outcome: Outcome, match: MatchSoFar | None) -> Floats:
    """By lane and seat: the edge, or in a match the effect on the chance of winning that."""
    edges = np.column_stack([outcome.edges(seat) for seat in range(outcome.costs.shape[1])]) / game.unit
    if match is None:
        return np.asarray(edges, np.float32)
    stakes, openness = game.stakes(match, outcome)
    share = np.maximum(1 - openness, ROUND_SHARE)
    return np.asarray((1 - ROUND_SHARE) * stakes + share * edges, np.float32)


def _gather(plan: Plan, model: Model, lesson: int, index: int) -> list[Experience]:
    """One block of a lesson, step by step."""
    random, rules, players = np.random.default_rng([plan.seed, lesson, index + 1]), plan.rules, plan.players
    if plan.any_table:
        rules, players = plan.some_table(rules, random)
        table = table_column(rules, players, plan.table_inputs)
        model = Model(with_table_fixed(model.layers, table))
    game, number = training_of(rules), lesson * plan.blocks + index
    seats: list[Player | None] = [None] * players
    costs = np.ones(players, np.float32)
    if plan.rivals:
        seats, costs = _seating(plan, number % players, random)
    standing, rounds_left, match = None, 0, None
    if _is_in_a_match(plan, number):
        standing, rounds_left = game.some_standings(players, plan.lanes, random)
        match = MatchSoFar(standing, rounds_left, costs)
    block = OpenBlock(
        rules, players, int(random.integers(2**63)), plan.lanes, standing=standing, rounds_left=rounds_left
    )
    steps = play_block(block, model, seats, plan.features, random)
    earned = [_rewards(game, one, match) for one in game.showdowns(block, random)]
    seen = with_results(steps, np.mean(earned, axis=0), block.finished)
    if plan.any_table:
        for step in seen:
            step.table = np.tile(table, (len(step), 1))
    return seen


def _gradient(model: Model, wiring: Wiring, seen: Experience, temperature: float, chosen: Whole) -> Floats:
    """For the batch of the `chosen` rows."""
    batch = seen[chosen[np.argsort(seen.decisions[chosen], kind="stable")]]
    weights = np.where(batch.chances > SURE, np.float32(1 / SURE_KEPT), np.float32(1))
    signals = model.forward(batch.inputs(wiring))
    outputs, slope = signals[-1], np.zeros_like(signals[-1])
    ends = np.searchsorted(batch.decisions, np.arange(FLIP + 2))
    for decision in range(FLIP + 1):
        rows, head = slice(*ends[decision : decision + 2]), wiring.head(decision)
        if rows.start == rows.stop:
            continue
        choices = Choices(wiring, batch.columns[rows])
        scores = choices.preferences(outputs[rows, head])
        chances = np.exp(scores)
        chances /= chances.sum(axis=0)
        tried = chances * (choices.moves == batch.moves[rows])  # several choices may make one move
        chance = tried.sum(axis=0)
        gain, drift = batch.results[rows] - batch.values[rows], chance / batch.chances[rows]
        pull = np.where((drift - 1) * np.sign(gain) > TRUST, 0, gain * np.minimum(drift, 3))
        scores -= (chances * scores).sum(axis=0)
        chances *= pull + temperature * scores
        chances -= tried * (pull / chance)
        slope[rows, head] = choices.slope_at_head(chances)
    slope[:, VALUE] = VALUE_WEIGHT * (outputs[:, VALUE] - batch.results)
    slope *= weights[:, None] / len(batch)
    slope[np.abs(slope) < 1e-15] = 0
    return model.gradient(signals, slope)


def learn(plan: Plan, model: Model, lesson: int, pool: Executor) -> None:
    """One lesson. It depends only on the seed and its number, however many threads the `pool` has."""
    random, left = np.random.default_rng([plan.seed, lesson]), 1 - lesson / plan.lessons
    wiring = wiring_of(game_of(plan.rules))
    parts = pool.map(partial(_gather, plan, model, lesson), range(plan.blocks))
    seen = Experience.joined([step for part in parts for step in part])
    if plan.any_table and lesson % LESSONS_BETWEEN_REVIVALS == 0 and left > 0.5:
        model.revive(seen[random.integers(len(seen), size=REVIVAL_SAMPLE)].inputs(wiring), random)
    rate = plan.rate * min((lesson + 1) / 5, left + 0.01)
    gradient = partial(_gradient, model, wiring, seen, plan.temperature * (0.1 + 0.9 * left**2))
    kept = random.permutation(np.flatnonzero((seen.chances <= SURE) | (random.random(len(seen)) < SURE_KEPT)))
    for rows in np.array_split(kept, max(len(kept) // (BATCH * plan.batches_a_step), 1)):
        *others, own = np.array_split(rows, plan.batches_a_step)
        theirs = pool.map(gradient, others)
        model.learn(sum(theirs, gradient(own)) / np.float32(plan.batches_a_step), rate)


@contextmanager
def training_threads(threads: int | None = None) -> Iterator[Executor]:
    """The threads for `learn`. Each product keeps to one, so that it always adds in the same order."""
    with threadpool_limits(1), ThreadPoolExecutor(count_threads(threads)) as pool:
        yield pool
