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


def ends_round(position: Round, move: str) -> bool:
    """Whether a move knocks or goes out, if only by the flip that has to follow it."""
    if position.knocker is not None or move in ("stock", "take"):
        return False
    after = position.copy()
    after.play(move)
    if after.phase == "flip" and len(forced := after.legal_moves()) == 1:
        after.play(forced[0])
    return after.knocker == position.seat


def card_scores(block: OpenBlock) -> NDArray[np.float64]:
    """By lane and seat, what the cards score as they lie, with no penalty for a failed knock."""
    if (block.row("knocker") != NOBODY).any():
        block = block.copy()
        block.row("knocker")[:] = NOBODY
    return block.outcome().scores
