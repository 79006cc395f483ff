"""What a Golf player knows of their layout as play begins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.play.open_block import OpenBlock
from sim.strategies.strategy import Player


def seen_scores(block: OpenBlock, seats: list[Player], seat: int) -> NDArray[Any]:
    """Plays on to the seat's first turn, which every round reaches, and scores the cards it has seen."""
    while block.turn == 0 or block.seat != seat:
        block.play(seats[block.seat])
    views = block.views()
    return np.asarray(views.estimate - views.unknown.astype(np.int64) * views.guess)
