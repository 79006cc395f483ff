"""`expert`, and any other policy, as a player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.core.paths import data_folder
from sim.games.game import Game
from sim.games.registry import GAMES, game_of
from sim.games.rules import MIN_PLAYERS
from sim.jit.kernels import Kernel
from sim.rules import Rules
from sim.strategies.expert.choosing import kernel_arguments, network_kernel
from sim.strategies.expert.features import Kind, column_of, feature_kernel, input_count
from sim.strategies.expert.network import Weights
from sim.strategies.expert.policy import POLICY_FORMAT, POLICY_SUFFIX, Policy, load_policy, read_arrays
from sim.strategies.strategy import Player, Position, Strategy

_MEND = "`knocklab train` makes a policy that fits."
ANY_TABLE = "any"  # in a shipped file's name, in place of the number of players


def reflex_file(policy_file: Path) -> Path:
    return policy_file.parent / "reflexes" / policy_file.name


def _reflex_layers(policy_file: Path) -> tuple[Weights, ...]:
    path = reflex_file(policy_file)
    arrays = read_arrays(path) if path.is_file() else {}
    return tuple(array for name, array in arrays.items() if name.startswith("layer"))


@cache
def _shipped(name: str) -> Policy | None:
    path = data_folder() / "policies" / f"{name}{POLICY_SUFFIX}"
    if not path.is_file():
        return None
    # A file of format 1 serves with today's features, which differ only in a match that is decided.
    return replace(load_policy(path), format=POLICY_FORMAT, reflex_layers=_reflex_layers(path))


def _same_rounds(rules: Rules, other: Rules) -> bool:
    """Options of the match do not count, as a policy sees their effects in the standing."""
    names = [name for name, option in rules.options.items() if not option.of_match]
    return all(getattr(rules, name) == getattr(other, name) for name in names)


@lru_cache(maxsize=256)
def nearest_policy(rules: Rules, players: int) -> Policy:
    """The shipped policy that was made for just this table, or else the one for any table."""
    presets = [name for name in rules.presets if _same_rounds(rules, rules.of_preset(name))]
    names = [*(f"{preset}-{players}" for preset in presets), f"{rules.game}-{ANY_TABLE}"]
    if policy := next(filter(None, map(_shipped, names)), None):
        return policy.at_table(rules, players)
    raise InputError(f"No policy for {rules.game} is installed. Make one with `knocklab train`.")


def _unusual(label: str, rules: Rules) -> str | None:
    describe = game_of(rules).unusual_rules
    unusual = describe and describe(rules)
    return unusual and f"{label} was not trained for {unusual}, so it may play less well. {_MEND}"


def _notice(label: str, policy: Policy, rules: Rules, players: int) -> str | None:
    if policy.table_inputs:
        return _unusual(label, rules)
    if policy.players == players and _same_rounds(rules, policy.rules):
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
    def _features(self) -> Kind:
        return "first_format" if self.policies[MIN_PLAYERS].format == 1 else "usual"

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


class _Expert(Strategy):
    def tosses_coins(self, game: Game) -> bool:
        return False

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        policies = {size: nearest_policy(rules, size) for size in _sizes(rules)}
        # Stored runs compare this, so that one is never extended by a differently trained expert.
        used = range(players if rules.rounds_in_match else MIN_PLAYERS, players + 1)
        digest = "-".join([str(POLICY_FORMAT), *(policies[size].digest[:16] for size in used)])
        return PolicyPlayer(
            label, self, (), game_of(rules), _unusual(label, rules), digest, policies=policies
        )


def _expert(view: Any) -> int:
    """A small network trained by self-play. Reads what rivals pick up or show, and plays to win a match."""
    raise NotImplementedError("its players choose through their policies")


expert = _Expert(_expert, [name for name, game in GAMES.items() if game.features], name="expert")


def policy_player(policy: Policy, rules: Rules, players: int, label: str) -> Player:
    """A player for any policy of the same game."""
    game = game_of(rules)
    if policy.rules.game != rules.game:
        raise InputError(f"{label} plays {policy.rules.game}, not {rules.game}.")
    if len(policy.layers[0]) != input_count(game) + policy.table_inputs + 1:
        raise InputError(f"{label} does not have the inputs of a {rules.game} policy.")
    notice = _notice(label, policy, rules, players)
    policies = {size: policy.at_table(rules, size) for size in _sizes(rules)}
    return PolicyPlayer(label, expert, (), game, notice, policy.digest, policies=policies)


class Trained(Strategy):
    """The policy in a file that `train` wrote."""

    def __init__(self, path: Path) -> None:
        self.policy = load_policy(path)
        super().__init__(_expert, [self.policy.rules.game], name=path.name)

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        return policy_player(self.policy, rules, players, label)
