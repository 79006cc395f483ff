"""A tournament in a folder: kept while it is played, then resumed, extended or opened."""

from __future__ import annotations

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lab.runs.checkpoint import read_checkpoint, write_checkpoint
from lab.runs.folders import check_unused, locked
from lab.runs.manifest import (
    MANIFEST,
    Entrant,
    Manifest,
    Versions,
    find_manifest,
    folder_path,
    write_manifest,
)
from lab.tournaments.goals import AtLeast, Size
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
    with _accepted(folder, schedule, size, threads, scheduler) as (workers, asked), locked(folder):
        # Another process may have written since the run was accepted.
        manifest, resume, earlier_size, held = _compare(folder, asked.model_copy(update={"rows": kinds}))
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

        goal = AtLeast(size, held)
        result = play_until(goal, setup_of(schedule), workers, resume=resume, progress=keep, stop=stop)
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


def check_continues(
    folder: Path, schedule: Schedule, size: Size, threads: int | None, scheduler: str | None
) -> None:
    """Refuse whatever `play_stored` would refuse, and write nothing."""
    with _accepted(folder, schedule, size, threads, scheduler):
        pass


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


@contextmanager
def _accepted(
    folder: Path, schedule: Schedule, size: Size, threads: int | None, scheduler: str | None
) -> Iterator[tuple[Workers, Manifest]]:
    """The workers and the manifest of a run that the folder can take. The quick checks come first."""
    stored = find_manifest(folder)
    asked = _describe(schedule, size, stored.fingerprint if stored else "")
    _compare(folder, asked)
    with open_workers(schedule, threads, scheduler) as workers:
        asked = asked.model_copy(update={"fingerprint": _fingerprint(workers)})
        if stored:
            _check_same(folder, stored, asked)
        yield workers, asked


class _Start(NamedTuple):
    """The manifest to play under, any result so far with the size that it was for, and the sets held."""

    manifest: Manifest
    resume: TournamentResult | None = None
    earlier_size: Size | None = None
    held: int = 0


def _compare(folder: Path, asked: Manifest) -> _Start:
    stored = find_manifest(folder)
    if stored is None:
        check_unused(folder)
        return _Start(asked)
    resume, size = read_checkpoint(folder, stored) or (None, None)
    _check_same(folder, stored, asked)
    held = max(resume.sets if resume else 0, _sets_in_tables(folder, stored))
    if held > asked.sets:
        unit = "matches" if asked.by_matches else "rounds"
        raise InputError(
            f"{folder} already holds {held * asked.players:,} {unit} for each table, more than were "
            "asked for. Ask for at least that many, or name another folder."
        )
    asked = asked.model_copy(update={"rows": row_kinds([*stored.rows, *asked.rows])})
    same = (size, stored.size, stored.rows) == (asked.size, asked.size, asked.rows)
    whole = stored.finished and same and resume and not resume.partial
    return _Start(stored if whole else asked, resume, size, held)


def _check_same(folder: Path, stored: Manifest, asked: Manifest) -> None:
    if difference := stored.difference(asked):
        raise InputError(f"{folder} holds a different run ({difference}). Name another folder.")


def _sets_in_tables(folder: Path, stored: Manifest) -> int:
    """The size of the Parquet tables. They may outlast the tally, and must never shrink."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if stored.finished and stored.precision is None:
        return stored.sets
    name = "match_lengths" if stored.by_matches else "lengths"
    try:
        with pq.ParquetFile(folder / f"{name}.parquet") as table:
            played = sum(table.read(["count"])["count"].to_pylist())
    except (OSError, ValueError, KeyError, pa.ArrowException):
        return 0
    return int(played) // (stored.players * len(stored.tables))


def _describe(schedule: Schedule, size: Size, fingerprint: str) -> Manifest:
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
            identity=player.source_hash and player.identity,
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
            "rows": [],
            "notices": setup.notices,
            "fingerprint": fingerprint,
            "finished": False,
        }
    )


def _fingerprint(workers: Workers) -> str:
    """A hash of how the first deals turn out. It notices what a file's hash cannot, such as a new model."""
    tally, _ = workers.submit(0, FINGERPRINT_SETS).result()
    turns = tally.lengths.sum(axis=(0, 2)).tolist()
    outcome = [tally.sums.tolist(), tally.products.tolist(), sum(k * count for k, count in enumerate(turns))]
    return hashlib.sha256(json.dumps(outcome).encode()).hexdigest()
