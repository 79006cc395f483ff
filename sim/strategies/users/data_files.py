"""The files that a user's code may read: those that it opens as it loads, and those that it names."""

import dis
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

_FILE_NAME = re.compile(r"[^\0\n]{1,250}\.[A-Za-z]\w{0,11}")
_WRITING = re.compile(r"[wax][bt+]*|write_text|write_bytes")
_opened: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


def _note_opening(event: str, details: tuple[Any, ...]) -> None:
    if event == "open" and (opened := _opened.get()) is not None and not isinstance(details[0], int):
        path = os.path.abspath(os.fsdecode(details[0]))
        is_code = path.endswith((".py", ".pyc")) or path.startswith(os.path.join(sys.prefix, "lib"))
        if not (is_code or details[2] & os.O_WRONLY):
            opened.add(Path(path))


@cache
def _start_noting() -> None:
    sys.addaudithook(_note_opening)


@contextmanager
def noting(opened: set[Path] | None) -> Iterator[None]:
    """Add to `opened` each file that this thread tries to read."""
    _start_noting()
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)


def is_file_name(value: object) -> bool:
    return isinstance(value, str) and "." in value and bool(_FILE_NAME.fullmatch(value))


def places_of(names: Iterable[str], folders: Iterable[Path]) -> set[Path]:
    """Where files of these names would be, in the working folder or in one of these."""
    starts = {Path.cwd(), *folders}
    return {start / os.path.expanduser(name) for name in names for start in starts}


def names_written(code: CodeType, scope: dict[str, Any]) -> set[str]:
    """Those of files that the code writes, as in `open(LOG, "a")` or `LOG.write_text(...)`."""
    names, last = set(), None
    for step in dis.get_instructions(code):
        value = scope.get(step.argval) if step.opname == "LOAD_GLOBAL" else step.argval
        if isinstance(value, Path) or is_file_name(value):
            last = str(value)
        elif last and isinstance(value, str) and "FAST" not in step.opname and _WRITING.fullmatch(value):
            names.add(last)
    return names


def stamp(path: Path) -> tuple[int, ...] | None:
    """Changes when the file does, and takes no time for a large model."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns
