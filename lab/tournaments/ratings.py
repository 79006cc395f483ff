"""Ratings on the Elo scale, fitted to how often each entrant won."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from lab.tournaments.intervals import Estimate, Floats, critical_value

AVERAGE = 1500.0
POINTS_PER_LOG_ODDS = 400 / math.log(10)


def fit_ratings(
    tables: Sequence[Sequence[int]], sets: int, wins: Floats, covariance: Floats | None
) -> list[Estimate]:
    """Ratings under which each entrant's expected wins are the wins it had.

    An entrant wins a table with a chance proportional to its strength (Bradley-Terry, or Luce beyond two
    players). `covariance` is that of the total `wins` as measured over sets; None with too few sets.
    """
    seated = np.array(tables)
    size, players = len(wins), seated.shape[1]
    # One extra, drawn game at each table keeps the rating of an entrant that never won finite.
    games = sets * players + 1
    wins = wins + np.bincount(seated.ravel(), minlength=size) / players
    strength = np.zeros(size)
    for _ in range(200):
        chances = np.exp(strength[seated])
        chances /= chances.sum(axis=1, keepdims=True)
        expected = np.bincount(seated.ravel(), chances.ravel(), minlength=size)
        curvature = np.diag(expected)
        np.subtract.at(
            curvature, (seated[:, :, None], seated[:, None, :]), chances[:, :, None] * chances[:, None, :]
        )
        response = np.linalg.pinv(curvature, rcond=1e-13, hermitian=True) / games
        step = response @ (wins - games * expected)
        strength += step / max(1.0, float(np.abs(step).max()))
        if np.abs(step).max() < 1e-10:
            break
    ratings = AVERAGE + POINTS_PER_LOG_ODDS * (strength - strength.mean())
    if covariance is None:
        return [Estimate(float(rating), -math.inf, math.inf, math.inf) for rating in ratings]
    # The extra games count as uncertain too, so a clean sweep does not get an interval of no width.
    extra = (np.eye(size) - 1 / size) / players
    errors = POINTS_PER_LOG_ODDS * np.sqrt(np.diag(response @ (covariance + extra) @ response))
    reach = float(critical_value(sets - 1))
    return [
        Estimate(rating, rating - reach * error, rating + reach * error, error)
        for rating, error in zip(ratings.tolist(), errors.tolist(), strict=True)
    ]
