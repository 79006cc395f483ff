"""Short messages that point at the line of a user's code."""

import dis
import linecache
import os
import re
import traceback
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sim.core.errors import InputError, unknown

_LONGEST_CAUSE = 160
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r'^\s*File "(.+)", line (\d+):$', re.MULTILINE)
_RAISED = re.compile(r"Raised from (.+) \((\d+)\)")
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_NOISE = re.compile(r"Failed in \w+ mode pipeline|^During:|^File |^\W*$")
_MEND = (
    "Change that, or run it as plain Python, which is far slower: --uncompiled on the command line, "
    "compiled=False in Python."
)


def place(file: str, line: int) -> str:
    """Where some code is, and on a line of its own the code itself."""
    # A notebook's cell is compiled under a made-up file name, which would tell its author nothing.
    in_cell = file.startswith("<") or "ipykernel" in file
    where = f"line {line} of its cell" if in_cell else f"{Path(file).name}, line {line}"
    code = linecache.getline(file, line).strip()
    return f"{where}:\n    {code}\n" if code else f"{where}.\n"


def raised(error: BaseException, files: Collection[str]) -> str:
    """An exception, at the last line of these files that it passed."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    where = f" at {place(frames[-1].filename, frames[-1].lineno or 0)}" if frames else ". "
    return f"raised {type(error).__name__}{where}{_shortened(str(error))}".rstrip()


def _shortened(text: str) -> str:
    text = " ".join(re.sub(r"[A-Z]\w*View\(.*", "view", text).split()).rstrip(".:")
    return text[:_LONGEST_CAUSE] + "..." if len(text) > _LONGEST_CAUSE else text + "." * bool(text)


def cannot_compile(name: str, error: Exception, functions: list[Any], fields: Collection[str]) -> InputError:
    """Boil numba's pages down to the line and the cause. `functions` are the user's that it was compiling."""
    text = _COLOUR.sub("", str(error))
    if returns := re.search(r"(\S+) must return a move on every path, but it can return (.+)\.", text):
        code = next((one for one in functions if one.__name__ == returns[1]), functions[0]).__code__
        what = "nothing" if re.search("none|Optional", returns[2]) else f"a {returns[2]}"
        return InputError(
            f"Cannot compile {name}, at {place(code.co_filename, code.co_firstlineno)}"
            f"{returns[1]} must return a move, such as STOCK or a slot's number, but it can return {what}."
        )
    # numba shortens paths. It tells of the innermost call first.
    files = {os.path.abspath(one.__code__.co_filename): one.__code__.co_filename for one in functions}
    places = [(files.get(os.path.abspath(file)), int(line)) for file, line in _PLACE.findall(text)]
    places += [(files.get(os.path.abspath(file)), int(line)) for file, line in _RAISED.findall(text)]
    if missing := _UNDEFINED.search(text):
        places = _uses_of(missing[1], functions)
    code = functions[0].__code__
    file, line = next(
        ((file, line) for file, line in places if file), (code.co_filename, code.co_firstlineno)
    )
    return InputError(f"Cannot compile {name}, at {place(file, line)}{_cause(text, fields)}")


def _uses_of(name: str, functions: list[Any]) -> list[tuple[Any, int]]:
    return [
        (function.__code__.co_filename, step.positions.lineno or 0)
        for function in functions
        for step in dis.get_instructions(function)
        if step.opname == "LOAD_GLOBAL" and step.argval == name and step.positions
    ]


def _cause(text: str, fields: Collection[str]) -> str:
    if field := re.search(r"Unknown attribute '(\w+)' of type \w*View", text):
        return str(unknown("field of the view", field[1], fields))
    if missing := _UNDEFINED.search(text):
        import sim

        mend = f" Add: from sim import {missing[1]}" if missing[1] in dir(sim) else ""
        return f"The name {missing[1]} is not defined.{mend}"
    if untyped := re.search(r"Untyped global name '(\w+)'", text):
        return f"numba cannot use {untyped[1]}. {_MEND}"
    if kept := re.search(r"\w+ cannot be kept from one call to the next", text):
        return f"In compiled code, {kept[0]}. {_MEND}"
    if "IMPORT_NAME" in text:
        return "numba cannot import inside a function. Move the import to the top."
    if calls := re.findall(r"No implementation of function.*\s+>>> ([\w.]+)\(", text):
        return f"numba cannot apply {calls[-1]} to these values. {_MEND}"
    said = next((line for line in text.splitlines() if not _NOISE.search(line.strip())), "no cause")
    return f"numba says: {_shortened(_RAISED.sub('', said))} {_MEND}"
