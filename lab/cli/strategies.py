"""`knocklab strategies`: the built-in strategies and their parameters."""

from typing import Annotated, Any

import typer

from lab.cli import common
from sim.core.errors import InputError
from sim.games.registry import GAMES
from sim.rules import Rules


def command(
    rules: Annotated[
        str | None,
        typer.Argument(metavar="[RULES]", help="A preset or a TOML rule file. By default, each game."),
    ] = None,
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """List the built-in strategies and their parameters."""
    if rules is None and settings:
        raise InputError("--set needs rules to change, as in: knocklab strategies scat --set lives=5")
    chosen = [common.read_rules(spec, settings) for spec in (GAMES if rules is None else [rules])]
    if as_json:
        common.print_json([strategy for each in chosen for strategy in _described(each)])
        return
    for each in chosen:
        rows = [(row["name"], _in_words(row["parameters"]), row["description"]) for row in _described(each)]
        common.print_table(["Strategy", "Parameters", "How it plays"], rows, title=str(each))
        common.say()
    common.say("Give parameters after a colon, in order or by name, as in threshold:25.")


def _described(rules: Rules) -> list[dict[str, Any]]:
    from sim.strategies.roster import built_in

    return [
        {
            "preset": rules.preset,
            "name": name,
            "description": strategy.description,
            "parameters": [
                {"name": each.name, "default": each.default, "low": each.low, "high": each.high}
                for each in strategy.parameters
            ],
        }
        for name, strategy in built_in(rules).items()
    ]


def _in_words(parameters: list[dict[str, Any]]) -> str:
    return "\n".join("{name}={default} ({low} to {high})".format(**each) for each in parameters)
