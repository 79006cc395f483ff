"""The three games as a PettingZoo environment, which is an extra."""

from typing import TYPE_CHECKING

from sim.core.errors import InputError
from sim.rules import RulesSpec

if TYPE_CHECKING:
    from lab.zoo.environment import CardTable


def pettingzoo_env(
    rules: RulesSpec = "scat", players: int = 2, *, matches: bool = False, render_mode: str | None = None
) -> "CardTable":
    """A PettingZoo environment in which an episode is one round, or with `matches` a whole match."""
    try:
        from lab.zoo.environment import CardTable
    except ModuleNotFoundError as error:
        if error.name not in ("pettingzoo", "gymnasium"):
            raise
        raise InputError(
            "This needs PettingZoo. Run `uv sync --extra pettingzoo` in Knock Lab's folder, "
            "or `pip install pettingzoo`."
        ) from None
    return CardTable(rules, players, matches, render_mode)
