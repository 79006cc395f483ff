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
from sim.core.moves import DRAW, EMPTY, FLIP, JUST_FLIP, KNOCK, NO_CARD, NO_MOVE, PLACE, STOCK, TAKE
from sim.jit.lanes import LANES
from sim.play.belief.script import (
    CAST_OFF,
    Cards,
    Flags,
    Script,
    same_moves,
    script_of,
    toss_of,
    with_open_slots,
)
from sim.play.log import Event, Log
from sim.play.open_block import OpenBlock
from sim.strategies.strategy import Player

# A card that a rival shows later is dealt to them this much more often, or few lanes would ever hold it.
# The favour is the same for every lane that lives to show the card, so it leaves no bias.
FAVOUR = 12
RELUCTANCE = 20  # how much less often a cast-off is a card that its holder would keep
# The chance of a move by a strategy with `rare_moves` is its share of this many tosses of the coin.
TOSSES = 8
# Every move keeps this much chance. A mix stands for people, who are never quite like any of its members.
SLIP, PERSONS_SLIP = 1e-7, 0.005
WATCHERS_SLIP = 0.02  # for a strategy that may have gone by moves of which the lanes hold only guesses
MOST_TRIES = 100
UNEVEN = 1.5  # Weights are uneven once their lanes are worth this many times fewer equal ones.
MOST_OFFERS = 4
GUESSES = 128  # at open moves that say nothing of the rivals' hidden cards, which the lanes then share
SURPRISE = 1e-3  # a move that fewer of the deals explain

Weights = NDArray[np.float64]
Lanes = NDArray[np.intp]


class Belief(NamedTuple):
    """Equally likely lanes at the log's end, and whether hardly any deal explains some rival's move."""

    block: OpenBlock
    surprised: bool


class NoDeal(InputError):
    """No lane could follow the log."""


def tosses_for(player: Player) -> int:
    """One toss weighs a deal rightly on average, but would leave few deals to explain a rare move."""
    return TOSSES if player.strategy.rare_moves else 1


