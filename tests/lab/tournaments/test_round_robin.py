import json
import threading

import numpy as np
import pytest

import lab
from lab.tournaments import runner, workers
from sim.core.errors import InputError

FIELD = ["threshold:21", "random", "threshold:25"]


@pytest.fixture(scope="module")
def result():
    return lab.tournament("scat", FIELD, rounds="40k", seed=1)


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(workers, "THREAD_CHUNK_SECONDS", 0)
    monkeypatch.setattr(runner, "REPORT_SECONDS", 0)


def figures(result):
    return result.to_json() | {"seconds": None}


def test_standings_are_ranked_and_pairs_keep_the_order_listed(result):
    assert result.standings.strategy.tolist() == ["threshold:25", "threshold:21", "random"]
    assert not result.standings.tied_with_next.any()
    assert result.standings.rating.is_monotonic_decreasing
    assert result.pairs[["a", "b"]].values.tolist() == [FIELD[:2], FIELD[::2], FIELD[1:]]
    assert np.sign(result.pairs.edge).tolist() == [1, -1, -1]
    assert (result.rounds, result.standings.rounds.tolist()) == (120_000, [80_000] * 3)
    assert result.equilibrium.share.tolist() == [0, 0, 1]
    edges = result.head_to_head.pivot(index="a", columns="b", values="edge").fillna(0)
    assert (edges == -edges.T).all(axis=None)


def test_the_tables_agree_with_each_other(result):
    assert result.standings.win_rate.mean() == pytest.approx(0.5)
    assert result.seats["mean"].mean() == pytest.approx(result.standings["mean"].mean())
    assert result.seats.edge[0] == pytest.approx(result.seats["mean"][1] - result.seats["mean"][0])
    assert result.endings["count"].sum() == result.rounds
    assert (result.lengths.turns * result.lengths.share).sum() == pytest.approx(result.turns_per_round)
    assert result.scores.groupby("strategy").cumulative.last().tolist() == [1, 1, 1]
    knockers = result.distribution("score", "knocked").query("knocked")["count"].sum()
    assert result.knocks.knocks.sum() == result.knock_outcomes(()).knocks.item() == knockers
    assert result.knocks.query("strategy == 'threshold:25'").score.min() == 25
    assert result.knocks.turn.min() == 1
    assert result.match_lengths.empty
    assert result.match_totals.empty


def test_hands_of_31_are_counted_among_those_that_ended_the_round(result):
    hands = result.distribution("score", "ended").set_index(["ended", "score"])["count"]
    assert hands[False, 31] == 0 < hands[True, 31]
    assert hands[True].sum() == result.knocks.knocks.sum() + hands[True, 31]
    assert hands.sum() == 2 * result.rounds


def test_golf_scores_average_to_the_standings():
    result = lab.tournament("golf4", ["threshold:12", "random"], matches=300, seed=2)
    means = result.standings.set_index("strategy")["mean"]
    scores, totals = result.scores, result.match_totals
    assert (scores.score * scores.share).groupby(scores.strategy).sum().to_dict() == pytest.approx(
        dict(means)
    )
    by_totals = (totals.match_total * totals.share).groupby(totals.strategy).sum()
    assert by_totals.to_dict() == pytest.approx(dict(9 * means))
    assert (result.matches, result.rounds, result.match_lengths.match_rounds.tolist()) == (300, 2700, [9])


def test_half_points_are_scores_of_their_own():
    result = lab.tournament({"preset": "scat", "three_of_a_kind": 30.5}, FIELD[:2], rounds=9000, seed=1)
    assert set(result.scores.score[result.scores.score % 1 != 0]) == {30.5}


def test_a_copy_is_labelled_and_exactly_level():
    result = lab.tournament("scat", ["threshold:25"] * 3, rounds=2000, seed=1)
    assert result.labels == ("threshold:25", "threshold:25#2", "threshold:25#3")
    assert (result.pairs[["edge", "low", "high"]] == 0).all(axis=None)
    assert result.standings.tied_with_next.tolist() == [True, True, False]
    assert "too close to tell apart" in repr(result)


@pytest.mark.parametrize("size", [{"rounds": 4}, {"matches": 4}])
def test_copies_that_use_chance_are_never_certain_by_luck(size):
    for seed in range(40):
        result = lab.tournament("scat", ["random", "random"], seed=seed, **size)
        found = result.comparisons
        estimates = [found.pairs[0].edge, found.pairs[0].win_edge, *found.standings[0][2:5]]
        assert all(each.low < each.high for each in estimates), seed
        assert not found.pairs[0].significant


