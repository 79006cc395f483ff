"""What the commands that play tournaments share."""

from typing import Annotated

import typer

from lab.cli.common import notice

INTERRUPTED = 130

ThreadsOption = Annotated[
    int | None, typer.Option("--threads", metavar="T", help="By default, one for each core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
]
OutOption = Annotated[
    str | None,
    typer.Option("--out", metavar="DIR", help="Store the run here. Run again to resume or extend it."),
]


def finish(partial: bool, out: str | None) -> None:
    """Say where a run is kept, and let a script see that one was cut short."""
    if out is not None:
        notice(f"Stored in {out}." + " Run the same command again to resume." * partial)
    if partial:
        raise typer.Exit(INTERRUPTED)
