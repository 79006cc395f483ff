"""A file of rule cards with what each is worth, like the shipped one."""

import json
import os
from pathlib import Path
from typing import Any

from lab.rule_cards.card import RuleCard
from lab.rule_cards.game_cards import recipe_of
from lab.rule_cards.knock_table import KnockTable
from sim.core.errors import InputError
from sim.core.files import FileKind, write_file
from sim.formats.parsing import check_format
from sim.formats.text import MEGABYTE, parse_json, read_text
from sim.rules import Rules, load_rules
from sim.strategies.cards.card import Card

FORMAT = 3
FILE_OF_CARDS = FileKind("file of rule cards", lambda path: bool(read_cards(path)))  # which refuses any other


def card_of_numbers(rules: Rules, players: int, numbers: list[int]) -> Card:
    """The card that plays as the `arguments` of format 2 did."""
    card = recipe_of(rules, players).from_numbers(numbers)
    return KnockTable.of(card).put_in(card)


def _table_of(entry: dict[str, Any]) -> tuple[str, str, int]:
    return json.dumps(entry["rules"]), str(entry["against"]), int(entry["players"])


def _with_card(entry: dict[str, Any]) -> dict[str, Any]:
    """An entry of format 2 keeps all that it had."""
    if "card" in entry:
        return entry
    return entry | {
        "card": card_of_numbers(load_rules(entry["rules"]), entry["players"], entry["arguments"]).to_json()
    }


def read_cards(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The `cards` by preset of format 1, and the `tables` in today's form. A new file has neither."""
    if not path.exists() or not path.stat().st_size:
        return {}, []
    try:
        stored = parse_json(read_text(path, 10 * MEGABYTE))
        version = check_format(stored["format"], FORMAT, "file of rule cards")
        return dict(stored["cards"]), sorted(
            map(_with_card, stored["tables"] if version > 1 else []), key=_table_of
        )
    except (InputError, ValueError, KeyError, TypeError) as error:
        cause = f" {error}" * isinstance(error, InputError)
        raise InputError(f"{path} is not a file of rule cards, so it was left as it is.{cause}") from None


def stored_cards(path: str | os.PathLike[str]) -> list[RuleCard]:
    """The cards in a file that `knocklab card --store` wrote."""
    named = Path(os.path.expanduser(path))
    if not named.exists():
        raise InputError(f"There is no file {named}. Check the path.")
    return [RuleCard.from_stored(entry) for entry in read_cards(named)[1]]


def store_card(card: RuleCard, path: Path) -> None:
    """In place of any card for the same table, keeping the others."""
    earlier, cards = read_cards(path)
    by_table = {_table_of(each): each for each in (*cards, card.to_stored())}
    lines = ",\n".join(json.dumps(by_table[table]) for table in sorted(by_table))
    text = f'{{"format": {FORMAT}, "cards": {json.dumps(earlier)}, "tables": [\n{lines}\n]}}\n'
    write_file(path, text, FILE_OF_CARDS)
