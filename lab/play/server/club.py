"""All the tables of one server: opening them, saving each change, and clearing out the old."""

import json
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from lab.play.server.store import Store, StoreError
from lab.play.tables.drill_table import DrillTable
from lab.play.tables.match_table import MatchTable
from lab.play.tables.replay_table import ReplayTable
from lab.play.tables.room import Room
from lab.play.tables.study_table import StudyTable
from lab.play.tables.table import STATE_FORMAT, Event, Table, Visitor
from sim.core.errors import InputError
from sim.formats import parsing

DAY = 24 * 60 * 60
ROOM_LIFE = DAY
GAME_LIFE = 180 * DAY
MOST_ROOMS = 200
MOST_ROOMS_EACH = 5
MOST_GAMES = 20_000
MOST_OF_A_KIND_EACH = 12
_MOST_IN_MEMORY = 500
_READERS: dict[str, Callable[[dict[str, Any]], Table]] = {
    "solo": MatchTable.from_json,
    "device": MatchTable.from_json,
    "room": Room.from_json,
    "study": StudyTable.from_json,
    "review": ReplayTable.from_json,
    "drill": DrillTable.from_json,
}


class NoSuchTable(InputError):
    """It never existed, has expired or cannot be read."""


def read_table(state: str) -> Table:
    """The table that a stored state describes, with every move played again by the engine."""
    try:
        saved = json.loads(state)
        parsing.check_format(saved["format"], STATE_FORMAT, "saved game")
        return _READERS[saved["kind"]](saved)
    except InputError as error:
        raise NoSuchTable(f"This saved game cannot be opened. {error}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise NoSuchTable("This saved game is damaged, and cannot be opened.") from error


@dataclass
class _Place:
    """A table in memory, and the stored revision that it matches."""

    table: Table | None = None
    revision: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Club:
    """The store is the truth; memory only saves playing a match again for each click."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self.store, self.clock = store, clock
        self._places: OrderedDict[str, _Place] = OrderedDict()
        self._lock = threading.Lock()

    def _clear_out(self) -> None:
        self.store.remove_older(self.clock() - ROOM_LIFE, rooms=True)
        self.store.remove_older(self.clock() - GAME_LIFE, rooms=False)

    def held_by(self, holder: str) -> list[tuple[str, str, str, str]]:
        self._clear_out()
        return self.store.held_by(holder)

    def add(self, table: Table) -> str:
        """Save a new table and return its code, which names it but gives nobody a seat."""
        is_room, code = table.kind == "room", secrets.token_hex(8)
        with self._lock:
            alike = [held[0] for held in self.held_by(table.holders[0]) if held[1] == table.kind]
            if is_room and len(alike) >= MOST_ROOMS_EACH:
                raise InputError(f"You are already in {MOST_ROOMS_EACH} rooms. Leave one of them first.")
            if self.store.count(rooms=is_room) >= (MOST_ROOMS if is_room else MOST_GAMES):
                raise InputError(
                    f"This server has all the {'rooms' if is_room else 'games'} it can hold. Try later."
                )
            self._save(code, 1, table)
            self.store.remove_spare(alike[MOST_OF_A_KIND_EACH - 1 :])
        return code

    def _save(self, code: str, revision: int, table: Table) -> None:
        self.store.save(
            code, revision, table.to_json(), heading=table.heading, holders=table.holders, now=self.clock()
        )

    def _place(self, code: str) -> _Place:
        with self._lock:
            place = self._places.setdefault(code, _Place())
            self._places.move_to_end(code)
            if len(self._places) > _MOST_IN_MEMORY:
                self._places.popitem(last=False)
            return place

    @contextmanager
    def _held(self, code: str) -> Iterator[tuple[_Place, Table]]:
        place = self._place(code)
        with place.lock:
            stamp = self.store.stamp(code)
            if stamp and self.clock() - stamp[2] <= (ROOM_LIFE if stamp[1] == "room" else GAME_LIFE):
                if (place.table is None or place.revision != stamp[0]) and (stored := self.store.load(code)):
                    place.table, place.revision = read_table(stored[1]), stored[0]
                if place.table:
                    yield place, place.table
                    return
            raise NoSuchTable("That game or room is not here. A room closes after a day without a move.")

    @contextmanager
    def looking_at(self, code: str) -> Iterator[Table]:
        """The table, which nobody changes meanwhile."""
        with self._held(code) as (_, table):
            yield table

    def act(self, code: str, visitor: Visitor, event: Event) -> None:
        """Apply an event and save the outcome; or raise, and leave the table as it was."""
        with self._held(code) as (place, table):
            try:
                table.act(visitor, event)
                if table.holders:
                    self._save(code, place.revision + 1, table)
                    place.revision += 1
                else:
                    self.store.remove(code)
            except Exception as error:
                if isinstance(error, StoreError) or not isinstance(error, InputError):
                    place.table = None
                raise
