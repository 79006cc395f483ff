"""Which moves can never do better than another, whatever the rivals hold and however they play.

That can be told only where a move ends the round before a rival moves again. Until then a worse hand may pay,
by keeping a card from them. So the moves are compared by the player's own final score, deal by deal.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from lab.advice.deals import card_scores
from lab.advice.game_advice import Floats, positions_of
from sim.core.moves import FLIP, PLACE, Move
from sim.play.belief.sampler import NoDeal, sample
from sim.play.log import Log
from sim.play.open_block import OpenBlock
from sim.play.position import Position

BLOCKS = 4  # enough deals that two given cards, such as both jokers, turn up in two given slots


def dominators(log: Log, block: OpenBlock, moves: Mapping[Move, tuple[int, ...]]) -> dict[Move, list[Move]]:
    """For each move, those that do as well on every deal and better on some. `block` fits the log."""
    finals = {move: scores for move in moves if (scores := _final_scores(block, moves[move])) is not None}
    for more in _any_deals(log, block.position(0)) if len(finals) > 1 else ():
        added = {move: _final_scores(more, moves[move]) for move in finals}
        finals = {move: np.hstack([finals[move], new]) for move, new in added.items() if new is not None}
    never_worse = positions_of(log.rules).never_worse

    def covers(move: Move, other: Move) -> bool:
        return any(never_worse(scores, finals[other]).all() for scores in finals[move])

    def dominates(move: Move, other: Move) -> bool:
        return other in finals and covers(move, other) and not covers(other, move)

    return {move: [other for other in finals if dominates(other, move)] for move in moves}


def _any_deals(log: Log, position: Position) -> Iterator[OpenBlock]:
    for seed in range(BLOCKS):
        with suppress(NoDeal):
            block = sample(log, {}, [seed]).block
            positions_of(log.rules).add_rare_deals(block, position, np.random.default_rng(seed))
            yield block


def _final_scores(block: OpenBlock, numbers: tuple[int, ...]) -> Floats | None:
    """The mover's score by way of finishing the turn and by lane, or None if the round may go on.

    The lanes come twice, with and without any penalty, as it can make different layouts score alike.
    """
    seat, turn, after = block.seat, block.turn, block.copy()
    for number in numbers:
        after.play(number)
    if after.over:
        return np.hstack([after.outcome().scores[:, seat], card_scores(after)[:, seat]])[None]
    if after.turn != turn or after.decision not in (PLACE, FLIP) or not after.moving.all() or not turn:
        return None
    ways = []
    for way in np.flatnonzero(after.legal().all(axis=0)):
        if (scores := _final_scores(after, (int(way),))) is None:
            return None
        ways.append(scores[:1])  # Turning a card up changes no score.
    return np.vstack(ways)
