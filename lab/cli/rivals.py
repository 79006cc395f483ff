"""`--against`, as every command takes it."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.rules import Rules

if TYPE_CHECKING:
    from sim.strategies.rivals import Rivals


def against_option(default: str) -> Any:
    """`default` says in words who the rivals are without it."""
    return typer.Option(
        "--against",
        metavar="STRATEGY",
        help="How the rivals play. Give it once for them all, or once for each, in order of play from "
        f"your left. By default {default}.",
    )


AgainstOption = Annotated[list[str] | None, against_option("stranger, a mix of many kinds of people")]


def read_rivals(rules: Rules, against: list[str] | None, players: int, uncompiled: bool = False) -> "Rivals":
    """The rivals that an `AgainstOption` names."""
    from sim.strategies.rivals import USUAL_RIVAL, find_rivals

    return find_rivals(rules, against or USUAL_RIVAL, players, compiled=not uncompiled)
