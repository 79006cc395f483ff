"""An attempt at a study, with its hints and undos."""

from collections.abc import Callable, Mapping
from typing import Any

from lab.play.screen.presenter import Sight
from lab.play.screen.words import sentence
from lab.play.tables.table import PageEvent, Stage, Table, Visitor, check_move
from lab.studies import Study, shipped_studies
from sim.core.amounts import counted
from sim.core.errors import InputError
from sim.core.moves import DRAW
from sim.play.words import phrase

HINTS = 2
REPLY_PAUSE = 0.08


class StudyTable(Table):
    """`number` is the study's place among the shipped ones, or None for one made on request."""

    kind = "study"

    def __init__(self, holder: str, study: Study, number: int | None) -> None:
        super().__init__()
        self.holder, self.study, self.number = holder, study, number
        self.deal = 0
        self._opening = len(study.record["moves"])
        self._begin()

    def _begin(self) -> None:
        self.attempt = self.study.start()
        self.hints = self.undos = 0
        # The last hint, as the attempt's moves to the end of that turn, and how many were made by then.
        self.hinted: list[str] = []
        self.hinted_from = 0
        self._hopeless_at: int | None = None

    @property
    def moves(self) -> list[str]:
        return list(self.attempt.moves[self._opening :])

    @property
    def holders(self) -> list[str]:
        return [self.holder]

    @property
    def heading(self) -> tuple[str, str]:
        place = f"Study {self.number}" if self.number else "A new study"
        return self.study.title, f"{place} · win in {counted(self.study.budget, 'turn')}"

    @property
    def stage(self) -> Stage:
        if self._status == "solved":
            return "over"
        return "playing" if self.moves or self.number is None else "spare"

    def state(self) -> dict[str, Any]:
        kept = ("holder", "number", "deal", "moves", "hints", "undos", "hinted", "hinted_from")
        return {name: getattr(self, name) for name in kept} | {"study": self.study.to_json()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "StudyTable":
        table = cls(saved["holder"], Study.from_json(saved["study"]), saved["number"])
        for move in saved["moves"]:
            table.attempt.play(move)
        for name in ("step", "deal", "hints", "undos", "hinted", "hinted_from"):
            setattr(table, name, saved[name])
        return table

    def actions(self) -> Mapping[str, Callable[[Visitor, PageEvent], None]]:
        return {
            "move": self._move,
            "advance": self._advance,
            "hint": self._hint,
            "undo": self._undo,
            "restart": self._restart,
        }

    @property
    def _status(self) -> str:
        return self.study.status(self.attempt)

    def _computer_to_move(self) -> bool:
        return self._status == "playing" and self.attempt.seat != self.study.player

    def _check_turn(self, event: PageEvent) -> None:
        self.check_fresh(event)
        if self._status != "playing":
            raise InputError("This attempt is over.")
        if self._computer_to_move():
            raise InputError("It is not your turn.")

    def _move(self, visitor: Visitor, event: PageEvent) -> None:
        self._check_turn(event)
        self.attempt.play(check_move(self.attempt, event))
        self.step += 1

    def _advance(self, visitor: Visitor, event: PageEvent) -> None:
        def reply() -> None:
            while self._computer_to_move():
                self.attempt.play(self.study.reply(self.attempt))
                self.step += 1

        if event.get("step") == self.step:
            self.let_computer(reply)

    def _advised(self) -> list[str]:
        """What is left of the last hint, if the player has kept to it."""
        made = self.moves
        following = len(made) >= self.hinted_from and self.hinted[: len(made)] == made
        return self.hinted[len(made) :] if following else []

    def _hint(self, visitor: Visitor, event: PageEvent) -> None:
        """A hint covers the rest of the turn, and asking for the same one again is free."""
        if self._status == "failed":
            self._hopeless_at = self.step
            return
        self._check_turn(event)
        if self._advised():
            return
        if self.hints >= HINTS:
            raise InputError("You have used both hints of this attempt.")
        ahead = self.attempt.copy()
        while not ahead.over and ahead.seat == self.study.player:
            hint = self.study.hint(ahead)
            if hint is None:
                self._hopeless_at = self.step
                return
            ahead.play(hint.move)
        self.hinted, self.hinted_from = list(ahead.moves[self._opening :]), len(self.moves)
        self.hints += 1

    def _turn_start(self) -> int | None:
        """How many of the round's moves came before the player's latest turn."""
        starts = [
            index
            for index, event in enumerate(self.attempt.log.events)
            if index >= self._opening and event.seat == self.study.player and event.decision == DRAW
        ]
        return starts[-1] if starts else None

    def _undo(self, visitor: Visitor, event: PageEvent) -> None:
        self.check_fresh(event)
        start = self._turn_start()
        if start is None or self._status == "solved":
            raise InputError("There is nothing to undo." if start is None else "This study is solved.")
        self.attempt = self.attempt.before(start)
        self.undos += 1
        self.step += 1
        self.failure = None

    def _restart(self, visitor: Visitor, event: PageEvent) -> None:
        self._begin()
        self.step += 1
        self.deal += 1
        self.failure = None

    def _orders(self, moves: list[str]) -> list[str]:
        ahead = self.attempt.copy()
        for move in moves:
            ahead.play(move)
        return [phrase(event, knocked=ahead.log.knocked).order for event in ahead.log.events[-len(moves) :]]

    def _hint_screen(self) -> dict[str, Any] | None:
        if self._hopeless_at == self.step:
            text = "No winning plan is left from here. Try Undo. This hint is not counted."
            return {"heading": "Exact hint:", "text": text, "move": None}
        if advised := self._advised():
            text = sentence(", then ".join(self._orders(advised)))
            return {
                "heading": "Exact hint:",
                "text": f"{text} That wins against every reply.",
                "move": advised[0],
            }
        return None

    def screen(self, visitor: Visitor) -> dict[str, Any]:
        study, played, status = self.study, self.attempt, self._status
        names = ["You" if seat == study.player else "Computer" for seat in range(2)]
        sight = Sight(study.player, may_move=status == "playing", all_open=True)
        screen = self.round_screen(self.attempt, names, sight)
        screen["board"]["open_stock"] = study.stock(played)
        if status == "solved":
            screen["showdown"] |= {"match": "Solved!", "mood": "win"}
        elif status == "failed":
            why = "The round is over without the win." if played.over else "You are out of turns."
            screen["prompt"] = f"{why} Undo, or try again."
        has_following = self.number is not None and self.number < len(shipped_studies())
        return screen | {
            "deal": self.deal,
            "can_restart": True,
            "hint": self._hint_screen(),
            "computer_pause": REPLY_PAUSE if self._computer_to_move() and not self.failure else None,
            "record": played.record() | {"context": {"names": names}} if played.over else None,
            "study": {
                "number": self.number,
                "following": (self.number or 0) + 1 if has_following else None,
                "lesson": study.lesson,
                "budget": study.budget,
                "turns_left": study.turns_left(played),
                "hints_left": HINTS - self.hints,
                "can_undo": self._turn_start() is not None,
                "score": [study.turns_used(played), self.hints, self.undos],
                "solved": status == "solved",
                "failed": status == "failed",
            },
        }
