"""One page's conversation with the server.

A message holds the page's name, the browser's token, the table that it was at, and at most one numbered
event, which it repeats until the reply acknowledges it. The reply holds the whole screen.
"""

import json
import secrets
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lab.house_rules import in_words
from lab.play.background import Background
from lab.play.saved_match import secret_seed
from lab.play.seats import holder_of
from lab.play.server.club import Club, NoSuchTable
from lab.play.server.coach import Coach
from lab.play.server.learning import Learner
from lab.play.server.lobby import Lobby, saved_games
from lab.play.server.store import StoreError
from lab.play.tables.drill_table import DrillTable
from lab.play.tables.match_table import MatchTable
from lab.play.tables.room import Room
from lab.play.tables.study_table import StudyTable
from lab.play.tables.table import PageEvent, Table, Visitor, log
from lab.studies import Study, new_study, shipped_studies
from sim.core.background import Pool
from sim.core.errors import InputError
from sim.formats import parsing

_COMPOSER = Pool("studies", 1)
_QUICK_POLL, _SLOW_POLL = 0.18, 1.0  # seconds
_LONGEST_CODE = 64
_LONGEST_PROGRESS = 100_000


class Visit:
    """`own` says that the page is open on the server's computer, under the account that runs the server."""

    def __init__(self, club: Club, background: Background, *, own: bool = False) -> None:
        self.club, self._background, self._coach = club, background, Coach(background)
        self._own_browser, self._is_own = own, False
        self.at: str | None = None
        self.room: str | None = None
        """The code that the page's address should have."""
        self._lock = threading.Lock()
        self._page: object = None
        self._sitting = object()
        self._acknowledged = 0
        self._notice: dict[str, str] | None = None
        self._sat_down_with: Lobby | None = None
        self._composing: Future[Study] | None = None
        self._learner: Learner | None = None

    def answer(self, message: Mapping[str, Any], lobby: Lobby, room: str | None = None) -> dict[str, Any]:
        """Apply the message's event unless it is a repeat. `room` is the code in the page's address."""
        holder, memory_aid = holder_of(message.get("token")), message.get("memory_aid") is True
        with self._lock:
            if message.get("page") != self._page:
                self._page, self._acknowledged, self._notice = message.get("page"), 0, None
                self._go_to(room or message.get("table"), lobby)
            elif room != self.room:  # Back or Forward
                self._go_to(room, lobby)
            own_browsers = self._own_browsers(holder, message)
            visitor = Visitor(
                holder,
                memory_aid,
                lobby.opponents,
                self.club.clock(),
                self._sitting,
                self._coach.puzzles.take,
                frozenset({holder, *own_browsers}),
            )
            event = message.get("event")
            try:
                number = event.get("number") if isinstance(event, dict) else None
                if event and isinstance(number, int) and number > self._acknowledged:
                    self._acknowledged = number
                    self._apply(event, visitor, lobby)
                if self._composing and self._composing.done():
                    composed, self._composing = self._composing, None
                    self._go_to(self.club.add(StudyTable(visitor.holder, composed.result(), None)), lobby)
                if self.at and self._coach.awaits_puzzle and self._coach.puzzles.ready:
                    self.club.act(self.at, visitor, {"type": "deal"})
            except InputError as refusal:
                self._say(str(refusal))
            except Exception:
                log.exception("Failure at the card table")
                self._say("Something went wrong, and that was not done. Please try again.")
            screen = self._screen(replace(visitor, sitting=self._sitting), lobby)
            return {
                "page": self._page,
                "acknowledged": self._acknowledged,
                "notice": self._notice,
                "screen": screen,
                "progress": [
                    json.loads(each) for each in set(own_browsers.values()) if each and not self.room
                ],
            }

    def _own_browsers(self, holder: str, message: Mapping[str, Any]) -> dict[str, str | None]:
        """For the server's own user, the scores of each of their browsers, by holder. Others get nothing."""
        known = self.club.store.own_browsers()
        # Another site may have put the page in a frame, to steer the clicks.
        self._is_own = bool(known.get(holder)) or (self._own_browser and message.get("framed") is False)
        if not self._is_own:
            return {}
        progress = json.dumps(message.get("progress"))
        if known.get(holder) != progress and len(progress) <= _LONGEST_PROGRESS:
            with suppress(StoreError):  # The next message brings them again.
                self.club.store.keep_own_browser(holder, progress)
        return known

    def _say(self, text: str) -> None:
        self._notice = {"id": secrets.token_hex(4), "text": text}

    def _go_to(self, code: object, lobby: Lobby) -> None:
        self.at = (
            code[:_LONGEST_CODE].encode("ascii", "replace").decode()
            if isinstance(code, str) and code
            else None
        )
        self._sat_down_with, self._composing, self._sitting = lobby, None, object()
        self._learner = None
        self._coach.leave_table()

    def _apply(self, event: PageEvent, visitor: Visitor, lobby: Lobby) -> None:
        match event.get("type"):
            case "look":
                pass
            case "menu" | "resume":
                self._go_to(event.get("table"), lobby)
            case "start" | "share_device" | "create_room" | "study" | "load" as opening:
                self._go_to(self.club.add(getattr(lobby, opening)(visitor.holder, event)), lobby)
            case "delete":
                self.club.delete(event.get("table"), visitor.same_person)
            case "claim" if self._is_own:
                self.club.store.claim()
            case "drill":
                drill = lobby.drill(visitor.holder, event)
                self._go_to(self._begun(drill, visitor) or self.club.add(drill), lobby)
            case "learn":
                self._go_to(None, lobby)
                self._background.forget_failures()
                self._learner = Learner(self.club, visitor, lobby.rules, self._background)
            case "seat_learned" if self._learner:
                learned = self._learner.portrait(event.get("player"))
                self._say(lobby.seat(learned.name, learned.spec))
            case "generate":
                turns = parsing.whole_number(event.get("turns"), "The length of a study", 1, 4)
                self._composing = self._composing or _COMPOSER.submit(new_study, turns, secret_seed())
            case kind:
                if self.at is None:
                    raise InputError("You are not at a table.")
                with self.club.looking_at(self.at) as table:
                    known = table.admit(visitor)
                    if _is_seated(table, known) and self._coach.act(table, known, event):
                        return
                self.club.act(self.at, visitor, event)
                if kind == "quit":
                    self._go_to(None, lobby)

    def _begun(self, drill: DrillTable, visitor: Visitor) -> str | None:
        """The code of this person's earlier drill at such a table, with the positions that it missed."""
        for code in (held.code for held in self.club.held_by(visitor.same_person) if held.kind == drill.kind):
            with suppress(NoSuchTable), self.club.looking_at(code) as table:
                if isinstance(table, DrillTable) and table.terms == drill.terms:
                    return code
        return None

    def _screen(self, visitor: Visitor, lobby: Lobby) -> dict[str, Any]:
        screen: dict[str, Any] = {}
        self.room = None
        if self.at is not None:
            try:
                with self.club.looking_at(self.at) as table:
                    screen = self._table_screen(table, table.admit(visitor), lobby)
            except NoSuchTable as missing:
                self._say(str(missing))
                self.at = None
        if self._learner:
            if self._learner.rules.game != lobby.rules.game:
                self._learner = Learner(self.club, visitor, lobby.rules, self._background)
            learned = self._learner.screen()
            screen = {"learned": learned, "working": learned["working"]}
        elif self.at is None:
            # A claim may just have added to them.
            holders = {visitor.holder, *(self.club.store.own_browsers() if self._is_own else ())}
            saved = saved_games(self.club.held_by(holders))
            keeping = (
                {"unclaimed": self.club.store.count_unclaimed()}
                if self._is_own
                else {"keep_days": self.club.keep_days}
            )
            screen = {"lobby": lobby.screen() | {"saved": saved} | keeping}
            self._coach.prepare_drill(lobby.rules, lobby.players, lobby.opponents)
        awaited = self._composing is not None or screen.pop("working", False)
        own_move = self._coach.reviewing or ("table" in screen and screen["table"]["board"]["legal"])
        # Each poll costs the page a rerun, and on a player's own move the others can do little.
        poll = _QUICK_POLL if awaited or (self.room and not own_move) else _SLOW_POLL if self.room else None
        return screen | {
            "at": self.at,
            "in_room": self.room is not None,
            "unsaved": not self.club.store.lasting,
            "opponents": lobby.opponents.choices(lobby.rules),
            "studies": [{"title": study.title, "budget": study.budget} for study in shipped_studies()],
            "composing": self._composing is not None,
            "poll": poll,
        }

    def _table_screen(self, table: Table, visitor: Visitor, lobby: Lobby) -> dict[str, Any]:
        self.room = self.at if isinstance(table, Room) else None
        if not _is_seated(table, visitor):
            if isinstance(table, Room):
                return {"room": table.door(visitor) | {"code": self.at}}
            raise NoSuchTable("That game belongs to another browser.")
        screen = self._coach.screen(table, visitor) | {"changed_settings": None}
        # The top of the page gives a room's rules, and otherwise those for the next game.
        if self._sat_down_with and not self.room and not self._coach.reviewing:
            screen["changed_settings"] = lobby.changes_since(self._sat_down_with) or None
            if isinstance(table, MatchTable) and table.rules != lobby.rules:
                screen["own_rules"] = in_words(table.rules)
        return screen


def _is_seated(table: Table, visitor: Visitor) -> bool:
    """Whether the visitor has a seat and the cards are out."""
    return visitor.holder in table.holders and (not isinstance(table, Room) or table.begun)
