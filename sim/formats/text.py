"""Files as people save them: any common encoding and line end, and TOML or JSON typed by hand."""

import json
import math
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, BinaryIO

from sim.core.amounts import DASH
from sim.core.errors import InputError, quoted
from sim.formats import parsing

MEGABYTE = 1_000_000
MAX_TOML_BYTES = 100_000
MAX_JSON_BYTES = 100 * MEGABYTE
MAX_DEPTH = 16
# Parsed JSON can take 30 times the memory of its text, so little is parsed at once.
MAX_RECORD_LENGTH = 250_000
MAX_JSON_ENTRIES = 250_000

# With ASCII among them, sound UTF-8 is taken before any other reading is weighed.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_SPACES = {code: " " for code in range(0x3001) if chr(code).isspace() and chr(code) != "\n"}
_SPACES |= {0x200B: " ", 0xFEFF: " "}
_STRAIGHT = _SPACES | dict(zip(map(ord, "“”„\u2018’"), '"""\'\'', strict=True))
_MINUS = re.compile(DASH.pattern + "(?=[0-9])")
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_DEPTH}}}", re.MULTILINE)
# The parts of TOML. A string that is never closed runs on to the end, which keeps every scan linear.
_STRING_OR_COMMENT = (
    r'"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+(?:"{3,5}|\Z)|"(?:[^"\\\n]|\\.)*+"|'
    r"'{3}(?:[^']|'(?!''))*+(?:'{3,5}|\Z)|'[^'\n]*+'|#.*"
)
_LINE = re.compile(rf"""(?:{_STRING_OR_COMMENT}|[^"'\n])*+.*""")
_PLAIN_LINE = re.compile(rf"""(?:{_STRING_OR_COMMENT}|(?!["'])[\t -~])*+""")
_TRUTH = re.compile(rf"{_STRING_OR_COMMENT}|\b(true|false)\b|[\"'].*", re.IGNORECASE)
_SPACED_KEY = re.compile(r"\A\s*+\w++(?:\s++\w++)++(?=\s*+=)")
_KEY_WITH_COLON = re.compile(r"\A\s*+([\w./-]++:[\w,=:-]*?)(?=\s*+=[^=]*+\Z)")
_BARE_SETTING = re.compile(r"""\s*+([\w.\s-]++|["'][^"']*+["']\s*+)=\s*+([^\s"'\[{#=][^"'#=]*+)(#.*)?""")
_SCALAR = re.compile(
    r"true|false|0x[0-9A-Fa-f](_?[0-9A-Fa-f])*|0o[0-7](_?[0-7])*|0b[01](_?[01])*"
    r"|[+-]?(inf|nan|(0|[1-9](_?\d)*)(\.\d(_?\d)*)?([eE][+-]?\d(_?\d)*)?)",
    re.ASCII,
)
_ERROR_LINE = re.compile(r"(.*) \(at line (\d+), column \d+\)")
_LONGEST_WORD = len("-Infinity")
_NOT_SPACE = re.compile(r"[^\s\u200b\ufeff]")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file, line or key in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def decode(data: bytes | str) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or the Windows code page."""
    from charset_normalizer import from_bytes  # A command that reads no file need not wait for it.

    # There is no threshold, as a few suits or accents in a short file would count as garbled text.
    found = (
        data
        if isinstance(data, str)
        else from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False).best()
    )
    if found is None or "\0" in (text := str(found)):
        raise InputError("This is not a text file in a known encoding. Save it as plain text, in UTF-8.")
    return text.removesuffix("\x1a").lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_size(size: int, limit: int) -> None:
    """Refuse a file of more than `limit` bytes."""
    if size > limit:
        most = f"{limit // MEGABYTE} MB" if limit >= MEGABYTE else f"{limit // 1000} kB"
        raise InputError(
            f"This is larger than the limit of {most}. Check that it is the right file, or split it."
        )


def read_stream(stream: BinaryIO, limit: int) -> str:
    """The text of an open file, of which no more than `limit` bytes are ever held."""
    data = stream.read(limit + 1)
    check_size(len(data), limit)
    return decode(data)


def read_text(path: str | os.PathLike[str], limit: int = MAX_TOML_BYTES) -> str:
    """The text of a file of at most `limit` bytes. Errors name the file."""
    with located(os.fspath(path)):
        try:
            with open(os.path.expanduser(path), "rb") as stream:
                return read_stream(stream, limit)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read this file ({cause}). Check the path.") from None


def too_deep() -> InputError:
    """The error for nesting beyond `MAX_DEPTH`."""
    return InputError(f"This is nested deeper than the limit of {MAX_DEPTH} levels.")


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A TOML file, read as `parse_toml` does. Errors name the file."""
    text = read_text(path)
    with located(os.fspath(path)):
        return parse_toml(text)


def parse_toml(data: bytes | str, as_written: str = "") -> dict[str, Any]:
    """TOML with every key respelled by `parsing.key_name`, but for those in the table called `as_written`.

    Outside strings, curly quotes and odd spaces become plain ones, and a bare value such as `True`, `scat`
    or `10M` becomes text. So read the values with `parsing`.
    """
    check_size(len(data), MAX_TOML_BYTES)
    text = decode(data)
    mended = _LINE.sub(lambda line: _mended(line[0]), re.sub("[\v\f\x1c-\x1f]", " ", text))
    if _LONG_KEY.search(mended):
        raise too_deep()
    try:
        top = parsing.mapping(tomllib.loads(mended + "\n", parse_float=_decimal), "A table")
        stored = {key: item if key == as_written else _respelled(item, 1) for key, item in top.items()}
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(str(error), text) from None
    except RecursionError:
        raise too_deep() from None
    except InputError:
        raise
    except ValueError:
        raise InputError("A number here has too many digits.") from None
    return stored


