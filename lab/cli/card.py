"""`knocklab card`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from lab.cli import common
from lab.cli.common import option
from lab.cli.rivals import AgainstOption
from lab.rule_cards.page import PRINTED_CARD, card_text
from lab.tournaments.setup import seed_or_fresh
from sim.core.errors import InputError
from sim.core.files import check_writable, write_file

WIDEST = 100


def command(
    rules: common.RulesArgument,
    players: common.PlayersOption = 2,
    against: AgainstOption = None,
    out: Annotated[
        Path | None, option("FILE", "Write the card: a .toml file to edit, or else a page of HTML to print.")
    ] = None,
    tried: Annotated[
        str | None,
        typer.Option(
            "--try", metavar="FILE.toml", help="Try your own card beside the lab's, and find its best change."
        ),
    ] = None,
    derive: Annotated[
        bool, typer.Option("--derive", help="Fit a new card, even if one is shipped or kept.")
    ] = False,
    store: Annotated[Path | None, option("FILE", "Also add the card to this file of cards.")] = None,
    seed: Annotated[
        int | None,
        option(
            "S", "Decides the fit. By default 0, or a fresh one with --derive.", min=0, max=common.MAX_SEED
        ),
    ] = None,
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Show the rule card for your table, or try your own: when to knock, and what to draw and discard."""
    from lab.rule_cards.files import FILE_OF_CARDS, store_card
    from lab.rule_cards.finding import card_rivals, fresh_card, read_card, ready_card, tried_card
    from sim.strategies.cards.files import CARD_FILE, card_toml
    from sim.strategies.rivals import USUAL_RIVAL

    rule_set = common.read_rules(rules, settings)
    rivals = against or USUAL_RIVAL
    own = None if tried is None else read_card(rule_set, card_rivals(rule_set, players, rivals), tried)
    kind = CARD_FILE if out and out.suffix.lower() == ".toml" else PRINTED_CARD
    out, store = out and check_writable(out, kind), store and check_writable(store, FILE_OF_CARDS)
    if out and store and out.resolve() == store.resolve():
        raise InputError(f"--out and --store both name {out}. Give each a file of its own.")
    seed = seed_or_fresh(seed) if derive else seed or 0
    card = None if derive else ready_card(rule_set, players, rivals, seed)
    if card is None:
        with common.progress_bar("Fitting the card") as report:
            card = fresh_card(
                rule_set,
                players,
                against=rivals,
                seed=seed,
                progress=lambda done: report(int(100 * done), 100),
            )
        common.notice(f"Fitted with seed {seed}.")
    if own:
        with common.progress_bar("Trying your card"):
            card = tried_card(card, own)
    for notice in card.notices:
        common.notice(notice)
    if as_json:
        common.print_json(card.to_json())
    else:
        common.say(card_text(card.to_json(), min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST)))
    if store:
        store_card(card, store)
    if out:
        write_file(out, card_toml(card.words.card) if kind is CARD_FILE else card.page(), kind)
