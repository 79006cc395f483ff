"""The rules and the size of a table, as the named inputs of a policy for any table.

A policy's file names the inputs that it has, so a released name keeps its meaning. A new option's inputs are
0 at its default, where a policy that lacks them therefore plays as it always did.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.games.network_inputs import ONE, TableFeatures, flag
from sim.games.options import Option
from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS, Rules


def _plain_inputs(option: Option, numbers: Mapping[str, Any]) -> dict[str, int]:
    """How far each of the option's numbers is from its default."""
    return {
        name: flag(numbers[name] != usual)
        if isinstance(usual, bool)
        else int(ONE * (numbers[name] - usual) / (option.high - option.low))
        for name, usual in option.numbers(option.default).items()
    }


def _by_option(rules: Rules, players: int) -> TableFeatures:
    describe = game_of(rules).table_features
    own, numbers = describe(rules, players) if describe else {}, rules.numbers()
    return {
        name: own[name] if name in own else _plain_inputs(option, numbers)
        for name, option in rules.options.items()
        if name in own or not option.of_match
    }


def _inputs(rules: Rules, players: int) -> dict[str, int]:
    inputs = {f"players_{size}": flag(players == size) for size in (2, 3, 4)}
    inputs["players_many"] = 2 * ONE - 4 * ONE // players
    for of_option in _by_option(rules, players).values():
        inputs |= of_option
    return inputs


def table_input_names(rules: Rules) -> tuple[str, ...]:
    """All that the game has."""
    return tuple(_inputs(rules, MIN_PLAYERS))


def table_column(rules: Rules, players: int, names: Sequence[str]) -> NDArray[np.int8]:
    inputs = _inputs(rules, players)
    return np.clip([inputs[name] for name in names], -127, 127).astype(np.int8)


def options_unknown_to(names: Sequence[str], rules: Rules, players: int) -> list[str]:
    """Those that make a difference at this table, but not to a policy with only these inputs."""
    return [
        option
        for option, inputs in _by_option(rules, players).items()
        if any(value and name not in names for name, value in inputs.items())
    ]
