"""Records from wherever a user has them, and one player's seat in each."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from sim.core.errors import InputError, quoted, unknown
from sim.formats import parsing, text
from sim.play.records import Record, parse_record, read_records, seats_before
from sim.play.round import Round

OneRecord: TypeAlias = Record | Round | Mapping[str, Any]
Records: TypeAlias = str | os.PathLike[str] | OneRecord | Iterable["Records"]


def load_records(source: Records) -> list[tuple[str, Record]]:
    """Of a file, `-` for standard input, a record, a round, or a list of any of these.

    Each comes with its place, for a message.
    """
    if isinstance(source, str | os.PathLike):
        name = "standard input" if source == "-" else os.fspath(source)
        content = None if source == "-" else text.read_text(source, text.MAX_JSON_BYTES)
        with text.located(name):
            content = text.read_stream(sys.stdin.buffer, text.MAX_JSON_BYTES) if content is None else content
            return [(f"{name}: {place}", record) for place, record in read_records(content)]
    found: list[tuple[str, Record]] = []
    for each in source if isinstance(source, Iterable) and not isinstance(source, Mapping) else [source]:
        if isinstance(each, str | os.PathLike | list | tuple):
            found += load_records(each)
            continue
        with text.located(place := f"record {len(found) + 1}"):
            stored = each.record() if isinstance(each, Round) else each
            found.append((place, stored if isinstance(stored, Record) else parse_record(stored)))
    if not found:
        raise InputError("There is no record here. `knocklab sample` writes some.")
    return found


def seats_of(records: Sequence[Record], name: str | None, seat: int | None) -> list[int | None]:
    """A player's seat in each record, or None where they did not play.

    `seat` outranks `name`. It is their seat in a single round, or in the first round of a match.
    """
    if seat is not None:
        most = max(record.players for record in records)
        return _followed(records, parsing.whole_number(seat, "The seat", 0, most - 1))
    names = dict.fromkeys(each for record in records for each in _names(record) if each)
    if name is None or not names:
        known = f"by name ({', '.join(map(quoted, list(names)[:10]))}) or " * bool(names)
        nameless = "These records have no names. " * (not names)
        raise InputError(f"{nameless}Say whose moves you mean, {known}by seat, from 0, as in --seat 0.")
    seats = [_seat_called(name, record) for record in records]
    if seats.count(None) == len(seats):
        raise unknown("player", name, names)
    return seats


def _names(record: Record) -> list[str | None]:
    names: list[str | None] = record.context.get("names") or record.context.get("strategies") or []
    return names


def _seat_called(name: str, record: Record) -> int | None:
    seats = [
        seat for seat, each in enumerate(_names(record)) if parsing.word(each or "") == parsing.word(name)
    ]
    if len(seats) > 1:
        raise InputError(f"Two seats in one round are called {quoted(name)}. Give the seat, as in --seat 0.")
    return seats[0] if seats else None


def _followed(records: Sequence[Record], first_seat: int) -> list[int | None]:
    seats: list[int | None] = []
    for index, record in enumerate(records):
        if index and (before := seats_before(record, records[index - 1])):
            seats.append(next((seat for seat, then in enumerate(before) if then == seats[-1]), None))
        else:
            seats.append(first_seat if first_seat < record.players else None)
    return seats
