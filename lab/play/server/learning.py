"""What a person's saved and loaded matches tell of how they and their rivals play."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lab.habits.learning import MOST_ROUNDS, learn_from
from lab.play.background import Background, Failure
from lab.play.server.club import Club, NoSuchTable
from lab.play.tables.opponents import computer_name
from lab.play.tables.room import Room
from lab.play.tables.table import OwnMatch, Visitor
from sim.core.amounts import counted
from sim.core.background import Pool
from sim.core.errors import InputError
from sim.formats import parsing
from sim.games.registry import GAMES
from sim.play.log import Log
from sim.rules import Rules
from sim.strategies.mixes.notation import mix_text

MOST_PLAYERS = 12
_READER = Pool("saved-games", 1)
SeenRound = tuple[Log, int]
"""A round as the visitor saw it, and the seat of the player to learn."""


class Portrait(NamedTuple):
    name: str
    rounds: int
    habits: list[str]
    is_enough: bool
    spec: str
    file: str


@dataclass(frozen=True)
class Learning:
    name: str
    rounds: tuple[SeenRound, ...]

    def compile(self) -> None:
        pass

    def work(self) -> Portrait:
        found = learn_from(self.rounds, self.name)
        file = mix_text(found, [f"{found.title}.", *found.habits])
        return Portrait(self.name, found.rounds, found.habits, found.is_enough, found.spec, file)


def _matches(club: Club, visitor: Visitor) -> Iterator[tuple[OwnMatch, bool]]:
    """The latest first, each with whether it was played in a room."""
    for held in club.held_by(visitor.same_person):
        if held.kind not in ("study", "drill") and held.stage != "spare":
            with suppress(NoSuchTable), club.looking_at(held.code) as table:
                known = table.admit(visitor)
                if isinstance(table, Room):  # where a seat stays with the browser that took it
                    known = replace(known, holder=min(visitor.same_person & {*table.holders}, default=""))
                yield from ((match, isinstance(table, Room)) for match in reversed(table.matches(known)))


def _seen_in(own_match: OwnMatch) -> Iterator[tuple[str, Log, SeenRound]]:
    """For each seat of each finished round, the latest first: who sat there, the log, and what was seen."""
    match, names, strategies, own = own_match
    for seats, played in reversed(match.rounds):
        log = replace(played.log, earlier=())
        # Somebody who is out of the match sees the rest as an onlooker.
        viewer = next((seats.index(player) for player in own if player in seats), None)
        for seat, player in enumerate(seats if played.over and own else ()):
            name = computer_name(strategy) if (strategy := strategies[player]) else names[player]
            yield name, log, (log.as_seen_by(seat if player in own else viewer), seat)


def _gather(club: Club, visitor: Visitor, game: str) -> tuple[list[Learning], list[str]]:
    """What to learn of the players of one game, and the other games that the visitor has played."""
    by_name: dict[str, dict[object, SeenRound]] = {}
    own_names, games = {"You"}, set()
    for own_match, in_room in _matches(club, visitor):
        match, names, _, own = own_match
        games.add(match.rules.game)
        own_names |= {names[player] for player in own if in_room}
        for name, log, seen in _seen_in(own_match) if match.rules.game == game else ():
            # A match that was downloaded and loaded again counts once.
            by_name.setdefault(name, {}).setdefault((log.dealt, log.events, seen[1]), seen)
        if any(len(rounds) >= MOST_ROUNDS for rounds in by_name.values()):
            break
    by_name["You"] = {key: each for name in sorted(own_names) for key, each in by_name.pop(name, {}).items()}
    ranked = sorted(filter(by_name.get, by_name), key=lambda name: (name != "You", -len(by_name[name])))
    learnings = [Learning(name, tuple(reversed(by_name[name].values()))) for name in ranked[:MOST_PLAYERS]]
    return learnings, [GAMES[each].rules.game_title for each in sorted(games - {game})]


class Learner:
    """The learning that one page has asked for."""

    def __init__(self, club: Club, visitor: Visitor, rules: Rules, background: Background) -> None:
        self.rules, self._background = rules, background
        self._gathered = _READER.submit(_gather, club, visitor, rules.game)
        self._answers: list[Portrait | Failure] = []

    def portrait(self, number: object) -> Portrait:
        found = self._answers[parsing.whole_number(number, "The player", 0, len(self._answers) - 1)]
        if isinstance(found, Failure) or not found.is_enough:
            raise InputError("Too little is known of that player to seat them.")
        return found

    def screen(self) -> dict[str, Any]:
        title = f"How you and your rivals play {self.rules.game_title}"
        learnings, elsewhere = self._gathered.result() if self._gathered.done() else (None, [])
        missing = (learnings or [])[len(self._answers) :]
        while missing and (found := self._background.answer(missing[0])):
            self._answers.append(found)
            del missing[0]
        self._background.want(self, missing)
        players = [
            _player(each, self._answers[number] if number < len(self._answers) else None)
            for number, each in enumerate(learnings or [])
        ]
        working = learnings is None or bool(missing)
        return {"title": title, "players": players, "elsewhere": elsewhere, "working": working}


def _player(learning: Learning, found: Portrait | Failure | None) -> dict[str, Any]:
    shown = {"name": learning.name, "rounds": counted(len(learning.rounds), "round"), "file": None}
    if not isinstance(found, Portrait):
        return shown | {"habits": [f"That failed. {found.cause}" if found else "Going through the moves…"]}
    return shown | {"habits": found.habits, "file": found.file if found.is_enough else None}
