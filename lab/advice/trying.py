"""Makes whole moves on a block, and reads the scores that they lead to."""

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import NOBODY
from sim.play.open_block import OpenBlock
from sim.play.round import Round

Move = tuple[int, ...]
"""The numbers of its decisions. Only a flip that is a whole turn has two."""


def whole_moves(position: Round) -> dict[Move, str]:
    """The legal moves, with their words in a record."""
    moves: dict[Move, str] = {}
    for number, words in position.numbered_moves().items():
        rests = whole_moves(begun) if (begun := position.begun(words)) else {(): words}
        moves |= {(number, *rest): whole for rest, whole in rests.items()}
    return moves


def card_scores(block: OpenBlock) -> NDArray[np.float64]:
    """By lane and seat, what the cards score as they lie, with no penalty for a failed knock."""
    if (block.row("knocker") != NOBODY).any():
        block = block.copy()
        block.row("knocker")[:] = NOBODY
    return block.outcome().scores
