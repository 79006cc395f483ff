"""An interval that holds however often one looks at it: an empirical-Bernstein confidence sequence."""

from __future__ import annotations

import math

import numpy as np

# Stakes from bold to tiny. Each suits one size of edge; mixing them suits all.
_STAKES = 2.0 ** (-np.arange(1, 41) / 2)
_PENALTIES = -np.log1p(-_STAKES) - _STAKES


def confidence_sequence(
    count: int, total: float, squares: float, bound: float, alpha: float
) -> tuple[float, float]:
    """Ends for the mean of independent values within ±`bound`, from their sum and sum of squares.

    The chance that the true mean is outside at any time at all is at most `alpha`. For x >= -1 and a stake s,
    exp(s*x - penalty(s)*x*x) <= 1 + s*x, so the product of exp(s*(x - mean) - penalty(s)*x*x) cannot be
    expected to grow, and by Ville's inequality it reaches 2/alpha with a chance of at most alpha/2.
    """
    costs = _PENALTIES * squares / bound**2
    needed = math.log(2 * len(_STAKES) / alpha)
    excess = float(((needed + costs) / _STAKES).min())
    for _ in range(5):  # Newton's method on a convex curve: every step stays on the safe side.
        capital = np.exp(_STAKES * excess - costs - needed)
        excess -= math.log(capital.sum()) * float(capital.sum() / (capital @ _STAKES))
    mean, reach = total / count, excess * bound / count
    return max(-bound, mean - reach), min(bound, mean + reach)
