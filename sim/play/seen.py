"""All that the seat to move may know. It is made from a story, so it has no hidden card to give away."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sim.core.cards import card_name
from sim.games.game import View
from sim.games.registry import game_of
from sim.play.story import HIDDEN, Story

if TYPE_CHECKING:
    from sim.play.block import Block
    from sim.strategies.roster import StrategySpec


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

    def __init__(
        self,
        view: View,
        legal: Sequence[int],
        story: Story,
        decision: int,
        standing: Sequence[int] | None,
        rounds_left: int,
    ) -> None:
        self.view, self.legal = view, tuple(legal)
        self._story, self._decision = story, decision
        self._standing = None if standing is None else (tuple(standing), rounds_left)

    @cached_property
    def history(self) -> tuple[SeenMove, ...]:
        """Every move of the round so far, in order."""
        return tuple(_moves_seen(self._story))

    def imagine(self, count: int, seed: int, *, against: "StrategySpec | None" = None) -> "Block":
        """A block of `count` rounds at this very decision, with the unseen cards dealt at random.

        If the rivals are taken to play the strategy `against`, a deal comes as often as their moves suggest.
        """
        from sim.play.block import imagined  # here, as blocks in turn import this module

        return imagined(self._story, self._decision, self._standing, count, seed, against)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Seen) and self._knowledge() == other._knowledge()

    def __hash__(self) -> int:
        return hash(self._knowledge())

    def _knowledge(self) -> tuple[object, ...]:
        return self._story, self._decision, self._standing

    def __repr__(self) -> str:
        story = self._story
        return f"<What seat {story.seat} has seen of {story.rules} in {len(story.steps)} moves>"


def _name(card: int) -> str | None:
    return None if card == HIDDEN else card_name(card)


def _moves_seen(story: Story) -> Iterator[SeenMove]:
    """A story names a card from the start if it is ever shown. Here it is named when it is shown."""
    hands = [list(story.dealt[seat : -1 : story.players]) for seat in range(story.players)]
    top, held, face_up = story.dealt[-1], HIDDEN, game_of(story.rules).face_up
    for step in story.steps:
        move, card, before = step.move or f"discard {_name(step.throws or 0)}", HIDDEN, top
        verb, _, slot = move.partition(" ")
        if verb == "stock":
            held = step.card
            card = held if face_up or step.seat == story.seat else HIDDEN
        elif verb == "take":
            card, held, top = top, top, HIDDEN
        elif verb == "flip":
            card = hands[step.seat][int(slot) - 1]
        elif verb == "swap":
            card = top = hands[step.seat][int(slot) - 1]
            hands[step.seat][int(slot) - 1] = held
        elif step.phase == "place":
            card = top = held if step.throws is None else step.throws
        yield SeenMove(step.seat, move, _name(card), _name(before))
