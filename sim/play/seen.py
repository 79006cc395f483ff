"""All that the seat to move may know. It is made from that seat's log, so it holds no hidden card."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.core.cards import card_name
from sim.core.moves import JUST_FLIP, PLACE
from sim.formats.parsing import whole_number
from sim.games.game import View
from sim.jit.lanes import LANES
from sim.play.belief.sampler import any_deals
from sim.play.block import Block
from sim.play.log import HIDDEN, Log
from sim.play.position import check_seed
from sim.strategies.rivals import Against, find_rivals

FEWEST_IMAGINED = 256  # Fewer take hardly less time, and leave too few once the misfits are dropped.


class SeenMove(NamedTuple):
    """A move as one seat saw it."""

    seat: int
    move: str
    """In the words of a record."""
    card: str | None
    """The card that it drew, took, turned up or put on the pile; None if there was none to see."""
    top: str | None
    """The top discard before the move; None while the mover holds it."""


class Seen:
    """What a seat knows: its `view`, the `history` of the round, and the numbers of its `legal` moves.

    Two are equal if they differ only in `view.random`, which is a coin and says nothing of the round.
    """

    def __init__(self, view: View, legal: Sequence[int], log: Log, decision: int) -> None:
        self.view, self.legal, self._log, self._decision = view, tuple(legal), log, decision

    @cached_property
    def history(self) -> tuple[SeenMove, ...]:
        """Every move of the round so far, in order."""
        moves, top = [], self._log.dealt[-1]
        for event in self._log.events:
            card = event.thrown if event.decision == PLACE else event.card
            moves.append(SeenMove(event.seat, event.move, _name(card), _name(top)))
            top = event.piled[-1] if event.piled else HIDDEN if event.verb == "take" else top
        return tuple(moves)

    def imagine(self, count: int, seed: int, *, against: Against | None = None) -> Block:
        """A block of `count` rounds at this very decision, with the unseen cards dealt at random.

        If the rivals are taken to play `against`, one strategy for all or one each from the left, a deal
        comes as often as their moves suggest.
        """
        log, count = self._log, whole_number(count, "The number of deals to imagine", 1, LANES)
        rivals = {} if against is None else log.by_seat(find_rivals(log.rules, against, log.players).seats)
        block = any_deals(log, rivals, [check_seed(seed)], LANES if rivals else max(count, FEWEST_IMAGINED))
        if count < block.lanes:
            block = block.select(
                np.arange(count) * block.lanes // count
            )  # Copies of a deal lie side by side.
        if block.decision != self._decision:  # A flip as a whole turn is logged once its slot is chosen.
            block.play(JUST_FLIP)
        return Block._around(block)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Seen) and (self._log, self._decision) == (other._log, other._decision)

    def __hash__(self) -> int:
        return hash((self._log, self._decision))

    def __repr__(self) -> str:
        return f"<What seat {self._log.seat} has seen of {self._log.rules} in {len(self._log.events)} moves>"


def _name(card: int) -> str | None:
    return None if card == HIDDEN else card_name(card)