def slip_of(player: Player, past_guessed: bool = False) -> float:
    """`past_guessed` says that the log leaves open what the player saw its own seat do."""
    if player.strategy.rare_moves and len(player.members) > 1:
        return PERSONS_SLIP
    return WATCHERS_SLIP if past_guessed and not player.strategy.can_play_bare(player.game) else SLIP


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
        self.script = script_of(
            log, self.unscripted, GUESSES if rivals or log.game.face_up else lanes, self.random
        )
        self.line = self.lanes % len(self.script.fits)
        """By lane, its column of the script."""
        self.weights = self.script.fits[self.line].astype(np.float64)
        self.before_turn = self.weights
        guessed = any(
            event.seat == log.seat and event.verb is None for event in log.events if event.decision == DRAW
        )
        self.slips = {player: slip_of(player, guessed) for player in rivals.values()}
        self.deck, self.last_face = np.array(log.rules.deck.copies, np.int8), log.rules.deck.last_face
        self.first_face = int(np.flatnonzero(self.deck)[0])
        self.free = self._less_named(self.deck[:, None], 0, self.script.dealt)
        """By face and lane, the cards of the stock that the script has no use for."""
        self._name_cast_offs(would_keep)
        dealt = self.script.dealt.take(self.line, axis=1)
        for place, cards in enumerate(dealt):
            self._fill(cards, place % log.players if place + 1 < len(dealt) else None, 0)
        by_seat, left = log.standing or (None, 0)
        self.block = OpenBlock(
            log.rules,
            log.players,
            self._seed(),
            lanes,
            cards=np.maximum(dealt, NO_CARD).T,
            standing=by_seat,
            rounds_left=left,
        )
        for seat, player in rivals.items():
            self.block.members(seat, player)
        self.keeps_columns = not any(event.cleared for event in log.events)
        """Guessed cards must not clear a column, so those that have left stay until the replay is over."""
        if self.keeps_columns:
            self.block.play_by(log.rules.keeping_columns)

    def _name_cast_offs(self, would_keep: Flags | bool) -> None:
        """They come first. Otherwise the hidden cards would be too poor, as the good ones are on show."""
        if any(event.reshuffled for event in self.log.events) or not any(
            CAST_OFF in part for part in self.script
        ):
            return
        self.script = Script._make(part.take(self.line, axis=-1) for part in self.script)
        self.line = self.lanes
        appeal = np.where(would_keep, 1, RELUCTANCE).astype(np.int16) * self._appeal(None, 0)
        self._bury()
        for cards in (*self.script.dealt, *self.script.cards):
            if (wanted := cards == CAST_OFF).any():
                self._pick(cards, wanted, self.free * appeal[:, None])

    def _bury(self) -> None:
        """The first cast-offs are the cards that the log says are in the pile."""
        buried, named = np.array([*self.log.buried, CAST_OFF], np.int8), np.zeros_like(self.lanes)
        for cards in (*self.script.dealt, *self.script.cards) if self.log.buried else ():
            wanted = (cards == CAST_OFF) & (named < len(self.log.buried))
            cards[wanted] = buried[named[wanted]]
            named += wanted
        np.subtract.at(self.free, buried[:-1], 1)
        self.weights *= (self.free >= 0).all(axis=0)
        self.free = np.maximum(self.free, 0)

    def _seed(self) -> int:
        return int(self.random.integers(2**63))

    def run(self) -> Belief:
        self._resample(over=self.log.over)
        for index, event in enumerate(self.log.events):
            self._catch_up(event)
            if event.decision == DRAW:
                self._draw(index, event)
            elif event.decision == PLACE:
                self._place(index, event)
            else:
                self.block.play(self.script.moves[index, self.line])
            if (event.decision != DRAW or event.verb in ("knock", "end")) and index + 1 < len(
                self.log.events
            ):
                self._resample(seat=event.seat if event.seat in self.rivals else None)
        self._catch_up(None)
        for seat in with_open_slots(self.log):
            for card in self.log.hands[seat]:
                self.weights *= card < 0 or self._holds(seat, card)
        last = self.log.events[-1].seat if self.log.events and self.block.decision == DRAW else None
        self._resample(always=True, over=self.log.over, seat=last if last in self.rivals else None)
        self.block.reseed(self._seed())
        if self.keeps_columns:
            self.block.play_by(self.log.rules)
            self.block.empty_slots(np.equal(self.log.hands, EMPTY))
        return Belief(self.block, self.surprised)

    def _catch_up(self, event: Event | None) -> None:
        """Make the moves that lead to an event but are not in the log."""
        block, last = self.block, self.log.events[-1:]
        guessed_toss = event.decision == DRAW if event else bool(last) and last[0].verb is None
        if block.decision == FLIP and block.turn and guessed_toss:
            self.weights *= ~block.moving | block.legal()[:, self.toss]
            self._resample(always=True)
            self.block.play(self.toss)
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
        named = np.bincount(places, minlength=len(stock) * lines).reshape(-1, lines).astype(np.int8)
        free: Cards = stock - named.take(self.line, axis=1)
        self.weights *= (free >= 0).all(axis=0)
        return np.maximum(free, 0)

    def _appeal(self, seat: int | None, start: int) -> NDArray[np.int16]:
        """By face, how often a hidden card of this seat is to be that, given who shows it from `start` on."""
        log = self.log
        if not self.unscripted:
            return np.ones(len(self.deck), np.int16)
        shown = [(each.seat, each.thrown) for each in log.events[start:] if each.decision == PLACE]
        shown += [(owner, card) for owner, hand in enumerate(log.hands) for card in hand]
        own = [card for owner, card in shown if owner == seat]
        shows_all = seat in self.unscripted and bool(own) and all(0 <= card < JOKER for card in own)
        appeal = np.full(len(self.deck), not shows_all, np.int16)
        for owner, card in reversed(shown):
            if owner in self.unscripted and card >= 0 and (owner == seat or self.deck[card] == 1):
                appeal[card] = FAVOUR * (owner == seat)
        return appeal

    def _fill(self, cards: Cards, seat: int | None, start: int, wanted: Flags | bool = True) -> None:
        """Put a free card in the place of each one that is unnamed and `wanted`."""
        wanted = wanted & (cards < 0)
        if not wanted.any():
            return
        appeal, placing = self._appeal(seat, start), self.log.events[start : start + bool(start)]
        running = self.free * appeal[:, None]
        if seat in self.unscripted and placing and (due := placing[0].thrown) >= 0:
            # A seat that is about to throw a card that it does not hold can only be drawing it.
            its_own = running[due].copy()
            running *= self._holds(seat, due)
            running[due] = its_own
        odds = self._pick(cards, wanted, running)
        if seat in self.rivals:
            stock = self.block.row("stock_size") if start else 1
            self.weights *= np.where(wanted, odds / np.where(stock, stock, self.log.first_stock), 1)

    def _pick(self, cards: Cards, wanted: Flags, running: NDArray[np.int16]) -> NDArray[np.int16]:
        """Draw the `wanted` cards by these odds, by face and lane, and return the sum of each lane's."""
        for face in range(self.first_face, self.last_face):  # several times faster than cumsum
            running[face + 1] += running[face]
        aim = (self.random.random(len(cards)) * running[-1]).astype(np.int16)
        chosen = (running[:-1] <= aim).view(np.int8).sum(axis=0, dtype=np.int8)
        found = wanted & (running[-1] > 0)
        self.weights *= found | ~wanted
        cards[:] = np.where(found, chosen, np.where(wanted, NO_CARD, cards))
        self.free[chosen, self.lanes] -= found
        return np.asarray(running[-1])

    def _holds(self, seat: int, card: int) -> Flags:
        return np.asarray((np.minimum(self.block.row("hand")[:, seat].T, self.last_face) == card).any(axis=0))

    def _draw(self, index: int, event: Event) -> None:
        if event.verb == "knock":
            self.weights *= self.block.legal()[:, KNOCK]
            if not self.weights.any():
                raise NoDeal(f"Under these rules the rival cannot have knocked on turn {self.block.turn}.")
            self._resample(always=True)
        block, moves, self.before_turn = self.block, self.script.moves[index, self.line], self.weights.copy()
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
        block, pile = self.block, self.deck[:, None].repeat(len(self.lanes), axis=1)
        for cards in (block.row("top"), *block.row("hand").reshape(block.lanes, -1).T):
            pile[np.minimum(cards, self.last_face), self.lanes] -= cards != EMPTY
        return pile

    def _exchange_top(self, lanes: Lanes, cards: Cards) -> None:
        """In these lanes, let the top discard and a card of the stock change places."""
        if len(lanes):
            top = self.block.row("top")
            self.free[np.minimum(top[lanes], self.last_face), lanes] += 1
            top[lanes] = self.block.exchange(lanes, top[lanes][None], cards[lanes][None])[0]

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
                fitting = np.minimum(throws, self.last_face) == event.thrown
                self.weights *= fitting.any(axis=0)
                agrees = fitting[chosen, self.lanes]
                agreed = chosen[agrees.argmax(axis=0), self.lanes]
                moves = np.where(agrees.any(axis=0), agreed, fitting.argmax(axis=0))
                self._judge(player, agrees)
        allowed = may_toss | (moves != self.toss)
        self.weights *= allowed
        block.play(moves * allowed)
        if event.thrown >= 0:
            self.weights *= np.minimum(block.row("top"), self.last_face) == event.piled[-1]
            if event.seat in self.unscripted and self.deck[event.thrown] > 1:
                self.weights[self._holds(event.seat, event.thrown)] /= (
                    FAVOUR  # Its twin was favoured in vain.
                )

    def _judge(self, player: Player, agrees: Flags) -> None:
        """`agrees` is by toss and lane."""
        chance = agrees.sum(axis=0, dtype=np.uint8) / len(agrees)
        self.surprised |= bool((self.weights * chance).sum() < SURPRISE * self.weights.sum())
        self.weights *= chance + self.slips[player]

    def _resample(self, *, always: bool = False, over: bool = False, seat: int | None = None) -> None:
        """Give every lane the same weight again, once the weights are uneven.

        After the turn of a `seat`, only that seat's cards are chosen by what the turn showed. Choosing whole
        lanes would soon leave a large table with only a few different hands for each of the other rivals.
        """
        weights = self.weights = self.weights * (over | ~self.block.finished)
        if not (total := weights.sum()):
            raise NoDeal(
                f"No deal leads here: the round cannot get past turn {max(self.block.turn - 1, 1)}. "
                "Check the turn and the rivals' cards."
            )
        weights /= total
        if weights.min() == weights.max() or not (always or (weights**2).sum() * len(weights) > UNEVEN):
            return
        lanes = self._chosen(weights)
        if seat is None or len(self.rivals) == 1:
            self.block, self.free = self.block.select(lanes), self.free.take(lanes, axis=1)
        else:
            lanes = self._with_hands_of(seat, lanes)
        self.line, self.weights = self.line[lanes], np.ones(len(lanes))
        self.block.reseed(self._seed())

    def _chosen(self, weights: Weights) -> Lanes:
        """By systematic resampling, which gives each lane its due to within one."""
        ends = np.cumsum(weights)
        counts = np.floor(ends * (len(ends) / ends[-1]) + self.random.random() * 0.999999).astype(np.intp)
        return np.repeat(self.lanes, np.diff(counts, prepend=0))

    def _with_hands_of(self, seat: int, donors: Lanes) -> Lanes:
        """Give the donors' hands to lanes that have those cards to spare, and return those lanes."""
        hands = np.minimum(self.block.row("hand")[:, seat].T, self.last_face)
        for cards in hands:
            self.free[cards, self.lanes] += 1
        wanted, others = hands.take(donors, axis=1), self._chosen(self.before_turn * (self.weights > 0))
        copies = sum(wanted == cards for cards in wanted)
        lanes, left, free = donors.copy(), self.lanes, self.free.ravel()
        for _ in range(MOST_OFFERS):
            offered = others[self.random.integers(len(others), size=len(left))]
            places = wanted.take(left, axis=1) * np.intp(len(lanes)) + offered
            fits = (free.take(places) >= np.take(copies, left, axis=1)).all(axis=0)
            lanes[left[fits]], left = offered[fits], left[~fits]
        self.block, self.free = self.block.select(lanes, (seat, donors)), self.free.take(lanes, axis=1)
        for cards in wanted:
            self.free[cards, self.lanes] -= 1
        return lanes
