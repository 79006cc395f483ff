"""What training must know of a game. Its module `training` has a class `Training`."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lab.per_game import module_for
from sim.play.open_block import OpenBlock, Outcome
from sim.rules import Rules

Whole = NDArray[np.int64]
Floats = NDArray[np.float64]
LEAST_SLOPE = 0.1  # as a share of an even match's, so that a lost match does not swamp the others


class MatchSoFar(NamedTuple):
    standing: Whole
    """Lives or totals before this round, by lane and seat."""
    rounds_left: int
    usual_costs: NDArray[Any]
    """What a later round is expected to cost each seat."""


class GameTraining(Protocol):
    usual_rounds: int
    """Of self-play, for two players. A larger table has more decisions in a round, so it needs fewer."""
    usual_reply_rounds: int
    """Against given rivals."""
    usual_exploit_rounds: int = 4_000_000
    blocks_for_any_table: int = 24
    """In a lesson. One at a few tables would suit the model to those, at the cost of all others."""
    lanes_for_any_table: int = 768
    preset_share: float = 0.0
    """Of the blocks for any table, those that are kept for the preset, if it has no policy of its own."""
    hidden: tuple[int, int] = (96, 64)
    unit: float = 1.0
    """The cost that counts as much as a life, so that all games learn at the same rates."""

    def some_standings(self, players: int, lanes: int, random: np.random.Generator) -> tuple[Whole, int]:
        """Lives or totals from all over a match, by lane and seat, and the rounds left."""

    def stakes(self, match: MatchSoFar, outcome: Outcome) -> tuple[Floats, Floats]:
        """By lane and seat, the change in the chance of winning the match, scaled to the size of an edge.

        Then how open the match was: 1 or more, and down to 0 where it was decided and that change is nothing.
        """

    def some_points(self, share: float, random: np.random.Generator) -> dict[str, int]:
        """Card values that people use, each changed with a chance of `share`."""
        return {}

    def harder_options(self, random: np.random.Generator) -> dict[str, Any]:
        """Now and then, changes to a table that make it one of those that take most learning."""
        return {}

    def showdowns(self, block: OpenBlock, random: np.random.Generator) -> Iterator[Outcome]:
        """Equally likely outcomes of a finished block, given all that anyone has seen."""
        yield block.outcome()


def training_of(rules: Rules) -> GameTraining:
    found: GameTraining = module_for("training", rules, "training").Training(rules)
    return found
