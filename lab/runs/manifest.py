"""manifest.json: what a stored run is, in enough detail to repeat it and to tell it from another."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from lab.tournaments.entry import AskedSize
from lab.tournaments.goals import Size
from lab.tournaments.setup import Setup
from sim.core.errors import InputError
from sim.core.files import OWN_FILE, write_file
from sim.formats.parsing import check_format
from sim.formats.text import MEGABYTE, located, parse_json, read_text
from sim.rules import rules_from_json

FORMATS = {"tournament": 2, "experiment": 2}
MANIFEST = "manifest.json"
LARGEST = 10 * MEGABYTE

Positive = Annotated[int, Field(gt=0)]


class StoredModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=StoredModel)


class Versions(StoredModel):
    package: str
    rules: int
    dealing: int


class Entrant(StoredModel):
    label: str
    parameters: dict[str, int]
    sha256: str | None
    identity: str | None = None
    """Of its code and the data that this reads. Built-in strategies and format 1 have none."""


class Manifest(StoredModel):
    format: int = FORMATS["tournament"]
    kind: Literal["tournament"] = "tournament"
    versions: Versions
    rules: dict[str, Any]
    players: Positive
    strategies: list[Entrant]
    tables: Annotated[list[list[int]], Field(min_length=1)]
    seed: int
    by_matches: bool
    sets: Positive
    precision: Annotated[float, Field(gt=0)] | None
    rows: list[Literal["rounds", "decisions"]]
    notices: list[str]
    fingerprint: str
    finished: bool

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        entrants = set(range(len(self.strategies)))
        if any(len(table) != self.players or not set(table) <= entrants for table in self.tables):
            raise ValueError("the tables do not match the players and strategies")
        return self

    @property
    def size(self) -> Size:
        return Size(self.sets, self.precision)

    @property
    def asked_size(self) -> AskedSize:
        return AskedSize(self.sets * self.players, self.by_matches, self.precision)

    def setup(self) -> Setup:
        return Setup(
            rules=rules_from_json(self.rules),
            labels=tuple(entrant.label for entrant in self.strategies),
            players=self.players,
            seed=self.seed,
            by_matches=self.by_matches,
            tables=tuple(tuple(table) for table in self.tables),
            notices=tuple(self.notices),
            sources=tuple(entrant.sha256 for entrant in self.strategies),
        )

    def difference(self, other: Manifest) -> str | None:
        """Why `other` would not continue this run, or None. Its size may differ."""
        mine, theirs = self.setup(), other.setup()
        for name, stored, asked in (
            ("rules", mine.rules, theirs.rules),
            ("players", mine.players, theirs.players),
            ("strategies", " ".join(mine.labels), " ".join(theirs.labels)),
            ("seed", mine.seed, theirs.seed),
            ("unit", *("matches" if each.by_matches else "rounds" for each in (mine, theirs))),
            ("version of the rules", self.versions.rules, other.versions.rules),
            ("version of the dealing", self.versions.dealing, other.versions.dealing),
        ):
            if stored != asked:
                return f"{name}: {stored} there, {asked} here"
        for before, now in zip(self.strategies, other.strategies, strict=True):
            # A later release may give a strategy more parameters. The fingerprint shows if they matter.
            if before.sha256 != now.sha256 or not before.parameters.items() <= now.parameters.items():
                if self.versions.package != other.versions.package:
                    return f"{before.label} has changed since release {self.versions.package} stored it"
                return f"{before.label} has been edited since"
            if before.identity not in (None, now.identity):
                return f"the data that {before.label} reads has changed since"
        if (self.tables, self.fingerprint) != (other.tables, other.fingerprint):
            return "the same deals now turn out differently, so a strategy has changed"
        return None


def folder_path(folder: str | os.PathLike[str]) -> Path:
    """The folder that a person named, also by way of its manifest."""
    if not str(folder).strip():
        raise InputError("The name of the run's folder is empty.")
    path = Path(os.path.expanduser(folder))
    return path.parent if path.name == MANIFEST else path


def read_raw(folder: Path) -> dict[str, Any] | None:
    """The manifest of a run or an experiment, or None where there is none."""
    path = folder / MANIFEST
    if not os.path.exists(path):
        return None
    text = read_text(path, LARGEST)
    with located(path):
        stored = parse_json(text, LARGEST)
        if not isinstance(stored, dict) or "kind" not in stored:
            raise InputError("This is not the manifest of a Knock Lab run. Choose another folder.")
        newest = FORMATS.get(str(stored["kind"]), 1)
        stored["format"] = check_format(stored.get("format"), newest, "stored run")
    return stored


def validated(model: type[Model], stored: dict[str, Any], folder: Path) -> Model:
    try:
        return model.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "contents"
        raise InputError(f"{folder / MANIFEST} is damaged ({place}: {first['msg']}).") from None


def find_manifest(folder: str | os.PathLike[str]) -> Manifest | None:
    path = folder_path(folder)
    stored = read_raw(path)
    if stored is not None and stored["kind"] == "experiment":
        raise InputError(
            f"{path} holds an experiment, with a run in each of its subfolders, such as {path / 'run-001'}. "
            "Name one of those, or open them all with lab.open_experiment."
        )
    return None if stored is None else validated(Manifest, stored, path)


def write_manifest(folder: Path, manifest: StoredModel) -> None:
    write_file(folder / MANIFEST, json.dumps(manifest.model_dump(), indent=1) + "\n", OWN_FILE)
