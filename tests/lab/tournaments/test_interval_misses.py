"""95% intervals cover the truth about 95% of the time, the truth being a run hundreds of times larger."""

from collections import defaultdict

import numpy as np
import pytest

import lab
from tests.sweeps import exhaustive

SEEDS = 200


def intervals(result):
    found = result.comparisons
    for row in found.standings:
        yield from (((name, row.strategy), getattr(row, name)[:3]) for name in ("mean", "win_rate", "rating"))
    for row in found.pairs:
        yield from (((name, row.a, row.b), getattr(row, name)[:3]) for name in ("edge", "win_edge"))
    for row in found.seats:
        yield ("seat", row.seat), row.edge[:3]
    for row in result.distribution("score").query("count > 20").itertuples():
        yield ("score", row.score), (row.share, row.low, row.high)
    for row in result.knock_outcomes("turn").query("turn < 9").itertuples():
        yield ("knock", row.turn), (row.held_rate, row.low, row.high)


@pytest.mark.parametrize(
    ("players", "unit", "size"),
    [(2, "rounds", 1000), *exhaustive((3, "matches", 300))],
    ids=["rounds", "matches"],
)
def test_intervals_cover_the_truth(players, unit, size):
    def play(size, seed):
        field = ["threshold:20", "threshold:24", "threshold:27"]
        return lab.tournament("scat", field, players=players, seed=seed, threads=1, **{unit: size})

    truth = {key: value for key, (value, _, _) in intervals(play(500 * size, SEEDS))}
    covered = defaultdict(list)
    for seed in range(SEEDS):
        for key, (_, low, high) in intervals(play(size, seed)):
            covered[key[0]].append(low <= truth[key] <= high)
    rates = {kind: np.mean(hits) for kind, hits in covered.items()}
    assert len(rates) == 8
    assert all(0.91 < rate < 0.985 for rate in rates.values()), rates
    assert 0.935 < np.mean(list(rates.values())) < 0.965, rates
