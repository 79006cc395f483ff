"""A run's folder has one writer at a time, and holds nothing else when the run begins."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sim.core.errors import InputError
from sim.core.files import UNFINISHED, writing

LOCK = ".lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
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


def check_unused(folder: Path) -> None:
    """Refuse a folder that holds more than a run leaves when it is killed at its very start."""
    with writing(folder):
        if folder.is_file() or (
            folder.exists()
            and any(entry.name != LOCK and not entry.name.endswith(UNFINISHED) for entry in folder.iterdir())
        ):
            raise InputError(f"{folder} is in use for something else. Name a new or empty folder.")
