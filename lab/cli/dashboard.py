"""`knocklab app`: start the dashboard."""

import os
import sys
from typing import Annotated

import typer

from lab.cli.common import UncompiledOption, notice


def command(
    host: Annotated[
        str, typer.Option(metavar="H", help="The address to listen on. 0.0.0.0 lets other computers in.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(metavar="P", min=1, max=65535, help="By default the first free from 8501.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Answer to this name too, such as a proxy's. May be repeated."),
    ] = None,
    keep_days: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            envvar="KNOCKLAB_KEEP_DAYS",
            help="Delete visitors' games after N days without a move. By default they stay.",
        ),
    ] = None,
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategies", metavar="FILE", help="Offer a Python file's strategies. May be repeated."
        ),
    ] = None,
    uncompiled: UncompiledOption = False,
    runs: Annotated[
        list[str] | None,
        typer.Option("--runs", metavar="DIR", help="Offer a stored run or experiment. May be repeated."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser, if run from a terminal.")] = True,
) -> None:
    """Start the dashboard: tournaments, when to knock, scores, the advisor and play."""
    from lab.dashboard.own_computer import is_loopback
    from lab.dashboard.server import serve

    if keep_days:
        os.environ["KNOCKLAB_KEEP_DAYS"] = str(keep_days)
    if strategies:
        from lab.dashboard import roster

        roster.offer(strategies, compiled=not uncompiled)
    if runs:
        from lab.dashboard import stored_runs

        stored_runs.offer(runs)

    def announce(url: str) -> None:
        notice(f"Knock Lab is at {url} (Ctrl+C stops it).")
        if not is_loopback(host):
            notice("Anyone who can reach this address can use it.")

    serve(host, port, allow_host or [], open_browser=browser and sys.stderr.isatty(), announce=announce)
