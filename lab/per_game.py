"""Finds a game's own module in `lab.games`."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.rules import Rules


def module_for(part: str, rules: Rules, purpose: str) -> Any:
    """The module called `part` in the folder of the game's family.

    `purpose` completes the sentence "There is no ... for this game".
    """
    home = f"lab.games.{game_of(rules).family}"
    if find_spec(home) and find_spec(f"{home}.{part}"):
        return import_module(f"{home}.{part}")
    raise InputError(f"There is no {purpose} for {rules.game_title}.")
