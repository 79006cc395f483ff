"""The cards that are shipped: one for each preset and size of table, against `stranger`."""

import json
from functools import cache
from typing import Any

from sim.core.paths import data_folder

FILE_NAME = "rule_cards.json"


@cache
def _entries() -> dict[tuple[str, int], dict[str, Any]]:
    stored = json.loads((data_folder() / FILE_NAME).read_text(encoding="utf-8"))
    return {(entry["rules"], entry["players"]): entry for entry in stored["tables"]}


def shipped_entry(preset: str, players: int) -> dict[str, Any] | None:
    """The `card` for this table, and what it was measured to be worth."""
    return _entries().get((preset, players))
