"""A loaded file of records, to step through and to review."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from lab.play.review.recorded import names_in, strategies_in, writers_seat
from lab.play.screen.presenter import Sight, presenter
from lab.play.tables.table import OwnMatch, PageEvent, Table, Visitor, add_scorecard
from sim.core.errors import InputError
from sim.formats import parsing, text
from sim.games.registry import game_of
from sim.play import records
from sim.play.match import MatchSoFar, SeatedRound
from sim.play.recorded_matches import matches_in

MOST_ROUNDS = 50


class ReplayTable(Table):
    """`index` is the place of the round in view, and `seat` the one that is watched."""

    kind = "review"  # as saved games have it

    def __init__(self, holder: str, rounds: list[dict[str, Any]]) -> None:
        super().__init__()
        self.holder, self.rounds = holder, rounds
        numbered = enumerate(map(records.parse_record, rounds), 1)
        self._matches = matches_in((f"round {number}", record) for number, record in numbered)
        self._places = [(match, index) for match in self._matches for index in range(match.number)]
        self._open(0)

    @classmethod
    def from_file(cls, holder: str, data: bytes) -> "ReplayTable":
        rounds = []
        for place, record in islice(records.read_records(data), MOST_ROUNDS + 1):
            with text.located(place):
                presenter(record.rules)  # Refuses a game that cannot be shown.
                rounds.append(records.replay(record).record() | {"context": record.context})
        if len(rounds) > MOST_ROUNDS:
            raise InputError(f"This file has more than {MOST_ROUNDS} rounds. Load a part of it.")
        return cls(holder, rounds)

    def _open(self, index: int, watched: str = "") -> None:
        match, place = self._places[index]
        (players, self.whole), by_player = match.rounds[place], names_in(match)
        self.index, self.shown, self.names = index, self.whole, [by_player[each] for each in players]
        self.seat = (
            self.names.index(watched) if watched in self.names else writers_seat(self.whole, self.names)
        )

    @property
    def holders(self) -> list[str]:
        return [self.holder]

    @property
    def heading(self) -> tuple[str, str]:
        place = f"Round {self.index + 1} of {len(self.rounds)}" if len(self.rounds) > 1 else "A loaded round"
        return f"{self.whole.rules.title} replay", place

    def state(self) -> dict[str, Any]:
        place = {"index": self.index, "position": len(self.shown.moves), "seat": self.seat}
        return {"holder": self.holder, "rounds": self.rounds, **place}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "ReplayTable":
        table = cls(saved["holder"], saved["rounds"])
        table._open(saved["index"])
        table.step, table.seat = saved["step"], saved["seat"]
        table.shown = table.whole.before(saved["position"])
        return table

    def actions(self) -> Mapping[str, Callable[[Visitor, PageEvent], None]]:
        return {
            "seek": self._seek,
            "watch": self._watch,
            "next_round": lambda _, event: self._go_by(1, event),
            "previous_round": lambda _, event: self._go_by(-1, event),
        }

    def _seek(self, visitor: Visitor, event: PageEvent) -> None:
        position = parsing.whole_number(event.get("position"), "The move", -1, records.MAX_ENTRIES + 1)
        self.shown = self.whole.before(max(position, 0))
        self.step += 1

    def _watch(self, visitor: Visitor, event: PageEvent) -> None:
        self.seat = parsing.whole_number(event.get("seat"), "The seat", 0, len(self.names) - 1)

    def _go_by(self, rounds: int, event: PageEvent) -> None:
        self.check_fresh(event)
        self._open((self.index + rounds) % len(self.rounds), self.names[self.seat])
        self.step += 1

    def matches(self, visitor: Visitor) -> list[OwnMatch]:
        watched, found = self.names[self.seat], []
        for match in self._matches:
            names = names_in(match)
            own = [names.index(watched)] if watched in names else []
            found.append(OwnMatch(match, names, strategies_in(match), own))
        return found

    def may_review(self, visitor: Visitor) -> bool:
        return True

    def screen(self, visitor: Visitor) -> dict[str, Any]:
        position, length = len(self.shown.moves), len(self.whole.moves)
        label = "Next round" if self.index + 1 < len(self.rounds) else "First round"
        screen = self.round_screen(self.shown, self.names, Sight(self.seat, all_open=True))
        match, place = self._places[self.index]
        if match.number > 1 or game_of(match.rules).standing_name in match.records[0].context:
            so_far = MatchSoFar([*match.rounds[:place], SeatedRound(match.rounds[place].seats, self.shown)])
            add_scorecard(screen, so_far, names_in(match))
        return screen | {
            "deal": self.index,
            "prompt": f"After move {position} of {length}" if position else "The deal",
            "review": {"position": position, "length": length, "has_previous": self.index > 0},
            "next": {"event": "next_round", "label": label} if len(self.rounds) > 1 else None,
        }
