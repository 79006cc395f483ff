"""When a tournament has played enough.

A goal is consulted only at sizes that it chose itself, so where play ends depends on the seed alone, and
not on threads, timing or interruptions.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Protocol

from lab.tournaments.result import TournamentResult

PILOT_SETS = 2048


class Goal(Protocol):
    def first_stage(self) -> int:
        """The sets to play before the first look."""

    def next_stage(self, result: TournamentResult) -> int:
        """The sets to have played in all by the next look; no more than there are, to finish."""


@dataclass(frozen=True)
class Size:
    """A number of sets; or intervals as narrow as `precision`, with `sets` as the most to play."""

    sets: int
    precision: float | None = None

    def first_stage(self) -> int:
        return self.sets if self.precision is None else min(self.sets, PILOT_SETS)

    def next_stage(self, result: TournamentResult) -> int:
        if self.precision is None:
            return self.sets
        too_wide = result.comparisons.widest_reach() / self.precision
        if too_wide <= 1:
            return result.sets
        # Widths shrink with the root of the size. A little extra saves another stage; the cap on growth
        # keeps a rough early estimate from committing to far too much.
        return min(self.sets, math.ceil(result.sets * 1.02 * min(too_wide, 16) ** 2))


@dataclass(frozen=True)
class AtLeast:
    """A goal that plays on to `sets`, where it would have ended sooner."""

    goal: Goal
    sets: int

    def first_stage(self) -> int:
        return self.goal.first_stage()

    def next_stage(self, result: TournamentResult) -> int:
        wanted = self.goal.next_stage(result)
        return wanted if wanted > result.sets else max(wanted, self.sets)
