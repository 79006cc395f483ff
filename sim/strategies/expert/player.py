"""`expert`, and any other policy, as a player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.games.game import Game
from sim.games.registry import GAMES, game_of
from sim.games.rules import MIN_PLAYERS
from sim.jit.kernels import Kernel
from sim.rules import Rules
from sim.strategies.expert.choosing import kernel_arguments, network_kernel
from sim.strategies.expert.features import column_of, feature_kernel, wiring_of
from sim.strategies.expert.policy import Policy
from sim.strategies.expert.shipped import same_rounds, shipped_for
from sim.strategies.expert.table_inputs import options_unknown_to
from sim.strategies.expert.weighing import weighing_kernel
from sim.strategies.strategy import Player, Position, Strategy

_MEND = "`knocklab train` makes a policy that fits."
EXPERT_VERSION = 2
"""Goes up when the same policies would make other moves."""


@lru_cache(maxsize=256)
def nearest_policy(rules: Rules, players: int) -> Policy:
    """What `expert` plays at this table."""
    return shipped_for(rules, players).at_table(rules, players)


def _notice(label: str, policy: Policy, rules: Rules, players: int) -> str | None:
    if policy.table_inputs:
        describe = game_of(rules).unusual_rules
        unknown = options_unknown_to(policy.table_inputs, rules, players)
        unmet = [f"{name}={str(rules.spelled(name)).lower()}" for name in unknown]
        unusual = " or ".join(filter(None, [describe and describe(rules), *unmet]))
        return (
            f"{label} was not trained for {unusual}, so it may play less well. {_MEND}" if unusual else None
        )
    if players in (policy.players, *policy.smaller) and same_rounds(rules, policy.rules):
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

    @property
    def _feature_kernel(self) -> Kernel:
        return feature_kernel(self.game, self._features, self.for_two)

    def choose(self, played: Position) -> int:
        decision = played.decision
        column = column_of(self.game, played.view(), decision, self._features)
        return self.policies[played.players].network.choose(decision, column)

    def kernel(self) -> Kernel:
        return weighing_kernel() if wiring_of(self.game).traits else network_kernel()

    def kernels(self) -> list[Kernel]:
        return [self.kernel(), self._feature_kernel]

    def kernel_arguments(self) -> NDArray[Any]:
        networks = {players: policy.packed for players, policy in self.policies.items()}
        return kernel_arguments(self._feature_kernel, wiring_of(self.game), networks)


def _sizes(rules: Rules) -> range:
    return range(MIN_PLAYERS, rules.most_players + 1)


class _ByPolicy(Strategy):
    def tosses_coins(self, game: Game) -> bool:
        return False


class _Expert(_ByPolicy):
    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        policies = {size: nearest_policy(rules, size) for size in _sizes(rules)}
        # Stored runs compare this, so that one is never extended by a differently trained expert.
        used = range(players if rules.rounds_in_match else MIN_PLAYERS, players + 1)
        digest = "-".join([str(EXPERT_VERSION), *(policies[size].digest[:16] for size in used)])
        notice = _notice(label, shipped_for(rules, players), rules, players)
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
