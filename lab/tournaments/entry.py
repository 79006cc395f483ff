"""A tournament as it was asked for, checked before anything is compiled, played or written."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lab.counts import MAX_COUNT, parse_count
from lab.tournaments.goals import Size
from lab.tournaments.setup import seed_or_fresh, sets_for
from sim.core.errors import InputError, quoted
from sim.formats.parsing import word
from sim.rules import RulesSpec, load_rules

if TYPE_CHECKING:
    from sim.play.schedule import Schedule
    from sim.strategies.roster import StrategySpec

DEFAULT_ROUNDS = 1_000_000

Count = int | float | str


def make_schedule(
    rules: RulesSpec,
    strategies: Sequence[StrategySpec],
    players: object,
    seed: object,
    by_matches: bool,
    *,
    compiled: bool = True,
    folder: Path | None = None,
) -> Schedule:
    """Every combination of the strategies, which may be names, functions or players."""
    loaded = load_rules(rules)
    seats = loaded.check_players(players)
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        raise InputError(f"Give the strategies as a list, such as [{quoted(strategies)}, 'random'].")
    checked_seed = seed_or_fresh(seed)

    from sim.play.schedule import Schedule
    from sim.strategies.roster import find_strategy

    entrants = [
        find_strategy(loaded, strategy, seats, folder=folder, compiled=compiled) for strategy in strategies
    ]
    return Schedule(loaded, entrants, seats, checked_seed, by_matches)


@dataclass(frozen=True)
class AskedSize:
    """The rounds or matches for each table. With a precision, they are the most to play."""

    count: int | None
    by_matches: bool
    precision: float | None

    def or_stored(self, stored: AskedSize) -> AskedSize:
        """This size, with whatever was left out taken from a stored run."""
        if self.count is not None:
            return self
        return stored if self.precision is None else replace(self, by_matches=stored.by_matches)

    def size(self, players: int) -> Size:
        count = self.count or (DEFAULT_ROUNDS if self.precision is None else MAX_COUNT)
        return Size(sets_for(count, players), self.precision)


def read_size(rounds: Count | None, matches: Count | None, precision: object = None) -> AskedSize:
    if rounds is not None and matches is not None:
        raise InputError("Give rounds or matches, not both.")
    name, count = ("rounds", rounds) if matches is None else ("matches", matches)
    return AskedSize(
        None if count is None else parse_count(count, name),
        matches is not None,
        None if precision is None else small_number(precision, "precision"),
    )


def small_number(value: object, name: str) -> float:
    """A finite number above zero."""
    try:
        found = float(word(str(value)))
    except ValueError:
        found = math.nan
    if not 0 < found < math.inf:
        raise InputError(f"{name} must be a number above zero, such as 0.001, not {quoted(value)}.")
    return found
