"""Search for the best parameters, then play the winner again on deals that had no part in choosing it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lab.sweeps.axes import axes_for, is_threshold
from lab.sweeps.search import Axis, Point, opening_size, search
from lab.sweeps.trials import Plan, Progress, ProgressMeter, Trial, could_be_best
from lab.tournaments.intervals import Estimate

CONFIRMATION_FACTOR = 2


@dataclass(frozen=True)
class Tuning:
    """`trials` are best first. `confirmed` and `lead`, over the runner-up, come from the fresh deals."""

    plan: Plan
    axes: list[Axis]
    trials: dict[Point, Trial]
    contenders: list[Point]
    confirmed: Estimate
    lead: Estimate | None
    knock_share: float
    rounds: int
    seconds: float

    @property
    def best(self) -> Point:
        return next(iter(self.trials))

    @property
    def swept(self) -> dict[str, int]:
        """The parameters that were free to move, with their places in a point."""
        moving = {axis.name: place for place, axis in enumerate(self.axes) if len(axis.values) > 1}
        return moving or {axis.name: place for place, axis in enumerate(self.axes)}

    def label(self, point: Point) -> str:
        return self.plan.player.with_arguments(point).label

    def title(self, parameter: str) -> str:
        """What to call a parameter in a sentence or on an axis."""
        return "threshold" if is_threshold(self.plan.player) else parameter

    @property
    def notices(self) -> list[str]:
        notices = [self.plan.player.notice, *self.plan.rivals.notices, *(axis.notice for axis in self.axes)]
        return list(dict.fromkeys(filter(None, notices)))

    @cached_property
    def curve(self) -> pd.DataFrame:
        rows = [
            (
                *(point[place] for place in self.swept.values()),
                self.label(point),
                *self.trials[point].estimate[:3],
                point == self.best,
                point in self.contenders,
            )
            for point in sorted(self.trials)
        ]
        fixed = ["strategy", "value", "low", "high", "best", "contender"]
        # A user's parameter may well be called `low` or `value`.
        return pd.DataFrame(rows, columns=[name + "_" * (name in fixed) for name in self.swept] + fixed)


def tune(plan: Plan, progress: Progress | None = None) -> Tuning:
    player = plan.player
    axes = axes_for(plan.rules, player, plan.over)
    # How far the search will walk is not known beforehand.
    refining = 4 * sum(len(axis.opening) < len(axis.values) for axis in axes) ** 2
    meter = ProgressMeter(
        (opening_size(axes) + refining + 2 * CONFIRMATION_FACTOR) * plan.sets, plan.threads, progress
    )
    trials: dict[Point, Trial] = {}

    def play(point: Point, seed: int, sets: int) -> Trial:
        return Trial.of(meter.play(plan.schedule(player.with_arguments(point), seed), sets))

    def merit(point: Point) -> float:
        trials[point] = play(point, plan.seed, plan.sets)
        return trials[point].estimate.value

    ranked = search(axes, tuple(player.arguments), merit)
    standing = could_be_best([trials[point] for point in ranked])
    fresh = [play(point, plan.other_seed("confirm"), CONFIRMATION_FACTOR * plan.sets) for point in ranked[:2]]
    return Tuning(
        plan=plan,
        axes=axes,
        trials={point: trials[point] for point in ranked},
        contenders=[point for point, stands in zip(ranked, standing, strict=True) if stands],
        confirmed=fresh[0].estimate,
        lead=fresh[0].lead_over(fresh[1]) if len(fresh) > 1 else None,
        knock_share=fresh[0].knock_share,
        rounds=meter.rounds,
        seconds=meter.seconds,
    )
