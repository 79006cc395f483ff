"""`knocklab mix`: who is in a mix, and a file to keep it in."""

from pathlib import Path
from typing import Annotated

import typer

from lab.cli import common


def command(
    rules: common.RulesArgument,
    members: Annotated[
        list[str],
        typer.Argument(
            metavar="STRATEGY[@WEIGHT]...",
            help="Such as casual:-3@0.7 or stranger@0.3. The usual weight is 1.",
        ),
    ],
    out: Annotated[
        Path | None, common.option("FILE.toml", "Save the mix. Its file is then a strategy.")
    ] = None,
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Make a mix of strategies, or see who is in one.

    Each seat that a mix fills draws one member, and keeps it for the match.
    """
    from sim.strategies.mixes import notation
    from sim.strategies.roster import find_strategy

    loaded = common.read_rules(rules, settings)
    mix = notation.mix_from(map(notation.with_weight, members), lambda name: find_strategy(loaded, name))
    if out:
        notation.write_mix(mix, out)
    if as_json:
        shares = [{"strategy": player.spec, "share": share} for player, share in mix.members]
        common.print_json({"game": loaded.game, "strategy": mix.spec, "members": shares})
        return
    rows = [(player.label, f"{share:.1%}") for player, share in mix.members]
    common.print_table(["Member", "Share of seats"], rows, right=["Share of seats"])
    common.say(f"\nAs a strategy it is {f'{out}, or ' if out else ''}{mix.spec}")
