"""Writing so that a kill or a full disk leaves each file either as it was or complete."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from sim.core.errors import InputError

LOCK = ".lock"
UNFINISHED = ".unfinished"
# Windows will not replace a file while another program has it open. These add up to ten seconds.
PAUSES_FOR_READERS = [0.01 * 2**attempt for attempt in range(10)]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Explain a failure to write."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror or error}). What was stored before is safe: "
            "mend that, then run the same command again."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is wholly on disk."""
    # The leading dot hides a draft from pandas when it reads a folder of Parquet files.
    draft = path.with_name(f".{path.name}.{os.getpid()}{UNFINISHED}")
    with writing(path):
        try:
            with open(draft, "wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            _replace(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()
        _flush_folder(path.parent)


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Be the only writer of a folder. The system frees the lock however the process ends."""
    lock = FileLock(folder / LOCK, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held = lock.acquire()
        except Timeout:
            raise InputError(f"Another run is writing to {folder}. Wait for it, or choose another.") from None
    with held:
        for draft in [*folder.glob(f".*{UNFINISHED}"), *folder.glob(f"*/.*.parquet.*{UNFINISHED}")]:
            draft.unlink(missing_ok=True)
        yield


def is_unused(folder: Path) -> bool:
    """Whether a folder is absent, empty, or holds only what a run killed at its very start leaves."""
    return not folder.exists() or all(
        entry.name == LOCK or entry.name.endswith(UNFINISHED) for entry in folder.iterdir()
    )


def _replace(draft: Path, path: Path) -> None:
    for pause in PAUSES_FOR_READERS:
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    raise PermissionError("it is protected, or another program has it open")


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
