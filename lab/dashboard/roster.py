"""The strategies that a visitor may choose. Whatever they send is looked up here, and is never a path."""

from typing import TYPE_CHECKING

from sim.errors import unknown
from sim.rules import Rules

if TYPE_CHECKING:
    from sim.strategy import Player, Strategy


def offered(rules: Rules) -> "dict[str, Strategy]":
    """The strategies for these rules, by name."""
    from sim.roster import built_in

    return built_in(rules)


def name_in(rules: Rules, spec: str) -> str:
    """The offered name that `spec` starts with."""
    names = offered(rules)
    for name in (spec, spec.rpartition(":")[0]):
        if name in names:
            return name
    raise unknown("strategy", spec, names)


def find(rules: Rules, spec: str, players: int = 2) -> "Player":
    """The player for an offered name, with any parameters after a colon."""
    from sim.roster import player_of

    name = name_in(rules, spec)
    return player_of(offered(rules)[name], rules, players, name, spec[len(name) + 1 :])


def checked(rules: Rules, spec: str) -> str:
    """`spec` in its standard spelling, or an InputError."""
    return find(rules, spec).label
