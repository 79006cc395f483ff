"""The knock on turn 1 of two-player Scat, played out against every hand and every next stock card."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.advice.estimates import Floats
from lab.advice.query import Query
from lab.tournaments.workers import side_by_side
from sim.core.cards import DECK, JOKER
from sim.core.moves import KNOCK, NO_CARD, NO_MOVE, STOCK, TAKE
from sim.jit.lanes import LANES
from sim.play.log import Log
from sim.play.open_block import OpenBlock, Outcome
from sim.rules import Rules

RIVAL = 1

Cards = NDArray[np.int8]


def _every_hand(cards: Sequence[int] | Cards) -> Cards:
    """Each three of these cards, in their order."""
    places = np.fromiter(chain.from_iterable(combinations(range(len(cards)), 3)), np.intp)
    return np.asarray(cards, np.int8)[places.reshape(-1, 3)]


@cache
def _halves_of_hands(rules: Rules) -> Cards:
    """The engine's score of any three cards, in half points. A hand with NO_CARD in it has 0."""
    hands, scores = _every_hand(range(DECK)), np.zeros((DECK + 1,) * 3, np.int8)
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


def first_knock(query: Query) -> tuple[Outcome, Floats] | None:
    """None for a mix, or for a rival who goes by coin flips or the cards' order, as a second pass shows."""
    log, rival, standing = query.log, query.seats[RIVAL], query.log.standing
    if log.players > 2 or log.events or len(rival.members) > 1:
        return None
    unseen = np.setdiff1d(np.arange(JOKER), [*log.hands[0], log.dealt[-1]]).astype(np.int8)
    hands = _every_hand(unseen)

    def knocked(cases: Cards, seed: int) -> OpenBlock:
        """A case is the rival's hand and the next card of the stock, or NO_CARD if they take the discard."""
        script = np.empty((len(cases), len(log.dealt) + 1), np.int8)
        script[:, :-2:2], script[:, -2] = log.hands[0], log.dealt[-1]
        script[:, RIVAL:-2:2], script[:, -1] = cases[:, :3], cases[:, 3]
        block = OpenBlock(
            log.rules, 2, seed, len(cases), cards=script, standing=standing and standing.by_seat
        )
        block.play(KNOCK)
        return block

    def draws_with(cases: Cards, seed: int) -> Cards:
        block = knocked(cases, seed)
        return np.where(block.moving, block.choose(rival), NO_MOVE)

    def played(cases: Cards, seed: int) -> Outcome:
        block = knocked(cases, seed)
        block.play(np.where(cases[:, 3] == NO_CARD, TAKE, STOCK))
        block.play(rival)
        return block.outcome()

    undrawn, reordered = np.column_stack([hands, np.full(len(hands), NO_CARD, np.int8)]), [1, 2, 0, 3]
    draws = np.concatenate(_by_block(draws_with, undrawn, 0))
    if (np.concatenate(_by_block(draws_with, undrawn[:, reordered], 1)) != draws).any():
        return None

    takers, drawers = draws == TAKE, draws == STOCK
    cases, counts = _draws_that_matter(log, hands[drawers], unseen)
    cases = np.concatenate([undrawn[takers], cases])
    counts = np.concatenate([np.full(takers.sum(), len(unseen) - 3), counts])
    outcome = Outcome.joined(_by_block(played, cases, 0))
    stride = 1 + len(cases) // (2 * LANES)
    if (
        Outcome.joined(_by_block(played, cases[::stride, reordered], 1)).scores != outcome.scores[::stride]
    ).any():
        return None
    return outcome, counts / counts.sum()


def _by_block(work: Callable[[Cards, int], Any], cases: Cards, seed: int) -> list[Any]:
    starts = range(0, len(cases), LANES)
    return list(side_by_side(lambda start: work(cases[start : start + LANES], seed), starts))


def _draws_that_matter(log: Log, held: Cards, unseen: Cards) -> tuple[Cards, NDArray[np.int64]]:
    """The cases of hands that draw, and how many each stands for. One stands for all that are hopeless."""
    score_of = _halves_of_hands(log.rules)[..., :JOKER]
    knocker = score_of[log.hands[0]]
    best = score_of[tuple(held.T)][:, None]
    possible = np.tile(np.isin(np.arange(JOKER), unseen), (len(held), 1))
    for first, second, third in ((0, 1, 2), (0, 2, 1), (1, 2, 0)):
        best = np.maximum(best, score_of[held[:, first], held[:, second]])
        possible[np.arange(len(held)), held[:, third]] = False
    hopeless = possible & (best < knocker)
    counts = (possible & ~hopeless).astype(np.int64)
    if hopeless.any():
        counts.flat[hopeless.argmax()] = hopeless.sum()
    hand, card = np.nonzero(counts)
    return np.column_stack([held[hand], card.astype(np.int8)]), counts[hand, card]
