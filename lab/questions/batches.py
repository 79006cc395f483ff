"""Play at a table in batches of deals. Tables with one seed share them, so their figures compare in pairs."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lab.counts import parse_count
from lab.rule_cards.trials import pace_of
from lab.tournaments.entry import Count
from lab.tournaments.intervals import Estimate, Floats, interval
from lab.tournaments.workers import side_by_side
from sim.core.errors import InputError
from sim.jit.kernels import prepare
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.rivals import Against, Rivals, find_rivals
from sim.strategies.roster import StrategySpec, find_strategy
from sim.strategies.strategy import Player

Result = TypeVar("Result")
Progress = Callable[[float], object]

BATCHES = 25
MOST_ASKED = 20_000_000  # A batch cannot be interrupted, so it has to stay short.
USUAL_PLAYER = "expert"
# The usual sizes, among quick strategies. They are not timed, so that a seed decides a result.
TURNS_IN_MATCHES, TURNS_IN_ROUNDS = 8_000_000, 15_000_000
SHORTEST_MATCH, SHORTEST_ROUND = 50, 10  # in turns; dealing and counting take time too
PILOT_SETS, PILOT_SEED = 16, 0


@dataclass(frozen=True)
class Table:
    """One player among rivals."""

    rules: Rules
    own: Player
    rivals: Rivals

    @classmethod
    def find(cls, rules: RulesSpec, players: int, plays: StrategySpec, against: Against) -> "Table":
        rules = load_rules(rules)
        players = rules.check_players(players)
        return cls(rules, find_strategy(rules, plays, players), find_rivals(rules, against, players))

    @property
    def players(self) -> int:
        return self.rivals.count + 1

    @property
    def seats(self) -> list[Player]:
        return self.rivals.around(0, self.own)

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(player.notice for player in self.seats if player.notice))

    def sets_of_matches(self, asked: Count | None) -> int:
        """In one batch. By default there are fewer where matches are long, or the players are slow."""
        if asked is not None:
            return self._sets_asked(asked, "matches")
        tally = self.schedule(self.seats, PILOT_SEED).play(0, PILOT_SETS)
        lengths = tally.lengths.sum(axis=(0, 2))
        turns = lengths @ np.arange(len(lengths)) / (PILOT_SETS * self.players)
        return self._sets(TURNS_IN_MATCHES * self._pace / max(turns, SHORTEST_MATCH))

    def sets_of_rounds(self, asked: Count | None) -> int:
        """The same for rounds that are played alone."""
        if asked is not None:
            return self._sets_asked(asked, "rounds")
        turns = (
            OpenBlock(self.rules, self.players, PILOT_SEED, 4 * PILOT_SETS).play_out(self.seats).turns.mean()
        )
        return self._sets(TURNS_IN_ROUNDS * self._pace / max(turns, SHORTEST_ROUND))

    @property
    def _pace(self) -> float:
        return pace_of(Rivals(tuple(self.seats), self.players))

    def _sets_asked(self, asked: Count, name: str) -> int:
        if (count := parse_count(asked, name)) > MOST_ASKED:
            raise InputError(f"{name} must be at most {MOST_ASKED:,}, not {count:,}. Ask for fewer.")
        return self._sets(count)

    def _sets(self, count: float) -> int:
        return math.ceil(count / self.players / BATCHES)

    def schedule(self, seats: Sequence[Player], seed: int) -> Schedule:
        """Whole matches between these players, compiled together with what `blocks` needs."""
        schedule = Schedule(self.rules, seats, self.players, seed, matches=True, in_order=True)
        prepare(schedule.kernels() + OpenBlock.kernels(self.rules, seats, views=False))
        return schedule

    def blocks(self, seed: int, batch: int, sets: int) -> Iterator[tuple[OpenBlock, int]]:
        """A batch's freshly dealt rounds, each block with the player's seat. No deal comes twice."""
        for seat in range(self.players):
            first = (batch * self.players + seat) * sets
            for start in range(first, first + sets, LANES):
                deals = np.arange(start, min(start + LANES, first + sets))
                yield OpenBlock(self.rules, self.players, seed, deals), seat


def each_batch(play: Callable[[int], Result], progress: Progress | None) -> list[Result]:
    """Plays them on every core. `progress` is told the fraction done, and may raise to stop."""
    results = []
    for result in side_by_side(play, range(BATCHES)):
        results.append(result)
        if progress:
            progress(len(results) / BATCHES)
    return results


class Figure(NamedTuple):
    """An estimate, and what it would be without each batch in turn, which gives its error (the jackknife)."""

    estimate: Estimate
    without: Floats

    def gap_from(self, other: "Figure") -> tuple[float, float]:
        """This figure less the other, and the standard error of that."""
        return self.estimate.value - other.estimate.value, _error(self.without - other.without)


class Totals:
    """What each batch of `sets` sets added up to, by name."""

    def __init__(self, batches: Sequence[Mapping[str, float]], sets: int) -> None:
        self.by_batch = {name: np.array([batch[name] for batch in batches], float) for name in batches[0]}
        self.sets = sets * len(batches)

    def __getitem__(self, name: str) -> int:
        return int(self.by_batch[name].sum())

    def figure(self, formula: Callable[[Mapping[str, Any]], Any], bounds: tuple[float, float]) -> Figure:
        """Any smooth function of the totals. It is not a number where there is nothing to divide by."""
        whole = {name: column.sum() for name, column in self.by_batch.items()}
        with np.errstate(divide="ignore", invalid="ignore"):
            value = float(np.clip(formula(whole), *bounds))
            without = formula({name: whole[name] - column for name, column in self.by_batch.items()})
            if math.isnan(value):
                return Figure(Estimate(value, value, value, value), without)
            return Figure(interval(value, _error(without), self.sets, bounds, 1, BATCHES), without)

    def ratio(self, top: str, bottom: str, bounds: tuple[float, float] = (0, 1)) -> Figure:
        return self.figure(lambda totals: totals[top] / totals[bottom], bounds)


def _error(without: Floats) -> float:
    return math.sqrt((len(without) - 1) * without.var()) if np.isfinite(without).all() else math.inf
