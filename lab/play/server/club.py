"""All the tables of one server: opening them, saving each change, and deleting them."""

import json
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from lab.play.server.store import Change, Listed, Store, StoreError
from lab.play.tables.drill_table import DrillTable
from lab.play.tables.match_table import MatchTable
from lab.play.tables.replay_table import ReplayTable
from lab.play.tables.room import Room
from lab.play.tables.study_table import StudyTable
from lab.play.tables.table import STATE_FORMAT, PageEvent, Stage, Table, Visitor
from sim.core.errors import InputError
from sim.formats import parsing

DAY = 24 * 60 * 60
SPARE_LIFE = DAY
MOST_ROOMS = 200
MOST_ROOMS_EACH = 5
MOST_GAMES = 20_000
MOST_SPARE_EACH = 12
_CLEAR_OUT_SECONDS = 60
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
    """It never existed, was deleted or cannot be read."""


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
    """The store is the truth; memory only saves playing a match again for each click.

    With `keep_days`, visitors' games go after so long without a move.
    """

    def __init__(
        self, store: Store, clock: Callable[[], float] = time.time, keep_days: int | None = None
    ) -> None:
        self.store, self.clock, self.keep_days = store, clock, keep_days
        self._places: OrderedDict[str, _Place] = OrderedDict()
        self._lock, self._adding = threading.Lock(), threading.Lock()
        self._cleared_at = 0.0

    def _clear_out(self) -> None:
        if (now := self.clock()) - self._cleared_at >= _CLEAR_OUT_SECONDS:
            self._cleared_at = now
            self.store.remove_spare_before(now - SPARE_LIFE, rooms=True)
            if self.keep_days:
                self.store.remove_visitors_before(now - self.keep_days * DAY)

    def held_by(self, holders: Collection[str]) -> list[Listed]:
        self._clear_out()
        return [
            listed if listed.stage else listed._replace(stage=self._stage_of_older(listed.code))
            for listed in self.store.held_by(holders)
        ]

    def _stage_of_older(self, code: str) -> Stage:
        """Schema version 1 stored no stage. A game that cannot be read counts as under way."""
        with suppress(NoSuchTable), self.looking_at(code) as table:
            self.store.fill_in_stage(code, table.stage)
            return table.stage
        return "playing"

    def _check_space(self) -> None:
        if self.store.count() >= MOST_GAMES:
            self.store.remove_spare_before(self.clock() - SPARE_LIFE, rooms=False)
        if self.store.count() >= MOST_GAMES:
            raise InputError("This server has all the games it can hold. Deleting one of yours makes room.")

    def add(self, table: Table) -> str:
        """Save a new table and return its code, which names it but gives nobody a seat."""
        with self._adding:
            alike = [held for held in self.held_by(table.holders[:1]) if held.kind == table.kind]
            self._check_space()
            if isinstance(table, Room):
                self._check_rooms(alike)
            self.store.save([change := _first(table, table.stage)], self.clock())
            if not isinstance(table, Room):  # Friends may be waiting in one.
                spare = [held.code for held in alike if held.stage == "spare"]
                self.store.remove_spare(spare[MOST_SPARE_EACH - 1 :])
        return change.code

    def _check_rooms(self, own: list[Listed]) -> None:
        in_use = self.store.rooms_in_use(self.clock() - DAY)
        if sum(room.code in in_use for room in own) >= MOST_ROOMS_EACH:
            raise InputError(f"You are already in {MOST_ROOMS_EACH} rooms. Leave one of them first.")
        if len(in_use) >= MOST_ROOMS:
            raise InputError("This server has all the rooms it can hold. Try later.")

    def _place(self, code: str) -> _Place:
        with self._lock:
            place = self._places.setdefault(code, _Place())
            self._places.move_to_end(code)
            if len(self._places) > _MOST_IN_MEMORY:
                self._places.popitem(last=False)
            return place

    @contextmanager
    def _held(self, code: str) -> Iterator[tuple[_Place, Table]]:
        self._clear_out()
        place = self._place(code)
        with place.lock:
            if place.table is None or place.revision != self.store.revision(code):
                place.table = None
                if not (stored := self.store.load(code)):
                    raise NoSuchTable(
                        "That game or room is not here. A room closes if a day goes by without a first move."
                    )
                place.table, place.revision = read_table(stored[1]), stored[0]
            yield place, place.table

    @contextmanager
    def looking_at(self, code: str) -> Iterator[Table]:
        """The table, which nobody changes meanwhile."""
        with self._held(code) as (_, table):
            yield table

    @contextmanager
    def _changing(self, code: str) -> Iterator[Table]:
        """Save what is done to the table; or raise, and leave it as it was."""
        with self._held(code) as (place, table):
            try:
                yield table
                changes = [_first(earlier, "over") for earlier in table.set_aside]
                self.store.save(
                    [*changes, Change(code, place.revision + 1, table, table.stage)], self.clock()
                )
            except Exception as error:
                if isinstance(error, StoreError) or not isinstance(error, InputError):
                    place.table = None
                raise
            table.set_aside.clear()
            place.revision += 1

    def act(self, code: str, visitor: Visitor, event: PageEvent) -> None:
        with self._changing(code) as table:
            is_new_game = isinstance(table, MatchTable) and event.get("type") in ("new_match", "restart")
            if is_new_game and table.stage != "spare":
                self._check_space()
            table.act(table.admit(visitor), event)

    def delete(self, code: object, holders: Collection[str]) -> None:
        """Delete one of a person's games, even if it cannot be read. A room stays for the others in it."""
        for held in self.store.held_by(holders):
            if held.code == code:
                if held.kind == "room":
                    with suppress(NoSuchTable), self._changing(held.code) as room:
                        assert isinstance(room, Room)
                        room.forget(holders)
                self.store.give_up(held.code, holders)


def _first(table: Table, stage: Stage) -> Change:
    return Change(secrets.token_hex(8), 1, table, stage)
