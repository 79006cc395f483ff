"""What release 0.1.0 stored. Every later release must open it, so never make it anew."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lab

FIXTURE = Path(__file__).parents[2] / "fixtures" / "stored-run-format-1"
EXPERIMENT = FIXTURE.with_name("stored-experiment-format-1")


def test_it_opens_with_the_figures_that_it_was_stored_with():
    result = lab.open_run(FIXTURE)
    assert (result.matches, result.rounds, result.seed, result.rules.lives) == (100, 360, 1, 2)
    assert result.standings.win_rate.tolist() == pytest.approx([0.52, 0.48])
    for name, column in [("standings", "mean"), ("pairs", "edge"), ("scores", "count"), ("knocks", "held")]:
        stored = pd.read_parquet(FIXTURE / f"{name}.parquet")
        assert getattr(result, name)[column].tolist() == pytest.approx(stored[column].tolist())


def test_it_can_be_extended(tmp_path):
    arguments = {"preset": "scat", "lives": 2}, ["threshold:21", "threshold:25"]
    extended = lab.tournament(*arguments, matches=300, out=shutil.copytree(FIXTURE, tmp_path / "run"))
    assert extended.tally == lab.tournament(*arguments, matches=300, seed=1).tally


@pytest.mark.parametrize("edit", [{"rules": {"preset": "golf4"}}, {"by_matches": False}])
def test_its_manifest_cannot_be_edited_into_another_game(tmp_path, edit):
    manifest = shutil.copytree(FIXTURE, tmp_path / "run") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | edit))
    with pytest.raises(lab.InputError, match="another run"):
        lab.open_run(manifest)


def test_an_experiment_opens_keeps_its_size_and_can_be_extended(tmp_path):
    out, file = shutil.copytree(EXPERIMENT, tmp_path / "out"), tmp_path / "experiment.toml"
    opened, text = lab.open_experiment(out), EXPERIMENT.with_suffix(".toml").read_text()
    assert [run.matches for run in opened.runs] == [51, 150]
    assert opened.runs[1].standings.win_rate.tolist() == pytest.approx([0.63, 0.51, 0.36])
    file.write_text(text.replace("matches = 50", ""))
    assert lab.run_experiment(file, out=out).standings.equals(opened.standings)
    file.write_text(text.replace("matches = 50", "matches = 90"))
    assert lab.run_experiment(file, out=out).standings.equals(lab.run_experiment(file).standings)


def test_a_run_of_a_strategy_that_a_later_release_made_stronger_says_so(tmp_path):
    out = shutil.copytree(FIXTURE.with_name("stored-run-of-first-expert"), tmp_path / "run")
    with pytest.raises(lab.InputError, match=r"expert has changed since release 0\.1\.0"):
        lab.tournament("scat", ["expert", "threshold"], rounds=200, out=out)


def test_rows_without_the_deal_open_and_gain_it_when_the_run_is_repeated(tmp_path):
    out = shutil.copytree(FIXTURE.with_name("stored-run-with-rows"), tmp_path / "run")
    stored = pd.read_parquet(out / "rounds")
    assert len(stored) == lab.open_run(out).rounds == 40
    lab.tournament("scat", ["threshold:21", "threshold:25"], out=out)
    rewritten = pd.read_parquet(out / "rounds")
    assert "dealt_0" in set(rewritten) - set(stored)
    pd.testing.assert_frame_equal(rewritten[stored.columns], stored)
