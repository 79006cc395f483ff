"""The mix of strategies that none of them beats, and the cycles that make a mix necessary."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from lab.tournaments.intervals import Floats
from sim.core.errors import InputError

MOST_FOR_TRIPLES = 7


def equilibrium_mix(edges: ArrayLike) -> Floats:
    """Shares, summing to 1, of the mix whose worst edge against any single strategy is greatest.

    `edges[i, j]` is the edge of strategy i over strategy j. Strategies that nothing beats share equally.
    """
    matrix = np.asarray(edges, dtype=np.float64)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise InputError("An equilibrium needs a square matrix of edges.")
    if not np.isfinite(matrix).all():
        raise InputError("An equilibrium needs an edge for every pair of strategies.")
    matrix = (matrix - matrix.T) / 2
    unbeaten = (matrix >= 0).all(axis=1)
    if unbeaten.any():
        return np.asarray(unbeaten / unbeaten.sum(), dtype=np.float64)
    mix = _mix_of_three(matrix) if len(matrix) <= MOST_FOR_TRIPLES else None
    return _mix_of_any(matrix) if mix is None else mix


def _mix_of_three(matrix: Floats) -> Floats | None:
    """In a cycle of three, each one's share is the edge between the other two. It needs no scipy."""
    for i, j, k in combinations(range(len(matrix)), 3):
        weights = np.array([matrix[j, k], matrix[k, i], matrix[i, j]])
        if (weights > 0).all() or (weights < 0).all():
            mix = np.zeros(len(matrix))
            mix[[i, j, k]] = weights / weights.sum()
            if (np.delete(mix @ matrix, [i, j, k]) >= 0).all():
                return mix
    return None


def _mix_of_any(matrix: Floats) -> Floats:
    from scipy.optimize import linprog

    size = len(matrix)
    solution = linprog(
        c=np.append(np.zeros(size), -1.0),
        A_ub=np.column_stack([-matrix.T / np.abs(matrix).max(), np.ones(size)]),
        b_ub=np.zeros(size),
        A_eq=[np.append(np.ones(size), 0.0)],
        b_eq=[1.0],
        bounds=[(0, 1)] * size + [(None, None)],
    )
    mix = np.maximum(solution.x[:size], 0.0)
    return np.asarray(mix / mix.sum(), dtype=np.float64)


def find_cycles(beats: Iterable[tuple[int, int]]) -> list[tuple[int, ...]]:
    """The shortest cycle through each (winner, loser) pair that lies on one, shortest first."""
    losers_to: dict[int, list[int]] = {}
    for winner, loser in sorted(beats):
        losers_to.setdefault(winner, []).append(loser)
    cycles = set()
    for winner, losers in losers_to.items():
        for loser in losers:
            if path := _shortest_path(losers_to, loser, winner):
                start = path.index(min(path))
                cycles.add(path[start:] + path[:start])
    return sorted(cycles, key=lambda cycle: (len(cycle), cycle))


def _shortest_path(losers_to: dict[int, list[int]], start: int, end: int) -> tuple[int, ...]:
    paths: deque[tuple[int, ...]] = deque([(start,)])
    seen = {start}
    while paths:
        path = paths.popleft()
        if path[-1] == end:
            return path
        for step in losers_to.get(path[-1], ()):
            if step not in seen:
                seen.add(step)
                paths.append((*path, step))
    return ()
