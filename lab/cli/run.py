"""`knocklab run`."""

from typing import Annotated

import typer

from lab.cli import common, playing


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="An experiment, in TOML.")],
    out: playing.OutOption = None,
    seed: common.SeedOption = None,
    threads: playing.ThreadsOption = None,
    scheduler: playing.SchedulerOption = None,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Play an experiment file: a tournament for each point of a grid."""
    from lab.runs.experiments import plan_experiment, play_experiment

    experiment, schedules = plan_experiment(file, seed, out, not uncompiled)
    with common.progress_bar(f"Playing {len(schedules)} tournaments") as report:
        result = play_experiment(
            experiment,
            schedules,
            out=out,
            threads=threads,
            scheduler=scheduler,
            progress=lambda index, run: report(round(100 * (index + run.fraction) / len(schedules)), 100),
        )
    if as_json:
        common.print_json(result.to_json())
    else:
        common.print_rich(result.summary())
    playing.finish(result.partial, out)
