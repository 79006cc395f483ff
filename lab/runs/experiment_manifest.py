"""The manifest of a stored experiment, whose runs lie in folders beside it."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from lab.runs.experiment_file import Setting
from lab.runs.manifest import FORMATS, Manifest, Positive, StoredModel, find_manifest, read_raw, validated
from lab.tournaments.entry import AskedSize
from sim.rules import rules_from_json


class StoredPoint(StoredModel):
    settings: dict[str, Setting]
    rules: dict[str, Any]
    players: int


class ExperimentManifest(StoredModel):
    format: int = FORMATS["experiment"]
    kind: Literal["experiment"] = "experiment"
    title: str
    seed: int
    strategies: list[str]
    by_matches: bool
    count: Positive | None
    precision: Annotated[float, Field(gt=0)] | None
    runs: Annotated[list[StoredPoint], Field(min_length=1)]
    finished: bool = False

    @property
    def asked_size(self) -> AskedSize:
        return AskedSize(self.count, self.by_matches, self.precision)

    def difference(self, other: ExperimentManifest) -> str | None:
        """The part in which `other` is another experiment, or None. Its title and size may differ."""
        mine, theirs = self._parts(), other._parts()
        return next((name for name in mine if mine[name] != theirs[name]), None)

    def _parts(self) -> dict[str, object]:
        # The rules are compared as read, since a later release spells out more options.
        grid = [(point.settings, rules_from_json(point.rules), point.players) for point in self.runs]
        return {
            "grid or rules": grid,
            "strategies": self.strategies,
            "seed": self.seed,
            "unit": self.by_matches,
        }


def run_folder(folder: Path, index: int) -> Path:
    return folder / f"run-{index + 1:03}"


def find_any_manifest(folder: Path) -> Manifest | ExperimentManifest | None:
    """That of the experiment or the single run in a folder."""
    stored = read_raw(folder)
    if stored is None or stored["kind"] != "experiment":
        return find_manifest(folder)
    if stored["format"] == 1:
        stored |= {"format": 2} | _size_of_runs(folder)
    return validated(ExperimentManifest, stored, folder)


def _size_of_runs(folder: Path) -> dict[str, Any]:
    """Format 1 left the size to the runs. Each rounded it up to whole sets, so the least is the nearest."""
    sizes: list[AskedSize] = []
    while run := find_manifest(run_folder(folder, len(sizes))):
        sizes.append(run.asked_size)
    least = min(sizes, key=lambda size: size.count or 0, default=AskedSize(None, False, None))
    return {"count": least.count, "precision": least.precision}
