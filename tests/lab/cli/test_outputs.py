"""No command writes over a file of another kind, and each refuses before it does any work."""

import shutil
from importlib import import_module
from inspect import signature
from pathlib import Path

import pytest

from lab.cli import COMMANDS

FIXTURES = Path(__file__).parents[2] / "fixtures"
LINES = [
    "tournament scat random threshold --rounds 1T --out",
    "run large.toml --out",
    "report run --out",
    "card house.toml --derive --out",
    "card house.toml --derive --store",
    "train scat --rounds 1T --out",
    "exploit scat random --rounds 1T --out",
    "mix scat random threshold --out",
    "learn records.jsonl --seat 0 --out",
    "studies --out",
]
PRECIOUS = ["house.toml", "notes.html", "run/tally.npz", "run/manifest.json", "letters"]


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_every_flag_that_writes_is_tried_here():
    modules = {name: import_module(f"lab.cli.{name}") for name in COMMANDS if name != "app"}
    flags = {(name, f"--{flag}") for name in modules for flag in signature(modules[name].command).parameters}
    tried = {(line.split()[0], line.split()[-1]) for line in LINES}
    assert {(name, flag) for name, flag in flags if flag in ("--out", "--store")} == tried


@pytest.mark.parametrize("line", LINES)
def test_another_file_is_refused_at_once_and_nothing_changes(line, knocklab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Any play at all now fails.
    monkeypatch.setattr("sim.play.open_block.OpenBlock.__init__", None)
    monkeypatch.setattr("sim.play.schedule.Schedule.play", None)
    shutil.copytree(FIXTURES / "stored-run-format-1", "run")
    shutil.copy(FIXTURES / "records-format-1.jsonl", "records.jsonl")
    Path("house.toml").write_text('preset = "scat"\nlives = 2\n')
    Path("letters/old").mkdir(parents=True)
    Path("notes.html").write_text("<!DOCTYPE html>\n<title>Mine</title>")
    Path("large.toml").write_text(
        'rules = "scat"\nstrategies = ["random", "threshold"]\nrounds = "1T"\n[grid]\nlives = [1, 2]\n'
    )
    before = contents()
    for target in PRECIOUS:
        ran = knocklab(*line.split(), target)
        assert (ran.exit_code, ran.stdout) == (2, ""), target
        assert target.partition("/")[0] in ran.stderr
        assert contents() == before


@pytest.mark.parametrize(
    ("flag", "name"), [("--out", "card.html"), ("--out", "card.toml"), ("--store", "cards")]
)
def test_a_card_fills_an_empty_file_and_replaces_its_own(knocklab, tmp_path, flag, name):
    (path := tmp_path / name).touch()
    assert [knocklab("card", "scat", flag, path).exit_code for _ in range(2)] == [0, 0]
    assert path.stat().st_size
