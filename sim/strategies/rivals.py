"""Who sits in the other seats: one strategy for each rival, or one for them all."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from sim.core.amounts import listed
from sim.core.errors import InputError, quoted
from sim.rules import RulesSpec, load_rules
from sim.strategies.mixes.notation import mix_from
from sim.strategies.roster import StrategySpec, find_strategy
from sim.strategies.strategy import Player

USUAL_RIVAL = "stranger"


@dataclass(frozen=True)
class Rivals:
    given: tuple[Player, ...]
    """One for them all, or one for each."""
    count: int

    @property
    def seats(self) -> tuple[Player, ...]:
        """One for each rival, in order of play from your left."""
        return self.given * self.count if len(self.given) == 1 else self.given

    @property
    def alike(self) -> bool:
        return len({player.identity for player in self.given}) == 1

    @property
    def label(self) -> str:
        """Such as "stranger", or "hasty, patient and stranger"."""
        return listed([player.label for player in self.given])

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(player.notice for player in self.given if player.notice))

    def to_json(self) -> str | list[str]:
        """A name where one was given, and otherwise a list."""
        return self.label if len(self.given) == 1 else [player.label for player in self.given]

    def around(self, seat: int, own: Player) -> list[Player]:
        """The whole table by seat, with `own` in `seat`."""
        from_own = [own, *self.seats]
        return from_own[-seat:] + from_own[:-seat]


Against: TypeAlias = StrategySpec | Sequence[StrategySpec] | Rivals


def find_rivals(
    rules: RulesSpec,
    against: Against,
    players: int,
    *,
    folder: str | os.PathLike[str] | None = None,
    compiled: bool = True,
) -> Rivals:
    """The rivals at a table of `players`. `against` is as `find_strategy` takes it, or a list of such."""
    rules = load_rules(rules)
    count = rules.check_players(players) - 1
    listed = against.given if isinstance(against, Rivals) else against
    specs = listed if isinstance(listed, Sequence) and not isinstance(listed, str) else [listed]
    if len(specs) not in (1, count):
        wanted = f"{count}, in order of play from your left, or one for them all" if count > 1 else "one"
        raise InputError(
            f"A table of {players} has {count} rival{'s' * (count > 1)}, but {len(specs)} were named. "
            f"Name {wanted}, or change the number of players."
        )
    found = (find_strategy(rules, spec, players, folder=folder, compiled=compiled) for spec in specs)
    return Rivals(tuple(found), count)


def mix(rules: RulesSpec, weights: Mapping[StrategySpec, float], players: int = 2) -> Player:
    """The mix of these strategies. Each seat that it fills draws one by weight, and keeps it for the match.

    >>> mix("scat", {"threshold:21": 7, "stranger": 3}).label
    'mix:threshold:21@7+stranger@3'
    """
    if not isinstance(weights, Mapping):
        raise InputError(f'Give a weight for each strategy, as in {{"casual": 1}}, not {quoted(weights)}.')
    return mix_from(weights.items(), lambda spec: find_strategy(rules, spec, players))
