"""The files of `expert`: which there are, and which of them plays at a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sim.core.errors import InputError
from sim.core.files import OWN_FILE, replacing
from sim.core.paths import data_folder
from sim.formats import text
from sim.rules import Rules
from sim.strategies.expert.network import Weights
from sim.strategies.expert.policy import POLICY_SUFFIX, Policy, load_policy, read_arrays

OWN_TABLES = {
    "scat": (2, 3, 4),
    **dict.fromkeys(("golf4", "golf6", "golf6-classic", "golf6-flip"), (2, 4)),
    **dict.fromkeys(("golf9", "golf12"), (2,)),
}
"""By preset, the sizes of table that have a policy of their own."""
ANY_TABLE, HIGH_PENALTY = "any", "penalty"  # in a file's name, in place of the number of players
WITH_PENALTY_POLICY = ("golf6",)
PENALTY_OPTION, LEAST_HIGH_PENALTY = "failed_knock_points", 10


def shipped_file(name: str, tables: int | str) -> Path:
    return data_folder() / "policies" / f"{name}-{tables}{POLICY_SUFFIX}"


def _installed(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"expert needs the file {path}, which is missing. Install Knock Lab again.")
    return path


def reflex_file(policy_file: Path) -> Path:
    return policy_file.parent / "reflexes" / policy_file.name


def has_reflexes(policy: Policy) -> bool:
    """Where a head weighs traits, the network takes too little of a move's time for them to pay."""
    return not policy.wiring.traits


def reflex_layers_of(policy_file: Path) -> tuple[Weights, ...]:
    path = _installed(reflex_file(policy_file))
    with text.located(path):
        return tuple(array for name, array in read_arrays(path).items() if name.startswith("layer"))


def save_reflexes(policy_file: Path, layers: Sequence[Weights], policy: Policy) -> None:
    arrays: dict[str, Any] = {f"layer{index}": layer for index, layer in enumerate(layers)}
    with replacing(reflex_file(policy_file), OWN_FILE) as stream:
        np.savez(stream, **arrays, of_policy=np.array(policy.digest))


@cache
def _loaded(path: Path) -> Policy:
    policy = load_policy(_installed(path))
    return replace(policy, reflex_layers=reflex_layers_of(path)) if has_reflexes(policy) else policy


def same_rounds(rules: Rules, other: Rules) -> bool:
    """Options of the match do not count, as a policy sees their effects in the standing."""
    names = [name for name, option in rules.options.items() if not option.of_match]
    return all(getattr(rules, name) == getattr(other, name) for name in names)


def shipped_for(rules: Rules, players: int) -> Policy:
    """The one that was made for just this table, or else one for any table."""
    for preset in rules.presets:
        if players in OWN_TABLES.get(preset, ()) and same_rounds(rules, rules.of_preset(preset)):
            return _loaded(shipped_file(preset, players))
    costly = rules.game in WITH_PENALTY_POLICY and getattr(rules, PENALTY_OPTION) >= LEAST_HIGH_PENALTY
    return _loaded(shipped_file(rules.game, HIGH_PENALTY if costly else ANY_TABLE))
