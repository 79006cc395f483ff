"""A tournament in a folder: kept while it is played, then resumed, extended or opened."""

from __future__ import annotations

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from lab.runs.checkpoint import read_checkpoint, write_checkpoint
from lab.runs.folders import check_unused, holding
from lab.runs.manifest import (
    MANIFEST,
    Entrant,
    Manifest,
    Versions,
    find_manifest,
    folder_path,
    write_manifest,
)
from lab.tournaments.goals import Size
from lab.tournaments.result import TournamentResult
from lab.tournaments.runner import Progress, next_look, open_workers, play_until, setup_of
from lab.tournaments.workers import Workers
from sim.core.errors import InputError, unknown
from sim.core.files import OWN_FILE, write_file
from sim.formats.parsing import word
from sim.rules import RULES_VERSION, Rules

if TYPE_CHECKING:
    import pandas as pd

    from sim.play.schedule import Schedule

CHECKPOINT_SECONDS = 5.0
FINGERPRINT_SETS = 128
ROW_KINDS = ("rounds", "decisions")


def open_run(folder: str | os.PathLike[str]) -> TournamentResult:
    """The result of a stored run, or what it has so far. Nothing is compiled, and no strategy is loaded."""
    path = folder_path(folder)
    manifest = find_manifest(path)
    if manifest is None:
        raise InputError(f"{path} holds no stored run ({MANIFEST} is missing). Name a folder made by --out.")
    checkpoint = read_checkpoint(path, manifest)
    if checkpoint is None:
        raise InputError(f"The run in {path} has no results yet. Run the command that made it again.")
    return checkpoint[0]


def play_stored(
    schedule: Schedule,
    size: Size,
    out: str | os.PathLike[str],
    rows: str | Sequence[str] = (),
    *,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    rows_progress: Callable[[int, int], object] | None = None,
    stop: threading.Event | None = None,
) -> TournamentResult:
    """Play into a folder, going on from whatever of this same run it holds."""
    folder, kinds = folder_path(out), row_kinds(rows)
    if find_manifest(folder) is None:
        check_unused(folder)
    with open_workers(schedule, threads, scheduler) as workers, holding(folder):
        manifest, resume, earlier_size = _compare(folder, _describe(schedule, size, kinds, workers))
        if resume and size != earlier_size:
            if not (look := next_look(size, resume, workers, stop)):
                return replace(resume, planned_sets=resume.sets + 1)
            resume = replace(resume, planned_sets=look)
            write_checkpoint(folder, manifest, resume)
        if not manifest.finished:
            write_manifest(folder, manifest)
        kept = time.monotonic()

        def keep(result: TournamentResult) -> None:
            nonlocal kept
            if time.monotonic() - kept >= CHECKPOINT_SECONDS:
                write_checkpoint(folder, manifest, result)
                kept = time.monotonic()
            if progress:
                progress(result)

        result = play_until(size, setup_of(schedule), workers, resume=resume, progress=keep, stop=stop)
        if not manifest.finished:
            write_checkpoint(folder, manifest, result)
        if result.partial:
            return result
        write_frames(folder, result.tables())
        if manifest.rows:
            from lab.runs.rows import write_rows

            whole = write_rows(folder, schedule, result.sets, manifest.rows, rows_progress, stop)
            result = replace(result, rows_missing=not whole)
        if manifest.finished == result.partial:
            write_manifest(folder, manifest.model_copy(update={"finished": not result.partial}))
        return result


def write_frames(folder: Path, frames: Mapping[str, pd.DataFrame]) -> None:
    """Write those that are missing, damaged or out of date."""
    for name, frame in frames.items():
        path, content = folder / f"{name}.parquet", frame.to_parquet(index=False)
        with suppress(OSError):
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                continue
        write_file(path, content, OWN_FILE)


def row_kinds(rows: str | Sequence[str]) -> list[str]:
    kinds = {word(kind) for kind in ([rows] if isinstance(rows, str) else rows)}
    for kind in kinds - set(ROW_KINDS):
        raise unknown("kind of rows", kind, ROW_KINDS)
    return [kind for kind in ROW_KINDS if kind in kinds]


def all_options(rules: Rules) -> dict[str, object]:
    """Every option spelled out, so that a later change to a preset cannot alter what a manifest says."""
    return {"preset": rules.preset} | {name: rules.spelled(name) for name in rules.options}


def _compare(folder: Path, asked: Manifest) -> tuple[Manifest, TournamentResult | None, Size | None]:
    """The manifest to play under, what the folder holds of that run, and the size that it was played for."""
    stored = find_manifest(folder)
    if stored is None:
        check_unused(folder)
        return asked, None, None
    resume, size = read_checkpoint(folder, stored) or (None, None)
    if difference := stored.difference(asked):
        raise InputError(f"{folder} holds a different run ({difference}). Name another folder.")
    asked = asked.model_copy(update={"rows": row_kinds([*stored.rows, *asked.rows])})
    if resume and resume.sets > asked.sets:
        unit = "matches" if asked.by_matches else "rounds"
        raise InputError(
            f"{folder} already holds {resume.sets * asked.players:,} {unit} for each table, more than were "
            "asked for. Ask for at least that many, or name another folder."
        )
    same = (size, stored.size, stored.rows) == (asked.size, asked.size, asked.rows)
    return stored if stored.finished and same and resume and not resume.partial else asked, resume, size


def _describe(schedule: Schedule, size: Size, rows: list[str], workers: Workers) -> Manifest:
    from sim.engine.dealing import DEALING_VERSION

    setup = setup_of(schedule)
    strategies = [
        Entrant(
            label=label,
            parameters={
                parameter.name: int(value)
                for parameter, value in zip(player.strategy.parameters, player.arguments, strict=True)
            },
            sha256=player.source_hash,
        )
        for label, player in zip(setup.labels, schedule.entrants, strict=True)
    ]
    return Manifest.model_validate(
        {
            "versions": Versions(package=version("knock-lab"), rules=RULES_VERSION, dealing=DEALING_VERSION),
            "rules": all_options(setup.rules),
            "players": setup.players,
            "strategies": strategies,
            "tables": setup.tables,
            "seed": setup.seed,
            "by_matches": setup.by_matches,
            "sets": size.sets,
            "precision": size.precision,
            "rows": rows,
            "notices": setup.notices,
            "fingerprint": _fingerprint(workers),
            "finished": False,
        }
    )


def _fingerprint(workers: Workers) -> str:
    """A hash of how the first deals turn out. It notices what a file's hash cannot, such as a new model."""
    tally, _ = workers.submit(0, FINGERPRINT_SETS).result()
    turns = tally.lengths.sum(axis=(0, 2)).tolist()
    outcome = [tally.sums.tolist(), tally.products.tolist(), sum(k * count for k, count in enumerate(turns))]
    return hashlib.sha256(json.dumps(outcome).encode()).hexdigest()
