"""One candidate against a table of rivals, and comparisons between candidates that played the same deals."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lab.sweeps.axes import Over, axes_for
from lab.tournaments.intervals import ALPHA, Counts, Estimate, Floats, critical_value, interval
from lab.tournaments.result import TournamentResult
from lab.tournaments.runner import play_schedule
from sim.core.errors import InputError
from sim.play.schedule import Schedule
from sim.rules import Rules
from sim.strategies.rivals import Rivals
from sim.strategies.strategy import Player

Progress = Callable[[float], object]


def other_seed(seed: int, purpose: object) -> int:
    """For deals that have nothing to do with those of the seed itself, or of any other purpose."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:6])


@dataclass(frozen=True)
class Plan:
    """What a sweep plays."""

    rules: Rules
    player: Player
    rivals: Rivals
    over: Over | None
    players: int
    sets: int
    by_matches: bool
    seed: int
    threads: int | None

    def moved(self, rules: Rules, players: int, sets: int) -> "Plan":
        """The same question under other rules or at another table, to which a strategy may adapt."""
        own, *others = (
            each.strategy.player(rules, players, each.arguments, each.label)
            for each in (self.player, *self.rivals.given)
        )
        rivals = Rivals(tuple(others), players - 1)
        return replace(self, rules=rules, player=own, rivals=rivals, players=players, sets=sets)

    @property
    def unit(self) -> str:
        """What a value counts: "lives", "points" or "matches"."""
        return "matches" if self.by_matches else self.rules.cost_unit

    def only_parameter(self) -> int:
        """The place of the one parameter that is swept, for questions that need there to be just one."""
        axes = axes_for(self.rules, self.player, self.over)
        moving = [place for place, axis in enumerate(axes) if len(axis.values) > 1]
        if len(moving) != 1:
            raise InputError(
                "Replies need a sweep of exactly one parameter, with two values or more. "
                f"Name one of these with --over (over= in Python): {', '.join(axis.name for axis in axes)}."
            )
        return moving[0]

    def other_seed(self, purpose: str) -> int:
        return other_seed(self.seed, purpose)

    def schedule(self, candidate: Player, seed: int) -> Schedule:
        entrants = self.rivals.around(0, candidate)
        return Schedule(self.rules, entrants, self.players, seed, self.by_matches, in_order=True)


class ProgressMeter:
    """Plays schedules, and reports how much of the expected work is done."""

    def __init__(self, expected_sets: int, threads: int | None, progress: Progress | None) -> None:
        self.expected_sets = expected_sets
        self.threads = threads
        self.progress = progress
        self.sets = 0
        self.rounds = 0
        self.seconds = 0.0

    def play(self, schedule: Schedule, sets: int) -> TournamentResult:
        def report(so_far: TournamentResult) -> None:
            if self.progress:
                self.progress(min(1.0, (self.sets + so_far.sets) / self.expected_sets))

        result = play_schedule(schedule, sets, threads=self.threads, progress=report)
        if result.partial:
            # The runner keeps what it has after Ctrl+C, but half a sweep has no winner.
            raise KeyboardInterrupt
        self.sets += sets
        self.rounds += result.rounds
        self.seconds += result.seconds
        return result


@dataclass(frozen=True)
class Trial:
    """The first entrant's edge, or its share of matches: overall, and in each group of sets.

    One set's value lies within a range of `span`, and moves by `step` with a life, point or win.
    """

    estimate: Estimate
    groups: Floats
    group_sets: Counts
    span: float
    step: float
    knock_share: float

    @classmethod
    def of(cls, result: TournamentResult) -> "Trial":
        players, tally, found = result.players, result.tally, result.comparisons
        played = tally.group_sets > 0
        games = players * tally.group_sets[played]
        leads = tally.pair_groups[0, 1:].sum(axis=0)[:, played]
        if result.by_matches:
            weights, per, even, bounds = {players: 1}, players * tally.win_unit, 1 / players, (0.0, 1.0)
            groups = (leads[1] / (games * tally.win_unit) + 1) / players
        else:
            lowest, highest = result.rules.cost_range
            weights = dict.fromkeys(range(players), 1) | {0: 1 - players}
            per, even, bounds = players * (players - 1), 0, (lowest - highest, highest - lowest)
            groups = leads[0] / (games * (players - 1))
        level = even if found.are_copies(range(players)) else None
        return cls(
            found.moments.mean(weights, per, bounds, level=level),
            groups,
            tally.group_sets[played],
            bounds[1] - bounds[0],
            1 / players,
            int(tally.knocks[0].sum()) / int(tally.sums[2 * players]),
        )

    def lead_over(self, other: "Trial") -> Estimate:
        """The difference from a trial on the same deals, whose shared luck cancels."""
        lead, count = self.estimate.value - other.estimate.value, len(self.groups)
        sets = int(self.group_sets.sum())
        residuals = self.group_sets / sets * (self.groups - other.groups - lead)
        error = math.sqrt(float(np.sum(residuals**2)) * count / max(count - 1, 1))
        return interval(lead, error, sets, (-self.span, self.span), self.step, count)


def could_be_best(trials: list[Trial]) -> list[bool]:
    """Those not shown to be behind the leader. The truly best is among them with at least 95% confidence."""
    leader = max(trials, key=lambda trial: trial.estimate.value)
    if len(trials) == 1 or len(leader.groups) < 2:
        return [True] * len(trials)
    # The data chose the leader, so every other candidate counts as a comparison made.
    bar = critical_value(len(leader.groups) - 1, 2 * ALPHA / (len(trials) - 1))  # one-sided
    return [(lead := leader.lead_over(trial)).value <= bar * lead.error for trial in trials]
