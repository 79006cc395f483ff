"""For a `parametrize` with many cases, of which a few are enough unless the exhaustive tests are run."""

import pytest

from sim.rules import load_rules


def _values(case):
    return case if type(case) is tuple else (case,)


def exhaustive(*cases):
    return [pytest.param(*_values(case), marks=pytest.mark.exhaustive) for case in cases]


def exhaustive_if(test, cases):
    """All the cases. `test` is given the values of each."""
    return [exhaustive(case)[0] if test(*_values(case)) else case for case in cases]


def is_eight_or_nine(rules, *more):
    """These games run the code of twelve cards, in kernels of their own that take long to compile."""
    return load_rules(rules).hand_size in (8, 9)


def is_costly_table(rules, players, *more):
    """For strategies that read their rivals, twelve cards for two stand for all the larger layouts."""
    return is_eight_or_nine(rules) or (load_rules(rules).hand_size == 12 and players > 2)
