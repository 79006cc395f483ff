"""The numbers on the shipped rule cards, which `knocklab card --derive` works out."""

import json
from functools import cache
from typing import Any

from sim.core.paths import data_folder
from sim.formats.parsing import check_format

FORMAT = 1
FILE_NAME = "rule_cards.json"
STAGES = ("first", "second", "third", "fourth", "later")


@cache
def shipped_cards() -> dict[str, dict[str, Any]]:
    """By preset, the `arguments` of `card`, and what it gives up against `expert`."""
    stored = json.loads((data_folder() / FILE_NAME).read_text(encoding="utf-8"))
    check_format(stored["format"], FORMAT, "file of rule cards")
    return dict(stored["cards"])


def card_arguments(game: str) -> dict[str, list[int]]:
    """The default arguments of `card` for each preset whose name starts with `game`."""
    return {preset: card["arguments"] for preset, card in shipped_cards().items() if preset.startswith(game)}
