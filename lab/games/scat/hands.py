"""Exact inference of Scat hands, for stories that name every draw and discard of the rivals.

A rival's moves depend only on their own cards and on what is public, so each rival has a weight for every
possible hand, which each of their turns updates. One block carries the public state; candidate hands are
written into its lanes to ask the strategy what it would do with them.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations, permutations

import numpy as np
from numpy.typing import NDArray

from lab.advice.question import GROUPS, Question
from sim.core.cards import DECK
from sim.core.moves import DRAWN, KNOCK, NO_CARD, STOCK
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import THIRTY_ONE
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock
from sim.play.particle_filter import DRAWS, SLIP, TOSSES, Belief, tosses_for
from sim.play.story import RELUCTANCE, Step
from sim.rules import Rules

MOST_PLAYERS = 5  # With more, hands drawn for each rival apart nearly always share a card.
MOST_TRIES = 40
MOST_TOSSES = 1024  # The fewer the hands, the better each one's chance must be known.

Cards = NDArray[np.int8]
Floats = NDArray[np.float64]
Sets = NDArray[np.int64]


def every_hand(cards: Sequence[int] | Cards) -> Cards:
    """Each three of these cards, in their order."""
    places = np.fromiter(chain.from_iterable(combinations(range(len(cards)), 3)), np.intp)
    return np.asarray(cards, np.int8)[places.reshape(-1, 3)]


@cache
def halves_of_hands(rules: Rules) -> Cards:
    """The engine's score of any three cards, in half points. A hand with NO_CARD in it has 0."""
    hands, scores = every_hand(range(DECK)), np.zeros((DECK + 1,) * 3, np.int8)
    for start in range(0, len(hands), LANES):
        part = hands[start : start + LANES]
        script = np.full((len(part), 5), NO_CARD, np.int8)
        # Seat 1 is dealt between these cards and could get one of them by chance, so it gets its own.
        spare = np.argsort((np.arange(5)[:, None] == part[:, None, :]).any(axis=2), axis=1, kind="stable")
        script[:, ::2], script[:, 1::2] = part, spare[:, :2]
        halves = OpenBlock(rules, 2, 0, len(part), cards=script).row("halves")[:, 0]
        for order in permutations(range(3)):
            scores[tuple(part[:, order].T)] = halves
    return scores


def infer_hands(question: Question, rules: ScatRules, would_keep: NDArray[np.bool_]) -> list[Belief] | None:
    """A block of independent deals for each group, or None if the story defeats this method."""
    story = question.story
    told = not story.notice and all(step.move is not None or step.throws is not None for step in story.steps)
    reshuffled = sum(step.move == "stock" for step in story.steps) > story.first_stock
    if story.players > MOST_PLAYERS or reshuffled or not told:
        return None
    inference = _Inference(question, rules)
    return inference.deal(would_keep) if inference.follow() else None


def _as_sets(cards: Cards) -> Sets:
    """One bit for each card along the last axis."""
    return np.asarray(np.where(cards < 0, 0, 1 << cards.astype(np.int64).clip(0)).sum(axis=-1))


