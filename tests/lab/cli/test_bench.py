"""`knocklab bench` reports every kind of work. No speed is asserted."""

import json

import pytest


def test_it_measures_each_kind_of_work(knocklab):
    report = json.loads(knocklab("bench", "scat", "--seconds", 0.02, "--threads", 2, "--json").stdout)
    rates = {row["work"]: row for row in report["rates"]}
    assert {"rounds", "rounds, 2 threads", "matches", "rounds, table of four", "dealing alone"} <= set(rates)
    assert all(0 < row["low"] <= row["rounds_per_second"] <= row["high"] for row in rates.values())
    assert rates["rounds"]["turns_per_round"] == pytest.approx(7.767, abs=0.5)


def test_it_refuses_an_unknown_game(knocklab):
    result = knocklab("bench", "skat")
    assert (result.exit_code, "Did you mean 'scat'" in result.stderr) == (2, True)