def _with_plain_marks(text: str) -> str:
    return _MINUS.sub("-", text.translate(_STRAIGHT))


def _mended(line: str) -> str:
    """A line as it was meant. One that is TOML already keeps its meaning."""
    line = line if _PLAIN_LINE.fullmatch(line) else line.translate(_SPACES)
    line = line if _PLAIN_LINE.fullmatch(line) else _with_plain_marks(line)
    line = _SPACED_KEY.sub(lambda key: parsing.key_name(key[0]), line)
    line = _KEY_WITH_COLON.sub(r'"\1"', line)
    if setting := _BARE_SETTING.fullmatch(line):
        return line if _SCALAR.fullmatch(setting[2].strip()) else f"{setting[1]}= '{setting[2].strip()}'"
    return _TRUTH.sub(lambda found: found[0].lower() if found[1] else found[0], line)


def _not_toml(complaint: str, text: str) -> InputError:
    if not (place := _ERROR_LINE.fullmatch(complaint)):
        return InputError(f"This is not valid TOML: {complaint}. Close the last bracket or quote.")
    line = (text + "\n").split("\n")[int(place[2]) - 1].strip()
    if complaint.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        return InputError(f"line {place[2]}: {quoted(line)} repeats a key. Remove one of them.")
    mend = "Put a Windows path in single quotes." if "\\" in line else 'Write it as key = "value".'
    return InputError(f"line {place[2]}: Cannot read {quoted(line)} ({place[1]}). {mend}")


def _decimal(spelled: str) -> float | str:
    """10.000 stays text, so that whoever reads the value can refuse it."""
    return spelled if parsing.AMBIGUOUS.fullmatch(spelled) else float(spelled)


def _respelled(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, dict):
        return {key: _respelled(item, depth + 1) for key, item in parsing.mapping(value, "A table").items()}
    if isinstance(value, list):
        return [_respelled(item, depth + 1) for item in value]
    return value


def parse_json(data: bytes | str, limit: int = MAX_JSON_BYTES) -> Any:
    """The one JSON value in a file of at most `limit` bytes."""
    check_size(len(data), limit)
    reader = _JsonReader(decode(data), limit)
    if sum(map(reader.text.count, ",[{")) > MAX_JSON_ENTRIES:
        raise InputError(f"This has more entries than the limit of {MAX_JSON_ENTRIES:,}.")
    if not reader.peek():
        raise InputError("This file is empty.")
    value = reader.value()
    if reader.peek():
        raise InputError(f"line {reader.line}: Expected one JSON value, but more follows. Remove it.")
    return value


def json_records(text: str) -> Iterator[tuple[str, Any]]:
    """Each value in JSON Lines or a JSON list, with the place where it starts, such as `line 3`."""
    reader = _JsonReader(text, MAX_RECORD_LENGTH)
    while reader.peek():
        if not reader.skip("["):
            yield f"line {reader.line}", reader.value()
            continue
        for number in count(1):
            if reader.skip("]"):
                break
            if number > 1 and not reader.skip(","):
                raise _not_json(json.JSONDecodeError("Expecting ',' or ']'", reader.text, reader.place))
            reader.peek()
            yield f"line {reader.line}, record {number}", reader.value()


class _JsonReader:
    """Reads a value at a time. Curly quotes and odd spaces are forgiven; a key given twice is refused."""

    def __init__(self, text: str, longest: int) -> None:
        self.text, self.longest = text, longest
        self.place, self.line, self._counted, self._mended = 0, 1, 0, False
        self._decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)

    def peek(self) -> str:
        """Move to the next character that is no space, and return it; nothing at the end."""
        found = _NOT_SPACE.search(self.text, self.place)
        self.place = found.start() if found else len(self.text)
        self.line += self.text.count("\n", self._counted, self.place)
        self._counted = self.place
        return found[0] if found else ""

    def skip(self, mark: str) -> bool:
        found = self.peek() == mark
        self.place += found
        return found

    def value(self) -> Any:
        try:
            with located(f"line {self.line}"):
                value, length = self._decode()
        except json.JSONDecodeError as error:
            if self._mended:
                raise _not_json(json.JSONDecodeError(error.msg, self.text, self.place + error.pos)) from None
            # Each character is replaced by one other, so places stay true.
            self.text, self._mended = _with_plain_marks(self.text), True
            return self.value()
        self.place += length
        return value

    def _decode(self) -> tuple[Any, int]:
        piece = self.text[self.place : self.place + self.longest + _LONGEST_WORD]
        try:
            # The last character makes a string that was cut off fail there, and not at its start.
            value, length = self._decoder.raw_decode(piece + "\0" * (len(piece) > self.longest))
        except RecursionError:
            raise too_deep() from None
        except json.JSONDecodeError as error:
            check_size(error.pos, self.longest)
            raise
        except InputError:
            raise
        except ValueError:
            raise InputError("A number here has too many digits.") from None
        level = [value]
        for _ in range(MAX_DEPTH + 1):
            nests = [each for each in level if isinstance(each, dict | list)]
            if not nests:
                return value, length
            level = [item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)]
        raise too_deep()


def _not_json(error: json.JSONDecodeError) -> InputError:
    rest = error.doc[error.pos : error.pos + 30].partition("\n")[0]
    place = f"at {quoted(rest)}" if rest else "at the end of the line"
    return InputError(
        f"line {error.lineno}, column {error.colno}: This is not valid JSON {place} "
        f"({error.msg.removesuffix(' at')}). Look for a missing or extra quote, comma or bracket."
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"The key {quoted(key)} is given twice. Remove one of them.")
        found[key] = value
    return found
