"""Tables drawn at random, which a policy for any table learns at and is measured at."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lab.training.game_training import training_of
from sim.core.errors import InputError
from sim.games.options import Option
from sim.games.rules import MIN_PLAYERS, Rules
from sim.strategies.expert.shipped import HIGH_PENALTY, LEAST_HIGH_PENALTY, PENALTY_OPTION

SIZE_WEIGHTS = (30, 24, 20, 10, 9, 3, 2, 2)  # from two players up
CHANGED_SHARES = (0.15, 0.3, 0.6)  # most tables play close to a preset


def _some_value(option: Option, random: np.random.Generator) -> Any:
    values: list[Any] = list(
        option.answers if option.kind == "choice" else range(option.low, option.high + 1)
    )
    if option.kind == "switch":
        values = sorted(option.answers, key=str)
    elif option.kind == "number_or_off":
        values += ["off"] * (len(values) // 2)
    return values[random.integers(len(values))]


def some_table(like: Rules, random: np.random.Generator) -> tuple[Rules, int]:
    """The rules and the number of players at a table of the same game."""
    preset = like.of_preset(str(random.choice(list(like.presets))))
    share, changes = random.choice(CHANGED_SHARES), {}
    for name, option in preset.options.items():
        if option.kind == "points":
            changes[name] = training_of(preset).some_points(share, random)
        elif not option.of_match and random.random() < share * (1 + (option.kind == "switch") / 2):
            changes[name] = _some_value(option, random)
    try:
        rules = preset.with_options(changes)
    except InputError:  # Two of the changes clash.
        return some_table(like, random)
    weights = np.array(SIZE_WEIGHTS[: rules.most_players - 1])
    return rules, MIN_PLAYERS + int(random.choice(len(weights), p=weights / weights.sum()))


def table_to_learn_at(like: Rules, random: np.random.Generator) -> tuple[Rules, int]:
    """As `some_table`, but more often one of those that the game finds hard to learn."""
    rules, players = some_table(like, random)
    game = training_of(rules)
    if game.preset_share and random.random() < game.preset_share:
        return rules.of_preset(rules.preset), players
    return rules.with_options(game.harder_options(random)), players


def table_with_high_penalty(like: Rules, random: np.random.Generator) -> tuple[Rules, int]:
    rules, players = table_to_learn_at(like, random)
    penalty = random.integers(LEAST_HIGH_PENALTY, rules.options[PENALTY_OPTION].high + 1)
    return rules.with_options({PENALTY_OPTION: int(penalty)}), players


SomeTable = Callable[[Rules, np.random.Generator], tuple[Rules, int]]


def tables_of(shipped: Path) -> SomeTable:
    """Those at which one of `expert`'s policies for any table learns."""
    return table_with_high_penalty if shipped.stem.endswith(HIGH_PENALTY) else table_to_learn_at
