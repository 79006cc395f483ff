"""`expert`, and any other policy, as a player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.core.files import OWN_FILE, replacing
from sim.core.paths import data_folder
from sim.games.game import Game
from sim.games.registry import GAMES, game_of
from sim.games.rules import MIN_PLAYERS
from sim.jit.kernels import Kernel
from sim.rules import Rules
from sim.strategies.expert.choosing import kernel_arguments, network_kernel
from sim.strategies.expert.features import column_of, feature_kernel
from sim.strategies.expert.network import Weights
from sim.strategies.expert.policy import POLICY_SUFFIX, Policy, load_policy, read_arrays
from sim.strategies.expert.table_inputs import options_unknown_to
from sim.strategies.strategy import Player, Position, Strategy

_MEND = "`knocklab train` makes a policy that fits."
EXPERT_VERSION = 2
"""Goes up when the same policies would make other moves."""
ANY_TABLE = "any"  # in a shipped file's name, in place of the number of players


def reflex_file(policy_file: Path) -> Path:
    return policy_file.parent / "reflexes" / policy_file.name


def reflex_layers_of(policy_file: Path) -> tuple[Weights, ...]:
    path = reflex_file(policy_file)
    arrays = read_arrays(path) if path.is_file() else {}
    return tuple(array for name, array in arrays.items() if name.startswith("layer"))


def save_reflexes(policy_file: Path, layers: Sequence[Weights], policy: Policy) -> None:
    arrays: dict[str, Any] = {f"layer{index}": layer for index, layer in enumerate(layers)}
    with replacing(reflex_file(policy_file), OWN_FILE) as stream:
        np.savez(stream, **arrays, of_policy=np.array(policy.digest))


@cache
def _shipped(name: str) -> Policy | None:
    path = data_folder() / "policies" / f"{name}{POLICY_SUFFIX}"
    if not path.is_file():
        return None
    return replace(load_policy(path), reflex_layers=reflex_layers_of(path))


def _same_rounds(rules: Rules, other: Rules) -> bool:
    """Options of the match do not count, as a policy sees their effects in the standing."""
    names = [name for name, option in rules.options.items() if not option.of_match]
    return all(getattr(rules, name) == getattr(other, name) for name in names)


def _shipped_for(rules: Rules, players: int) -> Policy:
    """The one that was made for just this table, or else the one for any table."""
    presets = [name for name in rules.presets if _same_rounds(rules, rules.of_preset(name))]
    names = [*(f"{preset}-{players}" for preset in presets), f"{rules.game}-{ANY_TABLE}"]
    if policy := next(filter(None, map(_shipped, names)), None):
        return policy
    raise InputError(f"No policy for {rules.game} is installed. Make one with `knocklab train --start none`.")


@lru_cache(maxsize=256)
def nearest_policy(rules: Rules, players: int) -> Policy:
    """What `expert` plays at this table."""
    return _shipped_for(rules, players).at_table(rules, players)


def _notice(label: str, policy: Policy, rules: Rules, players: int) -> str | None:
    if policy.table_inputs:
        describe = game_of(rules).unusual_rules
        unknown = options_unknown_to(policy.table_inputs, rules, players)
        unmet = [f"{name}={str(rules.spelled(name)).lower()}" for name in unknown]
        unusual = " or ".join(filter(None, [describe and describe(rules), *unmet]))
        return (
            f"{label} was not trained for {unusual}, so it may play less well. {_MEND}" if unusual else None
        )
    if players in (policy.players, *policy.smaller) and _same_rounds(rules, policy.rules):
        return None
    return (
        f"{label} was not trained for {rules} with {players} players, so it plays as it learned for "
        f"{policy.rules} with {policy.players}. {_MEND}"
    )


@dataclass(frozen=True, eq=False, repr=False)
class PolicyPlayer(Player):
    """It has a policy for every size of table, as players drop out of a match."""

    policies: Mapping[int, Policy] = field(default_factory=dict)

    @property
    def _features(self) -> str:
        return self.policies[MIN_PLAYERS].features

    def choose(self, played: Position) -> int:
        decision = played.decision
        column = column_of(self.game, played.view(), decision, self._features)
        return self.policies[played.players].network.choose(decision, column)

    def kernel(self) -> Kernel:
        return network_kernel()

    def kernels(self) -> list[Kernel]:
        return [network_kernel(), feature_kernel(self.game, self._features)]

    def kernel_arguments(self) -> NDArray[Any]:
        networks = {players: policy.packed for players, policy in self.policies.items()}
        return kernel_arguments(feature_kernel(self.game, self._features), networks)


def _sizes(rules: Rules) -> range:
    return range(MIN_PLAYERS, rules.max_players + 1)


class _ByPolicy(Strategy):
    def tosses_coins(self, game: Game) -> bool:
        return False


class _Expert(_ByPolicy):
    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        policies = {size: nearest_policy(rules, size) for size in _sizes(rules)}
        # Stored runs compare this, so that one is never extended by a differently trained expert.
        used = range(players if rules.rounds_in_match else MIN_PLAYERS, players + 1)
        digest = "-".join([str(EXPERT_VERSION), *(policies[size].digest[:16] for size in used)])
        notice = _notice(label, _shipped_for(rules, players), rules, players)
        return PolicyPlayer(label, self, (), game_of(rules), notice, digest, policies=policies)


def _expert(view: Any) -> int:
    """A small network trained by self-play. Reads what rivals pick up or show, and plays to win a match."""
    raise NotImplementedError("its players choose through their policies")


expert = _Expert(_expert, [name for name, game in GAMES.items() if game.features], name="expert")


class Trained(_ByPolicy):
    """Any policy, such as one from a file that `train` wrote."""

    def __init__(self, policy: Policy, name: str) -> None:
        super().__init__(_expert, [policy.rules.game], name=name)
        self.policy = policy

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        policy = self.policy
        if policy.rules.game != rules.game:
            raise InputError(f"{label} plays {policy.rules.game}, not {rules.game}.")
        notice = _notice(label, policy, rules, players)
        policies = {size: policy.at_table(rules, size) for size in _sizes(rules)}
        return PolicyPlayer(label, self, (), game_of(rules), notice, policy.digest, policies=policies)


def policy_player(policy: Policy, rules: Rules, players: int, label: str) -> Player:
    return Trained(policy, label).player(rules, players, (), label)
