"""`knocklab map`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import typer

from lab.cli import common
from lab.cli.common import option
from lab.cli.rivals import AgainstOption
from lab.tournaments.setup import seed_or_fresh
from sim.core.errors import InputError


def command(
    rules: common.RulesArgument,
    against: AgainstOption = None,
    card: Annotated[
        str | None,
        option("CARD", "Map your own card's file, or the lab's card for other rivals, such as casual."),
    ] = None,
    expert: Annotated[
        bool, typer.Option("--expert", help="The expert's own map, of single rounds, in place of the card's.")
    ] = False,
    plays_on: Annotated[
        str | None, option("STRATEGY", "Who plays on for you. Without --card, it is that player's own map.")
    ] = None,
    players: common.PlayersOption = 2,
    seat: Annotated[int | None, option("N", "Only this seat, from 0.")] = None,
    clue: Annotated[
        int | None,
        option(
            "N",
            "Only where a rival holds N cards from the pile (0 to 2), "
            "or in face-up Golf has N face down (1 to 3).",
        ),
    ] = None,
    lives: Annotated[
        str | None, option("N,N", "Scat: only with these lives, yours first. Maps the chance of the match.")
    ] = None,
    by: Annotated[str, option("MEASURE", "score, or in face-up Golf also lead.")] = "score",
    effort: Annotated[int, option("N", "Deal N times about 65,000 rounds.")] = 1,
    seed: common.SeedOption = None,
    settings: common.SetOption = None,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Show what knocking gains over playing on by the rule card, by score and turn."""
    from lab.advice.maps import KnockMap, check_filters, knock_map, read_lives
    from lab.rule_cards.finding import card_rivals, read_card, rule_card
    from lab.rule_cards.maps import map_of
    from lab.rule_cards.words import card_words
    from sim.strategies.cards.names import PREFIX
    from sim.strategies.rivals import USUAL_RIVAL
    from sim.strategies.roster import find_strategy

    rule_set = common.read_rules(rules, settings)
    if expert and plays_on:
        raise InputError("--expert is short for --plays-on expert. Give only one of them.")
    rivals = card_rivals(rule_set, players, against or USUAL_RIVAL, compiled=not uncompiled)
    plays_on = "expert" if expert else plays_on
    own = plays_on and find_strategy(rule_set, plays_on, players, compiled=not uncompiled)
    check_filters(rule_set, players, seat, clue, by)
    read_lives(rule_set, players, lives)
    mapping: Callable[..., KnockMap]
    if own and not card:
        mapping = partial(knock_map, rule_set, rivals, plays_on=own, players=players)
    elif card and (card.lower().endswith((".toml", ".json")) or card.startswith(PREFIX)):
        words = card_words(read_card(rule_set, rivals, card), rule_set, players)
        mapping = partial(map_of, words, rivals, own or None)
    else:
        with common.progress_bar("Making the card") as report:
            made = rule_card(
                rule_set, players, against=card or rivals, progress=lambda done: report(int(100 * done), 100)
            )
        mapping = partial(map_of, made.words, rivals if against else made.rivals, own or None)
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
        common.print_json(found.to_json(**filters))
        return
    common.print_rich(replace(found, notice=None).summary(**filters))
    common.say("--json has every cell.")
