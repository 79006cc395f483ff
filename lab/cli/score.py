"""`knocklab score`: what a hand or a layout is worth."""

from typing import Annotated

import typer

from lab.cli import common
from sim.core.moves import EMPTY
from sim.play.notation import NO_CARD_LEFT, cards_in, names_of
from sim.play.round import score

PARSING = {"ignore_unknown_options": True}  # or the card -2 would be taken for a flag


def command(
    rules: common.RulesArgument,
    cards: Annotated[
        list[str],
        typer.Argument(
            metavar="CARDS",
            help='Such as "AH KH 10C". Give a Golf layout row by row, with x for a slot that has left.',
        ),
    ],
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Score a Scat hand or a Golf layout."""
    chosen = common.read_rules(rules, settings)
    names = names_of(cards_in(chosen, cards, {NO_CARD_LEFT: EMPTY}))
    points = score(chosen, names)
    if as_json:
        common.print_json({"score": points})
    else:
        common.say(f"{' '.join(names)} scores {points}.")
