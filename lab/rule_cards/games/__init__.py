"""What a rule card must know of a game. Its module here has a class `Cards`."""

from typing import Protocol

from lab.per_game import module_for
from sim.rules import Rules

Settings = dict[str, int]


class CardRules(Protocol):
    clue: str = "Rival holds from the pile"
    """What moves the bar, by `shift` for each of the `steps`."""
    steps: tuple[str, ...]
    habits: tuple[str, ...]
    """The parameters of `card` that trials set."""
    digits: int
    """For a cost."""

    def stage(self, turn: int) -> int:
        """Which bar holds on a player's own turn."""

    def bar(self, turn: int, usual: int, shifted: int) -> int | None:
        """The bar to print, which the rules allow, or None for never."""

    def words(self, settings: Settings) -> tuple[str, list[str], list[str]]:
        """What the bars measure, and the rules for knocking and for playing on."""


def cards_of(rules: Rules) -> CardRules:
    found: CardRules = module_for(__name__, rules, "rule card").Cards(rules)
    return found
