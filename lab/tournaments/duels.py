"""`lab.duel`: two strategies play until it is clear which is better, or that neither is by much."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from lab.counts import MAX_COUNT, parse_count
from lab.tournaments.confidence_sequence import confidence_sequence
from lab.tournaments.entry import Count, make_schedule, small_number
from lab.tournaments.intervals import ALPHA, Estimate
from lab.tournaments.result import TournamentResult
from lab.tournaments.runner import open_workers, play_until, setup_of
from lab.tournaments.setup import sets_for
from lab.tournaments.summary import Summary, cautions, describe_size, figure
from lab.tournaments.telling import NOT_MEASURED, matches_to_tell, telling_sentence
from sim.core.errors import InputError
from sim.rules import RulesSpec

if TYPE_CHECKING:
    from sim.play.schedule import Schedule
    from sim.strategies.roster import StrategySpec

Verdict = Literal["better", "worse", "equivalent", "undecided"]

FIRST_LOOK = 512
GROWTH = 1.25
MARGIN_IN_POINTS = 0.05
MARGIN = 0.005


def judge(low: float, high: float, margin: float) -> Verdict:
    """What an interval for the edge of A over B says about A."""
    if low > 0:
        return "better"
    if high < 0:
        return "worse"
    return "equivalent" if -margin < low and high < margin else "undecided"


@dataclass(frozen=True, eq=False, repr=False)
class DuelResult:
    """The result of `lab.duel`. `tournament` holds everything else that the rounds showed."""

    tournament: TournamentResult
    margin: float
    alpha: float

    @property
    def a(self) -> str:
        return self.tournament.labels[0]

    @property
    def b(self) -> str:
        return self.tournament.labels[1]

    @property
    def edge(self) -> float:
        """The edge of A over B: in cost a round, or with matches A's win rate less B's."""
        found = self.tournament.comparisons
        return found.deciding_edge(found.pairs[0])[0].value

    @cached_property
    def ci(self) -> tuple[float, float]:
        """An interval for the edge that is valid whenever, and for whatever reason, play stopped."""
        played, tally = self.tournament, self.tournament.tally
        if played.by_matches:
            measure, per_set, bound = 1, 2 * int(tally.win_unit), 1.0
        else:
            lowest, highest = played.rules.cost_range
            measure, per_set, bound = 0, 2, highest - lowest
        total = int(tally.pair_sums[0, 1, measure]) / per_set
        squares = int(tally.pair_products[0, 1, measure, measure]) / per_set**2
        return confidence_sequence(played.sets, total, squares, bound, self.alpha)

    @property
    def matches_to_tell(self) -> Estimate:
        """The ordinary matches that it takes for the better one to show. Only a duel of matches says."""
        if not self.tournament.by_matches:
            return NOT_MEASURED
        return matches_to_tell(Estimate(self.edge, *self.ci, 0.0), 1)

    @property
    def verdict(self) -> Verdict:
        """A is "better" or "worse" than B, "equivalent" within the margin, or it is "undecided"."""
        return judge(*self.ci, self.margin)

    @property
    def winner(self) -> str | None:
        return {"better": self.a, "worse": self.b}.get(self.verdict)

    @property
    def partial(self) -> bool:
        return self.tournament.partial

    def to_json(self) -> dict[str, Any]:
        """What `knocklab duel --json` prints."""
        played = self.tournament
        return {
            "a": self.a,
            "b": self.b,
            "verdict": self.verdict,
            "winner": self.winner,
            "edge": self.edge,
            "ci": list(self.ci),
            **self.matches_to_tell.to_json("matches_to_tell"),
            "margin": self.margin,
            "alpha": self.alpha,
            "rules": played.rules.to_json(),
            "seed": played.seed,
            "partial": played.partial,
            "rounds": played.rounds,
            "matches": played.matches,
            "seconds": played.seconds,
            "turn_limit_rounds": played.turn_limit_rounds,
            "notices": list(played.notices),
        }

    def summary(self) -> Summary:
        played = self.tournament
        unit = "in the share of matches won" if played.by_matches else f"{played.cost_unit} a round"
        answer = {
            "better": f"{self.a} is better than {self.b}.",
            "worse": f"{self.b} is better than {self.a}.",
            "equivalent": f"Neither is better by as much as {self.margin:g} {unit}.",
            "undecided": "Partial result: stopped before it was settled."
            if self.partial
            else "Not settled within the limit. Allow more play, or a wider margin.",
        }[self.verdict]
        edge = figure(Estimate(self.edge, *self.ci, 0.0), sign="+")
        lines = [
            answer,
            f"Edge of {self.a}: {edge} {unit}.",
            f"This {100 * (1 - self.alpha):g}% interval holds even though the result was checked "
            "many times during play.",
            describe_size(played),
        ]
        if played.by_matches:
            lines.insert(1, telling_sentence(self.matches_to_tell, self.a if self.edge > 0 else self.b))
        return Summary(f"Duel of {self.a} and {self.b} at {played.rules}", lines + cautions(played))

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()


@dataclass(frozen=True)
class DuelGoal:
    """The goal of a duel. Any schedule of looks would be valid; a fixed one lets the seed decide the end."""

    margin: float
    alpha: float
    most_sets: int

    def first_stage(self) -> int:
        return min(FIRST_LOOK, self.most_sets)

    def next_stage(self, result: TournamentResult) -> int:
        if self.result(result).verdict != "undecided":
            return result.sets
        return min(self.most_sets, int(result.sets * GROWTH) + 1)

    def result(self, played: TournamentResult) -> DuelResult:
        return DuelResult(played, self.margin, self.alpha)


def duel(
    rules: RulesSpec,
    a: StrategySpec,
    b: StrategySpec,
    *,
    margin: float | None = None,
    alpha: float = ALPHA,
    by_matches: bool = False,
    limit: Count | None = None,
    seed: int | None = None,
    compiled: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[DuelResult], object] | None = None,
    stop: threading.Event | None = None,
) -> DuelResult:
    """Play A against B until one is shown to be better, or their difference to be under `margin`.

    Args:
        margin: An edge too small to matter. By default 0.005 lives or 0.05 points a round, or 0.005 in the
            share of matches won.
        alpha: The most that the chance of a wrong verdict may be.
        by_matches: Play whole matches, and compare how many each wins.
        limit: The most rounds, or matches, to play.

    The other arguments are those of `tournament`.
    """
    schedule = make_schedule(rules, [a, b], 2, seed, by_matches, compiled=compiled)
    goal = plan_duel(schedule, margin, alpha, limit)
    return play_duel(schedule, goal, threads=threads, scheduler=scheduler, progress=progress, stop=stop)


def plan_duel(schedule: Schedule, margin: object, alpha: object, limit: Count | None) -> DuelGoal:
    if margin is None:
        margin = MARGIN_IN_POINTS if schedule.rules.cost_unit == "points" and not schedule.matches else MARGIN
    chance = small_number(alpha, "alpha")
    if chance > 0.5:
        raise InputError(
            f"alpha is the chance of a wrong verdict, such as 0.05; at most 0.5, not {chance:g}."
        )
    most = MAX_COUNT if limit is None else parse_count(limit, "limit")
    return DuelGoal(small_number(margin, "margin"), chance, sets_for(most, 2))


def play_duel(
    schedule: Schedule,
    goal: DuelGoal,
    *,
    threads: int | None,
    scheduler: str | None,
    progress: Callable[[DuelResult], object] | None,
    stop: threading.Event | None = None,
) -> DuelResult:
    report = (lambda played: progress(goal.result(played))) if progress else None
    with open_workers(schedule, threads, scheduler) as workers:
        return goal.result(play_until(goal, setup_of(schedule), workers, progress=report, stop=stop))
