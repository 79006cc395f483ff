"""Strategies written as functions of one view, as in a notebook."""

import os
import pickle
import random
import subprocess
import sys

import numba
import numpy as np
import pytest

import sim
from sim import KNOCK, NO_CARD, STOCK, TAKE, IllegalMove, InputError, Parameter, find_strategy, plays
from sim.games.registry import GAMES
from sim.games.scat.scoring import card_points
from sim.jit.processor import vector_lanes
from tests.benchmarks.own_strategies import golf_threshold, scat_rising, scat_threshold
from tests.sim.users.tables import moves, tally

BARS = [21, 21]
TABLE = np.full(3, 21)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("own", "rules", "built_in"),
    [
        (scat_threshold, "scat", "threshold:21"),
        (scat_rising, "scat", "rising:19,3"),
        (golf_threshold, "golf4", "threshold:12"),
        (golf_threshold, "golf6-flip", "threshold:12"),
    ],
)
def test_it_plays_as_the_same_logic_built_in(own, rules, built_in, compiled):
    assert tally(own, rules, 3, sets=20, compiled=compiled) == tally(built_in, rules, 3, sets=20)
    assert moves(own, rules, 2, compiled=compiled) == moves(built_in, rules, 2)


def test_ordinary_python_becomes_a_vector_loop():
    code = find_strategy("scat", scat_rising).kernel().compile().get_llvm_str()
    assert f"<{vector_lanes()} x i8>" in code
    assert " sdiv " not in code


def bar(turn):
    return min(BARS[turn % 2], TABLE[turn % 3])


def with_helper(view):
    if view.can_knock and view.score >= bar(view.turn):
        return KNOCK
    return TAKE if view.top_helps else STOCK


@pytest.mark.parametrize(
    ("name", "value"), [("BARS", [17, 17]), ("TABLE", np.full(3, 17)), ("bar", lambda turn: 17)]
)
def test_a_changed_constant_table_or_helper_is_noticed(monkeypatch, name, value):
    earlier = find_strategy("scat", with_helper)
    monkeypatch.setitem(globals(), name, value)
    assert tally(with_helper) == tally("threshold:17") != tally("threshold:21") == tally(earlier)
    assert moves(earlier) == moves("threshold:21")
    assert find_strategy("scat", with_helper).source_hash != earlier.source_hash


def test_closures_with_different_values_differ():
    def knocking_on(limit):
        return lambda view: scat_threshold(view, limit)

    assert [tally(knocking_on(limit)) for limit in (17, 21)] == [tally("threshold:17"), tally("threshold:21")]


def test_it_travels_by_value_and_finds_its_machine_code_on_disk():
    player = find_strategy("scat", with_helper)
    expected = tally(player)
    script = (
        "import pickle, sys; from tests.sim.users.tables import tally;"
        "player = pickle.load(sys.stdin.buffer);"
        "pickle.dump((player.kernel().ready, tally(player), list(sys.modules)), sys.stdout.buffer)"
    )
    ran = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(player), capture_output=True)
    ready, found, imported = pickle.loads(ran.stdout)
    assert (ready, found) == (True, expected)
    assert __name__ not in imported


WEIGHTS = np.array([1, 0, 0])


def with_lists_and_arrays(view):
    zeros = np.zeros(3)
    score = max([view.score, 3]) + (WEIGHTS * view.score).sum() + int(zeros[0])
    return KNOCK if view.can_knock and score >= 42 else TAKE if view.top_helps else STOCK


def is_even(number):
    if number == 0:
        return 1
    return is_odd(number - 1)


def is_odd(number):
    if number == 0:
        return 0
    return is_even(number - 1)


def with_helpers_that_call_each_other(view):
    return scat_threshold(view, 21 + is_even(2 * view.score + 1))


