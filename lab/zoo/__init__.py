"""The games as environments for PettingZoo and Gymnasium, which are an extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sim.core.errors import InputError
from sim.rules import RulesSpec, load_rules
from sim.strategies.rivals import USUAL_RIVAL, Against, find_rivals

if TYPE_CHECKING:
    from lab.zoo.environment import CardTable
    from lab.zoo.one_seat import ManySeats, OneSeat


@contextmanager
def _needing(library: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in ("pettingzoo", "gymnasium"):
            raise
        raise InputError(
            f"This needs {library}. Run `uv sync --extra {library.lower()}` in Knock Lab's folder, "
            f"or `pip install {library.lower()}`."
        ) from None


def pettingzoo_env(
    rules: RulesSpec = "scat", players: int = 2, *, matches: bool = False, render_mode: str | None = None
) -> "CardTable":
    """A PettingZoo environment in which an episode is one round, or with `matches` a whole match."""
    with _needing("PettingZoo"):
        from lab.zoo.environment import CardTable
    return CardTable(rules, players, matches, render_mode)


def gymnasium_env(
    rules: RulesSpec = "scat",
    players: int = 2,
    *,
    against: Against = USUAL_RIVAL,
    matches: bool = False,
    count: int | None = None,
) -> "OneSeat | ManySeats":
    """One seat among rivals as a Gymnasium environment, or with `count` a vector of them.

    An episode is one round, or with `matches` a whole match. The legal moves are in `info["action_mask"]`.
    """
    with _needing("Gymnasium"):
        from lab.zoo.one_seat import ManySeats, OneSeat
    rules = load_rules(rules)
    rivals = find_rivals(rules, against, players)
    return OneSeat(rules, rivals, matches) if count is None else ManySeats(rules, rivals, matches, count)