class _Inference:
    def __init__(self, question: Question, rules: ScatRules) -> None:
        story, standing, self.random = question.story, question.standing, np.random.default_rng(question.seed)
        self.story, self.rules, self.seats = story, rules, question.seats
        self.halves, self.slipped = halves_of_hands(rules), False
        lives = None if standing is None else standing.by_seat
        # The lowest cards make nobody's 31, and are replaced before anything is asked.
        self.block = OpenBlock(
            rules, story.players, 0, LANES, cards=np.arange(len(story.dealt)), standing=lives
        )
        self.block.reseed(int(self.random.integers(2**63)))

        # The hands as the player knows them, with NO_CARD for the rest.
        self.shown = np.array(story.dealt[:-1], np.int8).reshape(3, story.players).T.clip(NO_CARD).copy()
        self.unseen = set(range(DECK)) - set(story.dealt)
        self.unnamed_discards = int(story.dealt[-1] < 0)
        named = {*story.dealt, *(step.card for step in story.steps)}
        owners: dict[int, int] = {}
        for step in story.steps:
            if step.throws is not None and step.throws not in named:
                owners.setdefault(step.throws, step.seat)
        self.never_seen = sorted(self.unseen - named - set(owners))
        self._put_on_pile(story.dealt[-1])

        self.pools: dict[int, list[int]] = {}
        self.hands: dict[int, Cards] = {}
        self.weights: dict[int, Floats] = {}
        for rival in set(range(story.players)) - {story.seat}:
            self.pools[rival] = self.never_seen + [card for card, seat in owners.items() if seat == rival]
            hands = every_hand(self.pools[rival])
            self._keep(rival, hands, np.ones(len(hands)))

    def follow(self) -> bool:
        """Play the story, and say whether it could be."""
        drawn, action = NO_CARD, STOCK
        for step in self.story.steps:
            if self.block.finished.any() or not all(map(len, self.hands.values())):
                return False
            if step.phase == "draw":
                action = DRAWS[step.move or "stock"]
                drawn = self.top if step.move == "take" else max(step.card, NO_CARD)
                if step.judged:
                    self._judge_draw(step.seat, action)
                hands = self.shown.copy()
                if action == KNOCK and step.judged and len(self.hands[step.seat]):
                    may_knock = self.hands[step.seat][:1]
                    hands[step.seat] = self._in_slots(step.seat, may_knock)[0]
                self._write(hands[None], NO_CARD)
                if not self.block.legal()[0, action]:
                    return False
                self.block.play(action)
                self.unseen.discard(drawn)
            else:
                if step.judged and step.throws is not None:
                    self._judge_discard(step.seat, step.throws, drawn)
                self._discard(step, drawn)
                drawn = NO_CARD
        self.drawn = drawn
        own = self.halves[tuple(self.shown[self.story.seat])]
        return not self.block.finished.any() and all(map(len, self.hands.values())) and own < THIRTY_ONE

    def _discard(self, step: Step, drawn: int) -> None:
        hand = self.shown[step.seat]
        if step.throws is None:
            slot = DRAWN if step.move == "toss" else int(str(step.move)[-1]) - 1
        elif step.throws in hand:
            slot = hand.tolist().index(step.throws)
        else:
            slot = DRAWN if drawn in (NO_CARD, step.throws) else hand.tolist().index(NO_CARD)
        thrown = [*hand.tolist(), drawn][slot] if step.throws is None else step.throws
        self.unseen.discard(thrown)
        self.unnamed_discards += thrown < 0
        if step.judged and thrown in self.pools[step.seat]:
            self.pools[step.seat].remove(thrown)
        cards = np.append(hand, drawn)
        cards[slot] = thrown
        deal = self.shown.copy()
        deal[step.seat] = cards[:3]
        self._write(deal[None], cards[DRAWN])
        self.block.play(slot)
        if slot != DRAWN:
            hand[slot] = drawn
        self._put_on_pile(thrown)

    def _put_on_pile(self, card: int) -> None:
        self.top = max(card, NO_CARD)
        self.block.suppose(top=card if card >= 0 else self.never_seen[0])

    def _judge_draw(self, rival: int, action: int) -> None:
        chosen = self._ask(rival, self.hands[rival], np.full(len(self.hands[rival]), NO_CARD, np.int8))[0]
        # Leaving a card that the story does not name says nothing, but not knocking still does.
        agrees = chosen == action if self.top >= 0 else (chosen == KNOCK) == (action == KNOCK)
        weights = self.weights[rival]
        if action == KNOCK:
            weights = weights * (self.halves[tuple(self.hands[rival].T)] >= 2 * self.rules.min_knock)
        self._keep(rival, self.hands[rival], self._judged(weights, agrees))

    def _judge_discard(self, rival: int, thrown: int, taken: int) -> None:
        hands, weights = self.hands[rival], self.weights[rival]
        holds = (hands == thrown).any(axis=1)
        if taken >= 0:
            cases = np.flatnonzero(holds | (thrown == taken))
            drawn = np.full(len(cases), taken, np.int8)
        else:
            # A hand that holds the discard may have drawn anything; any other hand has just drawn it.
            pool = np.array(self.pools[rival], np.int8)
            free = _as_sets(hands)[:, None] >> pool & 1 == 0
            cases, place = np.nonzero(free & (holds[:, None] | (pool == thrown)))
            drawn = pool[place]
        if not len(cases):
            self.hands[rival] = hands[:0]
            return
        chosen, ordered = self._ask(rival, hands[cases], drawn)
        four = np.column_stack([ordered, drawn])
        agrees = chosen.clip(0, DRAWN) == (four == thrown).argmax(axis=1).astype(np.int8)
        self._keep(rival, four[four != thrown].reshape(-1, 3), self._judged(weights[cases], agrees))

    def _judged(self, weights: Floats, agrees: NDArray[np.bool_]) -> Floats:
        """`agrees` is by toss and hand. Tosses can miss a rare move, so several rule no hand out."""
        chance = agrees.sum(axis=0, dtype=np.uint16) / len(agrees)
        if (weights * chance).sum() > SLIP * weights.sum():
            return np.asarray(weights * (np.maximum(chance, SLIP) if len(agrees) > 1 else chance))
        self.slipped = True
        return weights

    def _keep(self, rival: int, hands: Cards, weights: Floats) -> None:
        """Merge equal hands, and drop those with no weight and those that would have ended the round."""
        live = (weights > 0) & (self.halves[tuple(hands.T)] < THIRTY_ONE)
        _, first, which = np.unique(_as_sets(hands[live]), return_index=True, return_inverse=True)
        merged = np.bincount(which, weights[live])
        self.hands[rival], self.weights[rival] = hands[live][first], merged / max(merged.sum(), 1e-300)

    def _in_slots(self, rival: int, hands: Cards) -> Cards:
        """The hands with each card that came from the pile in the slot where the story has it."""
        shown = self.shown[rival]
        placed = np.tile(shown, (len(hands), 1))
        if (shown < 0).any():
            placed[:, shown < 0] = hands[~np.isin(hands, shown)].reshape(len(hands), -1)
        return placed

    def _ask(self, rival: int, hands: Cards, drawn: Cards) -> tuple[Cards, Cards]:
        """The strategy's move by toss and hand, and the hands in the order that the moves refer to."""
        deals = np.tile(self.shown, (len(hands), 1, 1))
        deals[:, rival] = self._in_slots(rival, hands)
        moves, player, starts = [], self.seats[rival], range(0, len(hands), LANES)
        tosses = tosses_for(player, max(TOSSES, MOST_TOSSES // len(starts)))
        for start in starts:
            part = slice(start, start + LANES)
            self._write(deals[part], drawn[part], rival)
            moves.append(self.block.choices(player, tosses)[:, : len(deals[part])])
        return np.hstack(moves), deals[:, rival]

    def _write(self, deals: Cards, drawn: Cards | int, only: int | None = None, gone: Sets | int = 0) -> None:
        """Put hands, by lane and seat, in the block. Every unseen card outside them counts as stock."""
        held = deals.reshape(len(deals), -1) if only is None else deals[:, only]
        out = _as_sets(held) | _as_sets(np.asarray(drawn, np.int8)[..., None]) | gone
        stock = sum(1 << card for card in self.unseen) & ~out
        self.block.suppose(
            deals, drawn=drawn, stock=stock, scores=self.halves[tuple(deals.transpose(2, 0, 1))]
        )

    def deal(self, would_keep: NDArray[np.bool_]) -> list[Belief] | None:
        """Draw each rival's hand by its weight, and keep the deals in which no card is held twice."""
        wanted, found = GROUPS * LANES, []
        for _ in range(MOST_TRIES):
            deals, used = np.tile(self.shown, (wanted, 1, 1)), np.zeros(wanted, np.int64)
            apart = np.ones(wanted, bool)
            for rival, hands in self.hands.items():
                picks = self.random.permutation(
                    np.repeat(np.arange(len(hands)), self.random.multinomial(wanted, self.weights[rival]))
                )
                deals[:, rival], cards = self._in_slots(rival, hands)[picks], _as_sets(hands)[picks]
                apart &= used & cards == 0
                used |= cards
            found.append(deals[apart])
            if sum(map(len, found)) >= wanted:
                break
        else:
            return None
        beliefs = []
        for part in np.split(np.concatenate(found)[:wanted], GROUPS):
            self._write(part, self.drawn, gone=self._unnamed_pile(part, would_keep))
            beliefs.append(Belief(self.block.copy(), float(self.slipped)))
        return beliefs

    def _unnamed_pile(self, deals: Cards, would_keep: NDArray[np.bool_]) -> Sets:
        """For each lane, cards to be the discards that the story does not name."""
        if not self.unnamed_discards:
            return np.zeros(len(deals), np.int64)
        cards = np.array(self.never_seen, np.int8)
        arrivals = self.random.standard_exponential((len(deals), len(cards)), np.float32)
        arrivals /= np.where(would_keep[cards], RELUCTANCE, 1).astype(np.float32)
        arrivals[_as_sets(deals.reshape(len(deals), -1))[:, None] >> cards & 1 == 1] = np.inf
        first = np.argpartition(arrivals, self.unnamed_discards - 1, axis=1)[:, : self.unnamed_discards]
        return _as_sets(cards[first])
