"""Deals that fit a story, each as often as the rivals' strategy makes it likely.

This is a particle filter with one lane for each particle. It replays the story with hidden cards drawn at
random, weights each lane by the chance that a rival's strategy moves as they did, and resamples as it goes.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.cards import JOKER
from sim.core.errors import InputError
from sim.core.moves import DRAW, DRAWN, JUST_FLIP, KNOCK, NO_CARD, PLACE, STOCK, TAKE, TOSS
from sim.games.registry import game_of
from sim.play.open_block import OpenBlock
from sim.play.story import CAST_OFF, RELUCTANCE, Step, Story, without_reading
from sim.strategies.strategy import Player

# Jokers are alike, so cards are counted by kind, the last kind being any joker.
KINDS = JOKER + 1
# A card that a rival throws later is dealt to them this much more often, or few lanes would ever hold it.
# The favour is the same for every lane that lives to throw the card, so it leaves no bias.
FAVOUR = 12.0
# The weight of a move that the strategy would not make. It matters only when no deal explains the move.
SLIP = 1e-7
# The chance of a move by a strategy with `rare_moves` is its share of at least this many tosses of the coin.
TOSSES = 64
DRAWS = {"stock": STOCK, "end": STOCK, "take": TAKE, "knock": KNOCK}

Weights = NDArray[np.float64]


def tosses_for(player: Player, tosses: int = TOSSES) -> int:
    """One toss weighs a deal rightly on average, but would leave few deals to explain a rare move."""
    return tosses if player.strategy.rare_moves else 1


class Standing(NamedTuple):
    """Each seat's lives or total before this round, and the rounds that follow it if their number is set."""

    by_seat: tuple[int, ...]
    rounds_left: int = 0


class Belief(NamedTuple):
    """Equally likely lanes at the story's end, and the share of them in which a rival broke strategy."""

    block: OpenBlock
    unexplained: float


class NoDeal(InputError):
    """No lane could follow the story."""


