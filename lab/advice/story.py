"""A round so far, as one seat knows it. It holds no card that the seat has not seen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sim.cards import parse_card
from sim.rules import Rules

if TYPE_CHECKING:
    from sim.round import Round

# What stands in for a card that the story does not name.
HIDDEN = -1
CAST_OFF = -2  # One that its holder went on to throw away, and so probably a poor one.


@dataclass(frozen=True)
class Step:
    """One move.

    Without a `move` it is whichever puts `throws` on the pile, or failing that the strategy's own choice.
    `card` is what a draw from the stock brings. `judged` says that the move is evidence about hidden cards.
    Scat's places are spelled as in Golf: `swap SLOT`, or `toss` for the card just drawn.
    """

    seat: int
    phase: str
    move: str | None = None
    card: int = HIDDEN
    throws: int | None = None
    judged: bool = False


@dataclass(frozen=True)
class Story:
    """`dealt` is the hands in the order of the deal, then the first card of the pile.

    `kept` names cards that rivals must not throw at a step that leaves the choice to them.
    """

    rules: Rules
    players: int
    seat: int
    dealt: tuple[int, ...]
    steps: tuple[Step, ...]
    kept: frozenset[int] = frozenset()

    @property
    def deck_size(self) -> int:
        return 52 + self.rules.jokers


def story_of(round_: "Round") -> Story:
    """What the seat to move has seen of a round."""
    rules, players, me = round_.rules, round_.players, round_.seat
    cards = [parse_card(name) for name in round_.cards]
    size, secret = rules.hand_size, rules.game != "golf6"

    # Cards are followed by their place in the order of the deck.
    hands = [list(range(seat, players * size, players)) for seat in range(players)]
    top = drawn = last_dealt = players * size
    seen = {top, *{"scat": hands[me], "golf4": hands[me][2:], "golf6": []}[rules.game]}
    told: list[tuple[Step, int | None]] = []
    for seat, move in zip(round_.movers, round_.moves, strict=True):
        word, _, target = move.partition(" ")
        judged = secret and seat != me
        if word == "discard":
            told.append((Step(seat, "place", throws=parse_card(target), judged=judged), None))
            continue
        phase = {"flip": "flip", "swap": "place", "toss": "place"}.get(word, "draw")
        if word == "stock":
            drawn = last_dealt = last_dealt + 1
            if seat == me or not secret:
                seen.add(drawn)
        elif word == "take":
            drawn = top
        elif word == "flip":
            seen.add(hands[seat][int(target) - 1])
        elif phase == "place":
            top = drawn
            if word == "swap":
                top, hands[seat][int(target) - 1] = hands[seat][int(target) - 1], drawn
            seen.add(top)
        told.append((Step(seat, phase, move, judged=judged), drawn if word == "stock" else None))

    def name(place: int | None) -> int:
        return cards[place] if place is not None and place in seen else HIDDEN

    steps = [Step(s.seat, s.phase, s.move, name(place), s.throws, s.judged) for s, place in told]
    return Story(rules, players, me, tuple(map(name, range(players * size + 1))), tuple(steps))
