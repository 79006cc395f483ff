from hypothesis import given
from hypothesis import strategies as st

from lab.sweeps.search import Axis, search, spread, walk


def axis(name, low, high, points):
    return Axis(name, range(low, high + 1), spread(range(low, high + 1), points))


@given(st.integers(-500, 500), st.integers(0, 40))
def test_the_search_climbs_to_the_peak_of_a_slanted_ridge(x, y):
    def merit(point):
        return -((point[0] - x + point[1] - y) ** 2) - 2 * (point[1] - y) ** 2

    tried = search([axis("x", -500, 500, 8), axis("y", 0, 40, 8)], (0, 0), merit)
    assert tried[0] == (x, y)
    assert len(tried) < 400


def test_many_parameters_are_tuned_one_at_a_time():
    peak = (3, 90, 41, 7, 66, 12, 100)
    axes = [Axis(str(place), range(101), [50]) for place in range(len(peak))]
    tried = search(axes, (50,) * 7, lambda point: -sum(abs(a - b) for a, b in zip(point, peak, strict=True)))
    assert tried[0] == peak
    assert len(tried) < 1000


def test_listed_values_are_each_tried_once_and_no_others():
    calls = []
    search([Axis("x", [1, 5, 9], [1, 5, 9])], (4,), lambda point: calls.append(point) or point[0])
    assert sorted(calls) == [(1,), (5,), (9,)]


def test_a_parameter_that_changes_nothing_keeps_its_value():
    assert search([axis("x", 0, 100, 8)], (37,), lambda point: 0.0)[0] == (37,)


def test_a_walk_crosses_flat_ground_in_long_steps_and_stops_when_told_to_stay():
    def choose(point, near):
        height = {6: 1, 7: 2}.get
        return max([point, *near], key=lambda one: height(one[0], 0))

    assert walk([range(10)], (3,), [3], choose) == (7,)
    assert walk([range(10)], (3,), [1], choose) == (3,)
