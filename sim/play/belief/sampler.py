"""Deals that fit a log, each as often as the rivals' strategies make it likely.

This is a particle filter with one lane for each particle. It replays the log with hidden cards drawn at
random, weights each lane by the chance that a rival moves as they did, and resamples as it goes. A lane also
holds each rival's member of a mix, so kinds and cards are inferred together.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.cards import JOKER
from sim.core.errors import InputError
from sim.core.moves import DRAW, FLIP, JUST_FLIP, KNOCK, NO_CARD, NO_MOVE, PASS, PLACE, STOCK, TAKE
from sim.engine.dealing import CARDS_A_ROW
from sim.engine.state import DECK_ROWS
from sim.jit.lanes import LANES
from sim.play.belief.script import CAST_OFF, Cards, Flags, same_moves, script_of, toss_of, with_open_slots
from sim.play.log import Event, Log
from sim.play.open_block import OpenBlock
from sim.strategies.strategy import Player

# Jokers are alike, so cards are counted by face, the last being any joker.
FACES = JOKER + 1
# A card that a rival shows later is dealt to them this much more often, or few lanes would ever hold it.
# The favour is the same for every lane that lives to show the card, so it leaves no bias.
FAVOUR = 12
RELUCTANCE = 20  # how much less often a cast-off is a card that its holder would keep
# The chance of a move by a strategy with `rare_moves` is its share of this many tosses of the coin.
TOSSES = 16
# Every move keeps this much chance. A mix stands for people, who are never quite like any of its members.
SLIP, PERSONS_SLIP = 1e-7, 0.005
MOST_TRIES = 100
SURPRISE = 1e-3  # a move that fewer of the deals explain

Weights = NDArray[np.float64]


class Belief(NamedTuple):
    """Equally likely lanes at the log's end, and whether hardly any deal explains some rival's move."""

    block: OpenBlock
    surprised: bool


class NoDeal(InputError):
    """No lane could follow the log."""


def tosses_for(player: Player) -> int:
    """One toss weighs a deal rightly on average, but would leave few deals to explain a rare move."""
    return TOSSES if player.strategy.rare_moves else 1


def slip_of(player: Player) -> float:
    return PERSONS_SLIP if player.strategy.rare_moves and len(player.members) > 1 else SLIP


def sample(
    log: Log,
    rivals: Mapping[int, Player],
    seed: Sequence[int],
    lanes: int = LANES,
    would_keep: Flags | bool = False,
) -> Belief:
    """One independent run of the filter. The moves of the `rivals`, by seat, are evidence about their cards.

    For any other seat, every way to have made its moves is as likely as another. `would_keep` says, by card,
    whether the log's own seat is unlikely to have thrown it on a turn that the log leaves open.
    """
    return _Filter(log, {} if log.game.face_up else rivals, seed, lanes, would_keep).run()


def any_deals(log: Log, rivals: Mapping[int, Player], seed: Sequence[int], lanes: int = LANES) -> OpenBlock:
    """Deals that fit a log, as these rivals make them likely. If none follows their play, all are alike."""
    for attempt in range(MOST_TRIES):
        with suppress(NoDeal):
            return sample(log, {} if attempt else rivals, [*seed, attempt], LANES if attempt else lanes).block
    return sample(log, {}, seed).block


class _Filter:
    def __init__(
        self,
        log: Log,
        rivals: Mapping[int, Player],
        seed: Sequence[int],
        lanes: int,
        would_keep: Flags | bool,
    ) -> None:
        self.log, self.rivals, self.random = log, rivals, np.random.default_rng(seed)
        self.lanes, self.toss, self.surprised = np.arange(lanes), toss_of(log), False
        self.unscripted = with_open_slots(log).intersection(rivals)
        self.script = script_of(log, self.unscripted, lanes, self.random)
        self.line = self.lanes % len(self.script.fits)
        """By lane, its column of the script."""
        self.weights = self.script.fits[self.line].astype(np.float64)
        self.cast_off = np.where(would_keep, 1, np.full(FACES, RELUCTANCE)).astype(np.int16)
        deck = np.array([log.rules.decks] * JOKER + [log.rules.jokers], np.int8)
        self.free = self._less_named(deck[:, None], 0, self.script.dealt)
        """By face and lane, the cards of the stock that the script has no use for."""
        dealt = self.script.dealt[:, self.line]
        for place, cards in enumerate(dealt):
            self._fill(cards, place % log.players if place + 1 < len(dealt) else None, 0)
        by_seat, left = log.standing or (None, 0)
        self.block = OpenBlock(
            log.rules, log.players, self._seed(), lanes, cards=dealt.T, standing=by_seat, rounds_left=left
        )
        for seat, player in rivals.items():
            self.block.members(seat, player)

    def _seed(self) -> int:
        return int(self.random.integers(2**63))

    def run(self) -> Belief:
        for index, event in enumerate(self.log.events):
            self._catch_up(event)
            self._resample(always=False)
            if event.decision == DRAW:
                self._draw(index, event)
            elif event.decision == PLACE:
                self._place(index, event)
            else:
                self.block.play(self.script.moves[index, self.line])
        self._catch_up(None)
        for seat in self.unscripted:
            for card in self.log.hands[seat]:
                self.weights *= card < 0 or self._holds(seat, card)
        self._resample(always=True, over=self.log.over)
        self.block.reseed(self._seed())
        return Belief(self.block, self.surprised)

    def _catch_up(self, event: Event | None) -> None:
        """Make the moves that lead to an event but are not in the log."""
        block, last = self.block, self.log.events[-1:]
        guessed_toss = event.decision == DRAW if event else bool(last) and last[0].verb is None
        if block.decision == FLIP and block.turn and guessed_toss:
            self.weights *= ~block.moving | block.legal()[:, PASS]
            self._resample(always=True)
            self.block.play(PASS)
        elif block.decision == DRAW and block.turn == 1:
            block.skip_turns(self.log.skipped)
        if event and event.decision == FLIP and self.block.decision == DRAW:
            self.block.play(JUST_FLIP)

    def _less_named(self, stock: Cards, start: int, also: Cards | None = None) -> Cards:
        """A stock, by face and lane, without the cards that the script takes from it before any reshuffle."""
        events, lines = self.log.events, len(self.script.fits)
        end = next((at for at in range(start + 1, len(events)) if events[at].reshuffled), len(events))
        cards = self.script.cards[start:end] if also is None else np.vstack([also, self.script.cards[:end]])
        places = (cards.astype(np.intp) * lines + np.arange(lines))[cards >= 0]
        named = np.bincount(places, minlength=FACES * lines).reshape(FACES, lines).astype(np.int8)
        free: Cards = stock - named.take(self.line, axis=1)
        self.weights *= (free >= 0).all(axis=0)
        return free.clip(0)

    def _appeal(self, seat: int | None, start: int) -> NDArray[np.int16]:
        """By face, how often a hidden card of this seat is to be that, given who shows it from `start` on."""
        log, shown = self.log, list[tuple[int, int]]()
        if log.rules.decks == 1:
            shown = [(each.seat, each.thrown) for each in log.events[start:] if each.decision == PLACE]
            shown += [(owner, card) for owner, hand in enumerate(log.hands) for card in hand]
        own = [card for owner, card in shown if owner == seat]
        shows_all = seat in self.unscripted and bool(own) and all(0 <= card < JOKER for card in own)
        appeal = np.full(FACES, not shows_all, np.int16)
        for owner, card in reversed(shown):
            if owner in self.unscripted and 0 <= card < JOKER:
                appeal[card] = FAVOUR * (owner == seat)
        return appeal

    def _fill(self, cards: Cards, seat: int | None, start: int, wanted: Flags | bool = True) -> None:
        """Put a free card in the place of each one that is unnamed and `wanted`."""
        wanted = wanted & (cards < 0)
        if not wanted.any():
            return
        running = self.free * self._appeal(seat, start)[:, None]
        if (cast_off := cards == CAST_OFF).any():
            running *= self.cast_off[:, None]  # One seat's unnamed cards are all cast-offs, or face down.
            running[:, ~cast_off] //= self.cast_off[:, None]
        elif (
            seat in self.unscripted and start and (due := self.log.events[start:][:1]) and due[0].thrown >= 0
        ):
            # A seat that is about to throw a card that it does not hold can only be drawing it.
            its_own = running[due[0].thrown].copy()
            running *= self._holds(seat, due[0].thrown)
            running[due[0].thrown] = its_own
        for face in range(1, FACES):  # several times faster than cumsum along this axis
            running[face] += running[face - 1]
        aim = (self.random.random(len(cards)) * running[-1]).astype(np.int16)
        chosen = (running[:-1] <= aim).sum(axis=0, dtype=np.int8)
        stock = self.block.row("stock_size") if start else 1
        chance = running[-1] / np.where(stock, stock, self.log.first_stock) if seat in self.rivals else 1
        self.weights *= np.where(wanted, chance * (running[-1] > 0), 1)
        wanted &= running[-1] > 0
        cards[:] = np.where(wanted, chosen, np.maximum(cards, NO_CARD))
        self.free[chosen, self.lanes] -= wanted

    def _holds(self, seat: int, card: int) -> Flags:
        return np.asarray((np.minimum(self.block.row("hand")[:, seat].T, JOKER) == card).any(axis=0))

    def _draw(self, index: int, event: Event) -> None:
        if event.verb == "knock":
            self.weights *= self.block.legal()[:, KNOCK]
            if not self.weights.any():
                raise NoDeal(f"Under these rules the rival cannot have knocked on turn {self.block.turn}.")
            self._resample(always=True)
        block, moves = self.block, self.script.moves[index, self.line]
        if player := self.rivals.get(event.seat):
            chosen = block.choices(player, tosses_for(player) if event.verb else 1)
            if event.verb is None:
                due = self.log.events[index + 1].thrown
                takes = (chosen[0] == TAKE) & (due < 0 or self._holds(event.seat, due))
                moves = np.where(takes, TAKE, STOCK).astype(np.int8)
            self._judge(player, chosen == moves)
        if event.reshuffled:
            self.free = self._less_named(self._pile(), index)
        if event.verb not in ("knock", "end"):
            cards = self.script.cards[index, self.line]
            self._exchange_top(np.flatnonzero((moves == TAKE) & (cards >= 0)), cards)
            self._fill(cards, event.seat, index + 1, moves == STOCK)
            block.stack_next(np.maximum(cards, NO_CARD))
        block.play(moves)

    def _pile(self) -> Cards:
        """By face and lane, all that lies below the top discard once the stock is empty."""
        block, rules = self.block, self.log.rules
        pile = np.array([rules.decks] * JOKER + [rules.jokers], np.int8)[:, None].repeat(block.lanes, axis=1)
        for cards in (block.row("top"), *block.row("hand").reshape(block.lanes, -1).T):
            pile[np.minimum(cards, JOKER), self.lanes] -= 1
        return pile

    def _exchange_top(self, lanes: NDArray[np.intp], cards: Cards) -> None:
        """In these lanes, let the top discard and a card of the stock change places."""
        if not len(lanes):
            return
        stock, top = self.block.row("stock"), self.block.row("top")
        for card, was_there in ((cards[lanes], 1), (top[lanes], 0)):
            row, bit = np.divmod(card, CARDS_A_ROW)
            row += DECK_ROWS * (stock[lanes, row] >> bit & 1 != was_there) * (self.log.rules.decks > 1)
            stock[lanes, row] ^= (1 << bit).astype(np.uint8)
        self.free[np.minimum(top[lanes], JOKER), lanes] += 1
        top[lanes] = cards[lanes]

    def _place(self, index: int, event: Event) -> None:
        block, moves = self.block, self.script.moves[index, self.line]
        may_toss, player = block.legal()[:, self.toss], self.rivals.get(event.seat)
        if player:
            told = event.thrown >= 0 or event.verb is not None
            chosen = block.choices(player, tosses_for(player) if told else 1).clip(0, self.toss)
            if event.seat not in self.unscripted:
                person = slip_of(player) > SLIP
                self._judge(player, same_moves(self.log, index, chosen, moves) if person else chosen == moves)
            elif event.thrown < 0:
                # A strategy that would not have taken the card may want to toss it, which is not allowed.
                moves = np.where(may_toss | (chosen[0] != self.toss), chosen[0], 0)
            else:
                throws = np.full((self.toss + 1, block.lanes), NO_MOVE, np.int8)
                throws[: self.log.rules.hand_size] = block.row("hand")[:, event.seat].T
                throws[self.toss] = np.where(may_toss, block.row("drawn"), NO_MOVE)
                fitting = np.minimum(throws, JOKER) == event.thrown
                self.weights *= fitting.any(axis=0)
                agrees = fitting[chosen, self.lanes]
                agreed = chosen[agrees.argmax(axis=0), self.lanes]
                moves = np.where(agrees.any(axis=0), agreed, fitting.argmax(axis=0))
                self._judge(player, agrees)
        allowed = may_toss | (moves != self.toss)
        self.weights *= allowed
        block.play(moves * allowed)

    def _judge(self, player: Player, agrees: Flags) -> None:
        """`agrees` is by toss and lane."""
        chance = agrees.sum(axis=0, dtype=np.uint8) / len(agrees)
        self.surprised |= bool((self.weights * chance).sum() < SURPRISE * self.weights.sum())
        self.weights *= chance + slip_of(player)

    def _resample(self, *, always: bool, over: bool = False) -> None:
        """Give every lane the same weight again, by systematic resampling, once the weights are uneven."""
        weights = self.weights = self.weights * (over | ~self.block.finished)
        if not (total := weights.sum()):
            raise NoDeal(
                f"No deal leads here: the round cannot get past turn {max(self.block.turn - 1, 1)}. "
                "Check the turn and the rivals' cards."
            )
        weights /= total
        if weights.min() == weights.max() or not (always or (weights**2).sum() * len(weights) > 2):
            return
        survivors = np.flatnonzero(weights)
        marks = (self.lanes + self.random.random()) / len(weights)
        places = np.searchsorted(np.cumsum(weights[survivors]), marks, side="right")
        chosen = survivors[np.minimum(places, len(survivors) - 1)]
        self.block, self.line, self.free = self.block.select(chosen), self.line[chosen], self.free[:, chosen]
        self.block.reseed(self._seed())
        self.weights = np.ones(len(weights))
