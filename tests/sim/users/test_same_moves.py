"""A compiled strategy makes the moves of its Python, and fails where that fails."""

import itertools
import logging
import math
import random
import warnings
from dataclasses import replace

import numba
import numpy as np
import pytest

from sim import KNOCK, STOCK, TAKE, IllegalMove, InputError, find_strategy
from sim.jit import users
from sim.jit.processor import vector_lanes
from sim.strategies.users import compiling
from sim.strategies.users.snapshot import Snapshot
from tests.sim.users.tables import tally
from tests.sweeps import exhaustive

WHOLE = [
    *(f"(W {sign} W)" for sign in ("+", "-", "*", "*", "//", "%", "&", "|", "^")),
    *("(W << S)", "(W >> S)", "(-W)", "(~W)", "int(~T)", "(T + T)", "(T - W)", "abs(W)", "min(W, W)"),
    *("int(R)", "round(R)", "math.floor(R)", "divmod(W, W)[1]", "sum((W, W))", "ROW[W]", "TABLE[S]"),
    *("(W if T else W)", "(W or W)", "(W ** 3)", "int(T)", "int(T)"),
]
REAL = [
    *(f"(N {sign} R)" for sign in ("+", "-", "*", "//", "%")),
    *("(N / N)", "(W ** S)", "(N ** S)", "(R ** R)", "max(R, N)", "(R if T else W)", "round(R, S)"),
    *("math.sqrt(N)", "math.log(N)", "math.exp(N)", "float(W)", "(-R)"),
]
TRUTH = ["(N < N)", "(N == N)", "(not N)", "(T and T)", "(T ^ T)", "(W in ROW)"]
FORMS = {"W": WHOLE, "R": REAL, "T": TRUTH, "N": ["W", "R"], "S": ["(W % 90 - 9)", "(W % 7 - 3)"]}
LEAVES = {
    "W": ["one", "other", "one", "other", "2", "-7", "100", "3_000_000_019", "TABLE[one % 4]"],
    "R": ["chance", "chance", "0.1", "2.675", "-1.5", "1e300", "math.inf"],
    "T": ["(one > 3)", "(chance < 0.5)", "(TABLE[other % 4] > 2)"],
    "N": ["one", "other", "chance"],
    "S": ["(one % 70)", "(other % 7 - 3)", "2"],
}
NUMBERS = (0, 1, -1, 2, 5, -28, 31, 127, 2**31 + 1, -(2**52) - 1)
INPUTS = list(itertools.product(NUMBERS, NUMBERS, (0.0, 0.125, 0.5, 0.9)))


def expression(dice, kind, depth):
    if not depth:
        return dice.choice(LEAVES[kind])
    words = dice.choice(FORMS[kind]).replace("ROW", "row").replace("TABLE", "table")
    filled = (expression(dice, one, dice.randrange(depth)) if one in FORMS else one for one in words)
    return "".join(filled).replace("row", "ROW").replace("table", "TABLE")


def share_compiled(bodies, table=(1, 3, 100, 127), fractions=True, allocates=False):
    """Holds each body's compiled answers to Python's. Returns how many of Python's it gave by itself."""
    lines = ["def work_out(which, one, other, chance):"]
    for which, body in enumerate(bodies):
        lines += [f"    if which == {which}:", *(f"        {line}" for line in body.splitlines())]
    names = {"__name__": "generated", "math": math, "np": np, "ROW": [4, -9, 0], "TABLE": table}
    exec("\n".join([*lines, "    return 0.0"]), names)
    plain = names["work_out"]
    users.start_runtime()
    jitted = Snapshot(replace(compiling.first_way(plain), fractions=fractions, allocates=allocates).jitted)(
        plain
    )
    compiled = numba.njit("(i8, i8, i8, f8)")(
        lambda which, one, other, chance: jitted(which, one, other, chance)
    )
    answered = given = 0
    for case in itertools.product(range(len(bodies)), INPUTS):
        expected, found = (outcome(function, case[0], *case[1]) for function in (plain, compiled))
        assert found is None or found == expected, f"{bodies[case[0]]} with {case[1]}"
        answered, given = answered + (expected is not None), given + (found is not None)
    return given / answered


def outcome(function, *arguments):
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*arguments)
    except (ArithmeticError, LookupError, NameError, RuntimeError, TypeError, ValueError):
        return None


def generated(seed, count):
    dice = random.Random(seed)
    return [f"return float({expression(dice, dice.choice('WR'), 3)})" for _ in range(count)]


@pytest.mark.parametrize(
    ("seed", "kind"), [(1, None), (4, np.int8), *exhaustive((2, None), (3, np.int64), (5, np.uint8))], ids=str
)
def test_generated_expressions_give_pythons_value_or_give_up(seed, kind):
    table = (1, 3, 100, 127)
    assert share_compiled(generated(seed, 20), np.array(table, kind) if kind else table, seed % 2) > 0.3


