"""A file of rule cards, like the shipped one."""

import json
from pathlib import Path
from typing import Any

from lab.rule_cards.card import RuleCard
from sim.core.errors import InputError
from sim.core.files import FileKind, write_file
from sim.formats.parsing import check_format
from sim.formats.text import MEGABYTE, parse_json, read_text
from sim.games.shipped_cards import FORMAT

FILE_OF_CARDS = FileKind("file of rule cards", lambda path: bool(read_cards(path)))  # which refuses any other


def _table_of(card: dict[str, Any]) -> tuple[str, str, int]:
    return json.dumps(card["rules"]), str(card["against"]), int(card["players"])


def read_cards(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The `cards` by preset that format 1 held, and the `tables` of today's. A missing file has neither."""
    if not path.exists():
        return {}, []
    try:
        stored = parse_json(read_text(path, 10 * MEGABYTE))
        version = check_format(stored["format"], FORMAT, "file of rule cards")
        return dict(stored["cards"]), sorted(stored["tables"] if version > 1 else [], key=_table_of)
    except (InputError, ValueError, KeyError, TypeError) as error:
        cause = f" {error}" * isinstance(error, InputError)
        raise InputError(f"{path} is not a file of rule cards, so it was left as it is.{cause}") from None


def store_card(card: RuleCard, path: Path) -> None:
    """In place of any card for the same table, keeping the others."""
    earlier, cards = read_cards(path)
    by_table = {_table_of(each): each for each in (*cards, card.to_stored())}
    lines = ",\n".join(json.dumps(by_table[table]) for table in sorted(by_table))
    text = f'{{"format": {FORMAT}, "cards": {json.dumps(earlier)}, "tables": [\n{lines}\n]}}\n'
    write_file(path, text, FILE_OF_CARDS)
