"""A move, and the numbers that stand for decisions, moves and endings."""

from typing import Literal, Self

from sim.core.cards import card_name

NOBODY = -1
NO_CARD = -1
EMPTY = -3  # the card, and the rank, in a slot whose column has left
NO_MOVE = -1
TURN_LIMIT = 200

# A lane's phase. The first three are also the decisions: a lane moves when its phase is the block's decision.
DRAW, PLACE, FLIP, WAIT, OVER = range(5)

# Moves at a draw. Once Scat's stock has run out, STOCK is the move called `end`.
STOCK, TAKE, KNOCK = range(3)
JUST_FLIP = 3  # Golf with cards face up: draw nothing, and go on to a flip

# A discard, swap or flip is the slot's number, from 0, or one of these.
DRAWN = 3  # Scat: discard the card just drawn
TOSS = 6  # Golf with up to six cards: the same. With more, it is the number after the last slot's.
PASS = TOSS  # decline the flip after a toss

ENDINGS = ("knock", "thirty_one", "stock", "all_up", "turn_limit")
BY_KNOCK, BY_THIRTY_ONE, BY_STOCK, BY_ALL_UP, BY_TURN_LIMIT = range(5)

Verb = Literal["stock", "take", "knock", "end", "discard", "swap", "toss", "flip", "pass"]
WITH_SLOT, WITH_CARD = ("swap", "flip"), ("discard",)


class Move(str):
    """A move as a record spells it, such as `swap 2` or `discard 10C`, with its parts. Slots count from 0."""

    verb: Verb
    slot: int | None
    card: int | None

    def __new__(cls, verb: Verb, slot: int | None = None, card: int | None = None) -> Self:
        named = card_name(card) if card is not None else slot + 1 if slot is not None else ""
        move = super().__new__(cls, f"{verb} {named}".rstrip())
        move.verb, move.slot, move.card = verb, slot, card
        return move

    def __reduce__(self) -> tuple[type["Move"], tuple[Verb, int | None, int | None]]:
        return Move, (self.verb, self.slot, self.card)

    @property
    def lacks_slot(self) -> bool:
        """A flip that is a whole turn takes two decisions, and the first names no slot."""
        return self.verb in WITH_SLOT and self.slot is None
