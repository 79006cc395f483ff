from itertools import combinations

import numpy as np
import pytest

from lab.tournaments.ratings import fit_edge_ratings, fit_elo_ratings


def test_winning_ten_to_one_is_worth_400_points():
    first, second = fit_elo_ratings([(0, 1)], 5_500_000, np.array([1e7, 1e6]), None)
    assert (first.value, second.value) == pytest.approx((1700, 1300), abs=0.01)


def test_a_clean_sweep_has_a_finite_rating_and_a_wide_interval():
    first, _ = fit_elo_ratings([(0, 1)], 50, np.array([100.0, 0.0]), np.zeros((2, 2)))
    assert 1800 < first.value < 2100
    assert first.high - first.low > 200


@pytest.mark.parametrize("players", [2, 3])
def test_intervals_cover_known_ratings(players):
    truth, sets = np.array([1400, 1450, 1550, 1600]), 200
    tables = list(combinations(range(4), players))
    random = np.random.default_rng(4)
    covered = []
    for _ in range(400):
        wins = np.zeros((sets, 4))
        for table in tables:
            strength = 10 ** (truth[list(table)] / 400)
            wins[:, table] += random.multinomial(players, strength / strength.sum(), sets)
        ratings = fit_elo_ratings(tables, sets, wins.sum(axis=0), sets * np.cov(wins.T))
        covered += [each.low <= true <= each.high for each, true in zip(ratings, truth, strict=True)]
    assert 0.93 < np.mean(covered) < 0.97


def test_edges_that_add_up_are_matched_exactly_even_if_a_pair_never_met():
    edges = np.array([[20, 40], [10, 20]])
    ratings = fit_edge_ratings(3, [(0, 1), (1, 2)], edges, np.full((2, 2), 10))
    assert [each.value for each in ratings] == pytest.approx([2.5, -0.5, -2])
