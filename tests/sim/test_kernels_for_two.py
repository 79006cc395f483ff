"""A strategy that reads its rivals has a kernel for two players, and a table compiles only what it uses."""

import pytest

from sim.play.schedule import Schedule
from sim.rules import PRESETS
from sim.strategies.roster import find_strategy


def kernels(preset, name, players, matches=False):
    entrants = [find_strategy(preset, name, players)] * players
    return set(Schedule(PRESETS[preset], entrants, players, seed=0, matches=matches).kernels()[1:])


@pytest.mark.parametrize("name", ["lookahead", "stranger"])
def test_only_a_match_that_loses_players_needs_the_kernels_of_both_sizes(name):
    two, three = kernels("scat", name, 2), kernels("scat", name, 3)
    assert two - three
    assert three - two
    assert kernels("scat", name, 5) == three
    assert kernels("scat", name, 2, matches=True) == two
    assert kernels("scat", name, 3, matches=True) == two | three
    assert kernels("golf4", name, 3, matches=True) == kernels("golf4", name, 3)


def test_a_strategy_that_ignores_its_rivals_has_one_kernel_for_every_table():
    assert kernels("scat", "threshold", 2) == kernels("scat", "threshold", 3)
