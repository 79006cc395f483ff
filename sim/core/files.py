"""The one way to write a file: whole or not at all, and never over a file of another kind."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sim.core.errors import InputError

UNFINISHED = ".unfinished"
# Windows will not replace a file while another program has it open. These add up to ten seconds.
PAUSES_FOR_READERS = [0.01 * 2**attempt for attempt in range(10)]
_OPENING_BYTES = 65_536


class FileKind(NamedTuple):
    """A kind of output, such as "report", and how to tell that a file is an earlier one."""

    name: str
    recognises: Callable[[Path], bool]


# For a file whose name Knock Lab chose, in a folder of its own, such as the cache or a stored run.
# It is replaced even when it is too damaged to be recognised.
OWN_FILE = FileKind("file of Knock Lab's", lambda path: True)


def opening_with(name: str, pattern: bytes) -> FileKind:
    """The kind of file whose first bytes match a regular expression, in which `.` is any byte."""

    def recognises(path: Path) -> bool:
        with open(path, "rb") as stream:
            return re.match(pattern, stream.read(_OPENING_BYTES), re.DOTALL) is not None

    return FileKind(name, recognises)


def check_writable(path: str | os.PathLike[str], kind: FileKind) -> Path:
    """Refuse now what writing would refuse later. Call it before long work. Returns the path without `~`."""
    named = Path(os.path.expanduser(path))
    with writing(named):
        draft = _draft_of(_target(named, kind))
        draft.touch()
        draft.unlink()
    return named


def write_file(path: str | os.PathLike[str], content: str | bytes, kind: FileKind) -> None:
    """Write bytes, or text in UTF-8."""
    with replacing(path, kind) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)


@contextmanager
def replacing(path: str | os.PathLike[str], kind: FileKind) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is wholly on disk."""
    named = Path(os.path.expanduser(path))
    with writing(named):
        target = _target(named, kind)
        draft = _draft_of(target)
        try:
            with open(draft, "xb") as stream:
                with suppress(OSError):  # A private file stays private.
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            _replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
        _flush_folder(target.parent)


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


def _target(path: Path, kind: FileKind) -> Path:
    """The file that may be replaced. A link is followed, so that it stays a link."""
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}, as there is no folder {path.parent}.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}, as it is a folder. Name a file.")
    if path.exists():
        if not path.is_file() or (path.stat().st_size and not kind.recognises(path)):
            raise InputError(
                f"{path} exists and is not an earlier {kind.name}, so it was left as it is. "
                "Name another file."
            )
        if not os.access(path, os.W_OK):
            raise PermissionError("it is read-only")
    return Path(os.path.realpath(path))


def _draft_of(path: Path) -> Path:
    # The leading dot hides a draft from pandas when it reads a folder of Parquet files.
    return path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}{UNFINISHED}")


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
