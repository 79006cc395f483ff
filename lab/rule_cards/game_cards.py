"""What a rule card must know of a game. Its folder in `lab.games` has a `recipe` and the class `Words`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from lab.per_game import module_for
from sim.rules import Rules
from sim.strategies.cards.card import Card

Settings = dict[str, int]
"""The numbers in a fitted card's rules, by name."""
Conditions = Mapping[str, Any]
"""As a file spells them."""


class Choice(NamedTuple):
    """A setting that a fit may change, through these `values` in order. With `plain`, it adds no words."""

    name: str
    values: Sequence[int]
    plain: int | None = None


class CardRecipe(Protocol):
    """The form of the lab's cards at one table, and what a fit may change in it."""

    thresholds: Sequence[int]
    """The limits of `threshold` that a card is measured against."""
    layouts: Sequence[Sequence[Conditions]]
    """The columns that the knock table may have. Those of one layout cover every position once."""
    top_cost: float
    """What leaving the best hands out of a row must gain, as a share of the small amount."""
    map_scale: float
    """Multiplies the size of the maps, whose turns cost more in some games."""
    start: Settings
    start_table: Sequence[Conditions]
    choices: Sequence[Choice]

    def lists(self, settings: Settings) -> dict[str, list[Conditions]]:
        """Of `knock`, only the cases that no table can hold."""

    def from_numbers(self, numbers: Sequence[int]) -> Card:
        """The card that the `arguments` in a file of cards of format 2 stand for."""


def recipe_of(rules: Rules, players: int) -> CardRecipe:
    found: CardRecipe = module_for("card_fit", rules, "rule card").recipe(rules, players)
    return found
