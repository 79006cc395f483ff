"""Strategies that decide a block of rounds at once."""

import pickle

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
    plays_blocks,
)
from sim.play.open_block import OpenBlock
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
    rows = [features(block.round(lane).view()) for lane in np.flatnonzero(block.moving)]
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
