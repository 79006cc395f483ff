"""A match between browsers: empty seats to join, a host, and rounds that wait for everyone."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Self

from lab.house_rules import in_words
from lab.play.saved_match import SavedMatch
from lab.play.screen.words import table_terms
from lab.play.seats import Sitter, checked_name, seat_computers
from lab.play.tables.match_table import MatchTable
from lab.play.tables.replay_table import ReplayTable
from lab.play.tables.table import PageEvent, Visitor
from sim.core.amounts import listed
from sim.core.errors import InputError
from sim.rules import Rules

PATIENCE_SECONDS = 120
"""How long a person can hold up the table before the others may give their seat to the computer."""


class Room(MatchTable):
    """The host is the person in the lowest seat. `replaced` has the holders whose seats were given away."""

    def __init__(self, kind: str, rules: Rules, sitters: list[Sitter], opponent: str) -> None:
        super().__init__(kind, rules, sitters, opponent)
        self.begun = False
        self.ready: set[int] = set()
        self.waiting_since = 0.0
        self.replaced: list[str] = []

    @property
    def listed_for(self) -> list[str]:
        return self.holders + self.replaced

    def admit(self, visitor: Visitor) -> Visitor:
        """Two browsers on one computer can take a seat each, so a seat moves only when it is reclaimed."""
        return visitor

    @property
    def heading(self) -> tuple[str, str]:
        title = f"{self.rules.title} room"
        return title, super().heading[1] if self.begun else table_terms(self.rules, len(self.sitters))

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "begun": self.begun,
            "ready": sorted(self.ready),
            "waiting_since": self.waiting_since,
            "replaced": self.replaced,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        room = super().from_json(saved)
        room.begun, room.ready, room.waiting_since = (
            saved["begun"],
            set(saved["ready"]),
            saved["waiting_since"],
        )
        room.replaced = saved.get("replaced", [])
        return room

    def actions(self) -> Mapping[str, Callable[[Visitor, PageEvent], None]]:
        always = {"join": self._join, "quit": self._quit}
        if not self.begun:
            return always | {"begin": self._begin}
        return {**super().actions(), **always, "replace": self._replace}

    def act(self, visitor: Visitor, event: PageEvent) -> None:
        if event.get("type") in ("begin", "new_match", "restart") and not self._is_host(visitor):
            raise InputError("Only the host can do that.")
        step = self.step
        super().act(visitor, event)
        if self.step != step:
            self.waiting_since = visitor.now

    def _is_host(self, visitor: Visitor) -> bool:
        return self.holders[:1] == [visitor.holder]

    def _join(self, visitor: Visitor, event: PageEvent) -> None:
        if visitor.holder in self.holders:
            return
        if "player" in event:
            return self._reclaim(visitor, event["player"])
        if all(self.names):
            raise InputError("Every seat in this room is taken.")
        # From the host's seat onward, so that a newcomer never becomes the host of a room that has one.
        self.sitters.sort(key=lambda sitter: not sitter.name)
        self.sitters[self.names.index("")] = Sitter(
            checked_name(event.get("name"), self.names), visitor.holder
        )

    def _reclaimable(self, visitor: Visitor) -> list[int]:
        """The seats that this person took in other browsers."""
        return [player for player, sitter in enumerate(self.sitters) if sitter.holder in visitor.same_person]

    def _reclaim(self, visitor: Visitor, player: object) -> None:
        if not isinstance(player, int) or player not in self._reclaimable(visitor):
            raise InputError("That seat belongs to somebody else.")
        self.sitters[player].holder = visitor.holder

    def forget(self, holders: Collection[str]) -> None:
        """Take the room off these people's lists, and keep nothing of it for them."""
        self.replaced = [holder for holder in self.replaced if holder not in holders]
        for player, sitter in enumerate(self.sitters):
            if sitter.holder in holders:
                self._vacate(player)

    def _begin(self, visitor: Visitor, event: PageEvent) -> None:
        seat_computers(self.sitters)
        self.begun = True
        self.step += 1

    def _quit(self, visitor: Visitor, event: PageEvent) -> None:
        (player,) = self._own_players(visitor)
        self._set_rounds_aside(self.sitters[player])
        self._vacate(player)

    def _replace(self, visitor: Visitor, event: PageEvent) -> None:
        player = event.get("player")
        if not isinstance(player, int) or player not in self._absent(visitor):
            raise InputError("That player has not kept the table waiting long enough.")
        self._set_rounds_aside(self.sitters[player])
        self.replaced.append(str(self.sitters[player].holder))
        self._vacate(player)

    def _replace_match(self, match: SavedMatch) -> None:
        super()._replace_match(match)
        self.sitters = [sitter if sitter.holder else Sitter() for sitter in self.sitters]
        seat_computers(self.sitters)

    def _set_match_aside(self) -> None:
        for sitter in self.sitters:
            self._set_rounds_aside(sitter)

    def _set_rounds_aside(self, sitter: Sitter) -> None:
        """As a replay, since a copy of the match could be played on to learn the cards to come."""
        if self.begun and sitter.holder and (rounds := self.records()):
            replay = ReplayTable(sitter.holder, rounds)
            replay.seat = replay.names.index(sitter.name)
            self.set_aside.append(replay)

    def _vacate(self, player: int) -> None:
        # A finished match keeps the names of those who played it.
        name = self.names[player] if self.begun and self.match.over else ""
        self.sitters[player] = Sitter(name, took_over=self.begun and self.stage != "spare")
        if self.begun:
            seat_computers(self.sitters)
            self._deal_if_ready()

    def _awaited(self) -> list[int]:
        """The people whom the table is waiting for."""
        people = [player for player, sitter in enumerate(self.sitters) if sitter.holder]
        if self.match.mover is not None or self.match.over:
            return [player for player in people if player == self.match.mover]
        return [player for player in people if player not in self.ready and player in self.match.still_in]

    def _absent(self, visitor: Visitor) -> list[int]:
        late = visitor.now - self.waiting_since >= PATIENCE_SECONDS
        awaited, (own,) = self._awaited(), self._own_players(visitor)
        return awaited if late and own not in awaited else []

    def _next_round(self, visitor: Visitor, event: PageEvent) -> None:
        self._check_between_rounds(event)
        self.ready.update(self._own_players(visitor))
        self._deal_if_ready()

    def _deal_if_ready(self) -> None:
        if self.ready and not self._awaited():
            self.match.next_round()
            self._dealt()

    def _dealt(self) -> None:
        super()._dealt()
        self.ready.clear()

    def door(self, visitor: Visitor) -> dict[str, Any]:
        """The room before the match, and all that somebody without a seat ever sees of it."""
        title, subtitle = self.heading
        seats = [
            {
                "name": sitter.name,
                "own": sitter.holder == visitor.holder,
                "host": [sitter.holder] == self.holders[:1],
            }
            for sitter in self.sitters
        ]
        seated = visitor.holder in self.holders
        return {
            "title": title,
            "subtitle": subtitle,
            "rules": in_words(self.rules),
            "seats": seats,
            "reclaimable": self._reclaimable(visitor),
            "replaced": not {visitor.holder, *visitor.same_person}.isdisjoint(self.replaced),
            "seated": seated,
            "host": self._is_host(visitor),
        }

    def screen(self, visitor: Visitor) -> dict[str, Any]:
        screen = super().screen(visitor)
        screen["can_restart"] = self._is_host(visitor)
        screen["absent"] = [
            {"player": player, "name": self.names[player]} for player in self._absent(visitor)
        ]
        if self._own_players(visitor)[0] in self.ready:
            screen |= {
                "next": None,
                "prompt": f"Waiting for {listed([self.names[each] for each in self._awaited()])}…",
            }
        return screen
