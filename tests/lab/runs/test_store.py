import errno
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from itertools import count

import numpy as np
import pandas as pd
import pytest

import lab
from lab.runs import folders, store
from lab.tournaments import runner, workers
from sim.core import files
from sim.core.errors import InputError
from sim.rules import PRESETS, rules_from_json

FIELD = ["threshold:21", "threshold:25"]


def play(out, **changes):
    return lab.tournament(
        **{"rules": "scat", "strategies": FIELD, "rounds": 4000, "seed": 1} | changes, out=out
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored") / "run"
    play(folder)
    return folder


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


def test_a_stored_run_opens_in_python_and_in_plain_pandas(run):
    opened = lab.open_run(run)
    assert opened.tally == play(None).tally
    assert not opened.partial
    for name in ("standings", "pairs", "knocks"):
        pd.testing.assert_frame_equal(pd.read_parquet(run / f"{name}.parquet"), getattr(opened, name))
    manifest = json.loads((run / "manifest.json").read_text())
    assert (manifest["format"], manifest["seed"], manifest["finished"]) == (2, 1, True)
    assert [list(each["parameters"].values()) for each in manifest["strategies"]] == [[21], [25]]


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_a_manifest_spells_out_every_option(rules):
    options = json.loads(json.dumps(store.all_options(rules)))
    assert set(options) == {"preset", *rules.options}
    assert rules_from_json(options) == rules


def test_the_same_command_again_changes_nothing(run):
    before = contents(run)
    assert play(run, seed=None, rounds=None).to_json() == lab.open_run(run).to_json()
    assert contents(run) == before


def test_an_extended_run_equals_one_played_at_that_size(run):
    assert play(run, rounds=9000).tally == play(None, rounds=9000).tally
    assert pd.read_parquet(run / "pairs.parquet").rounds.item() == 9000


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 2}, "seed: 1 there, 2 here"),
        ({"rules": {"preset": "scat", "min_knock": 22}}, "min_knock=22"),
        ({"strategies": FIELD[::-1]}, "strategies"),
        ({"rounds": None, "matches": 4000}, "unit"),
        ({"rounds": 100}, "already holds 4,000 rounds"),
    ],
)
def test_a_different_run_is_never_replaced(run, changes, cause):
    before = contents(run)
    with pytest.raises(InputError, match=cause):
        play(run, **changes)
    assert contents(run) == before


@pytest.mark.parametrize("unit", ["rounds", "matches"])
@pytest.mark.parametrize("precision", [None, 0.5])
def test_tables_never_shrink_when_their_tally_is_lost(tmp_path, unit, precision):
    def play_to(count, precision=None):
        return play(tmp_path, **{"rounds": None, unit: count}, precision=precision)

    whole = play_to(6000)
    play_to(9000 if precision else 6000, precision)
    (tmp_path / "tally.npz").unlink()
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"already holds 6,000 {unit}"):
        play_to(2000)
    assert contents(tmp_path) == before
    assert play_to(None, precision).tally == whole.tally


def test_a_run_that_was_asked_too_large_and_has_no_results_may_be_smaller(run):
    manifest = json.loads((run / "manifest.json").read_text()) | {"sets": 10**12, "finished": False}
    for path in run.iterdir():
        path.unlink()
    (run / "manifest.json").write_text(json.dumps(manifest))
    assert play(run, rounds=100).rounds == 100


def test_a_refusal_comes_before_anything_is_compiled_or_played(run, monkeypatch):
    monkeypatch.setattr(store, "open_workers", None)
    for changes in ({"rounds": 100}, {"seed": 2}):
        with pytest.raises(InputError, match="holds"):
            play(run, **changes)


