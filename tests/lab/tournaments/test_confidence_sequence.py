"""A duel's error rates, on simulated sets whose true edge is known."""

from collections import Counter

import numpy as np
import pytest

from lab.tournaments.confidence_sequence import confidence_sequence
from lab.tournaments.duels import judge

DUELS = 200


def looks(random, values, chances):
    """The interval at ever later moments, from the very first set on."""
    counts, sets = np.zeros(len(values)), 0
    while sets < 10**7:
        more = 1 + sets // 4
        counts += random.multinomial(more, chances)
        sets += more
        yield confidence_sequence(sets, counts @ values, counts @ values**2, 2, 0.05)


def verdicts(values, chances, margin):
    random = np.random.default_rng(5)
    ends = Counter()
    for _ in range(DUELS):
        judged = (judge(low, high, margin) for low, high in looks(random, np.array(values), chances))
        ends[next((verdict for verdict in judged if verdict != "undecided"), "undecided")] += 1
    return ends


@pytest.mark.parametrize(
    ("values", "chances"),
    [([-1, 0, 1], [0.2, 0.6, 0.2]), ([-2, 0.02], [1 / 101, 100 / 101])],
    ids=["even", "small gains and a rare disaster"],
)
def test_equal_strategies_seldom_get_a_winner(values, chances):
    ends = verdicts(values, chances, margin=0.005)
    assert ends["better"] + ends["worse"] <= 0.05 * DUELS
    assert ends["equivalent"] >= 0.95 * DUELS


def test_an_edge_as_large_as_the_margin_is_seldom_dismissed():
    ends = verdicts([-1, 0, 1], [0.19, 0.6, 0.21], margin=0.02)
    assert ends["better"] >= 0.95 * DUELS


def test_the_price_of_looking_is_under_twice_the_width():
    low, high = confidence_sequence(10**6, 0, 0.4 * 10**6, 2, 0.05)
    assert 1.5 < high / (1.96 * np.sqrt(0.4 / 10**6)) < 2
    assert low == -high
