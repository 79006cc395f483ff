import numpy as np
import pytest

from lab.counts import parse_count
from sim.core.errors import InputError


@pytest.mark.parametrize(
    "count",
    ["10M", "10m", " 1e7 ", "1E+7", "10_000_000", "10,000,000", "10000k", "0.01B", 1e7, np.int64(10**7)],
)
def test_ten_million(count):
    assert parse_count(count) == 10_000_000


@pytest.mark.parametrize(
    ("count", "message"),
    [
        *((count, "at least 1") for count in (0, "-5", "0M")),
        *((count, "whole number") for count in ("1.5", "1.000", "1,5M", "many", "", "nan", True, None)),
        ("1e99", "at most"),
    ],
)
def test_bad_counts(count, message):
    with pytest.raises(InputError, match=f"matches must be .*{message}"):
        parse_count(count, "matches")
