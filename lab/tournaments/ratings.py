"""Ratings: one number for each entrant, in the measure that ranks the tournament."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from lab.tournaments.intervals import Counts, Estimate, Floats, critical_value

AVERAGE = 1500.0
POINTS_PER_LOG_ODDS = 400 / math.log(10)


def fit_edge_ratings(
    size: int, pairs: Sequence[tuple[int, int]], edges: Counts, rounds: Counts
) -> list[Estimate]:
    """Ratings, averaging zero, whose differences come closest to the pairs' edges (least squares).

    `edges` and `rounds` hold totals by pair and group. Pairs share deals, so the scatter is taken by group.
    """
    design = np.zeros((len(pairs), size))
    for row, (first, second) in enumerate(pairs):
        design[row, first], design[row, second] = 1, -1
    fit = np.linalg.pinv(design.T @ design, rcond=1e-10, hermitian=True) @ design.T
    played = rounds.sum(axis=1, keepdims=True)
    means = edges.sum(axis=1, keepdims=True) / played
    ratings = (fit @ means).ravel()
    groups = int(rounds.any(axis=0).sum())
    if groups < 2:
        return _estimates(ratings, np.full(size, math.inf), 1)
    pulls = fit @ ((edges - means * rounds) / played)
    return _estimates(ratings, np.sqrt((pulls**2).sum(axis=1) * groups / (groups - 1)), groups - 1)


def fit_elo_ratings(
    tables: Sequence[Sequence[int]], sets: int, wins: Floats, covariance: Floats | None
) -> list[Estimate]:
    """Elo ratings under which each entrant's expected wins are the wins it had.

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
        return _estimates(ratings, np.full(size, math.inf), 1)
    # The extra games count as uncertain too, so a clean sweep does not get an interval of no width.
    extra = (np.eye(size) - 1 / size) / players
    errors = POINTS_PER_LOG_ODDS * np.sqrt(np.diag(response @ (covariance + extra) @ response))
    return _estimates(ratings, errors, sets - 1)


def _estimates(ratings: Floats, errors: Floats, freedom: int) -> list[Estimate]:
    reach = critical_value(freedom)
    return [
        Estimate(rating, rating - reach * error, rating + reach * error, error)
        for rating, error in zip(ratings.tolist(), errors.tolist(), strict=True)
    ]
