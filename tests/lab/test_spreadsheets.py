import csv
import io

import pandas as pd
import pytest

from lab.spreadsheets import to_csv


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "\uff1d1"])
def test_text_never_starts_a_formula_and_numbers_stay_numbers(name):
    frame = pd.DataFrame({name: pd.Categorical([name, "plain;=1"]), "edge": [-0.5, 2], "rounds": [1, -2]})
    rows = list(csv.reader(io.StringIO(to_csv(frame)), quoting=csv.QUOTE_NONNUMERIC))
    assert rows == [["'" + name, "edge", "rounds"], ["'" + name, -0.5, 1], ["plain;=1", 2, -2]]
