"""A mix as a strategy and as a player. Each seat that it fills draws one member, and keeps it."""

import copy
import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from sim.core.errors import InputError, quoted
from sim.core.moves import DRAW
from sim.engine.members import LOTS
from sim.games.rules import MIN_PLAYERS, Rules
from sim.jit.kernels import Kernel
from sim.strategies.choosing import by_lane_kernel
from sim.strategies.habits import HabitsPlayer
from sim.strategies.mixes.choosing import MOST_MEMBERS, TABLE, Bound, Part, blend_of, mix_kernel
from sim.strategies.strategy import BuiltIn, Member, Player, Position, Strategy

PREFIX = "mix:"


def mix_of(members: Iterable[tuple[Player, float]], label: str = "") -> "MixPlayer":
    """The mix of these players, all for one game. Weights count only in proportion to each other.

    Its own `members` keep their order, with nested mixes opened, repeats joined and weights of 0 dropped.
    """
    given = [Member(player, _checked(player, weight)) for player, weight in members]
    named = _joined(part for entry in given if entry.weight for part in _opened(*entry))
    # Rounded, so that its name and its file say the weights exactly.
    entries = [Member(player, float(f"{weight:.6g}")) for player, weight in named]
    if not entries:
        raise InputError("A mix needs at least one member with a weight above 0.")
    game, whole = entries[0].player.game, math.fsum(weight for _, weight in entries)
    if others := [player for player, _ in entries if player.game.name != game.name]:
        raise InputError(f"{others[0].label} plays {others[0].game.name}, but the mix plays {game.name}.")
    flat = _joined((one, share * weight / whole) for entry, weight in entries for one, share in entry.members)
    if len(flat) > MOST_MEMBERS:
        raise InputError(f"A mix has at most {MOST_MEMBERS} members, with those of the mixes in it.")
    notices = dict.fromkeys(player.notice for player, _ in entries if player.notice)
    digest = hashlib.sha256(repr([(player.identity, weight) for player, weight in flat]).encode()).hexdigest()
    strategy = Mix(entries, flat)
    return MixPlayer(label or strategy.spelled, strategy, (), game, " ".join(notices) or None, digest)


def _checked(player: Player, weight: Any) -> float:
    if isinstance(weight, bool) or not hasattr(weight, "__float__") or not 0 <= weight < 1e300:
        raise InputError(f"The weight of {player.label} must be a number, 0 or more, not {quoted(weight)}.")
    return float(weight)


def _opened(player: Player, weight: float) -> list[tuple[Player, float]]:
    """A shipped mix stays whole, as its name is short."""
    if not isinstance(player, MixPlayer) or player.strategy.is_shipped:
        return [(player, weight)]
    whole = math.fsum(part for _, part in player.strategy.entries)
    return [(entry, weight * part / whole) for entry, part in player.strategy.entries]


def _joined(members: Iterable[tuple[Player, float]]) -> list[Member]:
    joined: dict[str, Member] = {}
    for player, weight in members:
        first, so_far = joined.get(identity := player.identity, (player, 0.0))
        joined[identity] = Member(first, so_far + weight)
    return list(joined.values())


def name_in_mix(player: Player) -> str:
    """A bare built-in name stays, so that `card` is still the card for whatever table the mix sits at."""
    return player.label if player.label == player.strategy.name else player.spec


def by_members(view: Any) -> int:
    """Each seat draws one of its members, and keeps it for the match."""
    raise NotImplementedError("its members choose")


