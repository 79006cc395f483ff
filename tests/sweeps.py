"""For a test that is repeated over many cases, of which a few are enough for every day."""

import pytest


def exhaustive(*cases):
    """These cases of a `parametrize`, to run only with the exhaustive tests."""
    return [
        pytest.param(*(case if type(case) is tuple else [case]), marks=pytest.mark.exhaustive)
        for case in cases
    ]


def every_day(cases, usual):
    """All the cases of a `parametrize`. Those that are not `usual` run only with the exhaustive tests."""
    assert all(case in cases for case in usual)
    return [case if case in usual else exhaustive(case)[0] for case in cases]
