"""`knocklab compare`."""

from typing import Annotated

import typer

from lab.cli import common
from lab.cli.common import option
from lab.cli.rivals import against_option
from sim.core.errors import InputError, quoted
from sim.formats.parsing import key_name
from sim.rules import PRESETS


def command(
    rule_sets: Annotated[
        list[str],
        typer.Argument(
            metavar="RULES...", help="Presets or TOML rule files. Each is compared with the first."
        ),
    ],
    usual: Annotated[
        bool,
        typer.Option("--usual", help="Start with the usual rules, to compare your house rules with them."),
    ] = False,
    vary: Annotated[
        list[str] | None,
        option(
            "OPTION=A,B", "Try each of these values, as in min_knock=0,21 or players=2,4. May be repeated."
        ),
    ] = None,
    players: Annotated[
        list[int] | None, option("N", "Seats at a table, by default 2. Repeat it to compare sizes.")
    ] = None,
    against: Annotated[list[str] | None, against_option("stranger. They also play each other")] = None,
    cards: Annotated[
        bool,
        typer.Option("--cards", help="Also show each table's knock table, which may take a while to fit."),
    ] = False,
    matches: Annotated[
        str | None, option("N", "Matches for each table. By default about 60k, or fewer if they are long.")
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """See what a house rule, or the size of the table, changes.

    It compares how long play lasts, how often a knock fails, how fair the seats are, and how much
    skill counts.
    """
    from lab.questions.comparing import compare
    from sim.strategies.rivals import USUAL_RIVAL

    loaded = [common.read_rules(spec, settings) for spec in rule_sets]
    if usual:
        loaded.insert(0, PRESETS[loaded[0].preset])
    with common.progress_bar("Playing matches") as report:
        result = compare(
            loaded,
            players or 2,
            vary=_read_varied(vary or [], settings or []),
            against=against or USUAL_RIVAL,
            cards=cards,
            matches=matches,
            seed=seed,
            progress=lambda done: report(int(100 * done), 100),
        )
    if as_json:
        common.print_json(result.to_json())
        return
    common.print_rich(result.summary())
    if len(result.played) == 1:
        common.notice("To compare this table with another, name a second rule set, or add --usual or --vary.")


def _read_varied(flags: list[str], settings: list[str]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for flag in flags:
        name, _, values = flag.partition("=")
        if not all(value.strip() for value in values.split(",")):
            raise InputError(f"--vary needs option=a,b, such as --vary lives=3,5, not {quoted(flag)}.")
        if key_name(name) in [*varied, *(key_name(setting.partition("=")[0]) for setting in settings)]:
            raise InputError(f"{quoted(name)} is given twice. Put all its values in one --vary.")
        varied[key_name(name)] = values.split(",")
    return varied
