"""A round's log: who did what, which card went where, and who saw it.

What a seat knows is that log with the unseen cards blanked. A typed position and a record with `?` are logs
with more blanks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, Self, TypeVar

from sim.core.moves import DRAW, EMPTY, FLIP, NO_CARD, PLACE, WITH_CARD, WITH_SLOT, Move, Verb
from sim.games.game import Game
from sim.games.registry import game_of
from sim.rules import Rules

HIDDEN = NO_CARD
"""Stands in for a card that the log does not name."""

Rival = TypeVar("Rival")
_DECISIONS = {"discard": PLACE, "swap": PLACE, "toss": PLACE, "flip": FLIP, "pass": FLIP}


class Audience(IntEnum):
    """Who has seen a card."""

    NOBODY, OWNER, EVERYONE = range(3)

    def includes(self, seat: int | None, owner: int) -> bool:
        return self >= (Audience.OWNER if seat == owner else Audience.EVERYONE)


class Standing(NamedTuple):
    """Each seat's lives or total before this round, and the rounds that follow it if their number is set."""

    by_seat: tuple[int, ...]
    rounds_left: int = 0


class Step(NamedTuple):
    """What has to be said of a move for the log to follow it.

    `card` is the one that it brings to light: drawn from the stock, turned up, or put on the pile.
    """

    seat: int
    verb: Verb
    slot: int | None = None
    card: int = HIDDEN


def step_of(rules: Rules, seat: int, decision: int, number: int, stock_size: int, drawn: int) -> Step | None:
    """Of a move's number, and the card that the mover then holds. None if it only begins a flip."""
    verb = game_of(rules).verb_of(rules, decision, number, stock_size)
    if decision == DRAW:
        return None if verb == "flip" else Step(seat, verb, None, drawn if verb == "stock" else HIDDEN)
    return Step(seat, verb, number if verb in (*WITH_SLOT, *WITH_CARD) else None)


class Event(NamedTuple):
    """One move. A flip that is a whole turn has no draw before it."""

    seat: int
    decision: int
    verb: Verb | None = None
    """None where nobody remembers it."""
    slot: int | None = None
    """Where in the hand, from 0. A discard of the card just drawn has the slot after the last."""
    card: int = HIDDEN
    """The card that was drawn or taken, then placed, or that was turned up."""
    seen_by: Audience = Audience.EVERYONE
    """Who saw that card."""
    thrown: int = HIDDEN
    """The card that went on the pile, where everyone sees it."""
    reshuffled: bool = False
    """Whether the pile was made into a new stock for this draw."""
    cleared: tuple[int, ...] = ()
    """The cards of the slot's column, top row first, if it matched and went on the pile after that."""

    @property
    def piled(self) -> tuple[int, ...]:
        """All the cards that went on the pile, in order."""
        return (self.thrown,) * (self.decision == PLACE) + self.cleared

    @property
    def move(self) -> Move:
        assert self.verb
        slot = self.slot if self.verb in WITH_SLOT else None
        return Move(self.verb, slot, self.thrown if self.verb in WITH_CARD else None)


