"""What matches, studies, drills and replays have in common."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lab.play.drill.puzzles import Puzzle
from lab.play.history import History
from lab.play.review.lesson import Lesson
from lab.play.screen.board import board, prompt
from lab.play.screen.guide import guide
from lab.play.screen.presenter import Sight
from lab.play.screen.showdown import showdown
from lab.play.tables.opponents import Opponents
from sim.core.errors import InputError, quoted
from sim.games.registry import game_of
from sim.rules import Rules

STATE_FORMAT = 1
Event = Mapping[str, Any]
Stage = Literal["spare", "playing", "over"]
"""A spare table may make way for others, as no play is lost with it. The rest stay until they are deleted."""
log = logging.getLogger("knocklab")


@dataclass(frozen=True)
class Visitor:
    """Whoever sent an event. `holder` stands for their secret token.

    `same_person` has the holders of all this person's browsers, where the server knows them.
    `sitting` is new each time a page comes to a game, when a shared device may be in other hands.
    `fresh_puzzle` gives the drill a new position, if one is ready.
    """

    holder: str
    memory_aid: bool = False
    opponents: Opponents = field(default_factory=Opponents)
    now: float = 0.0
    sitting: object = None
    fresh_puzzle: Callable[[Rules, int], Puzzle | None] = lambda rules, players: None
    same_person: frozenset[str] = frozenset()


class Table(ABC):
    """`step` goes up whenever the cards change. An event made for another step is stale."""

    kind: str

    def __init__(self) -> None:
        self.step = 0
        self.failure: str | None = None
        self.set_aside: list[Table] = []
        """Play that the last action took off this table, to be saved on its own."""

    @property
    @abstractmethod
    def holders(self) -> list[str]:
        """Everyone with a seat."""

    @property
    def listed_for(self) -> list[str]:
        """Everyone who has it among their saved games."""
        return self.holders

    def admit(self, visitor: Visitor) -> Visitor:
        """The visitor as this table knows them, which may be from another of their browsers."""
        known = visitor.same_person.intersection(self.holders)
        return replace(visitor, holder=min(known)) if known else visitor

    @property
    @abstractmethod
    def heading(self) -> tuple[str, str]:
        """A title and a subtitle."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """What to store, as JSON."""

    @abstractmethod
    def actions(self) -> Mapping[str, Callable[[Visitor, Event], None]]:
        """What each type of event does. An action that raises InputError has changed nothing."""

    @abstractmethod
    def screen(self, visitor: Visitor) -> dict[str, Any]:
        """All that a seated visitor is sent."""

    def lessons(self, visitor: Visitor) -> list[Lesson]:
        """The play of each person whom this visitor may review, the round in progress too."""
        return []

    def may_review(self, visitor: Visitor) -> bool:
        """Whether no round in those lessons is still being played."""
        return False

    def records(self) -> list[dict[str, Any]]:
        """What a review offers for download."""
        return []

    @property
    def stage(self) -> Stage:
        return "over"

    def to_json(self) -> dict[str, Any]:
        return {"format": STATE_FORMAT, "kind": self.kind, "step": self.step} | self.state()

    def act(self, visitor: Visitor, event: Event) -> None:
        kind = event.get("type")
        if visitor.holder not in self.holders and kind != "join":
            raise InputError("You have no seat at this table.")
        if not isinstance(kind, str) or kind not in self.actions():
            raise InputError(
                "Undo is only for studies." if kind == "undo" else f"You cannot {quoted(kind)} here."
            )
        self.actions()[kind](visitor, event)

    def check_fresh(self, event: Event) -> None:
        if event.get("step") != self.step:
            raise InputError("The game had moved on, so that was not played.")

    def let_computer(self, play: Callable[[], None]) -> None:
        """Run the computer's moves. If one fails, the game stands where it was and can be tried again."""
        self.failure = None
        try:
            play()
        except Exception:
            # A strategy's error describes its position, cards and all, so only the log may have it.
            log.exception("The computer could not move")
            self.failure = "The computer could not move; the server’s log says why. Your game is saved."

    def round_screen(self, history: History, names: list[str], sight: Sight) -> dict[str, Any]:
        """The parts of a screen that every kind of table has."""
        over = history.round.over
        title, subtitle = self.heading
        return {
            "kind": self.kind,
            "step": self.step,
            "title": title,
            "subtitle": subtitle,
            "board": board(history, names, sight),
            "prompt": prompt(history, names, sight),
            "showdown": showdown(history.round, names, sight.seat) if over else None,
            "guide": guide(history.round.rules),
            "problem": self.failure
            and {"text": self.failure, "mends": [{"label": "Retry", "event": "advance"}]},
            "computer_pause": None,
        }


def play_move(history: History, event: Event) -> None:
    history.play(check_move(history, event))


def check_move(history: History, event: Event) -> str:
    """A person's move, unless it has to be refused in the words of the table."""
    move, played = event.get("move"), history.round
    if isinstance(move, str) and move in played.legal_moves():
        return move
    if played.phase != "draw" and move in ("stock", "take", "knock", "end"):
        raise InputError(
            "Pick one of your cards first." if played.phase == "flip" else "You have already drawn."
        )
    raise InputError(_refusal(history, str(move)))


def _refusal(history: History, move: str) -> str:
    played, rules = history.round, history.round.rules
    if played.phase == "draw" and move.startswith(("toss", "swap", "discard")):
        return "Draw a card first."
    if played.taken and move in ("toss", f"discard {played.drawn}"):
        return "You cannot discard the card you just took."
    if move == "knock":
        if "knock" not in game_of(rules).verbs:
            return "This game has no knock. Help says how a round ends."
        if played.knocker is not None:
            return "Somebody has already knocked."
        return "The house rules do not let you knock yet. Help has the details."
    if move == "end":
        return "End round is for Scat, once the stock has run out."
    if move == "pass":
        return "Pass stands in for the flip after a discard, where the house rules make that optional."
    if move == "stock":
        return "The stock is empty."
    return f"{quoted(move)} is not a legal move now."
