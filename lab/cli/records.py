"""How a command takes records, and the player in them whom it is about."""

from typing import Annotated

import typer

RecordsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="RECORDS...", help="Files of records, or - for standard input. Unseen cards are ?."
    ),
]
NameOption = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="The player, as the records name them.")
]
SeatOption = Annotated[
    int | None,
    typer.Option(
        "--seat",
        metavar="N",
        help="Or their seat, from 0. In a match, the one that they had in its first round.",
    ),
]