class Mix(Strategy):
    """Its `entries` are what its name lists, and may be shipped mixes. Its `members` have those opened."""

    def __init__(self, entries: Sequence[Member], members: Sequence[Member]) -> None:
        super().__init__(by_members, [entries[0].player.game.name], name="mix")
        self.entries, self.members = tuple(entries), tuple(members)
        strategies = [player.strategy for player, _ in members]
        self.compiled = all(each.compiled for each in strategies)
        self.in_blocks = any(each.in_blocks for each in strategies)
        self.needs_history = any(each.needs_history for each in strategies)
        self.rare_moves = any(each.rare_moves for each in strategies)
        self.is_shipped = False

    @property
    def spelled(self) -> str:
        """A name that holds the whole mix, such as `mix:casual:-3@0.7+stranger@0.3`."""
        listed = (f"{name_in_mix(player)}@{weight:.6g}" for player, weight in self.entries)
        return self.name if self.is_shipped else PREFIX + "+".join(listed)

    def _remade(self, change: Callable[[Player], Player], label: str) -> Player:
        remade = mix_of([(change(player), weight) for player, weight in self.entries], label)
        return remade.shipped_as(self.name) if self.is_shipped else remade

    def uncompiled(self) -> Strategy:
        if all(player.strategy.uncompiled() is player.strategy for player, _ in self.members):
            return self
        return self._remade(lambda one: replace(one, strategy=one.strategy.uncompiled()), "").strategy

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        return self._remade(lambda one: one.strategy.player(rules, players, one.arguments, one.label), label)


@dataclass(frozen=True, eq=False, repr=False)
class MixPlayer(Player):
    strategy: Mix

    @property
    def members(self) -> tuple[Member, ...]:
        return self.strategy.members

    @property
    def spec(self) -> str:
        return self.strategy.spelled

    @property
    def identity(self) -> str:
        return str(self.source_hash)

    def shipped_as(self, name: str) -> "MixPlayer":
        """Its name then stands for all of it. Nobody chose its members, so their notices are dropped."""
        strategy = copy.copy(self.strategy)
        strategy.name, strategy.is_shipped = name, True
        return replace(self, label=name, strategy=strategy, notice=None)

    @cached_property
    def bounds(self) -> tuple[int, ...]:
        """By member, the highest lot that picks it."""
        *sums, _ = accumulate(weight for _, weight in self.members)
        return (*(min(int(so_far * LOTS), LOTS - 1) for so_far in sums), LOTS - 1)

    def _member(self, number: int) -> Player:
        return self.members[number].player.suited_to(self.game, MIN_PLAYERS if self.for_two else None)

    def _mover(self, played: Position) -> Player:
        return self._member(played.member(self.bounds))

    def choose(self, played: Position) -> int:
        return self._mover(played).choose(played)

    def explain_refusal(self, played: Position) -> None:
        self._mover(played).explain_refusal(played)

    @cached_property
    def parts(self) -> list[Part]:
        alike: dict[object, list[int]] = {}
        for number, (player, _) in enumerate(self.members):
            kind = player.strategy.functions[DRAW] if _shares_kernel(player) else number
            alike.setdefault(kind, []).append(number)
        return list(map(self._part, alike.values()))

    def _part(self, numbers: list[int]) -> Part:
        first, game = self._member(numbers[0]), self.game
        strategy = first.strategy
        if len(numbers) == 1:
            return Part(numbers, not first.can_play_bare(), strategy.tosses_coins(game))
        lows = np.array([parameter.low for parameter in strategy.parameters], np.int64)
        tables = np.zeros((len(lows), TABLE), np.uint8)
        tables[:, numbers] = ([self._member(number).arguments for number in numbers] - lows).T
        kernel = by_lane_kernel(game, strategy.name, *strategy.functions_for(game).values())
        kernel = self.suited_kernel(kernel) if strategy.has_kernel_for_two(game) else kernel
        return Part(numbers, False, strategy.tosses_coins(game), kernel, lows, tables)

    def kernels(self) -> list[Kernel]:
        own = [
            [part.by_lane] if part.by_lane else self._member(*part.numbers).kernels() for part in self.parts
        ]
        return [mix_kernel(), *(kernel for kernels in own for kernel in kernels)]

    def bound(self, bind: Callable[[Player], Bound]) -> Bound:
        """In place of `kernel` and `kernel_arguments`, as its members may need to know their block."""
        return blend_of(self.game, self.bounds, self.parts, lambda number: bind(self._member(number)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "parts"}


def _shares_kernel(player: Player) -> bool:
    """Whether it is a built-in strategy whose parameters each fit in a byte, and are all that it is given."""
    parameters = player.strategy.parameters
    plain = type(player) in (Player, HabitsPlayer) and isinstance(player.strategy, BuiltIn)
    return plain and all(parameter.high - parameter.low < TABLE for parameter in parameters)
