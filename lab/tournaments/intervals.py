"""Interval estimates in which the unit is a set: one deal with all its replays."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
# An error below this part of what one set can change is rounding, and not scatter.
ROUNDING = 1e-3

Floats = NDArray[np.float64]
Counts = NDArray[np.integer[Any]]
Weights = Mapping[int, int]


class Estimate(NamedTuple):
    """A value with its 95% interval and standard error."""

    value: float
    low: float
    high: float
    error: float

    def __neg__(self) -> Estimate:
        return Estimate(0.0 - self.value, 0.0 - self.high, 0.0 - self.low, self.error)

    def to_json(self, name: str, interval_name: str = "") -> dict[str, Any]:
        """The value as `name`, and its interval by default as `name_ci`. What is not finite is None."""
        value, *ends = (part if math.isfinite(part) else None for part in self[:3])
        return {name: value, interval_name or f"{name}_ci": ends}


def critical_value(freedom: int, alpha: float = ALPHA) -> float:
    """How many standard errors an interval reaches to each side (Student's t).

    Importing scipy would add a fifth to a short command, so larger samples use Fisher's series instead.
    """
    if freedom < 30:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, 1 - alpha / 2))
    z = NormalDist().inv_cdf(1 - alpha / 2)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def interval(
    value: float, error: float, sets: int, bounds: tuple[float, float], step: float, groups: int | None = None
) -> Estimate:
    """Student's interval for a mean of independent sets, which keeps a width when they happen to agree.

    `bounds` hold any set's value, and `step` is what one more life, point or win does to it. Give `groups`
    if the standard `error` was measured between that many groups of the sets.
    """
    lowest, highest = map(float, bounds)
    freedom = (groups or sets) - 1
    if freedom < 1:
        return Estimate(value, lowest, highest, math.inf)
    reach = critical_value(freedom)
    # This share of sets could be unlike all those seen. It matters when nearly every set gave the same.
    unseen = -math.expm1(math.log(ALPHA / 2) / sets)
    surprise = step if error > ROUNDING * step / sets else math.inf
    below, above = (
        min(room, max(reach * error, unseen * min(room, surprise)))
        for room in (value - lowest, highest - value)
    )
    return Estimate(value, value - below, value + above, max(error, below / reach, above / reach))


@dataclass(frozen=True)
class Moments:
    """Sums, and sums of products, of some measures over independent sets.

    `level` is a value known from symmetry, such as an edge of 0 between copies of one strategy. An estimate
    has no width only if every set gave just that.
    """

    sets: int
    sums: Counts
    products: Counts

    def total(self, weights: Weights) -> int:
        return sum(weight * int(self.sums[index]) for index, weight in weights.items())

    def scatter(self, left: Weights, right: Weights) -> int:
        """`sets` times the centred sum of products, in whole numbers so that nothing cancels wrongly."""
        product = sum(a * b * int(self.products[i, j]) for i, a in left.items() for j, b in right.items())
        return self.sets * product - self.total(left) * self.total(right)

    def mean(
        self,
        weights: Weights,
        per: int,
        bounds: tuple[float, float],
        *,
        unit: int = 1,
        level: float | None = None,
    ) -> Estimate:
        """A weighted sum of measures, counted in parts of `unit`, for each of the `per` games of a set."""
        scale = self.sets * per * unit
        spread = self.scatter(weights, weights) / scale**2
        return self._estimate(self.total(weights) / scale, spread, 1 / per, bounds, level)

    def ratio(
        self, top: int, bottom: int, bounds: tuple[float, float], *, level: float | None = None
    ) -> Estimate:
        """One measure over another, such as cost over rounds when matches differ in length."""
        residual, below = self.ratio_residual(top, bottom), int(self.sums[bottom])
        spread = self.scatter(residual, residual) / below**4
        return self._estimate(int(self.sums[top]) / below, spread, self.sets / below, bounds, level)

    def ratio_residual(self, top: int, bottom: int) -> dict[int, int]:
        """Weights that, divided by the square of the denominator, give a set's pull on the ratio."""
        return {top: int(self.sums[bottom]), bottom: -int(self.sums[top])}

    def ratio_difference_error(self, first: tuple[int, int], second: tuple[int, int]) -> float:
        """The standard error of one ratio less another, which share their deals."""
        if self.sets < 2:
            return math.inf
        first_scale, second_scale = int(self.sums[first[1]]) ** 2, int(self.sums[second[1]]) ** 2
        weights = {index: weight * second_scale for index, weight in self.ratio_residual(*first).items()}
        weights |= {index: -weight * first_scale for index, weight in self.ratio_residual(*second).items()}
        return math.sqrt(self.scatter(weights, weights) / (first_scale * second_scale) ** 2 / (self.sets - 1))

    def _estimate(
        self, value: float, spread: float, step: float, bounds: tuple[float, float], level: float | None
    ) -> Estimate:
        if spread == 0 and value == level and self.sets > 1:
            return Estimate(value, value, value, 0.0)
        return interval(value, math.sqrt(spread / max(self.sets - 1, 1)), self.sets, bounds, step)


def shares(hits: Counts, trials: Counts, replays: float) -> tuple[Floats, Floats, Floats]:
    """Shares of counts kept by group (the last axis), with their low and high ends.

    Replays of one deal resemble each other, so the scatter between groups says how many independent
    trials the counts are worth, and a Wilson interval for that many follows. It stays within 0 and 1,
    and has a width even for a cell that is empty. `replays` is the most trials that one set can add.
    """
    total = trials.sum(axis=-1).astype(np.float64)
    groups = np.count_nonzero(trials, axis=-1)
    divisor = np.maximum(total, 1)
    share = hits.sum(axis=-1) / divisor
    residuals = hits - share[..., None] * trials
    variance = (residuals**2).sum(axis=-1) / divisor**2 * groups / np.maximum(groups - 1, 1)
    measured = (residuals**2).sum(axis=-1) > 1e-9
    # How many trials count as one. A cell with nothing to measure it by takes the other cells' average.
    alike = np.maximum(1, variance * divisor / np.where(measured, share * (1 - share), 1))
    usual = min(replays, float(alike[measured].mean())) if measured.any() else replays
    worth = np.where(measured, total / alike, np.maximum(groups, total / usual))
    by_groups = np.array([critical_value(max(count - 1, 1)) for count in range(trials.shape[-1] + 1)])
    pull = by_groups[groups] ** 2 / np.maximum(worth, 1)
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low = np.where(groups > 1, np.clip(centre - reach, 0, share), 0.0)
    high = np.where(groups > 1, np.clip(centre + reach, share, 1), 1.0)
    return share, low, high


def told_apart(differences: Sequence[float], errors: Sequence[float], sets: int) -> list[bool]:
    """Which differences are real, with at most a 5% chance of even one false claim (Holm's method)."""
    scores = [abs(gap) / error if error else 0.0 for gap, error in zip(differences, errors, strict=True)]
    real = [False] * len(scores)
    for place, index in enumerate(sorted(range(len(scores)), key=scores.__getitem__, reverse=True)):
        if sets < 2 or scores[index] < critical_value(sets - 1, ALPHA / (len(scores) - place)):
            break
        real[index] = True
    return real
