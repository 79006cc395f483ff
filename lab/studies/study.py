"""One study, and the referee, opponent and hints for an attempt at it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from sim.core.cards import parse_card
from sim.core.errors import InputError
from sim.core.moves import Move
from sim.games.scat.solver import OpenTable, Solver
from sim.play.round import Round
from sim.play.words import capital

LONGEST_BUDGET = 4


class Hint(NamedTuple):
    """The next move of the shortest win, and that win's length, the present turn included."""

    move: Move
    turns: int
    text: str


@dataclass(frozen=True)
class Study:
    """An open-table Scat position, to be won within `budget` of the player's turns.

    An attempt is the `Round` that `start` returns; the other methods read it and never change it.
    """

    title: str
    lesson: str
    budget: int
    decisions: int
    record: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Study":
        try:
            return cls(data["title"], data["lesson"], data["budget"], data["decisions"], data["record"])
        except KeyError as missing:
            raise InputError(f"This study has no {missing}.") from None

    @property
    def player(self) -> int:
        """The seat of the person who solves the study."""
        return _finished_turns(self.record["moves"]) % 2

    def start(self) -> Round:
        """A fresh attempt."""
        attempt = Round("scat", cards=self.record["cards"])
        for move in self.record["moves"]:
            attempt.play(move)
        return attempt

    def stock(self, attempt: Round) -> list[str]:
        """The cards still in the stock, the next one first."""
        cards: list[str] = self.record["cards"]
        return cards[len(cards) - attempt.stock_size :]

    def turns_used(self, attempt: Round) -> int:
        return (_finished_turns(attempt.moves[len(self.record["moves"]) :]) + 1) // 2

    def turns_left(self, attempt: Round) -> int:
        return max(0, self.budget - self.turns_used(attempt))

    def status(self, attempt: Round) -> Literal["playing", "solved", "failed"]:
        """An attempt fails when the round ends without the win, or the player needs a turn too many."""
        if attempt.over:
            lost = attempt.result()["lives_lost"]
            won = lost[self.player] == 0 and lost[1 - self.player] > 0
            return "solved" if won and self.turns_used(attempt) <= self.budget else "failed"
        return "failed" if attempt.seat == self.player and not self.turns_left(attempt) else "playing"

    def reply(self, attempt: Round) -> Move:
        """The computer's next move: a draw, or the discard that follows it."""
        if attempt.over or attempt.seat == self.player:
            raise InputError("It is not the computer's turn.")
        solver, position, action = self._open_table(attempt)
        return solver.reply(position, self.turns_left(attempt), action).moves[bool(action)]

    def hint(self, attempt: Round) -> Hint | None:
        """The player's next move on the shortest way to the win, or None when no way is left."""
        if attempt.over:
            return None
        if attempt.seat != self.player:
            raise InputError("It is the computer's turn.")
        solver, position, action = self._open_table(attempt)
        found = solver.quickest(position, self.turns_left(attempt), action)
        if found is None:
            return None
        turn, length = found
        move = turn.moves[bool(action)]
        words = capital(attempt.words_for(move).order)
        outlook = "this turn" if length == 1 else f"within {length} turns, this one included"
        return Hint(move, length, f"{words}. You can win {outlook}, whatever the computer does.")

    def _open_table(self, attempt: Round) -> tuple[Solver, OpenTable, str | None]:
        """The position at the start of the present turn, and the draw if it is already made."""
        stock, top, action = self.stock(attempt), attempt.top, None
        if attempt.drawn is not None:
            # The card under a stock draw no longer matters, so the drawn card can stand in for it.
            top, action = attempt.drawn, "take" if attempt.taken else "stock"
            if not attempt.taken:
                stock = [attempt.drawn, *stock]
        assert top is not None
        hands = [
            tuple(sorted(parse_card(card) for card in hand if card != attempt.drawn))
            for hand in attempt.hands
        ]
        position = OpenTable(
            hands[self.player],
            hands[1 - self.player],
            parse_card(top),
            players_turn=attempt.seat == self.player,
            last_turn=attempt.knocker is not None,
        )
        return Solver([parse_card(card) for card in stock]), position, action


def _finished_turns(moves: Sequence[str]) -> int:
    return sum(move not in ("stock", "take") for move in moves)
