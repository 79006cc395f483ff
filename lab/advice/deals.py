"""Independent groups of deals that fit what a seat has seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lab.advice.estimates import Floats
from lab.advice.game_advice import positions_of
from lab.advice.query import GROUPS, Query
from lab.tournaments.workers import side_by_side
from sim.core.amounts import listed
from sim.core.moves import DRAW, FLIP, NOBODY, PLACE
from sim.jit.lanes import LANES
from sim.play.belief.sampler import Belief, NoDeal, any_deals, sample
from sim.play.log import HIDDEN, Event, Log
from sim.play.open_block import OpenBlock

SPARE_GROUPS = 8


class Deals(NamedTuple):
    blocks: list[OpenBlock]
    notices: list[str]


def deals_for(query: Query) -> Deals:
    log, notices = query.log, []
    if log.skipped:
        told = sum(event.decision == DRAW for event in log.events)
        notices.append(f"The stock may have run out by now, so this advice goes by the last {told} turns.")
    try:
        beliefs = _beliefs(query, GROUPS // 2 if log.game.face_up else GROUPS)
    except NoDeal as refusal:
        try:
            plain = _without_recall(log) if log.skipped else log
            blocks = [any_deals(plain, {}, [query.seed, group]) for group in range(GROUPS)]
        except NoDeal:
            raise refusal from None
        notice = "No deal explains the rivals' draws and discards, so this advice reads nothing into them."
        return Deals(blocks, [*notices, notice])
    if sum(belief.surprised for belief in beliefs) > len(beliefs) // 2:
        kinds = listed(list(dict.fromkeys(player.label for player in query.rivals.values())))
        notices.append(
            f"A rival made a move that {kinds} would hardly ever make, so their cards are harder to guess "
            "than the intervals say."
        )
    blocks = [belief.block for belief in beliefs]
    if log.game.face_up:  # No evidence has made any lane a copy of another, so a run can serve two groups.
        blocks = [block.select(half) for block in blocks for half in np.arange(LANES).reshape(2, -1)]
    return Deals(blocks, notices)


def _without_recall(log: Log) -> Log:
    """A log of the latest turns may be at odds with itself, where a reshuffle brought cards round again."""
    last = max(index for index, event in enumerate(log.events) if event.decision == PLACE and not event.verb)
    events = [
        Event(event.seat, event.decision) if event.decision != FLIP and event.verb != "knock" else event
        for event in log.events[: last + 1]
    ]
    events[-1] = events[-1]._replace(thrown=log.events[last].thrown)
    return replace(log, dealt=(HIDDEN,) * len(log.dealt), events=(*events, *log.events[last + 1 :]))


def _beliefs(query: Query, count: int) -> list[Belief]:
    """A run of the sampler that runs out of deals is replaced, unless too many do."""
    log, would_keep = query.log, positions_of(query.log.rules).would_keep(query.log)

    def run(attempt: int) -> Belief | NoDeal:
        try:
            return sample(log, query.rivals, [query.seed, attempt], LANES, would_keep)
        except NoDeal as refusal:
            return refusal

    runs = list(side_by_side(run, range(count)))
    if 0 < sum(isinstance(each, Belief) and not each.surprised for each in runs) < count:
        runs += side_by_side(run, range(count, count + SPARE_GROUPS))
    beliefs = sorted((each for each in runs if isinstance(each, Belief)), key=lambda each: each.surprised)
    if len(beliefs) < count:
        raise next(each for each in runs if isinstance(each, NoDeal))
    return beliefs[:count]


def card_scores(block: OpenBlock) -> Floats:
    """By lane and seat, what the cards score as they lie, with no penalty for a failed knock."""
    if np.any(block.row("knocker") != NOBODY):
        block = block.copy()
        block.row("knocker")[:] = NOBODY
    return block.outcome().scores
