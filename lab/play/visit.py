"""One page's conversation with the server.

A message holds the page's name, the browser's token, the table that it was at, and at most one numbered
event, which it repeats until the reply acknowledges it. The reply holds the whole screen.
"""

import secrets
import threading
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from lab.play.club import Club, NoSuchTable
from lab.play.coach import Adviser, Hint, Report, ask_advisor
from lab.play.lobby import Lobby
from lab.play.match_history import secret_seed
from lab.play.match_table import MatchTable
from lab.play.room import Room
from lab.play.seats import holder_of
from lab.play.study_table import StudyTable
from lab.play.table import Event, Table, Visitor, log
from lab.studies import Study, new_study, shipped_studies
from sim.core.errors import InputError
from sim.formats import parsing

_COMPOSER = ThreadPoolExecutor(1, thread_name_prefix="studies")
_QUICK_POLL, _SLOW_POLL = 0.18, 1.0  # seconds
_LONGEST_CODE = 64


class Visit:
    def __init__(self, club: Club, adviser: Adviser = ask_advisor) -> None:
        self.club, self._adviser = club, adviser
        self.at: str | None = None
        self.in_room = False
        self._lock = threading.Lock()
        self._page: object = None
        self._sitting = object()
        self._acknowledged = 0
        self._notice: dict[str, str] | None = None
        self._sat_down_with: Lobby | None = None
        self._hint: tuple[object, Hint] | None = None
        self._report: tuple[object, Report] | None = None
        self._composing: Future[Study] | None = None

    def answer(self, message: Mapping[str, Any], lobby: Lobby, room: str | None = None) -> dict[str, Any]:
        """Apply the message's event unless it is a repeat. `room` is the code in the page's address."""
        holder, memory_aid = holder_of(message.get("token")), message.get("memory_aid") is True
        with self._lock:
            if message.get("page") != self._page:
                self._page, self._acknowledged, self._notice = message.get("page"), 0, None
                self._go_to(room or message.get("table"), lobby)
            visitor = Visitor(holder, memory_aid, lobby.opponents, self.club.clock(), self._sitting)
            event = message.get("event")
            try:
                number = event.get("number") if isinstance(event, dict) else None
                if event and isinstance(number, int) and number > self._acknowledged:
                    self._acknowledged = number
                    self._apply(event, visitor, lobby)
                if self._composing and self._composing.done():
                    composed, self._composing = self._composing, None
                    self._go_to(self.club.add(StudyTable(visitor.holder, composed.result(), None)), lobby)
            except InputError as refusal:
                self._say(str(refusal))
            except Exception:
                log.exception("Failure at the card table")
                self._say(
                    "Something went wrong, and that was not done. Your game is saved; please try again."
                )
            screen = self._screen(replace(visitor, sitting=self._sitting), lobby)
            return {
                "page": self._page,
                "acknowledged": self._acknowledged,
                "notice": self._notice,
                "screen": screen,
            }

    def _say(self, text: str) -> None:
        self._notice = {"id": secrets.token_hex(4), "text": text}

    def _go_to(self, code: object, lobby: Lobby) -> None:
        self.at = (
            code[:_LONGEST_CODE].encode("ascii", "replace").decode()
            if isinstance(code, str) and code
            else None
        )
        self._sat_down_with, self._composing, self._sitting = lobby, None, object()

    def _apply(self, event: Event, visitor: Visitor, lobby: Lobby) -> None:
        match event.get("type"):
            case "look":
                pass
            case "menu" | "resume":
                self._go_to(event.get("table"), lobby)
            case "start" | "share_device" | "create_room" | "study" | "load" as opening:
                self._go_to(self.club.add(getattr(lobby, opening)(visitor.holder, event)), lobby)
            case "generate":
                turns = parsing.whole_number(event.get("turns"), "The length of a study", 1, 4)
                self._composing = self._composing or _COMPOSER.submit(new_study, turns, secret_seed())
            case kind:
                if self.at is None:
                    raise InputError("You are not at a table.")
                if kind in ("hint", "coach") and self._advise(self.at, visitor, event):
                    return
                self.club.act(self.at, visitor, event)
                if kind == "quit":
                    self._go_to(None, lobby)

    def _advise(self, code: str, visitor: Visitor, event: Event) -> bool:
        """Start on a hint or a report, unless that is the table's own business."""
        with self.club.looking_at(code) as table:
            if not _is_seated(table, visitor):
                return False
            if event["type"] == "hint" and isinstance(table, MatchTable):
                position = table.position(visitor)
                if not self._hint or self._hint[0] != (code, table.step) or self._hint[1].failure:
                    self._hint = (code, table.step), Hint(position, table.rival, self._adviser)
                return True
            if event["type"] == "coach" and (lesson := table.lesson(visitor)):
                if not self._report or self._report[0] != lesson or self._report[1].failure:
                    self._report = lesson, Report(lesson, self._adviser)
                return True
        return False

    def _screen(self, visitor: Visitor, lobby: Lobby) -> dict[str, Any]:
        screen: dict[str, Any] = {}
        self.in_room = False
        # Read first: work that ends while the screen is being made still needs one more poll.
        working = any(job[1].pending for job in (self._hint, self._report) if job)
        if self.at is not None:
            try:
                with self.club.looking_at(self.at) as table:
                    screen = self._table_screen(table, visitor, lobby)
            except NoSuchTable as missing:
                self._say(str(missing))
                self.at = None
        if self.at is None:
            held = self.club.held_by(visitor.holder)
            saved = [
                {"table": code, "title": title, "subtitle": subtitle} for code, _, title, subtitle in held
            ]
            screen = {"lobby": lobby.screen() | {"saved": saved}}
        awaited = self._composing is not None or (working and "table" in screen)
        own_move = "table" in screen and screen["table"]["board"]["legal"]
        # Each poll costs the page a rerun, and on a player's own move the others can do little.
        poll = (
            _QUICK_POLL
            if awaited or (self.in_room and not own_move)
            else _SLOW_POLL
            if self.in_room
            else None
        )
        return screen | {
            "at": self.at,
            "opponents": lobby.opponents.choices(lobby.rules),
            "studies": [{"title": study.title, "budget": study.budget} for study in shipped_studies()],
            "composing": self._composing is not None,
            "poll": poll,
        }

    def _table_screen(self, table: Table, visitor: Visitor, lobby: Lobby) -> dict[str, Any]:
        self.in_room = isinstance(table, Room)
        if not _is_seated(table, visitor):
            if isinstance(table, Room):
                return {"room": table.door(visitor) | {"code": self.at}}
            raise NoSuchTable("That game belongs to another browser.")
        shown, lesson = table.screen(visitor), table.lesson(visitor)
        if self._hint and self._hint[0] != (self.at, table.step):
            self._hint[1].stop()
            self._hint = None
        if self._report and self._report[0] != lesson:
            self._report[1].stop()
            self._report = None
        if self._hint and shown["board"]["legal"]:
            shown["hint"] = self._hint[1].screen()
        shown |= {"coachable": lesson is not None, "coach": self._report and self._report[1].screen()}
        before = self._sat_down_with
        changed = before and (before.rules, before.players) != (lobby.rules, lobby.players)
        return {"table": shown, "changed_settings": lobby.label if changed and not self.in_room else None}


def _is_seated(table: Table, visitor: Visitor) -> bool:
    """Whether the visitor has a seat and the cards are out."""
    return visitor.holder in table.holders and (not isinstance(table, Room) or table.begun)
