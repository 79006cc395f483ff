"""Works back through a log from the cards that are held at its end, to name each card where it left the deck.

Where the log leaves a move open and no strategy is to settle it, each lane makes its own guess.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sim.core.cards import JOKER
from sim.core.moves import DRAW, EMPTY, NO_MOVE, PLACE, STOCK, TAKE, WITH_CARD, WITH_SLOT
from sim.play.log import HIDDEN, Event, Log

CAST_OFF = -2
"""Stands in for an unnamed card that was thrown away and left on the pile, and so probably a poor one."""

# How one's own forgotten turn went: the odds that it changed a given slot, against changing none, and the
# chance that the card came from the pile if it is still held, or if it was thrown later.
CHANGED, TOOK_KEPT, TOOK_THROWN = 0.5, 0.35, 0.15
LAST_RESORT = 1e-9
TURNS_A_CARD = 1.5  # about the most that a round takes for each card turned up, unless players stall
WHOLE_PILE = 0.5  # Buried cards that account for this share of the turns are taken to be all that there are.

Cards = NDArray[np.int8]
Flags = NDArray[np.bool_]


class Script(NamedTuple):
    """Each array has the lanes last."""

    dealt: Cards
    moves: Cards
    """By event. NO_MOVE leaves it to the seat's strategy."""
    cards: Cards
    """By event, the card that must leave the stock. At a take, it replaces a rival's unnamed discard."""
    fits: Flags
    """Whether the guesses lead to the log's last cards."""


def number_of(log: Log, event: Event) -> int:
    """The number of an event's move, or NO_MOVE if the log does not tell it."""
    if event.verb in (None, *WITH_SLOT, *WITH_CARD):
        return NO_MOVE if event.slot is None else event.slot
    return STOCK if event.verb == "end" else log.game.events[event.decision].index(event.verb)


def unseen_slots(log: Log, index: int) -> list[int]:
    """Those whose cards the mover has not seen before an event."""
    seen = {each.slot for each in log.events[:index] if each.seat == log.events[index].seat}
    return [slot for slot, looked in enumerate(log.game.looked_at) if not looked and slot not in seen]


def same_moves(log: Log, index: int, chosen: Cards, moves: Cards) -> Flags:
    """Where a strategy's choice is an event's move. One unseen slot counts as another, as people pick any."""
    event = log.events[index]
    if event.verb in WITH_SLOT and event.slot in (unseen := unseen_slots(log, index)):
        return np.isin(np.arange(log.rules.move_count), unseen).take(chosen, mode="clip")
    return np.asarray(chosen == moves)


def toss_of(log: Log) -> int:
    """The number of the move that throws the card just drawn."""
    return len(log.game.events[PLACE]) - 1


def with_open_slots(log: Log) -> set[int]:
    """The seats of whom the log does not tell where they put each card."""
    return {each.seat for each in log.events if each.decision == PLACE and number_of(log, each) == NO_MOVE}


def script_of(log: Log, unscripted: Collection[int], lanes: int, random: Generator) -> Script:
    """The `unscripted` seats' open moves, and the cards that they lead to, are left to their strategies."""
    return _Unwinding(log, unscripted, lanes, random).run()


