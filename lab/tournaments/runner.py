"""Plays a schedule until a goal is met, or somebody stops it."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING

from lab.tournaments.goals import Goal, Size
from lab.tournaments.result import TournamentResult
from lab.tournaments.setup import Setup, distinct_labels
from lab.tournaments.workers import Workers, count_threads, thread_workers

if TYPE_CHECKING:
    from sim.play.schedule import Schedule

Progress = Callable[[TournamentResult], object]

REPORT_SECONDS = 0.1


def play_schedule(
    schedule: Schedule,
    sets: int,
    *,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> TournamentResult:
    """Play the first `sets` sets of any schedule. After `stop` or Ctrl+C the result is `partial`."""
    with open_workers(schedule, threads, scheduler) as workers:
        return play_until(Size(sets), setup_of(schedule), workers, progress=progress, stop=stop)


def open_workers(
    schedule: Schedule, threads: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    count = count_threads(threads)
    if scheduler is None:
        return thread_workers(schedule, count)
    from lab.tournaments.cluster import cluster_workers

    return cluster_workers(schedule, scheduler)


def setup_of(schedule: Schedule) -> Setup:
    entrants = schedule.entrants
    return Setup(
        rules=schedule.rules,
        labels=distinct_labels(entrant.label for entrant in entrants),
        players=schedule.players,
        seed=schedule.seed,
        by_matches=schedule.matches,
        tables=tuple(tuple(table) for table in schedule.tables),
        notices=tuple(dict.fromkeys(entrant.notice for entrant in entrants if entrant.notice)),
        sources=tuple(entrant.source_hash for entrant in entrants),
    )


def play_until(
    goal: Goal,
    setup: Setup,
    workers: Workers,
    *,
    resume: TournamentResult | None = None,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> TournamentResult:
    """Play stage after stage, from the start or from `resume`.

    Chunks are added in order, so a partial result is exactly that of a smaller run. It is never empty:
    `stop` waits for the first chunk, and a Ctrl+C that comes before it is passed on.
    """
    result = resume and _planned(resume, goal)
    started = time.perf_counter() - (resume.seconds if resume else 0.0)
    reported = -math.inf
    try:
        while result is None or result.partial:
            first, end = (result.sets, result.planned_sets) if result else (0, goal.first_stage())
            for chunk in workers.play(first, end):
                if chunk is not None:
                    now = time.perf_counter()
                    tally = result.tally + chunk if result else chunk
                    result = _planned(TournamentResult(setup, tally, end, now - started), goal)
                    if progress and (now - reported >= REPORT_SECONDS or not result.partial):
                        reported = now
                        progress(result)
                if result and stop and stop.is_set():
                    return result
    except KeyboardInterrupt:
        if result is None:
            raise
    return result


def next_look(
    goal: Goal, held: TournamentResult, workers: Workers, stop: threading.Event | None
) -> int | None:
    """How far to play on from a result that had another goal, so as to end where a fresh run would.

    The looks that a fresh run takes before that size are played again. None if that was stopped.
    """
    look, result = goal.first_stage(), None
    while look < held.sets:
        result = play_until(Size(look), held.setup, workers, resume=result, stop=stop)
        if result.partial:
            return None
        look = goal.next_stage(result)
        if look <= result.sets:  # A fresh run would have ended sooner, but nothing is thrown away.
            return held.sets
    return look


def _planned(result: TournamentResult, goal: Goal) -> TournamentResult:
    if result.partial:
        return result
    return replace(result, planned_sets=max(result.sets, goal.next_stage(result)))