CORNERS = """
if one > 3:\\n    bar = 1\\nreturn bar
for last in range(one % 3):\\n    pass\\nreturn last
try:\\n    return one * one * one % 10\\nexcept Exception:\\n    return 7
return one ** (other % 70) % 10
return 6364136223846793005 * one % 1000
return (one << 60) >> 58
return int((2**53 + 1 if one else 0) == 2.0**53)
return int((one > 3) is True)
return int((one if other else 0.5) is one)
return round(2.675 + one, 2)
return int(math.inf * chance)
return int(ROW == (4, -9, 0))
maybe = None if one < 0 else one\\nreturn maybe * 2**33 * 2**31 % 7
return int(max(math.nan, chance) == chance) + 2 * int(min(chance, math.nan) == chance)
return sum((chance, one * 1e18, -one * 1e18))
return (lambda number: number ** (other % 5 - 2))(one)
"""
WITH_LISTS = """
return next(iter({one % 50, other % 50, 17}))
return sorted(range(40), key=lambda card: card % 3)[one % 40]
return [1, 2, 3][one]
return (TABLE * (one % 9)).max()
return (np.arange(1, 4) ** (one % 3 - 1)).sum()
return int(np.sqrt(TABLE[1]) > 1.732)
return np.int8(one)
return np.power(one, other % 3 - 1)
worth = [0, 0]\\nworth[one % 2] += chance\\nreturn worth[0]
return int(isinstance(one > 3, int))
"""


def listed(text):
    return [line.replace("\\n", "\n") for line in text.strip().splitlines()]


def test_so_does_what_numba_has_its_own_idea_of():
    assert share_compiled(listed(CORNERS)) > 0.3
    assert share_compiled(listed(WITH_LISTS), np.array([1, 3, 100, 127], np.int8), allocates=True) > 0


def test_so_do_floats_of_32_bits():
    bodies = [
        "return int(TABLE[one % 3] * 3 > 0.3)",
        "return int(TABLE[one % 3] > 0.1)",
        "return int(TABLE[0] < chance)",
    ]
    assert share_compiled(bodies, np.array([0.1, 0.2, 0.7], np.float32)) > 0.3


def down(number):
    return 0 if number <= 0 else up(number - 2) + 1


def up(number):
    return 0 if number <= 0 else down(number - 1) + 1


def endless(number):
    return 0 if number > 99 else endless(number) - endless(number + 1)


def halving(view):
    return KNOCK if view.can_knock and view.random < 2 ** (view.score - 28) else STOCK


def awkward(view, case=0):
    if case == 0:
        return KNOCK if view.can_knock and down(view.score) > 14 else STOCK
    if case == 1:
        return view.score**view.score % 2
    if case == 2:
        return endless(view.score)
    if case == 3:
        return view.top_helps and TAKE
    if view.score > 12:
        move = TAKE
    return move


def moves_left_to_python(player):
    return player.kernel().stand_in.moves_made


def test_a_negative_power_is_a_fraction_and_stays_compiled():
    player = find_strategy("scat", halving)
    assert tally(player) == tally(halving, compiled=False)
    assert moves_left_to_python(player) == 0


@pytest.mark.parametrize(("case", "needs_python"), [(0, False), (1, True)])
def test_python_makes_the_moves_that_the_loop_is_not_sure_of(case, needs_python):
    player = find_strategy("scat", awkward).with_arguments([case])
    assert tally(player, matches=True, sets=10) == tally(player, matches=True, sets=10, compiled=False)
    assert (moves_left_to_python(player) > 0) == needs_python


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (2, r"(?s)raised RecursionError at .*endless\(number\) -"),
        (3, "returned False, which is not a move"),
        (4, r"(?s)raised UnboundLocalError at test_same_moves.py, line \d+:\s+return move"),
    ],
)
def test_it_fails_where_python_does(case, message):
    with pytest.raises(IllegalMove, match=message):
        tally(find_strategy("scat", awkward).with_arguments([case]))


def test_a_count_that_is_kept_between_calls_is_refused_with_its_line():
    calls = 0

    def counting(view):
        nonlocal calls
        calls += 1
        return calls % 2

    with pytest.raises(InputError, match=r"(?s)line \d+:\s+calls \+= 1.*cannot be kept.*--uncompiled"):
        tally(counting)


def test_a_strategy_that_leaves_many_moves_to_python_is_told_once(monkeypatch, caplog):
    monkeypatch.setattr(compiling, "MANY_MOVES", 50)
    with caplog.at_level(logging.WARNING):
        tally(find_strategy("scat", awkward).with_arguments([1]))
    assert caplog.text.count("awkward is slow") == 1


def test_a_loop_that_stays_scalar_prints_nothing(capfd):
    find_strategy("scat", lambda view: down(view.score) % 2).kernel().compile()
    assert capfd.readouterr() == ("", "")


def weighing(view, limit=20):
    worth = view.score * view.turn // view.players + (view.top >> 2) ** 2 % 5 - abs(view.lives - limit) / 3
    return KNOCK if view.can_knock and view.random * worth > 1 << view.lives else STOCK


def test_the_checks_leave_a_vector_loop():
    assert f"<{vector_lanes()} x double>" in find_strategy("scat", weighing).kernel().compile().get_llvm_str()