@dataclass(frozen=True)
class Log:
    """Every joker is JOKER here, as they look alike."""

    rules: Rules
    dealt: tuple[int, ...]
    """The hands in the order of the deal, and then the first card of the pile."""
    events: tuple[Event, ...]
    hands: tuple[tuple[int, ...], ...]
    """By seat and slot, the cards after the last event."""
    seen_by: tuple[tuple[Audience, ...], ...]
    """Who has seen each of those."""
    standing: Standing | None = None
    over: bool = False
    """Whether the round has ended, which shows every hand."""
    seat: int | None = None
    """Whose knowledge this is, if it is one seat's."""
    skipped: int = 0
    """The turns before the first event, which have left no trace."""
    buried: tuple[int, ...] = ()
    """Cards that lie under the top discard, though no event tells how they got there."""
    earlier: tuple["EarlierRound", ...] = ()
    """The match's rounds before this one, which tell what kind of player each rival is."""

    @classmethod
    def of_deal(cls, rules: Rules, dealt: Sequence[int], standing: Standing | None = None) -> Self:
        last_face, players = rules.deck.last_face, len(dealt) // rules.hand_size
        cards = tuple(min(card, last_face) for card in dealt)
        hands = tuple(cards[seat:-1:players] for seat in range(players))
        seen_by = tuple(map(Audience, game_of(rules).looked_at))
        return cls(rules, cards, (), hands, (seen_by,) * players, standing)

    @property
    def game(self) -> Game:
        return game_of(self.rules)

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def first_stock(self) -> int:
        """How many cards the deal leaves."""
        return self.rules.deck_size - len(self.dealt)

    @property
    def stock_size(self) -> int:
        left = refill = self.first_stock
        for event in self.events:
            refill += len(event.cleared)
            if event.verb == "stock":
                left = (left or refill) - 1
        return left

    @property
    def moves(self) -> list[Move]:
        return [event.move for event in self.events]

    @property
    def cards(self) -> list[int]:
        """Those that have left the deck, in order."""
        return [*self.dealt, *(event.card for event in self.events if event.verb == "stock")]

    @property
    def pile(self) -> list[int]:
        return self.pile_after(len(self.events))

    def pile_after(self, count: int) -> list[int]:
        """The discards after so many events, the top one last."""
        pile = [self.dealt[-1]]
        for event in self.events[:count]:
            if event.decision != DRAW:
                pile += event.piled
            elif event.verb == "take":
                pile.pop()
            elif event.reshuffled:
                del pile[:-1]
        return pile

    def still_held(self, seat: int, count: int) -> list[int]:
        """The cards that a seat took in the first so many events, and was not seen to throw."""
        held = []
        for event in (each for each in self.events[:count] if each.seat == seat):
            if event.verb == "take" and event.card != HIDDEN:
                held.append(event.card)
            elif event.thrown in held:
                held.remove(event.thrown)
        return held

    @property
    def knocked(self) -> bool:
        return any(event.verb == "knock" for event in self.events)

    def by_seat(self, from_left: Sequence[Rival]) -> dict[int, Rival]:
        """The rivals of this log's seat, who are given in order of play from its left."""
        assert self.seat is not None
        return {(self.seat + place) % self.players: rival for place, rival in enumerate(from_left, 1)}

    def after(self, steps: Iterable[Step]) -> Self:
        """The log once these moves have been made. It takes their legality on trust."""
        events, size, face_up = list(self.events), self.rules.hand_size, self.game.face_up
        hands, seen_by = [list(hand) for hand in self.hands], [list(hand) for hand in self.seen_by]
        top = next((event.piled[-1] for event in reversed(events) if event.piled), self.dealt[-1])
        stock, last_face = self.stock_size, self.rules.deck.last_face
        for seat, verb, slot, card in steps:
            decision, hand, card = _DECISIONS.get(verb, DRAW), hands[seat], min(card, last_face)
            event = Event(seat, decision, verb)
            if verb == "stock":
                audience = Audience.EVERYONE if face_up else Audience.OWNER
                event = Event(seat, DRAW, verb, None, card, audience, HIDDEN, stock == 0)
                stock = (stock or self.first_stock + sum(len(each.cleared) for each in events)) - 1
            elif verb == "take":
                event = Event(seat, DRAW, verb, None, top)
            elif verb == "flip" and slot is not None:
                hand[slot], seen_by[seat][slot] = max(card, hand[slot]), Audience.EVERYONE
                event = Event(seat, FLIP, verb, slot, hand[slot])
            elif decision == PLACE:
                held, audience = events[-1].card, events[-1].seen_by
                cards = [*hand, held]
                if verb in WITH_CARD and slot is None and card in cards:
                    slot = cards.index(card)
                # A discard that was not known to be held came from among the unnamed cards.
                place = size if verb == "toss" else size - cards[::-1].index(HIDDEN) if slot is None else slot
                top = max(card, cards[place])
                if place < size:
                    hand[place], seen_by[seat][place] = held, audience
                event = Event(seat, PLACE, verb, slot, held, audience, top)
            if face_up and slot is not None:
                shown = [card if who else HIDDEN for card, who in zip(hand, seen_by[seat], strict=True)]
                for place in self.rules.slots_leaving(shown, slot):
                    top, hand[place] = hand[place], EMPTY
                    event = event._replace(cleared=(*event.cleared, top))
            events.append(event)
        return replace(
            self, events=tuple(events), hands=tuple(map(tuple, hands)), seen_by=tuple(map(tuple, seen_by))
        )

    def as_seen_by(self, seat: int | None) -> Self:
        """With every card blanked that this seat did not see, or with no seat, that an onlooker did not."""
        game, players = self.game, self.players

        def dealt(place: int, card: int) -> int:
            slot, owner = divmod(place, players)
            return (
                card if slot == self.rules.hand_size or (owner == seat and game.looked_at[slot]) else HIDDEN
            )

        def seen(event: Event) -> Event:
            card = event.card if event.seen_by.includes(seat, event.seat) else HIDDEN
            # Cards that are held in the hand have no place that others can see.
            slot = None if event.verb in WITH_CARD and event.seat != seat else event.slot
            return event if (card, slot) == (event.card, event.slot) else event._replace(card=card, slot=slot)

        def hand(owner: int) -> list[tuple[int, Audience]]:
            cards = zip(self.hands[owner], self.seen_by[owner], strict=True)
            shown = ((card, Audience.EVERYONE if self.over else who) for card, who in cards)
            found = [(card if who.includes(seat, owner) else HIDDEN, who) for card, who in shown]
            return sorted(found) if "discard" in game.verbs and owner != seat else found

        hands, seen_by = zip(*(zip(*hand(owner), strict=True) for owner in range(players)), strict=True)
        return replace(
            self,
            dealt=tuple(dealt(place, card) for place, card in enumerate(self.dealt)),
            events=tuple(map(seen, self.events)),
            hands=hands,
            seen_by=seen_by,
            seat=seat,
            earlier=tuple(
                EarlierRound(log.as_seen_by(None if seat is None else seats[seat]), seats)
                for log, seats in self.earlier
            ),
        )


class EarlierRound(NamedTuple):
    log: Log
    seats: tuple[int, ...]
    """For each seat of the later round, the seat that its player had in this one."""
