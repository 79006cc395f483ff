"""Other ways in which a finished block of Six-card Golf could have been turned over.

Nobody had seen the cards still face down, so their luck says nothing of anyone's play. Averaging over it
makes a reward far less noisy, and leaves its mean as it was.
"""

from collections.abc import Iterator

import numpy as np

from sim.games.golf.scoring import UNKNOWN
from sim.play.block import Block, Outcome

SHOWDOWNS = 8


def showdowns(block: Block, random: np.random.Generator) -> Iterator[Outcome]:
    """Equally likely outcomes, given all that anyone has seen. This changes the block's hands."""
    if block.rules.game != "golf6":  # the other games end with few such cards, or none
        yield block.outcome()
        return
    hands, deck = block.row("hand"), int(block.state["deck_size"])
    # After a reshuffle the stock's cards are known not to be those face down.
    unseen = (block.row("known") == UNKNOWN) & (block.row("dealt") <= deck)[:, None, None]
    lanes, seats, slots = np.nonzero(unseen)
    pool = np.unpackbits(block.row("stock"), axis=1, bitorder="little").astype(np.float32)
    pool[lanes, hands[lanes, seats, slots]] = 1
    shuffled = np.argsort(random.random(pool.shape, np.float32) - 2 * pool, axis=1)
    sizes, needed = pool.sum(axis=1).astype(np.intp)[lanes], unseen.sum(axis=(1, 2))[lanes]
    places = np.arange(len(lanes)) - np.searchsorted(lanes, lanes)
    for showdown in range(SHOWDOWNS):
        hands[lanes, seats, slots] = shuffled[lanes, (places + showdown * needed) % sizes]
        yield block.outcome()
