"""`lab.tournament`: every combination of the entrants, on the same deals, from every seat."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from lab.tournaments.entry import Count, make_schedule, read_size
from lab.tournaments.goals import Size
from lab.tournaments.result import TournamentResult
from lab.tournaments.runner import Progress, open_workers, play_until, setup_of
from sim.core.errors import InputError
from sim.rules import RulesSpec

if TYPE_CHECKING:
    from sim.play.schedule import Schedule
    from sim.strategies.roster import StrategySpec


def tournament(
    rules: RulesSpec,
    strategies: Sequence[StrategySpec],
    *,
    players: int = 2,
    rounds: Count | None = None,
    matches: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    compiled: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    rows: str | Sequence[str] = (),
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> TournamentResult:
    """Play a round robin, and return standings, edges and distributions with their intervals.

    Args:
        rules: A preset, a rule file, a mapping such as `{"preset": "scat", "lives": 5}`, or `Rules`.
        strategies: Names such as `"threshold:25"`, or strategies of your own. One may be listed again.
        players: Seats at a table. Every combination of that many strategies gets a table.
        rounds: Rounds for each table, such as `10**6` (the default) or `"10M"`.
        matches: Whole matches for each table, in place of rounds.
        precision: Play until no interval of the ranking measure reaches further than this from its
            estimate. `rounds` or `matches` is then the most to play.
        seed: Decides the result completely. By default a fresh one, which the result reports.
        compiled: False runs your own strategies as plain Python, which is slow but allows any code.
        threads: By default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers then play.
        out: A folder to store the run in. If it holds this run already, play goes on from there.
        rows: Also store a row for each of `"rounds"`, `"decisions"` or both. Needs `out`.
        progress: Called several times a second with the result so far.
        stop: Set this event to end early. Like Ctrl+C, that returns the result so far, marked `partial`.
    """
    schedule, size = plan_tournament(
        rules, strategies, players, rounds, matches, precision, seed, out, compiled
    )
    return play_tournament(
        schedule, size, threads=threads, scheduler=scheduler, out=out, rows=rows, progress=progress, stop=stop
    )


def plan_tournament(
    rules: RulesSpec,
    strategies: Sequence[StrategySpec],
    players: int,
    rounds: Count | None,
    matches: Count | None,
    precision: float | str | None,
    seed: int | None,
    out: str | os.PathLike[str] | None,
    compiled: bool,
) -> tuple[Schedule, Size]:
    """What to play, and how much. A seed or size that is left out is that of the run in `out`, if any."""
    asked_size = read_size(rounds, matches, precision)
    if out is not None:
        from lab.runs.manifest import find_manifest

        if stored := find_manifest(out):
            seed, asked_size = stored.seed if seed is None else seed, asked_size.or_stored(stored.asked_size)
    schedule = make_schedule(rules, strategies, players, seed, asked_size.by_matches, compiled=compiled)
    return schedule, asked_size.size(schedule.players)


def play_tournament(
    schedule: Schedule,
    size: Size,
    *,
    threads: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    rows: str | Sequence[str] = (),
    progress: Progress | None = None,
    rows_progress: Callable[[int, int], object] | None = None,
    stop: threading.Event | None = None,
) -> TournamentResult:
    if out is None and rows:
        raise InputError("Rows are written into a stored run. Name its folder with --out (out= in Python).")
    if out is None:
        with open_workers(schedule, threads, scheduler) as workers:
            return play_until(size, setup_of(schedule), workers, progress=progress, stop=stop)

    from lab.runs.store import play_stored

    return play_stored(
        schedule,
        size,
        out,
        rows,
        rows_progress=rows_progress,
        threads=threads,
        scheduler=scheduler,
        progress=progress,
        stop=stop,
    )
