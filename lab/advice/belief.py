"""What the advisor holds true of the hidden cards: a block of deals that fit a story."""

from typing import NamedTuple

from sim.core.errors import InputError
from sim.core.moves import KNOCK, STOCK, TAKE
from sim.play.block import Block

# The weight of a move that the strategy would not make. It matters only when no deal explains the move.
SLIP = 1e-7
DRAWS = {"stock": STOCK, "end": STOCK, "take": TAKE, "knock": KNOCK}


class Standing(NamedTuple):
    """Each seat's lives or total before this round, and the rounds that follow it if their number is set."""

    by_seat: tuple[int, ...]
    rounds_left: int = 0


class Belief(NamedTuple):
    """Equally likely lanes at the story's end, and the share of them in which a rival broke strategy."""

    block: Block
    unexplained: float


class NoDeal(InputError):
    """No lane could follow the story."""
