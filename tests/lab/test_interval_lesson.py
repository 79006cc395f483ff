import pytest

import lab
from lab.interval_lesson import repeat_experiment, usual_pair
from sim.rules import PRESETS
from sim.strategies.roster import find_strategy


@pytest.mark.parametrize("players", [2, 3])
def test_about_one_interval_in_twenty_misses_and_duplicates_are_narrower(players):
    rules = PRESETS["scat"]
    own, rival = (find_strategy(rules, spec, players) for spec in ("threshold:23", "threshold:25"))
    repeats = repeat_experiment(rules, own, rival, players, 600, seed=1)
    halves = repeats.assign(width=repeats["high"] - repeats["low"]).groupby("duplicate")
    assert list(halves.size()) == [100, 100]
    assert halves["missed"].sum().between(1, 12).all()
    assert halves["width"].mean()[True] < 0.7 * halves["width"].mean()[False]

    first = lab.sweep(rules, own, against=rival, over={"limit": 23}, players=players, rounds=600, seed=1)
    columns = ["edge", "low", "high"]
    assert list(repeats.loc[0, columns]) == pytest.approx(list(first.curve.loc[0, ["value", *columns[1:]]]))


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_the_lesson_as_it_opens_has_a_few_misses(rules):
    own, rival = (find_strategy(rules, spec) for spec in usual_pair(rules))
    repeats = repeat_experiment(rules, own, rival, 2, 400, seed=31)
    assert repeats.groupby("duplicate")["missed"].sum().between(1, 11).all()
    widths = (repeats["high"] - repeats["low"]).groupby(repeats["duplicate"]).mean()
    assert widths[True] < 0.8 * widths[False]


def test_intervals_hold_for_strategies_that_hardly_ever_differ():
    rules = PRESETS["golf6"]
    own, rival = (find_strategy(rules, spec) for spec in ("threshold:34", "threshold:24"))
    assert repeat_experiment(rules, own, rival, 2, 400, seed=31)["missed"].sum() < 16
