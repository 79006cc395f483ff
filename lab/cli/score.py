"""`knocklab score`: what a hand or a layout is worth."""

from typing import Annotated

import typer

from lab.cli import common
from sim.core.cards import card_name, parse_cards
from sim.play.round import score


def command(
    rules: common.RulesArgument,
    cards: Annotated[
        list[str], typer.Argument(metavar="CARDS", help='Such as "AH KH 10C". Give a Golf layout row by row.')
    ],
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Score a Scat hand or a Golf layout."""
    chosen = common.read_rules(rules, settings)
    names = [card_name(card) for card in parse_cards(" ".join(cards))]
    points = score(chosen, names)
    if as_json:
        common.print_json({"score": points})
    else:
        common.say(f"{' '.join(names)} scores {points}.")
