"""Every value of one parameter against every other: best replies, and the mix that none of them beats."""

from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from lab.sweeps.trials import Progress, ProgressMeter, Trial
from lab.sweeps.tuning import Tuning
from lab.tournaments.intervals import Estimate, told_apart
from sim.play.schedule import Schedule
from sim.strategies.rivals import Rivals
from sim.strategies.strategy import Player

GRID_SIZE = 16
LARGE_TABLE_GRID_SIZE = 10
# A grid has many more cells than a curve has points, so each gets a part of a point's rounds.
GRID_SHARE = 2


@dataclass(frozen=True, eq=False)
class Replies:
    """`grid`: own, rival, value, low, high, significant, best_reply. `equilibrium`: own, share, low, high.

    At a larger table one player uses `own` and all the others `rival`. That is not a game between two
    mixes, so `equilibrium` is then empty, and `stable` is the thing to read.
    """

    parameter: str
    grid: pd.DataFrame
    equilibrium: pd.DataFrame

    @property
    def stable(self) -> list[int]:
        """The values that are their own best reply: if everyone plays one, nobody gained by leaving it."""
        diagonal = self.grid[self.grid["best_reply"] & (self.grid["own"] == self.grid["rival"])]
        return [int(value) for value in diagonal["own"]]

    @property
    def sentence(self) -> str:
        """The equilibrium in words."""
        if not self.equilibrium.empty:
            used = self.equilibrium[self.equilibrium["share"] > 0]
            mix = ", ".join(
                f"{own} ({share:.0%})" for own, share in zip(used["own"], used["share"], strict=True)
            )
            return f"None of the values tried for {self.parameter} beat this mix of them: {mix}."
        if not self.stable:
            return f"Whichever {self.parameter} everyone played, a player did better by choosing another."
        values = " or ".join(map(str, self.stable))
        return (
            f"When everyone's {self.parameter} is {values}, nobody did better with another of the "
            "values tried."
        )


def grid_values(tuning: Tuning, place: int) -> dict[int, Player]:
    """Evenly spaced values over the sweep's opening span, the winner among them, each with its player."""
    plan = tuning.plan
    best, size = tuning.best, GRID_SIZE if plan.players == 2 else LARGE_TABLE_GRID_SIZE
    return {
        value: plan.player.with_arguments((*best[:place], value, *best[place + 1 :]))
        for value in tuning.axes[place].through(best[place], size)
    }


def play_replies(tuning: Tuning, progress: Progress | None) -> Replies:
    plan = tuning.plan
    place = plan.only_parameter()
    players = grid_values(tuning, place)
    sets, seed = max(1, plan.sets // GRID_SHARE), plan.other_seed("replies")
    even = 1 / plan.players if plan.by_matches else 0.0
    # Among copies of one strategy nobody is ahead, so the diagonal needs no play.
    cells = {(value, value): Estimate(even, even, even, 0.0) for value in players}
    mix = []
    if plan.players == 2:
        schedule = Schedule(plan.rules, list(players.values()), 2, seed, plan.by_matches)
        result = ProgressMeter(sets, plan.threads, progress).play(schedule, sets)
        value_of = dict(zip(result.labels, players, strict=True))
        real = {}
        for pair in result.comparisons.pairs:
            for side in (pair, pair.other_way_round()):
                cell = value_of[side.a], value_of[side.b]
                edge, real[cell] = result.comparisons.deciding_edge(side)
                rate = Estimate((1 + edge.value) / 2, (1 + edge.low) / 2, (1 + edge.high) / 2, edge.error / 2)
                cells[cell] = rate if plan.by_matches else edge
        mix = [(value_of[row.strategy], *row[1:]) for row in result.comparisons.equilibrium]
    else:
        sets = max(1, sets // plan.players)
        pairs = [(own, rival) for own, rival in product(players, players) if own != rival]
        meter = ProgressMeter(len(pairs) * sets, plan.threads, progress)
        for own, rival in pairs:
            table = replace(plan, rivals=Rivals((players[rival],), plan.players - 1))
            cells[own, rival] = Trial.of(meter.play(table.schedule(players[own], seed), sets)).estimate
        apart = told_apart(
            [cells[cell].value - even for cell in pairs], [cells[cell].error for cell in pairs], sets
        )
        real = dict(zip(pairs, apart, strict=True))
    grid = pd.DataFrame(
        [(*cell, *cells[cell][:3], real.get(cell, False)) for cell in sorted(cells)],
        columns=["own", "rival", "value", "low", "high", "significant"],
    )
    grid["best_reply"] = grid["value"] == grid.groupby("rival")["value"].transform("max")
    return Replies(
        tuning.title(tuning.axes[place].name),
        grid,
        pd.DataFrame(mix, columns=["own", "share", "low", "high"]),
    )
