"""tally.npz: the counts of a stored run and how far it has come, replaced together or not at all."""

from __future__ import annotations

import math
import zipfile
import zlib
from pathlib import Path

import numpy as np

from lab.runs.files import replacing
from lab.runs.manifest import Manifest
from lab.tournaments.goals import Size
from lab.tournaments.result import TournamentResult
from sim.errors import InputError
from sim.tally import Tally

CHECKPOINT = "tally.npz"
LARGEST_UNPACKED = 2_000_000_000


def write_checkpoint(folder: Path, manifest: Manifest, result: TournamentResult) -> None:
    progress = {
        "run_fingerprint": np.array(manifest.fingerprint),
        "run_sets": np.array([result.planned_sets, manifest.sets]),
        "run_precision": np.array(manifest.precision or math.nan),
        "run_seconds": np.array(result.seconds),
    }
    with replacing(folder / CHECKPOINT) as stream:
        np.savez_compressed(stream, allow_pickle=False, **result.tally.to_arrays(), **progress)


def read_checkpoint(folder: Path, manifest: Manifest) -> tuple[TournamentResult, Size] | None:
    """The result so far and the size that it was working towards; None if nothing has been played."""
    path, setup = folder / CHECKPOINT, manifest.setup()
    if not path.exists():
        return None
    try:
        with open(path, "rb") as stream, np.load(stream, allow_pickle=False) as packed:
            if sum(member.file_size for member in packed.zip.infolist()) > LARGEST_UNPACKED:
                raise ValueError("it unpacks to more than 2 GB")
            arrays = dict(packed)
        fingerprint = str(arrays.pop("run_fingerprint"))
        planned, most = arrays.pop("run_sets").tolist()
        precision, seconds = float(arrays.pop("run_precision")), float(arrays.pop("run_seconds"))
        tally = Tally.from_arrays(arrays)
        if fingerprint != manifest.fingerprint or tally.scores.shape[:2] != (
            len(setup.labels),
            setup.players,
        ):
            raise ValueError("it belongs to another run")
        if not 0 < tally.sets <= planned:
            raise ValueError("its size is impossible")
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        cause = "it is no archive of counts" if "pickle" in str(error) else error
        raise InputError(
            f"{path} is damaged ({cause}). Restore it from a copy, or delete it and play the run again."
        ) from None
    size = Size(most, None if math.isnan(precision) else precision)
    return TournamentResult(setup, tally, planned, seconds), size
