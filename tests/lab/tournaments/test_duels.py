import pytest

import lab
from sim.core.errors import InputError


@pytest.mark.parametrize("rules", ["scat", "golf4"])
@pytest.mark.parametrize("by_matches", [False, True])
def test_a_clear_difference_is_settled_quickly(rules, by_matches):
    outcome = lab.duel(rules, "random", "threshold:21", by_matches=by_matches, seed=1)
    assert (outcome.verdict, outcome.winner) == ("worse", "threshold:21")
    assert outcome.tournament.sets < 5000
    pair = outcome.tournament.pairs.iloc[0]
    low, high = (pair.win_low, pair.win_high) if by_matches else (pair.low, pair.high)
    assert outcome.ci[0] <= low < outcome.edge < high < outcome.ci[1] < 0


@pytest.mark.parametrize("strategy", ["random", "threshold:25"])
def test_equals_are_found_equivalent(strategy):
    outcome = lab.duel("scat", strategy, strategy, margin=0.02, seed=2)
    assert (outcome.verdict, outcome.winner, outcome.partial) == ("equivalent", None, False)
    assert "Neither is better" in repr(outcome)


def test_the_seed_decides_where_a_duel_ends():
    one, many = (lab.duel("scat", "threshold:25", "threshold:24", seed=3, threads=count) for count in (1, 4))
    assert one.tournament.sets > 512
    assert one.tournament.tally == many.tournament.tally


def test_a_limit_leaves_it_undecided():
    outcome = lab.duel("scat", "threshold:25", "threshold:24", limit=100, seed=3)
    assert (outcome.verdict, outcome.tournament.rounds) == ("undecided", 100)


@pytest.mark.parametrize("arguments", [{"margin": 0}, {"alpha": 0.95}, {"alpha": "x"}, {"limit": 0}])
def test_bad_arguments_are_named(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        lab.duel("scat", "random", "random", **arguments)
