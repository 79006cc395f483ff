"""tally.npz: the counts of a stored run and how far it has come, replaced together or not at all."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from lab.runs.manifest import MANIFEST, Manifest
from lab.tournaments.goals import Size
from lab.tournaments.result import TournamentResult
from lab.tournaments.setup import Setup, unnumbered
from sim.core.errors import InputError
from sim.core.files import OWN_FILE, replacing
from sim.play.tally import Tally
from sim.strategies.roster import built_in

CHECKPOINT = "tally.npz"
LARGEST_UNPACKED = 2_000_000_000


def write_checkpoint(folder: Path, manifest: Manifest, result: TournamentResult) -> None:
    arrays: dict[str, Any] = {
        **result.tally.to_arrays(),
        "run_manifest": np.array(manifest.model_dump_json().encode()),
        "run_fingerprint": np.array(manifest.fingerprint),
        "run_sets": np.array([result.planned_sets, manifest.sets]),
        "run_precision": np.array(manifest.precision or math.nan),
        "run_seconds": np.array(result.seconds),
    }
    with replacing(folder / CHECKPOINT, OWN_FILE) as stream:
        np.savez_compressed(stream, **arrays)


def read_checkpoint(folder: Path, manifest: Manifest) -> tuple[TournamentResult, Size] | None:
    """The result so far and the size that it was working towards; None if nothing has been played."""
    path, setup = folder / CHECKPOINT, manifest.setup()
    if not path.exists():
        return None
    try:
        arrays = _unpacked(path)
        fingerprint, (planned, most) = str(arrays["run_fingerprint"]), map(int, arrays["run_sets"])
        precision, seconds = float(arrays["run_precision"]), float(arrays["run_seconds"])
        tally = Tally.from_arrays(arrays)
        if not 0 < tally.sets <= planned:
            raise ValueError("its size is impossible")
        # Some tallies of release 0.1.0 have no copy of their manifest.
        copy = arrays.get("run_manifest")
        difference = copy and _what_was_edited(Manifest.model_validate_json(copy.item()), manifest)
    except PermissionError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}).") from None
    except Exception:  # Which error a spoilt byte causes in zipfile, zlib or numpy cannot be foreseen.
        raise InputError(
            f"{path} is damaged. Restore it from a copy, or delete it and play the run again."
        ) from None
    if fingerprint != manifest.fingerprint or not _fits_setup(tally, setup):
        difference = difference or "its counts are of other rules, players or deals"
    if difference:
        raise InputError(
            f"{path} belongs to another run than the {MANIFEST} beside it ({difference}). "
            "Undo any edit of the manifest, or restore both files from a copy."
        )
    size = Size(most, None if math.isnan(precision) else precision)
    return TournamentResult(setup, tally, planned, seconds), size


def _unpacked(path: Path) -> dict[str, Any]:
    with open(path, "rb") as stream, np.load(stream, allow_pickle=False) as packed:
        # numpy can stop reading an array before its checksum.
        if sum(each.file_size for each in packed.zip.infolist()) > LARGEST_UNPACKED or packed.zip.testzip():
            raise ValueError("it is too large, or fails its checksum")
        return dict(packed)


def _what_was_edited(written: Manifest, now: Manifest) -> str | None:
    """What has changed since the tally was written. An entrant may be renamed, but not as another one."""
    known = {entrant.label for entrant in written.strategies} | set(built_in(written.setup().rules))
    entrants = [
        entrant
        if {entrant.label, unnumbered(entrant.label).partition(":")[0]} & known
        else entrant.model_copy(update={"label": before.label})
        for before, entrant in zip(written.strategies, now.strategies, strict=False)
    ]
    return written.difference(now.model_copy(update={"strategies": entrants}))


def _fits_setup(tally: Tally, setup: Setup) -> bool:
    """Whether the counts have the shapes, the scale and the number of rounds that this setup gives."""
    empty = Tally.empty(setup.rules, len(setup.labels), setup.players, setup.by_matches)
    played = tally.match_lengths if setup.by_matches else tally.lengths
    return (
        all(np.shape(counts) == np.shape(getattr(tally, name)) for name, counts in vars(empty).items())
        and tally.lowest_score == empty.lowest_score
        and played.sum() == tally.sets * setup.players * len(setup.tables)
    )
