"""`knocklab rules`: the presets, or one rule set's options."""

from typing import Annotated, Any

import typer

from lab.cli import common
from sim.core.errors import InputError
from sim.games.options import Option
from sim.games.rules import MIN_PLAYERS
from sim.rules import PRESETS, Rules


def command(
    rules: Annotated[
        str | None, typer.Argument(metavar="[RULES]", help="A preset or a TOML rule file to show in full.")
    ] = None,
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """List the presets, or show the options of one."""
    if rules is not None:
        chosen = common.read_rules(rules, settings)
        if as_json:
            common.print_json(_described(chosen))
        else:
            _show_options(chosen)
    elif settings:
        raise InputError("--set needs rules to change, as in: knocklab rules scat --set lives=5")
    elif as_json:
        common.print_json([_described(preset) for preset in PRESETS.values()])
    else:
        _show_presets()


def _described(rules: Rules) -> dict[str, Any]:
    return {
        "preset": rules.preset,
        "game": rules.game,
        "description": rules.description,
        "players": [MIN_PLAYERS, rules.most_players],
        "options": {name: rules.spelled(name) for name in rules.options},
    }


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{rank}={points}" for rank, points in value.items() if rank != str(points))
    return str(value).lower()


def _meaning(rules: Rules, option: Option) -> str:
    """Of the value in force."""
    if not option.applies(rules):
        return "Makes no difference under the other rules"
    if option.kind == "points":
        return "What a card of each rank scores"
    return option.answers[rules.spelled(option.name)].rule.capitalize()


def _show_presets() -> None:
    common.print_table(
        ["Preset", "Players", "Game"],
        [
            (name, f"{MIN_PLAYERS} to {rules.most_players}", rules.description)
            for name, rules in PRESETS.items()
        ],
    )
    common.say("\nSee a preset's options with: knocklab rules PRESET")


def _show_options(rules: Rules) -> None:
    common.print_table(
        ["Option", "Value", "Allowed", "Meaning"],
        [
            (name, _in_words(rules.spelled(name)), option.allowed, _meaning(rules, option))
            for name, option in rules.options.items()
        ],
        title=f"{rules}, for {MIN_PLAYERS} to {rules.most_players} players",
    )
