"""What a game's module `table` provides, and how it is found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from lab.per_game import module_for
from sim.games.registry import game_of
from sim.play.log import Log
from sim.play.match import MatchSoFar
from sim.play.round import Round
from sim.rules import Rules


@dataclass(frozen=True)
class Sight:
    """Who is looking. With no `seat` they see what a bystander would. Studies and replays are `all_open`."""

    seat: int | None
    may_move: bool = False
    peeking: bool = False
    memory_aid: bool = False
    all_open: bool = False


@dataclass(frozen=True)
class Look:
    """`sample` is the hand on the game's tile. The `peek` slots are shown once, to be remembered.

    A position in the drill has a wrong answer that costs from `close_call[0]` to `close_call[1]` a round.
    """

    aim: str
    sample: Sequence[str | None]
    examples: Sequence[str]
    close_call: tuple[float, float]
    peek: Sequence[int] = ()
    may_end: bool = False
    may_pass: bool = False


class Presenter(Protocol):
    """`rules` are always those of the module's own game. A line of help that does not apply is empty."""

    def look(self, rules: Any) -> Look: ...
    def how_to_play(self, rules: Any) -> list[str]: ...
    def how_to_score(self, rules: Any) -> list[str]: ...
    def worked_score(self, rules: Any, cards: Sequence[str]) -> str: ...
    def hand(self, rules: Any, played: Round, seat: int, sight: Sight) -> dict[str, Any]: ...
    def outlook(self, rules: Any, position: Round) -> str: ...
    def headline(self, played: Round, names: Sequence[str]) -> str: ...
    def ending(self, played: Round, names: Sequence[str]) -> str: ...
    def verdict(self, rules: Any, played: Round, seat: int) -> dict[str, Any]: ...
    def scorecard(self, rules: Any, match: MatchSoFar) -> dict[str, Any]: ...


def shape(rules: Rules) -> dict[str, Any]:
    """How a page lays out a hand."""
    rows = game_of(rules).hand_rows
    return {"rows": rows, "columns": rules.hand_size // rows, "numbered": rules.deck.numbered}


def slots_in_order(log: Log, seat: int, count: int) -> list[int]:
    """A hand's slots from left to right after so many events. The last is that of a card just drawn.

    Cards that are held in the hand keep their order, and one that is kept joins them on the right.
    """
    slots = list(range(log.rules.hand_size))
    for event in log.events[:count]:
        if event.seat == seat and event.verb == "discard" and event.slot in slots:
            slots.append(slots.pop(slots.index(event.slot)))
    return [*slots, len(slots)]


def presenter(rules: Rules) -> Presenter:
    found: Presenter = module_for("table", rules, "card table")
    return found
