"""The file of rule cards that `knocklab card --store` writes, and the one that is shipped."""

import json
from functools import cache
from typing import Any

from sim.core.paths import data_folder
from sim.formats.parsing import check_format

FORMAT = 2
FILE_NAME = "rule_cards.json"
USUAL_RIVAL = "casual"
STAGES = ("first", "second", "third", "fourth", "later")
"""The bars of the first release's cards."""


@cache
def _shipped() -> list[dict[str, Any]]:
    stored = json.loads((data_folder() / FILE_NAME).read_text(encoding="utf-8"))
    check_format(stored["format"], FORMAT, "file of rule cards")
    return list(stored.get("tables", []))


def shipped_card(preset: str, players: int, against: str = USUAL_RIVAL) -> dict[str, Any] | None:
    """The `arguments` of `card` at this table, and what they were measured to be worth."""
    table = (preset, players, against)
    return next(
        (card for card in _shipped() if (card["rules"], card["players"], card["against"]) == table), None
    )
