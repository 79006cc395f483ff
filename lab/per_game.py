"""Finds what is particular to a game in one part of `lab`."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.rules import Rules


def module_for(package: str, rules: Rules, purpose: str) -> Any:
    """The module of `package` that is named after the game, or else after its family.

    `purpose` completes the sentence "There is no ... for this game".
    """
    game = game_of(rules)
    for name in (f"{package}.{game.name}", f"{package}.{game.family}"):
        if find_spec(name):
            return import_module(name)
    raise InputError(f"There is no {purpose} for {rules.game_title}.")
