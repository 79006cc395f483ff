"""`knocklab report`."""

from typing import Annotated

import typer

from lab.cli import common


def command(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A run or experiment stored with --out.")],
    out: Annotated[
        str | None, typer.Option("--out", metavar="FILE", help="By default report.html in DIR.")
    ] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Write a stored run as one HTML page that needs no network."""
    from lab.runs.report import write_report

    path = write_report(folder, out)
    if as_json:
        common.print_json({"report": str(path)})
    else:
        common.say(f"Wrote {path}")
