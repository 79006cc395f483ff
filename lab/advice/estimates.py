"""The advisor's figures, each with its 95% interval."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.advice.query import GROUPS, STUDENTS_T
from sim.core.moves import Move
from sim.play.words import Phrase

Interval = tuple[float, float]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Chance:
    """A probability and its 95% interval."""

    value: float
    ci: Interval


@dataclass(frozen=True)
class Showdown:
    """How a knock, or going out, ends: ahead of the deciding rival, level, or behind."""

    win: Chance
    tie: Chance
    lose: Chance


@dataclass(frozen=True)
class MoveValue:
    """`value` is the mover's edge in this round. `behind` is the best move's value less this one's.

    Both moves were tried on the same deals, so `behind_ci` is usually narrower than the two `ci` suggest.
    """

    move: Move
    value: float
    ci: Interval
    exact: bool
    behind: float
    behind_ci: Interval
    showdown: Showdown | None = None
    match_chance: Chance | None = None
    match_behind_ci: Interval | None = None
    dominated_by: Move | None = None
    """A move that does at least as well as this one whatever the hidden cards are, and may do better."""
    same_as: Move | None = None
    """A move that does the same in another slot, and whose figures these are."""
    words: Phrase = field(kw_only=True, repr=False)
    own_cost: float = field(default=0.0, kw_only=True, repr=False)
    """The mover's mean lives lost or points. The rivals' mean is that plus `value`."""
    upside: str | None = field(default=None, kw_only=True, repr=False)
    """For a move that looks odd, what it gains over the plain one."""

    @property
    def behind_in_match(self) -> bool:
        """Whether this move is clearly less likely to win the match than the best."""
        return self.match_behind_ci is not None and self.match_behind_ci[0] > 0

    @property
    def behind_in_round(self) -> bool:
        return self.behind_ci[0] > 0


class ScoreShare(NamedTuple):
    score: float
    share: float
    low: float
    high: float


def estimate_of(groups: Floats, least_margin: float) -> tuple[float, Interval]:
    """From the means of independent groups."""
    alike = bool((groups == groups[0]).all())
    mean = float(groups[0] if alike else groups.mean())
    margin = max(0.0 if alike else STUDENTS_T * float(groups.std(ddof=1)) / GROUPS**0.5, least_margin)
    return mean, (mean - margin, mean + margin)


def chance_of(groups: Floats, least_margin: float) -> Chance:
    mean, (low, high) = estimate_of(groups, least_margin)
    return Chance(mean, (max(low, 0.0), min(high, 1.0)))
