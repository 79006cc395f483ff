"""`lab.decision_arrays`."""

import shutil

import numpy as np
import pandas as pd
import pytest

import lab
import sim


def stored(folder, rules="scat", players=2):
    entrants = ["threshold", *["random"] * (players - 1)]
    lab.tournament(rules, entrants, players=players, rounds=30, seed=1, out=folder, rows=["decisions"])
    return folder


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize("every_field", [False, True])
@pytest.mark.parametrize(("rules", "players"), [("golf12", 2), ("scat", 2), ("golf4", 3), ("golf6-flip", 2)])
def test_the_arrays_are_what_the_mover_saw_and_did(tmp_path, rules, players, every_field):
    rows = pd.read_parquet(stored(tmp_path, rules, players) / "decisions")
    arrays = lab.decision_arrays(tmp_path, every_field=every_field)
    assert arrays.features.shape == (len(rows), len(sim.feature_names(rules, every_field=every_field)))
    own = rows.query("deal == 0 and rotation == 0")
    played = sim.Round(rules, players, seed=1)
    for features, move, legal in zip(*(array[own.index] for array in arrays), strict=True):
        np.testing.assert_array_equal(
            features, sim.features(played.view(), every_field=every_field), strict=True
        )
        assert np.flatnonzero(legal).tolist() == list(played.numbered_moves())
        played.play(move)
    assert played.over


def test_rows_may_be_chosen_by_name_or_as_a_data_frame(run):
    chosen = pd.read_parquet(run / "decisions").query("strategy == 'threshold' and decision == 'draw'")
    by_name = lab.decision_arrays(str(run / "decisions"), strategy="threshold", decision="draw")
    assert by_name.moves.tolist() == chosen.move.tolist()
    assert all(map(np.array_equal, by_name, lab.decision_arrays(chosen)))


def test_what_is_not_whole_decisions_is_refused(run, tmp_path):
    rows = pd.read_parquet(run / "decisions")
    rows.to_csv(tmp_path / "rows.csv")
    part = next(shutil.copytree(run / "decisions", tmp_path / "cut").iterdir())
    part.write_bytes(part.read_bytes()[:-100])
    for given, options, message in [
        (tmp_path, {}, "has no rows of decisions"),
        (tmp_path / "cut", {}, "cannot be read"),
        (tmp_path / "rows.csv", {}, "cannot be read"),
        (pd.read_csv(tmp_path / "rows.csv"), {}, "not from CSV"),
        (rows.drop(columns="view_unseen"), {}, "no column view_unseen"),
        (rows[:0], {}, "no rows"),
        ([1, 2], {}, "folder or a DataFrame"),
        (run, {"strategy": "treshold"}, "threshold"),
        (run, {"decision": "swap"}, "discard"),
    ]:
        with pytest.raises(lab.InputError, match=message):
            lab.decision_arrays(given, **options)


def test_rows_from_before_an_option_existed_get_its_default(run):
    rows = pd.read_parquet(run / "decisions")
    earlier = lab.decision_arrays(rows.drop(columns="view_discard_taken"), every_field=True)
    assert np.array_equal(earlier.features, lab.decision_arrays(rows, every_field=True).features)
