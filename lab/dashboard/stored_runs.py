"""The runs that the page can show without playing: the shipped one, and those named at launch.

A visitor picks one by its name in this list, and so never supplies a path.
"""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from lab.runs.manifest import MANIFEST, folder_path, read_raw
from lab.runs.store import open_run
from lab.tournaments.result import TournamentResult
from lab.tournaments.setup import distinct_labels
from sim.core.paths import data_folder

VARIABLE = "KNOCKLAB_RUNS"
SHIPPED = data_folder() / "first-run"


def offer(folders: Iterable[str]) -> None:
    """Add these runs, or an experiment's runs, to the page. One that does not open is refused now."""
    paths = [folder_path(folder).resolve() for folder in folders]
    for path in _runs_in(paths):
        open_run(path)
    os.environ[VARIABLE] = os.pathsep.join(map(str, paths))


def named() -> dict[str, Path]:
    paths = [Path(folder) for folder in os.environ.get(VARIABLE, "").split(os.pathsep) if folder]
    runs = _runs_in(paths)
    names = distinct_labels(run.name if run in paths else f"{run.parent.name}/{run.name}" for run in runs)
    return dict(zip(names, runs, strict=True))


def _runs_in(paths: Iterable[Path]) -> list[Path]:
    runs = []
    for path in paths:
        manifest = read_raw(path)
        if manifest and manifest["kind"] == "experiment":
            runs += sorted(inner.parent for inner in path.glob(f"*/{MANIFEST}"))
        else:
            runs.append(path)
    return runs


def load(folder: Path) -> TournamentResult:
    """A run as it now stands: files are replaced whole, which moves the folder's time of change."""
    return _opened(folder, folder.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _opened(folder: Path, changed: int) -> TournamentResult:
    return open_run(folder)
