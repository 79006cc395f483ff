"""`knocklab card`."""

from pathlib import Path
from typing import Annotated

import typer

from lab.cli import common
from lab.cli.common import option
from lab.tournaments.setup import seed_or_fresh
from sim.core.errors import InputError


def command(
    rules: common.RulesArgument,
    out: Annotated[Path | None, option("FILE", "Write the printable page, in HTML.")] = None,
    derive: Annotated[bool, typer.Option("--derive", help="Work it out afresh, in a few minutes.")] = False,
    store: Annotated[Path | None, option("FILE", "With --derive: keep it in this file of cards.")] = None,
    seed: common.SeedOption = None,
    settings: common.SetOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Show the rule card for a game, or derive one for your house rules."""
    from lab.rule_cards.card import shipped_card, store_card
    from lab.rule_cards.page import card_page
    from lab.rule_cards.words import PLAYING, wording_of

    rule_set = common.read_rules(rules, settings)
    for path in (out, store):
        if path and not path.parent.is_dir():
            raise InputError(f"Cannot write {path}, as there is no folder {path.parent}.")
    if derive:
        from lab.rule_cards.deriving import derive_card  # It needs pandas, which a shipped card does not.

        with common.progress_bar("Mapping and trying") as report:
            card = derive_card(
                rule_set, seed_or_fresh(seed), progress=lambda done: report(int(100 * done), 100)
            )
        common.notice(f"Seed {card.seed}.")
    elif store or seed is not None:
        raise InputError("--store and --seed go with --derive. Add it, or leave them out.")
    else:
        card = shipped_card(rule_set.preset)
    words = wording_of(card, rule_set)
    for notice in words.notices:
        common.notice(notice)
    if card.rules != rule_set:
        common.notice("Add --derive for a card that fits your rules.")
    if as_json:
        figures = {"gives_up": card.gives_up, "ci": card.ci, "rounds": card.rounds, "seed": card.seed}
        wording = {
            "clue": words.clue,
            "steps": words.steps,
            "bars": words.bars,
            "rules": words.knocking + words.playing,
            "notices": words.notices,
        }
        common.print_json({"strategy": card.strategy, **figures, **wording})
    else:
        common.say(f"{words.title}\n\n{words.heading}")
        common.print_table(
            [f"{words.clue}:", *words.steps], [[turns, *bars] for turns, bars in words.bars.items()]
        )
        for heading, listed in (("", words.knocking), (f"\n{PLAYING}\n", words.playing)):
            common.say(heading + "".join(f"\n- {rule}" for rule in listed))
        common.say(f"\n{words.cost}\nAs a strategy it is {card.strategy}.")
    if store:
        store_card(card, store)
    if out:
        try:
            out.write_text(card_page(card, rule_set), encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {out}: {error.strerror}.") from None