class _Unwinding:
    def __init__(self, log: Log, unscripted: Collection[int], lanes: int, random: Generator) -> None:
        self.log, self.unscripted, self.random, self.size = log, unscripted, random, log.rules.hand_size
        self.open = with_open_slots(log)
        self.lanes = np.arange(lanes if self.open.difference(unscripted) else 1)
        self.hands = np.array(log.hands, np.int8)[..., None].repeat(len(self.lanes), axis=2)
        for seat in self.open:
            taken = log.still_held(seat, len(log.events))[-self.size :]
            if max(log.hands[seat]) < 0 and not self._sees(seat):
                self.hands[seat, : len(taken)] = np.reshape(taken, (-1, 1))
        self.hands[list(unscripted)] = HIDDEN
        numbers = np.array([number_of(log, event) for event in log.events], np.int8)
        self.moves = numbers.reshape(-1, 1).repeat(len(self.lanes), axis=1)
        self.cards, self.draws = np.full_like(self.moves, HIDDEN), np.zeros(len(self.lanes), int)
        self.first_seen = np.tile(log.game.looked_at, (log.players, 1))
        for event in log.events:
            if event.verb == "flip":
                self.first_seen[event.seat, event.slot] = True
        self.to_learn = (self.hands != HIDDEN) & ~self.first_seen[..., None]
        self.to_learn[[not (self._sees(seat) and seat in self.open) for seat in range(log.players)]] = False
        self.hands[self.hands == EMPTY] = CAST_OFF
        holding = [event.verb for event in log.events[-1:]] == ["stock"]
        self.fewest_draws = len(log.buried) - sum(hand.count(EMPTY) for hand in log.hands) + holding
        """From the stock, to leave a pile that has room for the buried cards."""
        shown = sum(card != HIDDEN for hand in log.hands for card in hand)
        # Players who stall pass one card back and forth, which adds turns and no discards.
        turns = min(sum(event.decision == DRAW for event in log.events), TURNS_A_CARD * shown)
        whole_pile = bool(log.buried) and self.fewest_draws >= WHOLE_PILE * turns
        self.most_draws = self.fewest_draws if whole_pile else log.first_stock - 1

    def _sees(self, seat: int) -> bool:
        """Whether the log has every card that this seat knows of its own."""
        return seat == self.log.seat or self.log.game.face_up

    def run(self) -> Script:
        log, unnamed = self.log, np.full(len(self.lanes), HIDDEN, np.int8)
        # What the draw before a move must bring, and what the discard before a take must be.
        held, passed, take = unnamed, unnamed, 0
        for index, event in reversed(list(enumerate(log.events))):
            hand = self.hands[event.seat]
            if event.cleared and event.slot is not None:
                columns = self.size // len(event.cleared)
                hand[event.slot % columns :: columns] = np.reshape(event.cleared, (-1, 1))
            if event.verb == "flip":
                hand[event.slot] = np.maximum(hand[event.slot], self._piled(event.card))
            elif event.decision == PLACE:
                if event.seat not in self.unscripted:
                    held = self._unplace(index, np.where(event.thrown >= 0, event.thrown, passed))
                elif event.thrown < 0 and (passed >= 0).any():
                    self.cards[take] = np.where(passed >= 0, passed, self.cards[take])
                passed = unnamed
            elif event.decision == DRAW and event.verb not in ("knock", "end"):
                held, takes = np.where(event.card >= 0, event.card, held), self.moves[index] == TAKE
                self.cards[index], passed = np.where(takes, HIDDEN, held), np.where(takes, held, HIDDEN)
                held, take = unnamed, index
                self.draws += ~takes
        told = np.array(log.dealt, np.int8)[:, None]
        dealt = np.where(told >= 0, told, np.vstack([*self.hands.swapaxes(0, 1), self._piled(passed)]))
        return Script(dealt.astype(np.int8), self.moves, self.cards, ~self.to_learn.any(axis=(0, 1)))

    def _piled(self, cards: Cards | int) -> Cards:
        """In a face-up game, the pile's first card and an opening flip that has gone are cast-offs too."""
        return np.where(np.less(cards, 0) & self.log.game.face_up, CAST_OFF, cards).astype(np.int8)

    def _unplace(self, index: int, thrown: Cards) -> Cards:
        """Take back the card that this event placed, and return it."""
        seat = self.log.events[index].seat
        unnamed = CAST_OFF if self._sees(seat) else HIDDEN
        cards = np.vstack([self.hands[seat], np.where(thrown >= 0, thrown, unnamed).astype(np.int8)])
        told = self.moves[index, 0] != NO_MOVE
        if not told or (self.log.events[index].verb in WITH_CARD and seat in self.open):
            places = self._guess(index, cards)
            self.moves[index] = np.where(places == self.size, toss_of(self.log), places)
        else:
            places = np.minimum(self.moves[index], self.size)
            self.to_learn[seat, places[0] : places[0] + 1] = False
        held: Cards = cards[places, self.lanes]
        cards[places, self.lanes] = cards[-1]
        self.hands[seat] = cards[:-1]
        return held

    def _guess(self, index: int, cards: Cards) -> NDArray[np.intp]:
        """By lane, which card came in on this turn: one now held, or the one thrown. It sets the draw too."""
        log, draw = self.log, self.log.events[index - 1]
        awaited = np.isin(cards, log.still_held(draw.seat, index - 1))
        odds = np.ones(cards.shape)
        if draw.verb == "take" and (draw.card in (HIDDEN, JOKER) or log.rules.deck.copies[draw.card] > 1):
            odds[-1] *= LAST_RESORT**2  # The rules may forbid throwing it at once, so that may be its twin.
        if draw.card >= 0:
            odds *= np.where(cards == draw.card, 1 / LAST_RESORT**2, cards < 0)
        else:
            odds[awaited] *= LAST_RESORT**2
        if draw.verb == "stock" and (stock := _reshuffled_stock(log, index)):
            odds *= np.where(np.isin(cards, stock), 1 / LAST_RESORT, np.where(cards < 0, 1, LAST_RESORT))
        if sees := self._sees(draw.seat):
            must_learn = self._heed_sight(index, cards, awaited, odds)
        places = _chosen(odds, self.random)
        if sees:
            learns = (must_learn | (not log.game.face_up)) & ~awaited[-1] & (places < self.size)
            self.to_learn[draw.seat, places[learns], self.lanes[learns]] = False
        if draw.verb is None:
            self.moves[index - 1] = np.where(sees and self._takes(index, cards, places), TAKE, STOCK)
        return places

    def _heed_sight(self, index: int, cards: Cards, awaited: Flags, odds: NDArray[np.float64]) -> Flags:
        """A slot is seen from its first swap on. Returns the lanes that have no turn to spare for that."""
        log, seat = self.log, self.log.events[index].seat
        to_learn, own = self.to_learn[seat], [each for each in log.events[:index] if each.seat == seat]
        turns = sum(each.decision == DRAW and each.verb != "knock" for each in own)
        spent = sum(each.verb == "take" for each in own[:-1]) - (awaited[:-1] & to_learn).sum(axis=0)
        must_learn: Flags = to_learn.any(axis=0) & (to_learn.sum(axis=0) >= turns - spent)
        # Whoever shows every card went out with the latest of them.
        must_learn |= log.game.face_up & (to_learn | self.first_seen[seat, :, None]).all(axis=0)
        odds[:-1] *= CHANGED * (to_learn | self.first_seen[seat, :, None] & ~must_learn)
        # Where cards lie face up, a toss may force a flip, and any swap tells as little.
        odds[-1] *= np.where(must_learn | log.game.face_up, LAST_RESORT, 1)
        return must_learn

    def _takes(self, index: int, cards: Cards, places: NDArray[np.intp]) -> Flags:
        log, held = self.log, cards[places, self.lanes]
        thrown = (each.thrown for each in reversed(log.events[:index]) if each.decision == PLACE)
        offered = next(thrown, log.dealt[-1])
        possible = (held < 0) | (held == offered) | (offered < 0)
        likely = self.random.random(len(held)) < np.where(held < 0, TOOK_THROWN, TOOK_KEPT)
        # A large table may show more cards than the stock held, so some were passed on by way of the pile.
        earlier = sum(each.decision == DRAW for each in log.events[: index - 1])
        possible &= self.draws + earlier >= self.fewest_draws
        return np.asarray((places < self.size) & possible & (likely | (self.draws >= self.most_draws)))


def _reshuffled_stock(log: Log, index: int) -> list[int]:
    """The cards of the last reshuffle before an event."""
    last = max((place for place in range(index) if log.events[place].reshuffled), default=None)
    return [] if last is None else log.pile_after(last)[:-1]


def _chosen(odds: NDArray[np.float64], random: Generator) -> NDArray[np.intp]:
    running = np.cumsum(odds, axis=0)
    return np.asarray((running[:-1] <= random.random(odds.shape[1]) * running[-1]).sum(axis=0))
