"""A loaded file of records, to step through and to review."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from lab.play.review.lesson import Lesson
from lab.play.screen.presenter import Sight, presenter
from lab.play.tables.loaded import Loaded, history_of, load_rounds, names_in
from lab.play.tables.table import Event, Table, Visitor
from sim.core.errors import InputError
from sim.formats import parsing, text
from sim.play import records

MOST_ROUNDS = 50


class ReplayTable(Table):
    kind = "review"  # as saved games have it

    def __init__(self, holder: str, rounds: list[dict[str, Any]]) -> None:
        super().__init__()
        self.holder, self.rounds = holder, rounds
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

    def _open(self, index: int) -> None:
        record = records.parse_record(self.rounds[index])
        self.whole = history_of(record)
        self.index, self.shown, self.seat, self.names = index, self.whole, 0, names_in(record)
        if "You" in self.names:
            self.seat = self.names.index("You")

    @property
    def holders(self) -> list[str]:
        return [self.holder]

    @property
    def heading(self) -> tuple[str, str]:
        place = f"Round {self.index + 1} of {len(self.rounds)}" if len(self.rounds) > 1 else "A loaded round"
        return f"{self.whole.round.rules.title} replay", place

    def state(self) -> dict[str, Any]:
        place = {"index": self.index, "position": len(self.shown.deeds), "seat": self.seat}
        return {"holder": self.holder, "rounds": self.rounds, **place}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "ReplayTable":
        table = cls(saved["holder"], saved["rounds"])
        table._open(saved["index"])
        table.step, table.seat, table.shown = (
            saved["step"],
            saved["seat"],
            table.whole.before(saved["position"]),
        )
        return table

    def actions(self) -> Mapping[str, Callable[[Visitor, Event], None]]:
        return {"seek": self._seek, "watch": self._watch, "next_round": self._next_round}

    def _seek(self, visitor: Visitor, event: Event) -> None:
        position = parsing.whole_number(event.get("position"), "The move", -1, records.MAX_ENTRIES + 1)
        self.shown = self.whole.before(max(position, 0))
        self.step += 1

    def _watch(self, visitor: Visitor, event: Event) -> None:
        self.seat = parsing.whole_number(event.get("seat"), "The seat", 0, len(self.names) - 1)

    def _next_round(self, visitor: Visitor, event: Event) -> None:
        self.check_fresh(event)
        self._open((self.index + 1) % len(self.rounds))
        self.step += 1

    @cached_property
    def _loaded(self) -> list[Loaded]:
        return load_rounds(map(records.parse_record, self.rounds))

    def lessons(self, visitor: Visitor) -> list[Lesson]:
        name = self._loaded[self.index].names[self.seat]
        legs = [each.leg(name, number) for number, each in enumerate(self._loaded, 1) if name in each.names]
        return [Lesson(name, legs)]

    def may_review(self, visitor: Visitor) -> bool:
        return True

    def screen(self, visitor: Visitor) -> dict[str, Any]:
        position, length = len(self.shown.deeds), len(self.whole.deeds)
        label = "Next round" if self.index + 1 < len(self.rounds) else "First round"
        return self.round_screen(self.shown, self.names, Sight(self.seat, all_open=True)) | {
            "deal": self.index,
            "prompt": f"After move {position} of {length}" if position else "The deal",
            "review": {"position": position, "length": length},
            "next": {"event": "next_round", "label": label} if len(self.rounds) > 1 else None,
        }