def test_a_strategy_that_fails_at_once_leaves_no_folder(tmp_path):
    with pytest.raises(InputError, match="division"):
        play(tmp_path / "run", strategies=[lambda view: 1 // 0, "random"], compiled=False)
    assert not contents(tmp_path)


def test_a_strategy_that_plays_differently_under_the_same_name_is_noticed(tmp_path):
    from dataclasses import replace

    from sim.strategies.roster import find_strategy

    rising = find_strategy("scat", "rising:21,4")
    play(tmp_path, strategies=[rising, "random"])
    other = find_strategy("scat", "lookahead")
    other.strategy.parameters = rising.strategy.parameters
    impostor = replace(rising, strategy=other.strategy)
    with pytest.raises(InputError, match="turn out differently"):
        play(tmp_path, strategies=[impostor, "random"])


def test_data_that_changes_no_early_deal_is_noticed_too(tmp_path):
    (tmp_path / "rival.py").write_text(
        "import json\nLIMITS = json.load(open(__file__[:-2] + 'json'))\n"
        "def rival(view): return 2 * (view.can_knock and view.score >= LIMITS[view.lives])"
    )
    options = {"strategies": [str(tmp_path / "rival.py"), "random"], "compiled": False}
    (tmp_path / "rival.json").write_text("[20, 20, 20, 20]")
    assert play(tmp_path / "run", **options).standings.equals(play(tmp_path / "run", **options).standings)
    (tmp_path / "rival.json").write_text("[28, 28, 20, 20]")
    with pytest.raises(InputError, match=r"the data that .*rival reads has changed"):
        play(tmp_path / "run", **options)


def test_somebody_elses_folder_or_file_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "thesis.txt", tmp_path / "thesis.txt" / "run"):
        with pytest.raises(InputError, match=r"in use for something else|Cannot write"):
            play(out)
    assert contents(tmp_path) == {"thesis.txt": b"mine"}


def test_only_one_process_writes_a_run(run):
    with folders.locked(run), pytest.raises(InputError, match="Another run is writing"):
        play(run, rounds=9000)


@pytest.mark.parametrize("extending", [False, True])
def test_a_disk_that_fills_at_any_write_loses_nothing(finished, tmp_path, monkeypatch, extending):
    monkeypatch.setattr("lab.tournaments.result.FRAMES", ("pairs", "seats"))
    expected, flush = play(None, rounds=6000), os.fsync
    for allowed in count():
        out, writes = tmp_path / str(allowed), count()
        if extending:
            shutil.copytree(finished, out)

        def fill(handle, writes=writes, allowed=allowed):
            if not os.path.isdir(handle) and next(writes) >= allowed:
                os.ftruncate(handle, 10)
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fill)
        try:
            play(out, rounds=6000)
            break
        except InputError as error:
            failure = str(error)
        monkeypatch.setattr(os, "fsync", flush)
        assert "No space left" in failure
        assert not extending or lab.open_run(out).rounds >= 4000
        assert play(out, rounds=6000).tally == expected.tally
        pd.testing.assert_frame_equal(pd.read_parquet(out / "pairs.parquet"), expected.pairs)
    assert allowed >= 5


def test_a_stopped_run_to_a_precision_resumes_to_the_same_end(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "THREAD_CHUNK_SECONDS", 0)
    monkeypatch.setattr(runner, "REPORT_SECONDS", 0)
    stop, size = threading.Event(), {"rounds": None, "precision": 0.002}
    assert play(
        tmp_path, **size, stop=stop, progress=lambda so_far: so_far.sets > 9000 and stop.set()
    ).partial
    assert lab.open_run(tmp_path).partial
    assert play(tmp_path, **size).tally == play(None, **size).tally


