"""A stand-in for the browser, speaking the same protocol."""

import json
import re
import secrets
import time
from dataclasses import replace

from lab.play.background import Background
from lab.play.saved_match import SavedMatch
from lab.play.server.lobby import Lobby
from lab.play.server.visit import Visit
from lab.play.tables.opponents import Opponents
from sim.rules import load_rules

_CARD = re.compile(r'"(JK|(?:10|[2-9JQKA])[CDHS])"|(10|[2-9JQKA])([♣♦♥♠])|(a joker)')
_SUITS = dict(zip("♣♦♥♠", "CDHS", strict=True))


def cards_in(sent):
    """Every card that a message names, as data or in words. Examples are the same for all."""
    text = json.dumps(_without_examples(sent), ensure_ascii=False)
    return {
        name or ("JK" if joker else rank + _SUITS[sign]) for name, rank, sign, joker in _CARD.findall(text)
    }


def _without_examples(sent):
    if isinstance(sent, dict):
        return {key: _without_examples(each) for key, each in sent.items() if key not in ("guide", "sample")}
    return list(map(_without_examples, sent)) if isinstance(sent, list) else sent


class Page:
    def __init__(
        self,
        club,
        rules="scat",
        players=2,
        *,
        token=None,
        table=None,
        room=None,
        background=None,
        own=False,
        framed=False,
        seated=(),
    ):
        self.visit = Visit(club, background or Background(), own=own)
        self.about = {"framed": framed}
        self.lobby = Lobby(load_rules(rules), players)
        if seated:
            self.lobby = replace(self.lobby, opponents=Opponents(seated=(self.lobby.rules.game, seated)))
        self.token, self.room = token or secrets.token_hex(16), room
        self.name, self.number, self.memory_aid = secrets.token_hex(4), 0, False
        self.screen, self._last_notice = {"at": table}, None
        self.send("look")

    @property
    def table(self):
        return self.screen.get("table")

    @property
    def saved(self):
        """The games that the first screen lists."""
        return self.do("menu").screen["lobby"]["saved"]

    @property
    def review(self):
        return self.screen.get("match_review")

    @property
    def board(self):
        return self.table["board"]

    @property
    def truth(self):
        """The server's own table."""
        with self.visit.club.looking_at(self.screen["at"]) as table:
            return table

    def send(self, kind, **details):
        """Send an event, and return the notice that it brings, if any."""
        self.number += 1
        step = self.table and self.table["step"]
        return self.transmit({"type": kind, "number": self.number, "step": step, **details})

    def transmit(self, event=None):
        message = {"page": self.name, "token": self.token, "table": self.screen["at"], "event": event}
        answer = self.visit.answer(
            message | self.about | {"memory_aid": self.memory_aid}, self.lobby, self.room
        )
        self.reply, self.room = json.loads(json.dumps(answer)), self.visit.room
        self.screen, notice, before = self.reply["screen"], self.reply["notice"], self._last_notice
        self._last_notice = notice
        return notice["text"] if notice and notice != before else None

    def do(self, kind, **details):
        assert self.send(kind, **details) is None
        return self

    def play(self, *moves):
        for move in moves:
            self.do("move", move=move)
        return self

    def wait(self):
        """Poll until the background work is done."""
        deadline = time.monotonic() + 300
        while self._awaiting() and time.monotonic() < deadline:
            time.sleep(0.02)
            self.transmit()
        return self

    def _awaiting(self):
        # A room polls for ever.
        return self.screen["poll"] and not (self.review and not self.review["left"])

    def go_on(self, chance):
        """Do one thing that the screen offers, leaning towards short rounds. False if it offers nothing."""
        if self.table["computer_pause"] is not None:
            self.do("advance")
        elif self.table.get("next"):
            self.do(self.table["next"]["event"])
        elif legal := self.board["legal"]:
            self.play(chance.choices(legal, [0.3 if move == "toss" else 1 for move in legal])[0])
        else:
            return False
        return True

    def finish_round(self, chance):
        while not self.table["showdown"]:
            assert self.go_on(chance)
        return self


def rig(page, *rounds):
    """Deal these cards first in each round of the page's match."""
    table = page.truth
    table.match = SavedMatch(
        table.rules, len(table.sitters), seed=7, cards=[cards.split() for cards in rounds]
    )
    page.transmit()
    return page
