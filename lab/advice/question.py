"""What the advisor is asked, and the deals that it answers from."""

from dataclasses import dataclass
from typing import NamedTuple

from lab.advice.story import Story
from sim.core.errors import InputError
from sim.core.moves import KNOCK, STOCK, TAKE
from sim.play.block import Block
from sim.strategies.strategy import Player

# Lanes of one filter share ancestors, so intervals come from the scatter between independent filters.
GROUPS = 16
STUDENTS_T = 2.1314  # for a 95% interval with GROUPS - 1 degrees of freedom
# The weight of a move that the strategy would not make. It matters only when no deal explains the move.
SLIP = 1e-7
# The chance of a move by a strategy with `rare_moves` is its share of at least this many tosses of the coin.
TOSSES = 64
DRAWS = {"stock": STOCK, "end": STOCK, "take": TAKE, "knock": KNOCK}

Pairs = dict[int, tuple[Player, Player]]
"""By size of table, the strategy that plays on for the mover and that of the rivals."""


def seated(pairs: Pairs, players: int, seat: int) -> list[Player]:
    return [pairs[players][other != seat] for other in range(players)]


def tosses_for(player: Player, tosses: int = TOSSES) -> int:
    """One toss weighs a deal rightly on average, but would leave few deals to explain a rare move."""
    return tosses if player.strategy.rare_moves else 1


class Standing(NamedTuple):
    """Each seat's lives or total before this round, and the rounds that follow it if their number is set."""

    by_seat: tuple[int, ...]
    rounds_left: int = 0


@dataclass(frozen=True)
class Question:
    story: Story
    pairs: Pairs
    standing: Standing | None = None
    """With one, the moves are ranked by the chance of winning the match."""
    samples: int | None = None
    seed: int = 0
    exact: bool = True
    """Whether to enumerate where that is possible. Tests turn it off to check the sampling."""

    @property
    def seats(self) -> list[Player]:
        return seated(self.pairs, self.story.players, self.story.seat)


class Belief(NamedTuple):
    """Equally likely lanes at the story's end, and the share of them in which a rival broke strategy."""

    block: Block
    unexplained: float


class NoDeal(InputError):
    """No lane could follow the story."""


class TooEarly(InputError):
    """A description tells of more than can have happened by its turn."""
