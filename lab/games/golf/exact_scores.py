"""Counts the deals of each score a rank at a time, as no card changes the worth of another rank."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN, layout_score

Shape = tuple[tuple[int, ...], ...]
"""Some of a layout's slots: by column and row, 1 for each of them."""


def ways(rules: GolfRules) -> dict[float, float]:
    (lowest, highest), (rows, columns) = rules.score_range, (rules.layout.rows, rules.layout.columns)
    # For the slots that are filled so far, the ways by score. Scores below zero count from the array's end.
    found = {((0,) * rows,) * columns: np.eye(1, highest - lowest + 1)[0]}
    for rank, copies in enumerate(rules.deck.rank_copies):
        found = _with_rank(rules, found, rank, copies)
    by_score = found[((1,) * rows,) * columns]
    return {score: float(by_score[score]) for score in range(lowest, highest + 1) if by_score[score]}


def _with_rank(
    rules: GolfRules, before: dict[Shape, NDArray[np.float64]], rank: int, copies: int
) -> dict[Shape, NDArray[np.float64]]:
    @cache
    def score(shape: Shape) -> int:
        held = [slot for row in zip(*shape, strict=True) for slot in row]
        ranks = tuple(rank if slot else UNKNOWN for slot in held)
        return int(layout_score(ranks, tuple(rules.points[rank] * slot for slot in held), rules.pairing))

    after: dict[Shape, NDArray[np.float64]] = defaultdict(lambda: np.zeros(1))
    for filled, by_score in before.items():
        for (added, both), count in _additions(filled, rules.pairing.row_pairs).items():
            if orders := math.perm(copies, sum(map(sum, added))):
                after[both] = after[both] + np.roll(by_score, score(added)) * (count * orders)
    return after


@cache
def _additions(filled: Shape, rows_matter: bool) -> Counter[tuple[Shape, Shape]]:
    """Each set of free slots, and the slots filled after it. Sets that score alike count as one."""

    def plain(shape: Shape) -> Shape:
        return tuple(sorted(column if rows_matter else tuple(sorted(column)) for column in shape))

    by_column = [list(product(*(range(2 - slot) for slot in column))) for column in filled]
    return Counter(
        (plain(added), plain(tuple(tuple(map(max, *pair)) for pair in zip(added, filled, strict=True))))
        for added in product(*by_column)
    )
