"""Who the advisor takes each rival for: a computer for what it is, and a person for what the seats say."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from lab.advice.advisor import ready
from lab.strategy_names import filled, find_among, is_written_out, name_and_spec, named
from sim.core.errors import InputError
from sim.rules import Rules
from sim.strategies.rivals import USUAL_RIVAL, Rivals
from sim.strategies.roster import built_in
from sim.strategies.strategy import Player


def find_built_in(rules: Rules, spec: str, players: int) -> Player:
    return find_among(built_in(rules), rules, spec, players)


@dataclass(frozen=True)
class Company:
    """The players at a table, by name or as they were found.

    `find` must be safe for any name. `edition` changes when the same name would find another player.
    """

    specs: tuple[str | Player, ...] = (USUAL_RIVAL,)
    find: Callable[[Rules, str, int], Player] = find_built_in
    edition: Hashable = None

    def of(self, places: Sequence[int]) -> Self:
        return replace(self, specs=tuple(self.specs[place] for place in places))

    def from_left_of(self, seat: int) -> Self:
        """The rivals of one seat at this table."""
        return self.of([*range(seat + 1, len(self.specs)), *range(seat)])

    def filled(self, rivals: int) -> Self:
        return replace(self, specs=filled(self.specs, rivals))

    def around(self, player: int, names: Sequence[str], strategies: Sequence[str | None]) -> Self:
        """The whole table of a player whose rivals these are. A person keeps a place that has their name."""
        namesakes = {name: spec for spec in self.specs for name in names if _is_called(spec, name)}
        placed = [USUAL_RIVAL if spec in namesakes.values() else spec for spec in self.specs]
        by_place = (USUAL_RIVAL, *filled(placed, len(names) - 1))
        specs = (
            strategy or namesakes.get(name, by_place[other - player])
            for other, (name, strategy) in enumerate(zip(names, strategies, strict=True))
        )
        return replace(self, specs=tuple(specs))


def _is_called(spec: str | Player, name: str) -> bool:
    return isinstance(spec, str) and is_written_out(spec) and named(name, name_and_spec(spec)[1]) == spec


@lru_cache(maxsize=256)
def ready_for(rules: Rules, rivals: Company) -> tuple[Player, Rivals]:
    """As the advisor's `ready`. A name that is unknown, or too slow to ask, stands for a stranger."""
    players = len(rivals.specs) + 1

    def found(spec: str | Player) -> str | Player:
        if isinstance(spec, Player):
            return spec
        with suppress(InputError):
            player = rivals.find(rules, spec, players)
            if player.strategy.compiled and not player.strategy.needs_history:
                return player
        return USUAL_RIVAL

    return ready(rules, list(map(found, rivals.specs[: 1 if len(set(rivals.specs)) == 1 else None])), players)
