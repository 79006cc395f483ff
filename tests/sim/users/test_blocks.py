"""Strategies that decide a block of rounds at once."""

import pickle
import threading
from functools import partial

import numpy as np
import pytest

import lab
from sim import (
    KNOCK,
    STOCK,
    TAKE,
    TOSS,
    UNKNOWN,
    IllegalMove,
    Parameter,
    features,
    find_strategy,
    load_rules,
    plays,
    plays_blocks,
)
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from tests.benchmarks.own_strategies import scat_blocks
from tests.sim.users.tables import moves, tally


@plays_blocks("golf", gain=Parameter(3, 0, 9))
def greedy(views, legal, gain):
    return np.where(views.best_change <= -gain, TAKE, STOCK)


@greedy.swap
def _swap(views, legal):
    return np.where((views.best_change >= 0) & legal[:, TOSS], TOSS, views.best_slot)


@greedy.flip
def _flip(views, legal):
    assert np.array_equal(legal[:, :6], views.layout == UNKNOWN)
    return legal.argmax(axis=1)


@pytest.mark.parametrize("matches", [False, True])
def test_it_plays_as_the_same_logic_built_in(matches):
    assert tally(scat_blocks, players=3, matches=matches) == tally("threshold:21", players=3, matches=matches)


def test_it_plays_single_rounds():
    assert moves(scat_blocks) == moves("threshold:21")
    assert moves(greedy, "golf6-flip", 2) == moves("threshold:150", "golf6-flip", 2)


def test_every_decision_reaches_its_function_after_pickling():
    player = pickle.loads(pickle.dumps(find_strategy("golf6-flip", greedy)))
    assert tally(player, "golf6-flip") == tally("threshold:150", "golf6-flip")
    assert tally(player.with_arguments([6]), "golf6-flip") != tally(player, "golf6-flip")


def test_threads_do_not_change_the_result():
    def standings(threads):
        return lab.tournament(
            "scat", [scat_blocks, "random"], rounds=40_000, seed=1, threads=threads
        ).standings

    assert standings(1).equals(standings(3))


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6"])
def test_a_block_has_the_features_of_its_rounds(preset):
    block = OpenBlock(load_rules(preset), 3, 1, 5)
    for _ in range(9):
        block.play(find_strategy(preset, "threshold:31" if preset == "scat" else "threshold:-60"))
    rows = [features(block.position(lane).view()) for lane in np.flatnonzero(block.moving)]
    assert len(rows) > 1
    assert np.array_equal(features(block.views()), rows)


def fails(views, legal):
    return {}["weights"]


@pytest.mark.parametrize("play", [tally, moves])
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (fails, r"(?s)fails raised KeyError at test_blocks.py, line \d+:.*weights"),
        (lambda views, legal: STOCK, r"a whole number for each view, in shape \(\d+,\)"),
        (lambda views, legal: views.random, "but returned float32"),
        (lambda views, legal: np.full(len(legal), KNOCK), "chose move 2, which is not legal"),
        (lambda views, legal: np.full(len(legal), 256), "chose move 256"),
    ],
)
def test_a_failure_comes_back_through_the_engine(play, function, message):
    with pytest.raises(IllegalMove, match=message):
        play(plays_blocks("scat")(function))


def test_an_interrupt_comes_back_through_the_engine():
    @plays_blocks("scat")
    def interrupted(views, legal):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tally(interrupted)


class Counting:
    """`threshold` as a model that notes its calls."""

    def __init__(self):
        self.rows, self.threads = [], set()

    def __call__(self, views, legal):
        self.rows.append(len(legal))
        self.threads.add(threading.current_thread().name)
        return np.where(views.best_change <= -3, TAKE, STOCK)

    def draw(self, views, legal):
        return self(views, legal)


@pytest.mark.parametrize("players", [2, 4])
def test_a_model_gets_full_blocks_and_the_same_results(players):
    def run(first):
        entrants = [first, *["threshold:150"] * (players - 1)]
        return lab.tournament("golf6-flip", entrants, players=players, rounds=20_000, seed=1, threads=2)

    model = Counting()
    assert run(plays_blocks("golf6")(model)).tally == run("threshold:150").tally
    assert np.mean(model.rows) >= 200
    assert max(model.rows) <= 2048


@pytest.mark.parametrize("form", [lambda model: model.draw, lambda model: partial(Counting.draw, model)])
def test_a_method_or_a_partial_serves_as_a_function(form):
    model = Counting()
    strategy = plays_blocks("golf6")(form(model))
    assert tally(strategy, "golf6", 3) == tally("threshold:150", "golf6", 3)
    assert model.threads == {threading.current_thread().name}
    assert moves(pickle.loads(pickle.dumps(strategy)), "golf6", 1) == moves("threshold:150", "golf6", 1)


def test_models_with_other_arguments_are_asked_apart():
    def run(specs):
        entrants = [find_strategy("golf6-flip", spec, 3) for spec in specs]
        entrants[1] = entrants[0].with_arguments([6])
        return Schedule(load_rules("golf6-flip"), entrants, 3, 1).play(5, 40)

    def one_at_a_time(view, gain=3):
        return TAKE if view.best_change <= -gain else STOCK

    plain = plays("golf", compiled=False)(one_at_a_time)
    assert run([greedy, greedy, "random", greedy]) == run([plain, plain, "random", plain])


def test_a_failure_or_a_stop_leaves_no_thread_behind():
    stop = threading.Event()

    def stops(views, legal):
        stop.set()
        return np.zeros(len(legal), int)

    with pytest.raises(IllegalMove, match="KeyError"):
        tally(plays_blocks("scat")(fails), players=4)
    entrants = [find_strategy("scat", spec, 3) for spec in (plays_blocks("scat")(stops), "random", "random")]
    assert Schedule(load_rules("scat"), entrants, 3, 1).play(0, 100, stop).sets == 0
    assert "knocklab-block" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: plays_blocks("scat")(Counting), "a function or a callable object"),
        (lambda: plays_blocks("scat")(Counting().rows.append), r"\(views, legal\)"),
        (lambda: plays("scat")(Counting()), "use sim.plays_blocks"),
    ],
)
def test_what_cannot_serve_is_refused(declare, message):
    with pytest.raises(lab.InputError, match=message):
        declare()
