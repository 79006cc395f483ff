import numpy as np
import pytest

from lab.tournaments.equilibrium import equilibrium_mix, find_cycles
from sim.core.errors import InputError


def test_uneven_rock_paper_scissors():
    assert equilibrium_mix([[0, 1, -2], [-1, 0, 3], [2, -3, 0]]) == pytest.approx([3 / 6, 2 / 6, 1 / 6])


def test_unbeaten_strategies_share_equally():
    assert equilibrium_mix([[0, 0, 1], [0, 0, 1], [-1, -1, 0]]).tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize("scale", [1, 1e-9])
@pytest.mark.parametrize("size", [4, 7, 15])
def test_nothing_beats_the_mix(size, scale):
    for noise in np.random.default_rng(0).normal(size=(10, size, size)):
        mix = equilibrium_mix(scale * (noise - noise.T))
        assert mix.sum() == pytest.approx(1)
        assert (mix @ (noise - noise.T)).min() > -1e-7


@pytest.mark.parametrize("edges", [[], [[0, 1]], [[0, np.nan], [np.nan, 0]]])
def test_an_incomplete_table_is_refused(edges):
    with pytest.raises(InputError, match="equilibrium needs"):
        equilibrium_mix(edges)


def test_cycles_of_any_length_are_found_once():
    assert find_cycles([(0, 1), (1, 2), (0, 2)]) == []
    assert find_cycles([(1, 2), (2, 0), (0, 1), (3, 0)]) == [(0, 1, 2)]
    assert find_cycles([(0, 3), (3, 2), (2, 1), (1, 0)]) == [(0, 3, 2, 1)]