def test_a_killed_run_resumes_to_the_identical_result(tmp_path):
    expected = play(None, rounds="4M")
    script = (
        "import sys, time, lab; from lab.runs import store; from lab.tournaments import runner, workers\n"
        "store.CHECKPOINT_SECONDS = runner.REPORT_SECONDS = workers.THREAD_CHUNK_SECONDS = 0\n"
        f"lab.tournament('scat', {FIELD}, rounds='4M', seed=1, out=sys.argv[1],\n"
        "               progress=lambda so_far: so_far.fraction > 0.5 and time.sleep(60))"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path]) as child:
        while child.poll() is None and not (tmp_path / "tally.npz").exists():
            time.sleep(0.02)
        child.kill()
    assert lab.open_run(tmp_path).partial
    assert play(tmp_path, rounds="4M").tally == expected.tally
    assert not list(tmp_path.glob("*.unfinished"))


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("manifest.json", lambda data: data.replace(b'"format": 2', b'"format": 3'), "Upgrade"),
        ("manifest.json", lambda data: data.replace(b'"players": 2', b'"players": 3'), "damaged"),
        (
            "manifest.json",
            lambda data: data.replace(b'"fingerprint": "', b'"fingerprint": "0'),
            "another run",
        ),
        ("manifest.json", lambda data: data.replace(b'"seed": 1', b'"seed": 2'), "seed: 1 there, 2 here"),
        ("manifest.json", lambda data: data.replace(b'"min_knock": 0', b'"min_knock": 9'), "min_knock=9"),
        ("manifest.json", lambda data: data.replace(b"threshold:21", b"expert"), "strategies"),
        ("manifest.json", lambda data: data[:99], "manifest.json"),
        ("manifest.json", lambda data: b"[]", "not the manifest"),
        ("tally.npz", lambda data: data[:999], "damaged"),
        ("tally.npz", lambda data: data[:999] + bytes(99) + data[1098:], "damaged"),
        ("tally.npz", lambda data: b"text", "damaged"),
    ],
)
def test_a_damaged_run_is_explained(run, name, spoil, message):
    (run / name).write_bytes(spoil((run / name).read_bytes()))
    with pytest.raises(InputError, match=message):
        lab.open_run(run)


def test_a_flipped_bit_in_the_tally_is_noticed_or_harmless(run):
    expected, data, noticed = lab.open_run(run), (run / "tally.npz").read_bytes(), 0
    directory = data.index(b"PK\1\2")
    for place in [*range(60), *range(60, directory, 211), *range(directory, directory + 60), *range(-22, 0)]:
        spoilt = bytearray(data)
        spoilt[place] ^= 1 << place % 8
        (run / "tally.npz").write_bytes(spoilt)
        try:
            assert lab.open_run(run).tally == expected.tally
        except InputError:
            noticed += 1
    assert noticed > 60


def test_a_tally_holds_no_stray_array(run, monkeypatch):
    save = np.savez_compressed
    # numpy 2.0 has no options here, and stores any keyword as an array.
    monkeypatch.setattr(
        np, "savez_compressed", lambda file, **named: (names.extend(named), save(file, **named))
    )
    names = []
    result = play(run, rounds=4100)
    assert {name for name in names if not name.startswith("run_")} == set(result.tally.to_arrays())


def test_repeating_a_finished_run_mends_its_tables(run):
    before = contents(run)
    (run / "pairs.parquet").unlink()
    (run / "scores.parquet").write_bytes(before["scores.parquet"][:500])
    (run / "seats.parquet").write_bytes(before["seats.parquet"][::-1])
    play(run)
    assert contents(run) == before


@pytest.mark.parametrize("earlier", [{"precision": 0.01}, {"precision": 0.1}, {"rounds": 30_000}])
def test_a_run_extended_to_a_precision_equals_a_fresh_one(tmp_path, earlier):
    play(tmp_path, **{"rounds": None} | earlier)
    finer = play(tmp_path, rounds=None, precision=0.005)
    assert finer.tally == play(None, rounds=None, precision=0.005).tally
    assert play(tmp_path, rounds=None, precision=0.01).tally == finer.tally


def test_a_file_that_a_reader_holds_as_on_windows_is_waited_for(run, monkeypatch):
    replace, attempts = os.replace, count(1)

    def busy(draft, path):
        if next(attempts) % 3:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", busy)
    monkeypatch.setattr(files, "PAUSES_FOR_READERS", [0] * 3)
    play(run, rounds=5000)
    monkeypatch.setattr(files, "PAUSES_FOR_READERS", [0] * 2)
    with pytest.raises(InputError, match="another program has it open"):
        play(run, rounds=6000)
    assert lab.open_run(run).rounds == 5000


def test_a_folder_without_a_run_is_explained(tmp_path):
    with pytest.raises(InputError, match="holds no stored run"):
        lab.open_run(tmp_path / "nothing")