class Filter:
    """One independent run of the filter. `seats` has each seat's strategy, if the story judges any move.

    `would_keep` says, by card, whether it is an unlikely one to be CAST_OFF.
    """

    def __init__(
        self,
        story: Story,
        seats: Sequence[Player],
        standing: Standing | None,
        lanes: int,
        seed: Sequence[int],
        would_keep: NDArray[np.bool_] | bool = False,
    ) -> None:
        self.story, self.seats, self.lanes, self.random = story, seats, lanes, np.random.default_rng(seed)
        self.every_lane = np.arange(lanes)
        self.weights, self.slipped = np.ones(lanes), np.zeros(lanes, bool)
        self.toss = DRAWN if game_of(story.rules).decisions[PLACE] == "discard" else TOSS
        self.cast_off = np.where(would_keep, RELUCTANCE, np.ones(KINDS)).astype(np.float32)
        self.scripted = 0 if seats else _plain_opening(story)
        self.block = OpenBlock(
            story.rules,
            story.players,
            int(self.random.integers(2**63)),
            lanes,
            cards=self._deal() if seats else self._deal_evenly(),
            standing=None if standing is None else standing.by_seat,
            rounds_left=0 if standing is None else standing.rounds_left,
        )

    def run(self) -> Belief:
        for index, step in enumerate(self.story.steps):
            if index >= self.scripted:
                self._resample()
            if self.block.decision == DRAW and self.block.turn == 1:
                self.block.skip_turns(self.story.skipped)
            if self.block.decision == DRAW and step.phase == "flip":
                self.block.play(JUST_FLIP)
            if index < self.scripted:
                self.block.play(self._number(str(step.move)))
            elif step.phase == "draw":
                self._draw(index, step)
            else:
                self._place(index, step)
        self._resample()
        self.block.reseed(int(self.random.integers(2**63)))
        return Belief(self.block, float(self.slipped.mean()))

    def _number(self, move: str) -> int:
        """Of a move that the story spells out."""
        return DRAWS[move] if move in DRAWS else self.toss if move in ("toss", "pass") else int(move[-1]) - 1

    def _unnamed(self) -> NDArray[np.float32]:
        """By kind, the cards of the deck that the story does not name before any reshuffle."""
        story = self.story
        deck = np.array([story.rules.decks] * JOKER + [story.rules.jokers], np.float32)
        return deck - self._reserved(0, story.first_stock, story.dealt)

    def _deal_evenly(self) -> NDArray[np.int8]:
        """The deal and the draws of the `scripted` steps at once, as no card is likelier than another."""
        draws = [step.card for step in self.story.steps[: self.scripted] if step.move == "stock"]
        cards = np.array([*self.story.dealt, *draws], np.int8)
        pool = np.repeat(np.arange(KINDS, dtype=np.int8), self._unnamed().clip(0).astype(int))
        # The first steps of a Fisher-Yates shuffle, with a column of the pool for each lane.
        script, pools = np.tile(cards, (self.lanes, 1)), np.repeat(pool, self.lanes)
        for taken, place in enumerate(np.flatnonzero(cards < 0)):
            chosen = self.random.integers(taken, len(pool), self.lanes) * self.lanes + self.every_lane
            script[:, place], pools[chosen] = pools[chosen], pools[taken * self.lanes :][: self.lanes]
        return script

    def _deal(self) -> NDArray[np.int8]:
        story = self.story
        left = np.repeat(self._unnamed()[:, None], self.lanes, axis=1)
        script = np.empty((self.lanes, len(story.dealt)), np.int8)
        for place, card in enumerate(story.dealt):
            if card < 0:
                seat = place % story.players if place + 1 < len(story.dealt) else None
                script[:, place], weights = self._hidden(left, card, seat, 0)
                self.weights *= weights
                left[script[:, place], self.every_lane] -= 1
            else:
                script[:, place] = card
        return script

    def _reserved(self, start: int, stock: int, also: Sequence[int] = ()) -> NDArray[np.float32]:
        """By kind, the cards that the story names among the next `stock` draws, from step `start` on."""
        draws = [step.card for step in self.story.steps[start:] if step.move == "stock"][:stock]
        named = [card for card in (*also, *draws) if card >= 0]
        return np.bincount(named, minlength=KINDS).astype(np.float32)

    def _hidden(
        self, left: NDArray[np.float32], card: int, seat: int | None, start: int
    ) -> tuple[NDArray[np.int8], Weights]:
        """For each lane one of the cards `left` (by kind and lane) for a seat, and that draw's weight."""
        appeal = self.cast_off.copy() if card == CAST_OFF else np.ones(KINDS, np.float32)
        for step in reversed(self._rivals_throws(start)):
            appeal[step.throws] = FAVOUR if step.seat == seat else 0
        running = np.maximum(left, 0) * appeal[:, None]
        for kind in range(1, KINDS):  # several times faster than cumsum along this axis
            running[kind] += running[kind - 1]
        aim = self.random.random(self.lanes, np.float32) * np.float32(0.99999) * running[-1]
        cards = (running[:-1] <= aim).sum(axis=0, dtype=np.int8)
        return cards, (running[-1] > 0 if card == CAST_OFF else running[-1]).astype(np.float64)

    def _rivals_throws(self, start: int) -> list[Step]:
        """The steps from `start` on at which a rival throws a card that no other card can stand in for."""
        steps = self.story.steps[start:] if self.story.rules.decks == 1 else ()
        return [step for step in steps if step.judged and step.throws not in (None, JOKER)]

    def _in_stock(self) -> NDArray[np.float32]:
        """By kind and lane, what a draw can bring, which is the pile if the stock has to be made anew."""
        block, held, rules = self.block, self.block.stock().T, self.story.rules
        empty = np.flatnonzero(block.row("stock_size") == 0)
        if len(empty):
            held[:JOKER, empty], held[JOKER : JOKER + rules.jokers, empty] = rules.decks, 1
            for cards in (block.row("top")[empty], *block.row("hand")[empty].reshape(len(empty), -1).T):
                held[cards, empty] -= 1
        held[JOKER] = held[JOKER:].sum(axis=0)
        return np.asarray(held[:KINDS], np.float32)

    def _draw(self, index: int, step: Step) -> None:
        block, story = self.block, self.story
        moves = np.full(self.lanes, DRAWS[step.move or "stock"], np.int8)
        due = story.steps[index + 1].throws if index + 1 < len(story.steps) else None
        if step.judged:
            chosen = self._choices(step, told=step.move is not None)
            if step.move is None:
                moves[(chosen[0] == TAKE) & (due is None or self._holds(step.seat, due))] = TAKE
            self._judge(chosen == moves)
        if step.move in ("stock", None):
            left = self._in_stock()
            if step.card >= 0:
                cards, weights = np.full(self.lanes, step.card, np.int8), left[step.card] > 0
            else:
                size = int(block.row("stock_size").min()) or story.first_stock
                left -= self._reserved(index + 1, size - (step.move is not None))[:, None]
                if due is not None:
                    self._insist(left, due, step.seat)
                cards, weights = self._hidden(left, step.card, step.seat, index)
                weights = weights / (block.row("stock_size") + (block.row("stock_size") == 0) * size)
            self.weights *= np.where(moves == STOCK, weights, 1)
            block.stack_next(np.where(weights > 0, cards, NO_CARD))
        if step.move == "knock":
            self.weights *= block.legal()[:, KNOCK]
            if not self.weights.any():
                raise NoDeal(f"Under these rules the rival cannot have knocked on turn {block.turn}.")
            self._resample()
        self.block.play(moves)

    def _insist(self, left: NDArray[np.float32], card: int, seat: int) -> None:
        """A seat that is about to throw a card that it does not hold can only be drawing it."""
        wanted = left[card].copy()
        left *= self._holds(seat, card)
        left[card] = wanted

    def _holds(self, seat: int, card: int) -> NDArray[np.bool_]:
        return np.asarray((np.minimum(self.block.row("hand")[:, seat], JOKER) == card).any(axis=1))

    def _place(self, index: int, step: Step) -> None:
        block = self.block
        # What each move would put on the pile.
        throws = np.full((self.lanes, self.toss + 1), NO_CARD, np.int8)
        throws[:, : self.story.rules.hand_size] = np.minimum(block.row("hand")[:, step.seat], JOKER)
        throws[:, self.toss] = np.where(
            block.legal()[:, self.toss], np.minimum(block.row("drawn"), JOKER), NO_CARD
        )
        told = step.move is not None or step.throws is not None
        chosen = self._choices(step, told).clip(0, self.toss) if step.judged else None
        if step.move is not None:
            moves = np.full(self.lanes, self._number(step.move))
            if chosen is not None:
                self._judge(chosen == moves)
        elif step.throws is not None:
            fitting = throws == step.throws
            self.weights *= fitting.any(axis=1)
            moves = fitting.argmax(axis=1)
            if chosen is not None:
                agrees = fitting[self.every_lane, chosen]
                moves = np.where(agrees.any(axis=0), chosen[agrees.argmax(axis=0), self.every_lane], moves)
                self._judge(agrees)
        else:
            assert chosen is not None
            # A strategy that would not have taken the card may want to toss it, which is not allowed.
            moves = np.where(throws[self.every_lane, chosen[0]] == NO_CARD, 0, chosen[0])
            needed = [*self.story.kept, *(later.throws or 0 for later in self._rivals_throws(index))]
            self.weights *= ~np.isin(throws[self.every_lane, moves], needed)
        block.play(moves)

    def _choices(self, step: Step, told: bool) -> NDArray[np.int8]:
        """By toss and lane. Where the story does not tell the move, one toss settles it."""
        player = self.seats[step.seat]
        return self.block.choices(player, tosses_for(player) if told else 1)

    def _judge(self, agrees: NDArray[np.bool_]) -> None:
        """`agrees` is by toss and lane."""
        chance = agrees.sum(axis=0, dtype=np.uint8) / len(agrees)
        self.weights *= np.maximum(chance, SLIP)
        self.slipped |= chance == 0

    def _resample(self) -> None:
        """Give every lane the same weight again, by systematic resampling. A round that is over has none."""
        weights = self.weights * ~self.block.finished
        if not weights.any():
            raise NoDeal(
                f"No deal leads here: the round cannot get past turn {max(self.block.turn - 1, 1)}. "
                "Check the turn and the rivals' cards."
            )
        if weights.min() < weights.max():
            marks = (self.every_lane + self.random.random()) * (weights.sum() / self.lanes)
            survivors = np.flatnonzero(weights)
            places = np.searchsorted(np.cumsum(weights[survivors]), marks, side="right")
            chosen = survivors[np.minimum(places, len(survivors) - 1)]
            self.block, self.slipped = self.block.select(chosen), self.slipped[chosen]
            self.block.reseed(int(self.random.integers(2**63)))
        self.weights = np.ones(self.lanes)


def _plain_opening(story: Story) -> int:
    """How many of the first steps are spelled out, are legal with any cards, and need no reshuffle."""
    draws = 0
    for index, step in enumerate(story.steps):
        draws += step.move == "stock"
        if step.move in (None, "knock") or draws > story.first_stock:
            return index
    return len(story.steps)


def any_deals(story: Story, standing: Standing | None, lanes: int, seed: Sequence[int]) -> OpenBlock:
    """Deals that fit a story and owe nothing to the rivals' strategy, which would rule some out."""
    random = np.random.default_rng([*seed, 1])
    plain = without_reading(story, lambda places: places[random.integers(len(places))])
    if plain is story:
        raise NoDeal("A rival cannot have held a card that they threw.")
    steps = tuple(replace(step, judged=False) if step.judged else step for step in plain.steps)
    return Filter(replace(plain, steps=steps), (), standing, lanes, seed).run().block
