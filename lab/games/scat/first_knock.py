"""The knock on turn 1 of two-player Scat, played out against every hand and every next stock card."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.advice.question import Question
from lab.games.scat.hands import Cards, Floats, every_hand, halves_of_hands
from lab.tournaments.workers import side_by_side
from sim.core.cards import JOKER
from sim.core.moves import KNOCK, NO_CARD, NO_MOVE, STOCK, TAKE
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome
from sim.play.story import Story

RIVAL = 1


def first_knock(question: Question) -> tuple[Outcome, Floats] | None:
    """None for a rival who goes by coin flips or by the order of their cards, as a second pass shows."""
    story, rival, standing = question.story, question.seats[1], question.standing
    if story.players > 2 or story.steps:
        return None
    unseen = np.setdiff1d(np.arange(JOKER), story.dealt).astype(np.int8)
    hands = every_hand(unseen)

    def knocked(cases: Cards, seed: int) -> OpenBlock:
        """A case is the rival's hand and the next card of the stock, or NO_CARD if they take the discard."""
        script = np.empty((len(cases), len(story.dealt) + 1), np.int8)
        script[:, :-1], script[:, RIVAL:-2:2], script[:, -1] = story.dealt, cases[:, :3], cases[:, 3]
        block = OpenBlock(
            story.rules, 2, seed, len(cases), cards=script, standing=standing and standing.by_seat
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
    cases, counts = _draws_that_matter(story, hands[drawers], unseen)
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


def _draws_that_matter(story: Story, held: Cards, unseen: Cards) -> tuple[Cards, NDArray[np.int64]]:
    """The cases of hands that draw, and how many each stands for. One stands for all that are hopeless."""
    score_of = halves_of_hands(story.rules)[..., :JOKER]
    knocker = score_of[story.dealt[:-1:2]]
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
