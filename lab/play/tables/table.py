"""What matches, studies, drills and replays have in common."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from lab.play.drill.puzzles import Puzzle
from lab.play.review.own_rounds import OwnPlay, OwnRound, own_rounds
from lab.play.review.rivals import Company
from lab.play.screen.board import board, prompt
from lab.play.screen.guide import guide
from lab.play.screen.presenter import Sight, presenter
from lab.play.screen.showdown import match_news, showdown
from lab.play.tables.opponents import Opponents
from sim.core.amounts import listed
from sim.core.errors import InputError, quoted
from sim.core.moves import Move
from sim.games.registry import game_of
from sim.play.match import MatchSoFar
from sim.play.records import read_move
from sim.play.round import Round
from sim.rules import Rules

STATE_FORMAT = 1
PageEvent = Mapping[str, Any]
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
    fresh_puzzle: Callable[[Rules, Company], Puzzle | None] = lambda rules, rivals: None
    same_person: frozenset[str] = frozenset()


class OwnMatch(NamedTuple):
    """`names` and `strategies` are by player, and a person has no strategy. `own` are the visitor's."""

    match: MatchSoFar
    names: list[str]
    strategies: list[str | None]
    own: list[int]


@dataclass
class Bookmark:
    """A person's place in the review of one player. A moment is a round and the moves made before it."""

    is_open: bool = False
    rounds: int = 0
    """How many there were to review. With another, the review opens at that one."""
    round: int | None = None
    moment: tuple[int, int] | None = None
    tries: dict[tuple[int, int], Move | None] = field(default_factory=dict)
    """The second try at each moment, or None where the answer was asked for."""


class Table(ABC):
    """`step` goes up whenever the cards change. An event made for another step is stale."""

    kind: str

    def __init__(self) -> None:
        self.step = 0
        self.failure: str | None = None
        self.set_aside: list[Table] = []
        """Play that the last action took off this table, to be saved on its own."""
        self.bookmarks: dict[tuple[str, str], Bookmark] = {}
        """By holder, and by the name of the player who is reviewed."""
        self._own_rounds: dict[OwnRound, OwnRound] = {}  # Each keeps what it has worked out.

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
    def actions(self) -> Mapping[str, Callable[[Visitor, PageEvent], None]]:
        """What each type of event does. An action that raises InputError has changed nothing."""

    @abstractmethod
    def screen(self, visitor: Visitor) -> dict[str, Any]:
        """All that a seated visitor is sent."""

    def matches(self, visitor: Visitor) -> list[OwnMatch]:
        """Those at this table, with any round in progress."""
        return []

    def own_play(self, visitor: Visitor) -> list[OwnPlay]:
        """The play of each person whom this visitor may review."""
        by_name: dict[str, list[OwnRound]] = {}
        first = 1
        for match, names, strategies, own in self.matches(visitor):
            for player in own:
                you = names.index("You") if "You" in names else own[0]
                company = visitor.opponents.company(match.rules).around(you, names, strategies)
                rounds = own_rounds(match, player, names, company, first)
                by_name.setdefault(names[player], []).extend(
                    self._own_rounds.setdefault(each, each) for each in rounds
                )
            first += match.number
        return [OwnPlay(name, rounds) for name, rounds in by_name.items()]

    def may_review(self, visitor: Visitor) -> bool:
        """Whether no round of those matches is still being played."""
        return False

    def records(self) -> list[dict[str, Any]]:
        """What a review offers for download."""
        return []

    @property
    def stage(self) -> Stage:
        return "over"

    def to_json(self) -> dict[str, Any]:
        return {"format": STATE_FORMAT, "kind": self.kind, "step": self.step} | self.state()

    def act(self, visitor: Visitor, event: PageEvent) -> None:
        kind = event.get("type")
        if visitor.holder not in self.holders and kind != "join":
            raise InputError("You have no seat at this table.")
        if not isinstance(kind, str) or kind not in self.actions():
            raise InputError(
                "Undo is only for studies." if kind == "undo" else f"You cannot {quoted(kind)} here."
            )
        self.actions()[kind](visitor, event)

    def check_fresh(self, event: PageEvent) -> None:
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
            self.failure = "The computer could not move; the server’s log says why."

    def round_screen(self, played: Round, names: list[str], sight: Sight) -> dict[str, Any]:
        """The parts of a screen that every kind of table has."""
        title, subtitle = self.heading
        return {
            "kind": self.kind,
            "step": self.step,
            "title": title,
            "subtitle": subtitle,
            "board": board(played, names, sight),
            "prompt": prompt(played, names, sight),
            "showdown": showdown(played, names, sight.seat) if played.over else None,
            "guide": guide(played.rules),
            "problem": self.failure
            and {"text": self.failure, "mends": [{"label": "Retry", "event": "advance"}]},
            "computer_pause": None,
        }


def add_scorecard(screen: dict[str, Any], match: MatchSoFar, names: Sequence[str]) -> None:
    """Add to a round's screen how its match stands. `names` are by player."""
    screen["scorecard"] = card = presenter(match.rules).scorecard(match.rules, match)
    for shown, name in zip(card["players"], names, strict=True):
        shown["name"] = name
    for shown in screen["board"]["seats"]:
        shown["player"] = match.seats[shown["seat"]]
    if match.round.scored:
        screen["showdown"]["match_news"] = match_news(match, names)
        for row, player in zip(screen["showdown"]["rows"], match.seats, strict=True):
            if news := card["players"][player].get("news"):
                row["why"] += f" {news}"
    if winners := [names[player] for player in match.winners]:
        screen["showdown"]["match"] = f"{listed(winners)} {'shared' if winners[1:] else 'won'} the match!"


def check_move(played: Round, event: PageEvent) -> Move:
    """A person's move, unless it has to be refused in the words of the table."""
    asked = event.get("move")
    if legal := [move for move in played.legal_moves() if move == asked]:
        return legal[0]
    if played.phase != "draw" and asked in ("stock", "take", "knock", "end"):
        raise InputError(
            "Pick one of your cards first." if played.phase == "flip" else "You have already drawn."
        )
    raise InputError(_refusal(played, read_move(asked)))


def _refusal(played: Round, move: Move) -> str:
    rules = played.rules
    if played.phase == "draw" and move.verb in ("toss", "swap", "discard"):
        return "Draw a card first."
    if played.taken and (move == "toss" or move.card == played.log.events[-1].card):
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
        return (
            "You can pass only after a discard, and only if the rules let you choose not to turn up a card."
        )
    if move == "stock":
        return "The stock is empty."
    return f"{quoted(move)} is not a legal move now."
