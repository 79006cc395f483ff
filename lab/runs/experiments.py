"""An experiment: one tournament for each point of a grid, all on the same deals."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lab.runs.checkpoint import CHECKPOINT
from lab.runs.experiment_file import Experiment, Setting, describe_settings, read_experiment, setting_of
from lab.runs.experiment_manifest import ExperimentManifest, StoredPoint, find_any_manifest, run_folder
from lab.runs.folders import check_unused, locked
from lab.runs.manifest import MANIFEST, folder_path, write_manifest
from lab.runs.round_robin import play_tournament
from lab.runs.store import all_options, check_continues, open_run, write_frames
from lab.tournaments.entry import make_schedule
from lab.tournaments.result import FRAMES, TournamentResult
from lab.tournaments.setup import distinct_labels, seed_or_fresh
from lab.tournaments.summary import Listing, Summary, cautions, figure, summarise, why_ranked_so
from sim.core.errors import InputError, unknown
from sim.formats.text import located
from sim.rules import rules_from_json

if TYPE_CHECKING:
    import pandas as pd

    from sim.play.schedule import Schedule


@dataclass(frozen=True, eq=False, repr=False)
class ExperimentResult:
    """A result in `runs` for each point of the grid in `settings`; fewer, if play was stopped."""

    title: str
    settings: tuple[dict[str, Setting], ...]
    runs: tuple[TournamentResult, ...]

    @property
    def partial(self) -> bool:
        return len(self.runs) < len(self.settings) or any(run.partial for run in self.runs)

    @property
    def standings(self) -> pd.DataFrame:
        return self.table("standings")

    @property
    def pairs(self) -> pd.DataFrame:
        return self.table("pairs")

    def table(self, name: str) -> pd.DataFrame:
        """One DataFrame of every run, stacked, with a column in front for each setting."""
        import pandas as pd

        if name not in FRAMES:
            raise unknown("table", name, FRAMES)
        # A column of numbers and words, as for four_alike = [-6, "off"], is all text.
        worded = {key for point in self.settings for key, value in point.items() if isinstance(value, str)}
        parts: list[pd.DataFrame] = []
        for point, run in self._played():
            frame = getattr(run, name).copy()
            for place, (key, value) in enumerate(point.items()):
                column = f"option_{key}" if key in frame else key
                frame.insert(place, column, str(value) if key in worded else value)
            parts.append(frame)
        return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)

    def to_json(self) -> dict[str, Any]:
        """What `knocklab run --json` prints."""
        runs = [{"settings": point} | run.to_json() for point, run in self._played()]
        return {"title": self.title, "seed": self.runs[0].seed, "partial": self.partial, "runs": runs}

    def summary(self) -> Summary:
        first = self.runs[0]
        if len(self.settings) == 1:
            return summarise(first)
        rounds, seconds = sum(run.rounds for run in self.runs), sum(run.seconds for run in self.runs)
        parts: list[str | Listing] = [f"{rounds:,} rounds in {seconds:,.2f} s, seed {first.seed}."]
        if self.partial:
            done = sum(not run.partial for run in self.runs)
            parts.append(f"Partial result: {done} of {len(self.settings)} tournaments are finished.")
        rows = [
            [
                describe_settings(point) if row.rank == 1 else "",
                row.strategy + " ~" * row.tied_with_next,
                figure(row.mean, digits=3),
                figure(row.win_rate, scale=100, unit="%"),
            ]
            for point, run in self._played()
            for row in run.comparisons.standings
        ]
        header = ["Settings", "Strategy", "Cost a round", "Matches won" if first.by_matches else "Rounds won"]
        parts.append(Listing("Standings, best first", header, rows, names=2))
        parts.append("Each ± or range is a 95% interval. A strategy marked ~ cannot be told from the next.")
        parts += [
            f"{describe_settings(point)}: {line}"
            for point, run in self._played()
            for line in (*why_ranked_so(run), *cautions(run))
        ]
        return Summary(self.title, parts)

    def _played(self) -> Iterator[tuple[dict[str, Setting], TournamentResult]]:
        return zip(self.settings, self.runs, strict=False)

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()


def run_experiment(
    file: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    compiled: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, TournamentResult], object] | None = None,
    stop: threading.Event | None = None,
) -> ExperimentResult:
    """Play the experiment in a TOML file. `progress` gets the index of a run and its result so far.

    `seed` overrides the file's. The other arguments are those of `tournament`.
    """
    experiment, schedules = plan_experiment(file, seed, out, compiled)
    return play_experiment(
        experiment, schedules, out=out, threads=threads, scheduler=scheduler, progress=progress, stop=stop
    )


def open_experiment(folder: str | os.PathLike[str]) -> ExperimentResult:
    """A stored experiment, as far as it got. A single stored run opens as an experiment with no grid."""
    path = folder_path(folder)
    manifest = find_any_manifest(path)
    if not isinstance(manifest, ExperimentManifest):
        run = open_run(path)
        return ExperimentResult(summarise(run).title, ({},), (run,))
    runs = [open_run(run_folder(path, 0))]
    while len(runs) < len(manifest.runs) and (run_folder(path, len(runs)) / CHECKPOINT).exists():
        runs.append(open_run(run_folder(path, len(runs))))
    for index, (point, run) in enumerate(zip(manifest.runs, runs, strict=False)):
        said = manifest.seed, tuple(manifest.strategies), manifest.by_matches, point.players
        settings = {name: setting_of(name, run.rules, run.players) for name in point.settings}
        found = run.seed, run.labels, run.by_matches, run.players
        if (said, point.settings, rules_from_json(point.rules)) != (found, settings, run.rules):
            raise InputError(
                f"{run_folder(path, index)} is not the run that {path / MANIFEST} describes. "
                "Undo any edit or renaming, or restore the experiment from a copy."
            )
    return ExperimentResult(manifest.title, tuple(point.settings for point in manifest.runs), tuple(runs))


def plan_experiment(
    file: str | os.PathLike[str], seed: int | None, out: str | os.PathLike[str] | None, compiled: bool
) -> tuple[Experiment, list[Schedule]]:
    """Every schedule, so that a fault in the last shows before the first is played.

    A seed or size that is left out is that of the experiment in `out`, if any.
    """
    experiment = read_experiment(file)
    if seed is None:
        seed = experiment.seed
    if out is not None and (stored := find_any_manifest(folder_path(out))):
        seed = stored.seed if seed is None else seed
        experiment = replace(experiment, asked_size=experiment.asked_size.or_stored(stored.asked_size))
    seed = seed_or_fresh(seed)
    with located(f"{experiment.path}: strategies"):
        return experiment, [
            make_schedule(
                point.rules,
                experiment.strategies,
                point.players,
                seed,
                experiment.asked_size.by_matches,
                compiled=compiled,
                folder=experiment.path.parent,
            )
            for point in experiment.points
        ]


def play_experiment(
    experiment: Experiment,
    schedules: list[Schedule],
    *,
    out: str | os.PathLike[str] | None,
    threads: int | None,
    scheduler: str | None,
    progress: Callable[[int, TournamentResult], object] | None,
    stop: threading.Event | None = None,
) -> ExperimentResult:
    settings = tuple(point.settings for point in experiment.points)
    folder = folder_path(out) if out is not None and len(schedules) > 1 else None
    runs: list[TournamentResult] = []
    with ExitStack() as stack:
        if folder:
            manifest = _describe(experiment, schedules)
            _check_same(folder, manifest)
            for index, schedule in enumerate(schedules):
                # The first run is tried even if it is new, as the strategies or the workers may be at fault.
                if index == 0 or run_folder(folder, index).exists():
                    size = experiment.asked_size.size(schedule.players)
                    check_continues(run_folder(folder, index), schedule, size, threads, scheduler)
            stack.enter_context(locked(folder))
            _check_same(folder, manifest)
            write_manifest(folder, manifest)
        try:
            for index, schedule in enumerate(schedules):
                run = play_tournament(
                    schedule,
                    experiment.asked_size.size(schedule.players),
                    threads=threads,
                    scheduler=scheduler,
                    out=run_folder(folder, index) if folder else out,
                    rows=experiment.rows,
                    progress=partial(progress, index) if progress else None,
                    stop=stop,
                )
                runs.append(run)
                if run.partial or (stop and stop.is_set()):
                    break
        except KeyboardInterrupt:
            if not runs:
                raise
        result = ExperimentResult(experiment.title, settings, tuple(runs))
        if folder and not result.partial:
            write_frames(folder, {name: result.table(name) for name in FRAMES})
            write_manifest(folder, manifest.model_copy(update={"finished": True}))
    return result


def _describe(experiment: Experiment, schedules: list[Schedule]) -> ExperimentManifest:
    return ExperimentManifest(
        title=experiment.title,
        seed=schedules[0].seed,
        strategies=list(distinct_labels(entrant.label for entrant in schedules[0].entrants)),
        **asdict(experiment.asked_size),
        runs=[
            StoredPoint(settings=point.settings, rules=all_options(point.rules), players=point.players)
            for point in experiment.points
        ],
    )


def _check_same(folder: Path, asked: ExperimentManifest) -> None:
    stored = find_any_manifest(folder)
    if stored is None:
        check_unused(folder)
    elif not isinstance(stored, ExperimentManifest):
        raise InputError(f"{folder} holds a single run, and not this experiment. Name another folder.")
    elif part := stored.difference(asked):
        raise InputError(f"{folder} holds a different experiment (in its {part}). Name another folder.")
