"""Chunks of a schedule, played side by side and handed back in order."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from sim.core.cores import usable_cores
from sim.formats.parsing import whole_number
from sim.play.tally import Tally

if TYPE_CHECKING:
    from sim.play.schedule import Schedule

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 1024
FIRST_CHUNK_ROUNDS = 16_384
FIRST_CHUNK_ROUNDS_IN_PYTHON = 256
FIRST_CHUNK_ROUNDS_IN_A_SEARCH = 16
CHUNK_GROWTH = 7
# Long enough that adding a tally costs next to nothing, short enough for a lively progress bar.
THREAD_CHUNK_SECONDS = 0.15
TALLY_BYTES_A_SECOND = 50_000_000
POLL_SECONDS = 0.1


@dataclass
class Workers:
    """Somewhere to play. `submit(first_set, sets)` promises a tally and the seconds that it took."""

    submit: Callable[[int, int], Future[tuple[Tally, float]]]
    slots: Callable[[], int]
    least_chunk: Callable[[int], int]
    """The fewest sets for a chunk that starts at a given set."""
    chunk_seconds: float
    speed: float = 0.0
    """Sets a second for one worker, as last measured."""

    def play(self, first: int, end: int) -> Iterator[Tally | None]:
        """Tallies of consecutive chunks of sets, and None at each pause in which the caller may give up.

        Only a few chunks exist at once, so memory does not grow with the size. Their lengths follow the
        speed of play, which cannot change their sum.
        """
        pending: deque[Future[tuple[Tally, float]]] = deque()
        while pending or first < end:
            slots = self.slots()
            while first < end and len(pending) < slots * (2 if self.speed else 1):
                sets = min(max(self.least_chunk(first), self._chunk(end - first, slots)), end - first)
                pending.append(self.submit(first, sets))
                first += sets
            if not wait([pending[0]], POLL_SECONDS).done:
                yield None
                continue
            tally, seconds = pending.popleft().result()
            self.speed = tally.sets / max(seconds, 1e-6)
            yield tally

    def _chunk(self, left: int, slots: int) -> int:
        fitting = int(self.speed * self.chunk_seconds)
        # Chunks shrink towards the end, so that the workers finish together.
        return max(fitting // 16, min(fitting, left // (2 * slots)))


def least_chunk(schedule: Schedule, first: int) -> int:
    """Few enough sets to give a first result at once, but enough for a model to get full blocks.

    A model's chunks start small only beside a rival that may search, which can take a second a round.
    """
    strategies = [entrant.strategy for entrant in schedule.entrants]
    full = schedule.sets_together * any(strategy.in_blocks for strategy in strategies)
    if any(strategy.needs_history for strategy in strategies):
        return max(
            1, FIRST_CHUNK_ROUNDS_IN_A_SEARCH // schedule.rounds_a_set, min(CHUNK_GROWTH * first, full)
        )
    compiled = all(strategy.compiled for strategy in strategies)
    rounds = FIRST_CHUNK_ROUNDS if compiled else FIRST_CHUNK_ROUNDS_IN_PYTHON
    return full or max(1, rounds // schedule.rounds_a_set)


def count_threads(threads: object) -> int:
    """The number asked for, or for None as many as this process may use."""
    if threads is not None:
        return whole_number(threads, "threads", 1, MOST_THREADS)
    return usable_cores()


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order, worked out on every core. Closing it abandons those not begun."""
    with ThreadPoolExecutor(usable_cores(), thread_name_prefix="knocklab") as pool:
        yield from pool.map(work, items)


@contextmanager
def thread_workers(schedule: Schedule, count: int) -> Iterator[Workers]:
    """Threads, with the engine ready. Leaving abandons whatever is still being played."""
    schedule.prepare()
    abandon = threading.Event()

    def play(first: int, sets: int) -> tuple[Tally, float]:
        start = time.perf_counter()
        return schedule.play(first, sets, abandon), time.perf_counter() - start

    pool = ThreadPoolExecutor(count, thread_name_prefix="knocklab")
    try:
        yield Workers(
            lambda first, sets: pool.submit(play, first, sets),
            lambda: count,
            partial(least_chunk, schedule),
            THREAD_CHUNK_SECONDS + schedule.empty_tally().knocks.nbytes / TALLY_BYTES_A_SECOND,
        )
    finally:
        abandon.set()
        pool.shutdown(cancel_futures=True)
