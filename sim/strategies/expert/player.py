"""`expert`, and any other policy, as a player."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.core.paths import data_folder
from sim.games.registry import GAMES, game_of
from sim.games.rules import MIN_PLAYERS
from sim.jit.kernels import Kernel
from sim.rules import Rules
from sim.strategies.expert.choosing import kernel_arguments, network_kernel
from sim.strategies.expert.features import column_of, feature_kernel, input_count
from sim.strategies.expert.policy import Policy, load_policy
from sim.strategies.strategy import Player, Position, Strategy


@cache
def shipped_policies(game: str) -> tuple[Policy, ...]:
    policies = map(load_policy, sorted((data_folder() / "policies").glob(f"{game}*.npz")))
    return tuple(policy for policy in policies if policy.rules.game == game)


def _differences(rules: Rules, other: Rules) -> int:
    """Options of the match do not count, as a policy sees their effects in the standing."""
    names = [name for name, option in rules.options.items() if not option.of_match]
    return sum(getattr(rules, name) != getattr(other, name) for name in names)


def nearest_policy(rules: Rules, players: int) -> Policy:
    """The shipped policy with the fewest options changed, and then the nearest size of table."""
    if not shipped_policies(rules.game):
        raise InputError(f"No policy for {rules.game} is installed. Make one with `knocklab train`.")
    return min(
        shipped_policies(rules.game),
        key=lambda policy: (_differences(rules, policy.rules), abs(math.log(policy.players / players))),
    )


def _notice(label: str, policy: Policy, rules: Rules, players: int) -> str | None:
    if policy.players == players and not _differences(rules, policy.rules):
        return None
    return (
        f"{label} was not trained for {rules} with {players} players, so it plays as it learned for "
        f"{policy.rules} with {policy.players}. `knocklab train` makes a policy that fits."
    )


@dataclass(frozen=True, eq=False, repr=False)
class PolicyPlayer(Player):
    """It has a policy for every size of table, as players drop out of a match."""

    policies: Mapping[int, Policy] = field(default_factory=dict)

    def choose(self, played: Position) -> int:
        decision = played.decision
        column = column_of(self.game, played.view(), decision)
        return self.policies[played.players].network.choose(decision, column)

    def kernel(self) -> Kernel:
        return network_kernel()

    def kernels(self) -> list[Kernel]:
        return [network_kernel(), feature_kernel(self.game)]

    def kernel_arguments(self) -> NDArray[Any]:
        networks = {players: policy.packed for players, policy in self.policies.items()}
        return kernel_arguments(feature_kernel(self.game), networks)


def _sizes(rules: Rules) -> range:
    return range(MIN_PLAYERS, rules.max_players + 1)


class _Expert(Strategy):
    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        policies = {size: nearest_policy(rules, size) for size in _sizes(rules)}
        notice = _notice(label, policies[players], rules, players)
        # Stored runs compare this, so that one is never extended by a differently trained expert.
        used = range(players if rules.rounds_in_match else MIN_PLAYERS, players + 1)
        digest = "-".join(policies[size].digest[:16] for size in used)
        return PolicyPlayer(label, self, (), game_of(rules), notice, digest, policies=policies)


def _expert(view: Any) -> int:
    """A small network trained by self-play. Reads what rivals pick up or show, and plays to win a match."""
    raise NotImplementedError("its players choose through their policies")


expert = _Expert(_expert, [name for name, game in GAMES.items() if game.features], name="expert")


def policy_player(policy: Policy, rules: Rules, players: int, label: str) -> Player:
    """A player for any policy of the same game."""
    game = game_of(rules)
    if policy.rules.game != rules.game:
        raise InputError(f"{label} plays {policy.rules.game}, not {rules.game}.")
    if len(policy.layers[0]) != input_count(game) + 1:
        raise InputError(f"{label} does not have the inputs of a {rules.game} policy.")
    notice, policies = _notice(label, policy, rules, players), dict.fromkeys(_sizes(rules), policy)
    return PolicyPlayer(label, expert, (), game, notice, policy.digest, policies=policies)


class Trained(Strategy):
    """The policy in a file that `train` wrote."""

    def __init__(self, path: Path) -> None:
        self.policy = load_policy(path)
        super().__init__(_expert, [self.policy.rules.game], name=path.name)

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        return policy_player(self.policy, rules, players, label)