def test_strategies_that_tie_on_every_deal_seen_leave_the_equilibrium_open():
    result = lab.tournament("scat", ["threshold:3", "threshold:4"], rounds=200, seed=1)
    assert result.pairs.low.item() < result.pairs.edge.item() == 0
    assert result.equilibrium[["share", "low", "high"]].values.tolist() == [[0.5, 0, 1]] * 2


@pytest.mark.parametrize("size", [{"rounds": 1}, {"rounds": 7}, {"matches": 1}, {"matches": 7}])
@pytest.mark.parametrize(("rules", "players"), [("scat", 2), ("scat", 3), ("golf6", 2)])
def test_a_tiny_run_has_sound_figures(rules, players, size):
    result = lab.tournament(rules, FIELD, players=players, seed=3, **size)
    json.dumps(result.to_json(), allow_nan=False)
    assert "only rough" in result._repr_html_()
    for table in result.tables().values():
        assert not table.isna().any(axis=None)
        for place in (place for place, name in enumerate(table) if name.endswith("low")):
            value, low, high = table.iloc[:, place - 1 : place + 2].values.T
            assert ((low <= value) & (value <= high) & (low < high)).all()


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("size", [{"rounds": 300_001}, {"matches": 20_001}])
def test_threads_do_not_change_the_result(size):
    one, many = (lab.tournament("scat", FIELD, players=3, seed=4, threads=count, **size) for count in (1, 5))
    assert one.tally == many.tally
    assert figures(one) == figures(many)


def test_a_fresh_seed_is_reported_and_repeats_the_run():
    first, second = (lab.tournament("scat", FIELD, rounds=500) for _ in range(2))
    assert first.tally != second.tally
    assert lab.tournament("scat", FIELD, rounds=500, seed=first.seed).tally == first.tally


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("how", ["stop", "interrupt"])
def test_stopping_keeps_exactly_a_shorter_run(how):
    stop, seen = threading.Event(), []

    def watch(so_far):
        seen.append(so_far.sets)
        if len(seen) == 3:
            if how == "interrupt":
                raise KeyboardInterrupt
            stop.set()

    stopped = lab.tournament("scat", FIELD, rounds="1T", seed=5, progress=watch, stop=stop)
    assert stopped.partial
    assert "Partial" in repr(stopped)
    assert seen[0] < seen[1] < seen[2] == stopped.sets
    assert stopped.tally == lab.tournament("scat", FIELD, rounds=2 * stopped.sets, seed=5).tally
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("knocklab_")]


def test_precision_plays_just_enough_whatever_the_threads():
    one, many = (lab.tournament("scat", FIELD, precision=0.004, seed=6, threads=count) for count in (1, 3))
    assert figures(one) == figures(many)
    assert not one.partial
    assert 0.0035 < (one.pairs.high - one.pairs.edge).max() <= 0.004
    assert lab.tournament("scat", FIELD, precision=1e-6, rounds=9000, seed=6).rounds == 27_000


def test_names_stay_text_in_a_notebook(result):
    from dataclasses import replace

    renamed = replace(result, setup=replace(result.setup, labels=("<img src=x>", "[red]b", "\x1b[2Jc")))
    assert "<img" not in renamed._repr_html_()
    assert "[red]b" in repr(renamed)
    assert "\x1b" not in repr(renamed)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"strategies": "random"}, "as a list"),
        ({"players": 4}, "at least 4 strategies"),
        ({"players": 10}, "2 to 9 players"),
        ({"strategies": ["treshold", "random"]}, "Did you mean 'threshold'"),
        ({"strategies": ["random"] * 30, "players": 9}, "2,500"),
        ({"rounds": 0}, "at least 1"),
        ({"rounds": 5, "matches": 5}, "not both"),
        ({"seed": -1}, "seed must be"),
        ({"threads": 0}, "threads must be"),
        ({"precision": float("nan")}, "above zero"),
        ({"rows": "rounds"}, "--out"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        lab.tournament("scat", **{"strategies": FIELD} | arguments)


def test_an_unknown_split_is_explained(result):
    with pytest.raises(InputError, match="Did you mean 'seat'"):
        result.distribution("score", by="seats")
