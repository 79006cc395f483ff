"""The knock on turn 1 of two-player Scat, played out against every hand and every next stock card."""

from collections.abc import Iterator
from dataclasses import fields

import numpy as np
from numpy.typing import NDArray

from lab.advice.belief import Standing
from lab.advice.scat_hands import every_hand, halves_table
from lab.advice.story import Story
from sim.block import Block, Outcome
from sim.cards import JOKER
from sim.engine.lanes import LANES
from sim.moves import KNOCK, NO_CARD, TAKE
from sim.rules import ScatRules
from sim.strategy import Player

RIVAL = 1
Cards = NDArray[np.int8]


def can_be_enumerated(story: Story) -> bool:
    return isinstance(story.rules, ScatRules) and story.players == 2 and not story.steps


def join(outcomes: list[Outcome]) -> Outcome:
    """The lanes of several outcomes, one after another."""
    return Outcome(
        *(np.concatenate([getattr(one, part.name) for one in outcomes]) for part in fields(Outcome))
    )


def first_knock(
    story: Story, rival: Player, standing: Standing | None
) -> tuple[Outcome, NDArray[np.float64]] | None:
    """Every way that the knock can end, with its probability.

    Returns None for a rival who goes by coin flips or by the order of their cards, as a second pass shows.
    """
    unseen = np.setdiff1d(np.arange(JOKER), story.dealt).astype(np.int8)
    hands = every_hand(unseen)

    def dealt(cases: Cards, seed: int) -> Iterator[Block]:
        """Blocks after the knock. A case is the rival's hand and the next card of the stock."""
        for start in range(0, len(cases), LANES):
            part = cases[start : start + LANES]
            script = np.empty((len(part), len(story.dealt) + 1), np.int8)
            script[:, :-1], script[:, RIVAL:-2:2], script[:, -1] = story.dealt, part[:, :3], part[:, 3]
            block = Block(
                story.rules, 2, seed, len(part), cards=script, standing=standing and standing.by_seat
            )
            block.play(KNOCK)
            yield block

    def played(cases: Cards, seed: int) -> Outcome:
        outcomes = []
        for block in dealt(cases, seed):
            block.play(rival)
            block.play(rival)
            outcomes.append(block.outcome())
        return join(outcomes)

    undrawn = np.column_stack([hands, np.full(len(hands), NO_CARD, np.int8)])
    looks = [(block.choose(rival), block.moving) for block in dealt(undrawn, 0)]
    draws, live = (np.concatenate(parts) for parts in zip(*looks, strict=True))
    reordered = [1, 2, 0, 3]
    again = np.concatenate([block.choose(rival) for block in dealt(undrawn[:, reordered], 1)])
    if (again != draws)[live].any():
        return None

    takers, drawers = live & (draws == TAKE), live & (draws != TAKE)
    cases, counts = _draws_that_matter(story, hands[drawers], unseen)
    cases = np.concatenate([undrawn[takers], cases])
    counts = np.concatenate([np.full(takers.sum(), len(unseen) - 3), counts])
    outcome = played(cases, 0)
    stride = 1 + len(cases) // (2 * LANES)
    if (played(cases[::stride, reordered], 1).scores != outcome.scores[::stride]).any():
        return None
    return outcome, counts / counts.sum()


def _draws_that_matter(story: Story, held: Cards, unseen: Cards) -> tuple[Cards, NDArray[np.int64]]:
    """The cases of hands that draw, and how many each stands for. One stands for all that are hopeless."""
    score_of = halves_table(story.rules)[..., :JOKER]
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