def in_a_new_process(name, **environment):
    script = f"""if True:
        from {__name__} import {name}, tally
        assert tally({name}) == tally("threshold:21")"""
    ran = subprocess.run([sys.executable, "-c", script], env=os.environ | environment, capture_output=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize("function", [with_lists_and_arrays, with_helpers_that_call_each_other])
def test_what_needs_numbas_runtime_plays_in_a_first_run_and_a_second(function):
    assert tally(function) == tally("threshold:21")
    in_a_new_process(function.__name__)


def test_with_numba_switched_off_it_plays_as_plain_python():
    in_a_new_process("with_helper", NUMBA_DISABLE_JIT="1")


def test_numbas_settings_give_it_other_machine_code(monkeypatch):
    tally(with_helper)
    assert find_strategy("scat", with_helper).kernel().ready
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", 1)
    assert not find_strategy("scat", with_helper).kernel().ready


def test_each_decision_takes_the_parameters_that_it_names():
    @plays("scat", limit=Parameter(21, 0, 31), slot=Parameter(0, 0, 2))
    def stubborn(view, limit):
        return KNOCK if view.can_knock and view.score >= limit else STOCK

    @stubborn.discard
    def _(view, slot):
        return slot

    player = find_strategy("scat", stubborn)
    second = player.with_arguments((21, 1))
    assert second.label == "stubborn:21,1"
    assert tally(player) != tally(second) == tally(second, compiled=False)


def test_a_player_is_made_again_for_another_game():
    player = find_strategy("golf4", golf_threshold)
    assert tally(player, "golf6") == tally("threshold:12", "golf6")


def test_a_bare_function_plays_the_games_whose_fields_it_reads():
    assert find_strategy("golf4", lambda view: STOCK).strategy.games == tuple(GAMES)
    with pytest.raises(InputError, match="scat_threshold plays scat, not golf4"):
        find_strategy("golf4", scat_threshold)


def test_random_numbers_from_elsewhere_get_a_notice():
    def players(*functions):
        return [find_strategy("scat", function) for function in functions]

    for player in players(lambda view: int(random.random() < 0.5), lambda view: np.random.randint(2)):
        assert "view.random" in player.notice
    assert players(lambda view: int(np.round(view.random)))[0].notice is None


def test_the_card_helpers_take_cards_and_arrays():
    cards = np.arange(NO_CARD, 52, dtype=np.int16)
    assert sim.card_points(cards).tolist() == [0, *map(card_points, range(52))]
    assert sim.suit_of(cards).tolist() == [-1, *[0, 1, 2, 3] * 13]
    assert [sim.rank_of(card) for card in (NO_CARD, 0, 51)] == [-1, 0, 12]


def misspelt(view):
    return TAKE if view.scor > 20 else STOCK


def sorts_text(number):
    return len(sorted(str(number), key=len, unknown=1))


def through_a_helper(view):
    return sorts_text(view.score)


def with_a_dictionary(view):
    return sys.modules.get(view.score, STOCK)


def forgets_to_return(view):
    if view.score > 20:
        return STOCK


def returns_a_truth(view):
    return view.top_helps


def undefined(view):
    return DRAWN  # noqa: F821


@pytest.mark.parametrize(
    ("function", "line", "cause"),
    [
        (misspelt, "view.scor > 20", "Did you mean 'score'"),
        (through_a_helper, "return len(sorted(", "--uncompiled"),
        (with_a_dictionary, "sys.modules.get", "compiled=False"),
        (forgets_to_return, "def forgets_to_return", "can return nothing"),
        (returns_a_truth, "def returns_a_truth", "can return a bool"),
        (undefined, "return DRAWN", "from sim import DRAWN"),
    ],
)
def test_what_cannot_compile_gets_a_short_message_with_its_line(function, line, cause):
    with pytest.raises(InputError) as caught:
        tally(function)
    where, code, why = str(caught.value).splitlines()
    assert "test_functions.py, line" in where
    assert line in code
    assert cause in why
    assert len(why) < 500


def divides(view):
    return min(abs(10 // (view.score - 20)), TAKE)


def reads_too_far(view):
    return STOCK * TABLE[view.score]


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (divides, r"(?s)In deal \d+ of seed 3, divides raised ZeroDivisionError at .*10 // .* holds"),
        (reads_too_far, r"(?s)raised IndexError at .*TABLE\[view.score\]"),
        (lambda view: KNOCK, r"In deal \d+ of seed 3, <lambda> chose move 2, which is not legal"),
        (lambda view: 256, "returned 256, which is not a move"),
    ],
)
def test_a_failure_in_play_names_the_deal_and_the_position(function, message, compiled):
    with pytest.raises(IllegalMove, match=message):
        tally(function, compiled=compiled)


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: plays("skat"), "Did you mean 'scat'"),
        (lambda: plays(scat_threshold), "Name the game"),
        (lambda: plays("scat", limit=20)(scat_threshold), r"limit=Parameter\(default, low, high\)"),
        (lambda: Parameter(40, 0, 31), "low <= default <= high"),
        (lambda: plays("scat")(lambda: STOCK), r"\(view\)"),
        (lambda: plays("scat")(lambda view, *more: STOCK), "no stars"),
        (lambda: plays("scat")(lambda view, chance=0.5: STOCK), "whole numbers"),
        (lambda: plays("scat")(print), "must be a function"),
        (lambda: plays("scat")(scat_threshold).flip(scat_threshold), "there is no flip"),
        (lambda: plays("scat")(scat_threshold).discard(lambda view, limt: 0), "Did you mean 'limit'"),
        (lambda: find_strategy("scat", lambda view, limit: STOCK), "needs a value for limit"),
        (lambda: find_strategy("scat", 7), "or a function"),
    ],
)
def test_a_bad_declaration_is_explained(declare, message):
    with pytest.raises(InputError, match=message):
        declare()
