"""How fast the engine plays, through the same runner as a tournament and with all its tallies."""

import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass

from lab.tournaments.runner import play_schedule
from sim.games.kernels import step_kernel
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from sim.rules import Rules
from sim.strategies.roster import find_strategy

# The pairs that the C yardstick's figures are for.
THRESHOLDS = {"scat": (21, 25), "golf4": (8, 12), "golf6": (10, 20)}
SEED = 1
REPEATS = 5


@dataclass(frozen=True)
class Work:
    name: str
    schedule: Schedule
    threads: int = 1


@dataclass(frozen=True)
class Rate:
    """Rounds a second: the median of the repeats, and their range."""

    rounds_per_second: float
    low: float
    high: float
    turns_per_round: float

    @classmethod
    def of(cls, repeats: list[float], turns_per_round: float) -> "Rate":
        return cls(statistics.median(repeats), min(repeats), max(repeats), turns_per_round)

    @property
    def turns_per_second(self) -> float:
        return self.rounds_per_second * self.turns_per_round


def works(rules: Rules, threads: int, strategies: list[str]) -> Iterator[Work]:
    """First `threshold` rounds on one thread, which the others are compared with."""

    def schedule(names: list[str], matches: bool = False) -> Schedule:
        entrants = [find_strategy(rules, name, len(names)) for name in names]
        return Schedule(rules, entrants, len(names), SEED, matches)

    pair = [f"threshold:{limit}" for limit in THRESHOLDS.get(rules.game, ())] or ["threshold"] * 2
    yield Work("rounds", schedule(pair))
    if threads > 1:
        yield Work(f"rounds, {threads} threads", schedule(pair), threads)
    yield Work("matches", schedule(pair, True))
    yield Work("rounds, table of four", schedule(2 * pair))
    yield Work("matches, table of four", schedule(2 * pair, True))
    for name in strategies:
        yield Work(f"{name} rounds", schedule(2 * [name]))
        yield Work(f"{name} rounds, table of four", schedule(4 * [name]))


def sets_in(work: Work, seconds: float) -> int:
    """About as many sets as take this long."""
    work.schedule.prepare()
    sets = LANES
    while (took := play_schedule(work.schedule, sets, threads=work.threads).seconds) < seconds / 4:
        sets *= 3
    return max(int(sets * seconds / took), LANES)


def play_once(work: Work, sets: int) -> Rate:
    result = play_schedule(work.schedule, sets, threads=work.threads)
    return Rate.of([result.rounds_per_second], result.turns_per_round)


def measure(work: Work, seconds: float) -> Rate:
    sets = sets_in(work, seconds / REPEATS)
    repeats = [play_once(work, sets) for _ in range(REPEATS)]
    return Rate.of([rate.rounds_per_second for rate in repeats], repeats[0].turns_per_round)


def measure_dealing(rules: Rules, seconds: float) -> Rate:
    """Two-player deals a second, with no play. No round can be faster, but for sharing its deal."""
    block, repeats = OpenBlock(rules, 2, SEED, LANES), []
    deal = step_kernel(block.game, "deal")
    for _ in range(REPEATS):
        deals, started = 0, time.perf_counter()
        while (took := time.perf_counter() - started) < seconds / REPEATS:
            deal(block.state)
            deals += LANES
        repeats.append(deals / took)
    return Rate.of(repeats, 0)
