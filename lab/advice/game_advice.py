"""What advice must know of a game. Its module `advice` gives an `advisor` that follows both protocols."""

from typing import Any, Protocol, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from lab.advice.query import Query
from lab.per_game import module_for
from sim.core.errors import InputError
from sim.core.moves import KNOCK, Move
from sim.play.log import Log
from sim.play.open_block import OpenBlock, Outcome
from sim.play.position import Position
from sim.rules import Rules
from sim.strategies.strategy import Player

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Choices = tuple[Any, Any, Any, OpenBlock, OpenBlock]
"""By lane the score, the lead and the clue; then the lanes once they have knocked, and before they choose."""


class TooEarly(InputError):
    """A description tells of more than can have happened by its turn."""


class PositionAdvice(Protocol):
    """Reading a position, dealing hidden cards to fit it, and judging its moves."""

    example: str
    """A hand."""
    seen_at_start: int
    """The cards of their own that a player has seen by their first turn."""
    rollouts: int = 65_536
    """The rounds that one answer plays out at a table of two, over all its moves."""
    blanks: str = ""
    """The signs that may stand in a hand."""
    may_toss_taken: bool = False
    first_turn_knock: bool = True
    must_swap: bool = False
    """Whether every turn shows its player a new card."""
    flips_after_toss: bool = False
    """Whether a toss is followed by a flip, or by passing it."""
    last_turns_after_going_out: bool = False
    deciding_rival: str = "lowest"
    """The score that a knock is measured against: the `lowest` or the `highest` of the rivals'."""

    def first_known(self, hand: list[int], turns: int, mine: bool, turn: int) -> list[int]:
        """The slots seen before the first of a player's `turns`. It refuses a hand that cannot be."""

    def check_taken(self, held: list[int], rival: str) -> None:
        """Refuse cards that a rival took and was not said to throw, if nobody could play on with them."""
        return

    def plain_move(self, position: Position) -> Move:
        """What anyone would do who goes by their own score alone, and is not about to knock."""

    def same_moves(self, position: Position) -> dict[Move, Move]:
        """The moves that need no trial of their own, each with an earlier one that comes to the same."""
        return {}

    def would_keep(self, log: Log) -> Flags:
        """By card, whether the player would have been loath to throw it."""

    def score(self, position: Position) -> float: ...

    def never_worse(self, score: Floats, other: Floats) -> Flags:
        """Whether ending on `score` does at least as well as ending on `other`, against any cards."""

    def add_rare_deals(self, block: OpenBlock, position: Position, random: Generator) -> None:
        """Give the mover, in some lanes, hidden cards that matter but would hardly ever be dealt."""
        return

    def fact(self, position: Position, best: Move, second: Move) -> str | float | None:
        """What favours `best`, in words; or what the card on offer gains, if `best` passes it over."""

    def stakes(self, players: int) -> str | None:
        """What house rules change about a showdown, as a remark on its chances."""

    def finish_turn(self, block: OpenBlock, player: Player) -> None:
        """Place the drawn card, if the player cannot be trusted to."""
        return

    def exact_knock(self, query: Query) -> tuple[Outcome, Floats] | None:
        """Every way that a knock can end, with its probability."""
        return None


class KnockAdvice(Protocol):
    """The choice that a knock map is about."""

    last_turn: int = 8
    measures: tuple[str, ...] = ("score",)
    clues: range = range(3)
    """The most cards that a rival has picked up and holds or, if cards lie face up, the fewest face down."""
    usual_clue: int | None = None
    """Set where the rule card goes by the clue, so that a map of all cases would blur it."""
    firm_bar: int = 3
    """A bar whose interval is wider than this is given only with its doubt."""
    lowest_knock: int | None = None
    doubtful_band: int = 9
    """Further than this from the bar, the answer is never in doubt."""

    def measure(self, view: Any) -> tuple[Any, Any]:
        """By lane, the player's score and the cards that each rival shows."""

    def holding_back(self, block: OpenBlock, player: Player) -> NDArray[np.int8]:
        """The player's moves, but for one that ends the round."""
        return block.choose(player, may_knock=False)

    def choices(self, block: OpenBlock) -> Choices | None:
        """The lanes in which the choice comes up on this turn."""
        if not len(allowed := np.flatnonzero(block.legal()[:, KNOCK])):
            return None
        knocking = block.select(allowed)
        score, shown = self.measure(knocking.views())
        knocking.play(KNOCK)
        clue = np.minimum((shown >= 0).sum(axis=2).max(axis=1), self.clues[-1])
        return score, np.zeros_like(score), clue, knocking, block.select(allowed)


def positions_of(rules: Rules) -> PositionAdvice:
    return cast(PositionAdvice, module_for("advice", rules, "advisor").advisor(rules))


def knocks_of(rules: Rules) -> KnockAdvice:
    return cast(KnockAdvice, module_for("advice", rules, "advisor").advisor(rules))
