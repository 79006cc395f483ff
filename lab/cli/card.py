"""`knocklab card`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from lab.cli import common
from lab.cli.common import option
from lab.rule_cards.page import card_text
from lab.tournaments.setup import seed_or_fresh
from sim.core.errors import InputError

WIDEST = 100


def command(
    rules: common.RulesArgument,
    players: common.PlayersOption = 2,
    against: Annotated[
        str, option("STRATEGY", "The rivals: casual, good, expert or any strategy.")
    ] = "casual",
    out: Annotated[Path | None, option("FILE", "Write the printable page, in HTML.")] = None,
    derive: Annotated[bool, typer.Option("--derive", help="Fit it afresh, even if one is ready.")] = False,
    store: Annotated[Path | None, option("FILE", "Keep it in this file of cards too.")] = None,
    seed: Annotated[
        int | None,
        option(
            "S", "Decides the fit. By default 0, or a fresh one with --derive.", min=0, max=common.MAX_SEED
        ),
    ] = None,
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Show the rule card for your table: when to knock, and what to draw and discard."""
    from lab.rule_cards.finding import fresh_card, ready_card

    rule_set = common.read_rules(rules, settings)
    for path in (out, store):
        if path and not path.parent.is_dir():
            raise InputError(f"Cannot write {path}, as there is no folder {path.parent}.")
    if store:
        from lab.rule_cards.files import read_cards, store_card

        read_cards(store)  # so that a wrong file is refused before the wait
    seed = seed_or_fresh(seed) if derive else seed or 0
    card = None if derive else ready_card(rule_set, players, against, seed)
    if card is None:
        with common.progress_bar("Fitting the card") as report:
            card = fresh_card(
                rule_set,
                players,
                against=against,
                seed=seed,
                progress=lambda done: report(int(100 * done), 100),
            )
        common.notice(f"Fitted with seed {seed}.")
    for notice in card.notices:
        common.notice(notice)
    if as_json:
        common.print_json(card.to_json())
    else:
        common.say(card_text(card.to_json(), min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST)))
    if store:
        store_card(card, store)
    if out:
        try:
            out.write_text(card.page(), encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {out}: {error.strerror}.") from None
