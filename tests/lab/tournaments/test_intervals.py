import math

import numpy as np
import pytest
from scipy import stats

from lab.tournaments.intervals import Moments, critical_value, shares, told_apart

UNBOUNDED = (-math.inf, math.inf)


def moments_of(*columns):
    values = np.column_stack(columns).astype(np.int64)
    return Moments(len(values), values.sum(axis=0), values.T @ values)


@pytest.mark.parametrize("freedom", [1, 29, 30, 200, 10**12])
@pytest.mark.parametrize("alpha", [0.05, 0.05 / 2016])
def test_critical_values_are_those_of_scipy(freedom, alpha):
    assert critical_value(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), rel=1e-5)


def test_a_mean_gets_students_interval():
    values = np.random.default_rng(1).integers(0, 99, (2, 12))
    found = moments_of(*values).mean({0: 1, 1: -1}, 2, UNBOUNDED)
    expected = stats.ttest_1samp((values[0] - values[1]) / 2, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected)


def test_a_ratio_with_a_constant_denominator_is_a_mean():
    moments = moments_of([3, 1, 4, 1, 5], [2] * 5)
    assert moments.ratio(0, 1, UNBOUNDED) == pytest.approx(moments.mean({0: 1}, 2, UNBOUNDED))


def test_the_errors_of_ratios_match_their_scatter_over_many_runs():
    random = np.random.default_rng(2)
    ratios, gaps, errors, gap_errors = [], [], [], []
    for _ in range(1500):
        rounds = random.integers(3, 20, 200)
        longer = rounds + random.integers(0, 4, 200)
        cost = random.binomial(rounds, 0.4)
        moments = moments_of(cost, rounds, cost + random.integers(0, 3, 200), longer)
        first, second = moments.ratio(0, 1, UNBOUNDED), moments.ratio(2, 3, UNBOUNDED)
        ratios.append(first.value)
        errors.append(first.error)
        gaps.append(first.value - second.value)
        gap_errors.append(moments.ratio_difference_error((0, 1), (2, 3)))
    assert np.mean(errors) == pytest.approx(np.std(ratios), rel=0.06)
    assert np.mean(gap_errors) == pytest.approx(np.std(gaps), rel=0.06)


def test_huge_sums_lose_nothing_to_rounding():
    sets, value = 10**12, 3000
    moments = Moments(sets, np.array([sets * value + 1]), np.array([[sets * value**2 + 2 * value + 1]]))
    assert moments.scatter({0: 1}, {0: 1}) == sets - 1


def test_one_set_says_only_what_is_possible():
    assert moments_of([1]).mean({0: 1}, 1, (0, 2))[:3] == (1, 0, 2)


def test_sets_that_agree_by_luck_do_not_give_certainty():
    found = moments_of([0] * 100).mean({0: 1}, 1, (0, 1))
    assert (found.low, found.high) == pytest.approx(stats.binomtest(0, 100).proportion_ci())


@pytest.mark.parametrize("expected", [0.5, 2, 4, 6])
def test_a_difference_seen_in_only_a_few_sets_is_covered(expected):
    sets = 1000
    found = [
        Moments(sets, np.array([seen]), np.array([[seen]])).mean({0: 1}, 1, (-1, 1)) for seen in range(40)
    ]
    covering = [seen for seen, each in enumerate(found) if each.low <= expected / sets <= each.high]
    assert stats.binom.pmf(covering, sets, expected / sets).sum() > 0.93


@pytest.mark.parametrize("replays", [1, 4])
@pytest.mark.parametrize("truth", [0.004, 0.3])
def test_shares_cover_the_truth_although_replays_are_alike(replays, truth):
    hits = replays * np.random.default_rng(3).binomial(40, truth, (4000, 31))
    _, low, high = shares(hits, np.full(hits.shape, 40 * replays), replays)
    assert 0.935 < np.mean((low <= truth) & (truth <= high)) < 0.98


def test_empty_and_thin_cells_get_wide_intervals():
    trials = np.zeros((3, 31), dtype=int)
    trials[0], trials[1, 0], trials[2, :3] = 10, 2, 1
    hits = trials * np.array([[0], [1], [1]])
    share, low, high = shares(hits, trials, 2)
    assert share.tolist() == [0, 1, 1]
    assert low[0] == 0
    assert 3 / 155 < high[0] < 0.03
    assert (low[1], high[1]) == (0, 1)
    assert low[2] < 0.3


def test_a_difference_that_would_do_alone_is_not_enough_among_many():
    assert told_apart([2.2], [1], 1000) == [True]
    assert told_apart([2.2, 0.1, 9], [1, 1, 1], 1000) == [False, False, True]
    assert told_apart([2.2, 8, -9], [1, 1, 1], 1000) == [True, True, True]
