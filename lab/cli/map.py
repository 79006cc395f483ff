"""`knocklab map`."""

from typing import Annotated

from lab.cli import common
from lab.cli.common import option
from lab.tournaments.setup import seed_or_fresh


def command(
    rules: common.RulesArgument,
    against: Annotated[str, option("STRATEGY", "How the rivals play.")] = "expert",
    players: common.PlayersOption = 2,
    seat: Annotated[int | None, option("N", "Only this seat, from 0.")] = None,
    clue: Annotated[
        int | None,
        option(
            "N",
            "Only where a rival holds N cards from the pile (0 to 2), "
            "or with six cards has N face down (1 to 3).",
        ),
    ] = None,
    lives: Annotated[
        str | None, option("N,N", "Scat: lives, yours first. Maps the chance of the match.")
    ] = None,
    by: Annotated[str, option("MEASURE", "score, or with six cards also lead.")] = "score",
    effort: Annotated[int, option("N", "Each unit deals about 65,000 rounds.")] = 1,
    seed: common.SeedOption = None,
    settings: common.SetOption = None,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Compare knocking with playing on, by score and turn."""
    from lab.advice.advisor import pairs_for
    from lab.advice.maps import check_filters, knock_map
    from sim.games.registry import game_of
    from sim.strategies.roster import find_strategy

    rule_set = common.read_rules(rules, settings)
    rival = find_strategy(rule_set, against, rule_set.check_players(players), compiled=not uncompiled)
    check_filters(rule_set, players, seat, clue, by)
    pairs_for(rule_set, rival, players, False)  # compiles, with its own progress bar
    with common.progress_bar("Mapping") as report:
        found = knock_map(
            rule_set,
            rival,
            players=players,
            lives=lives,
            effort=effort,
            seed=seed_or_fresh(seed),
            progress=lambda done: report(int(100 * done), 100),
        )
    if found.notice:
        common.notice(found.notice)
    bars = found.break_even(seat=seat, clue=clue, by=by)
    if as_json:
        cells = found.cells(seat=seat, clue=clue, by=by)
        about = {"unit": found.unit, "positions": found.positions, "seed": found.seed, "notice": found.notice}
        common.print_json(about | {"break_even": bars.to_dict("records"), "cells": cells.to_dict("records")})
        return
    common.say(f"{found.sentence(seat=seat, clue=clue, by=by)}\n")
    act = game_of(rule_set).end_verb.capitalize()
    headings = [
        "Your turn",
        f"{act} from this {by} {'up' if found.higher_is_better(by) else 'down'}",
        "95% interval",
    ]
    rows = [[turn, bar, f"{low} to {high}"] for turn, bar, low, high in bars.to_numpy().tolist()]
    common.print_table(headings, rows, right=headings)
    common.say(f"\nFrom {found.positions:,} positions. Seed {found.seed}.")
    common.say("A turn that is missing has too few positions, or no bar that gains. --json has every cell.")
