"""`knocklab sample`: rounds of the batch engine, written out as records."""

from typing import Annotated

import typer

from lab.cli import common
from lab.counts import parse_count
from sim.core.errors import InputError


def command(
    rules: common.RulesArgument,
    strategies: common.StrategiesArgument,
    rounds: Annotated[str, typer.Option(metavar="N", help="How many, such as 100 or 10k.")] = "1",
    players: Annotated[int | None, typer.Option(metavar="N", help="If given, one for each strategy.")] = None,
    seed: common.SeedOption = None,
    settings: common.SetOption = None,
    uncompiled: common.UncompiledOption = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Changes nothing: records are always JSON.")
    ] = False,
) -> None:
    """Play rounds and print a record of each, one a line.

    The strategies sit in the order given, and the first one leads.
    """
    from lab.tournaments.setup import seed_or_fresh
    from sim.play.sampling import sample
    from sim.strategies.roster import find_strategy

    chosen = common.read_rules(rules, settings)
    count = parse_count(rounds)
    seats = len(strategies)
    if seats == 1 or players not in (None, seats):
        wanted = 2 if players is None else chosen.check_players(players)
        raise InputError(f"List a strategy for each seat: {wanted} players need {wanted}, not {seats}.")
    chosen.check_players(seats)
    seated = [find_strategy(chosen, spec, seats, compiled=not uncompiled) for spec in strategies]
    for message in dict.fromkeys(player.notice for player in seated if player.notice):
        common.notice(message)
    if seed is None:
        seed = seed_or_fresh(None)
        common.notice(f"Seed {seed}")
    for record in sample(chosen, seated, count, seed):
        common.print_json(record)
