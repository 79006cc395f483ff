import hashlib
import json
import threading

import pandas as pd
import pytest

import lab
from lab.runs.experiment_file import read_experiment
from sim.core.errors import InputError

EXPERIMENT = """\
title = "Café rules"
rules = "scat"
strategies = ["threshold:21", "threshold:25", "random"]
rounds = 600
seed = 7

[grid]
players = [2, 3]
min_knock = [0, 23]
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "experiment.toml"
    path.write_text(EXPERIMENT, encoding="utf-8")
    return path


def rewrite(file, old, new):
    assert old in EXPERIMENT
    file.write_text(EXPERIMENT.replace(old, new), encoding="utf-8")
    return file


def test_each_point_of_the_grid_is_an_ordinary_tournament(file):
    result = lab.run_experiment(file)
    assert [tuple(point.values()) for point in result.settings] == [(2, 0), (2, 23), (3, 0), (3, 23)]
    rules, field = {"preset": "scat", "min_knock": 23}, result.runs[0].labels
    assert result.runs[3].tally == lab.tournament(rules, field, players=3, rounds=600, seed=7).tally
    assert list(result.standings)[:4] == ["players", "min_knock", "rank", "strategy"]
    assert len(result.pairs) == 12


def test_a_stored_experiment_resumes_with_its_own_seed_and_is_never_replaced(file, tmp_path, knocklab):
    out, stop = tmp_path / "out", threading.Event()
    rewrite(file, "seed = 7", "")
    stopped = lab.run_experiment(file, out=out, stop=stop, progress=lambda index, _: index and stop.set())
    assert stopped.partial
    assert len(lab.open_experiment(out).runs) == 2
    printed = json.loads(knocklab("run", file, "--out", out, "--json").stdout)
    assert (printed["partial"], len(printed["runs"])) == (False, 4)
    expected = lab.run_experiment(file, seed=stopped.runs[0].seed)
    pd.testing.assert_frame_equal(pd.read_parquet(out / "standings.parquet"), expected.standings)
    pd.testing.assert_frame_equal(lab.open_experiment(out).pairs, expected.pairs)
    with pytest.raises(InputError, match="different experiment"):
        lab.run_experiment(rewrite(file, "[0, 23]", "[0, 24]"), out=out)
    with pytest.raises(InputError, match="run-001"):
        lab.open_run(out)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_refused_experiment_changes_nothing(file, tmp_path):
    def refused(text, cause, **more):
        before = contents(out)
        file.write_text(text.replace("Café", "New"))
        with pytest.raises(InputError, match=cause):
            lab.run_experiment(file, out=out, **more)
        assert contents(out) == before

    out = tmp_path / "out"
    refused(EXPERIMENT, "threads", threads=0)
    assert not out.exists()
    lab.run_experiment(rewrite(file, "600", "600"), out=out)
    refused(EXPERIMENT.replace("600", "60"), "already holds 600")
    refused(EXPERIMENT, "threads", threads=0)
    (out / "run-004" / "tally.npz").write_text("spoilt")
    refused(EXPERIMENT.replace("600", "900"), "run-004.*damaged")


@pytest.mark.parametrize("size", ["rounds = 601", "matches = 41", "rounds = 601\nprecision = 0.001"])
def test_a_size_that_is_left_out_is_the_stored_one(file, tmp_path, size):
    expected, stop = lab.run_experiment(rewrite(file, "rounds = 600", size)), threading.Event()
    stop.set()
    assert lab.run_experiment(file, out=tmp_path / "out", stop=stop).partial
    resumed = lab.run_experiment(rewrite(file, "rounds = 600", ""), out=tmp_path / "out")
    assert [run.tally for run in resumed.runs] == [run.tally for run in expected.runs]


@pytest.mark.parametrize(("old", "new"), [('"seed": 7', '"seed": 8'), ('"min_knock": 23', '"min_knock": 2')])
def test_an_edited_manifest_of_an_experiment_is_not_believed(file, tmp_path, old, new):
    lab.run_experiment(file, out=tmp_path / "out")
    manifest = tmp_path / "out" / "manifest.json"
    manifest.write_text(manifest.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match="is not the run that"):
        lab.open_experiment(manifest)


def test_a_count_with_a_point_for_thousands_is_refused(file):
    with pytest.raises(InputError, match=r"ambiguous.*10000"):
        read_experiment(rewrite(file, "rounds = 600", "rounds = 10.000"))


def test_a_grid_over_presets_points_and_mixed_values(file):
    file.write_text(
        'strategies = ["random", "threshold"]\nrounds = 10\n'
        '[grid]\npreset = ["golf4"]\npoints.J = [10, 20]\nfour_alike = [-6, "off"]\nrounds = [3]\n'
    )
    result = lab.run_experiment(file)
    assert [run.rules.points[9] for run in result.runs] == [10, 20, 10, 20]
    assert result.standings.four_alike.unique().tolist() == ["-6", "off"]
    assert result.standings.option_rounds.unique().tolist() == [3]


def test_a_rule_file_is_found_beside_the_experiment(file):
    file.with_name("house.toml").write_text('preset = "scat"\nlives = 5')
    assert read_experiment(rewrite(file, '"scat"', '"house.toml"')).points[0].rules.lives == 5


def test_a_strategy_file_is_found_beside_it_and_an_edit_makes_a_different_run(file, tmp_path, knocklab):
    code = "import sim\ndef bold(view): return sim.KNOCK if view.can_knock and view.score > 20 else sim.STOCK"
    file.with_name("mine.py").write_bytes(code.encode())
    file.write_text('rules = "scat"\nstrategies = ["mine.py:bold", "random"]\nrounds = 20')
    command = ["run", file, "--out", tmp_path / "out", "--uncompiled"]
    assert "mine.py:bold" in knocklab(*command).stdout
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert manifest["strategies"][0]["sha256"] == hashlib.sha256(code.encode()).hexdigest()
    file.with_name("mine.py").write_text(code.replace("20", "7"))
    assert "mine.py:bold has been edited" in knocklab(*command).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_reads_the_same(file, encoding):
    plain = read_experiment(file)
    typed = EXPERIMENT.replace("600", '" 600"').replace("min_knock", "Min-Knock").replace("23]", '"23"]')
    file.write_bytes(typed.replace('"scat"', "SCAT").replace("\n", "  \r\n\r\n").encode(encoding))
    assert read_experiment(file) == plain


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rounds", "round", "Did you mean 'rounds'"),
        ("min_knock", "min_knok", "grid: .*Did you mean 'min_knock'"),
        ("[0, 23]", "23", "must be a list"),
        ("[0, 23]", '[23, "23"]', "listed twice"),
        ("[2, 3]", "[2, 4]", "at least 4 strategies"),
        ('"random"', '"randon"', "strategies: .*Did you mean 'random'"),
        ('"random"', "5", "list of names"),
        ('rules = "scat"', "", "'rules' is missing"),
        ("seed = 7", "players = 2", "also set outside the grid"),
        ("seed = 7", "matches = 5", "not both"),
        ("seed = 7", "format = 2\nnovelty = 1", "Upgrade"),
        ("[grid]", "[grid]\nprecision = 0.1", "Move it above"),
        (
            "[0, 23]",
            f"{list(range(31))}\nlives = {list(range(1, 10))}\ncounty = [true, false]",
            "limit is 999",
        ),
    ],
)
def test_a_fault_is_named_before_anything_is_stored(file, tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"experiment.toml: .*{message}"):
        lab.run_experiment(rewrite(file, old, new), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
