"""`knocklab map`."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from lab.cli import common
from lab.cli.common import option
from lab.tournaments.setup import seed_or_fresh


def command(
    rules: common.RulesArgument,
    against: Annotated[str | None, option("STRATEGY", "How the rivals play. By default expert.")] = None,
    plays_on: Annotated[
        str | None, option("STRATEGY", "How you play when you do not knock. By default expert.")
    ] = None,
    card: Annotated[
        str | None,
        option(
            "RIVALS", "The map behind the rule card for casual, good or expert rivals. The card plays on."
        ),
    ] = None,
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
    from lab.advice.advisor import PLAYS_ON
    from lab.advice.maps import check_filters, knock_map
    from lab.rule_cards.finding import rule_card
    from lab.rule_cards.maps import card_map
    from sim.strategies.roster import find_strategy

    rule_set = common.read_rules(rules, settings)
    players = rule_set.check_players(players)
    rival, own = (
        find_strategy(rule_set, spec, players, compiled=not uncompiled) if spec is not None else None
        for spec in (against, plays_on)
    )
    check_filters(rule_set, players, seat, clue, by)
    mapping = partial(knock_map, rule_set, rival or PLAYS_ON, plays_on=own or PLAYS_ON, players=players)
    if card:
        with common.progress_bar("Making the card") as report:
            made = rule_card(
                rule_set, players, against=card, progress=lambda done: report(int(100 * done), 100)
            )
        mapping = partial(card_map, made, rival, plays_on=own)
    with common.progress_bar("Mapping") as report:
        found = mapping(
            lives=lives,
            effort=effort,
            seed=seed_or_fresh(seed),
            progress=lambda done: report(int(100 * done), 100),
        )
    if found.notice:
        common.notice(found.notice)
    filters: dict[str, Any] = {"seat": seat, "clue": clue, "by": by}
    if as_json:
        common.print_json(
            {
                **{key: getattr(found, key) for key in ("unit", "positions", "seed", "notice", "plays_on")},
                "sentence": found.sentence(**filters),
                "bands": [band._asdict() for band in found.bands(**filters)],
                "break_even": found.break_even(**filters).to_dict("records"),
                "cells": found.cells(**filters).to_dict("records"),
            }
        )
        return
    common.print_rich(replace(found, notice=None).summary(**filters))
    if clue is None and not found.bands(**filters):
        common.say("Try --clue, as it depends on what rivals show. knocklab card gives a rule to play by.")
    common.say("--json has every cell.")
