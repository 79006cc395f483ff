"""Standings, edges and the effect of the seat, from a tally's exact moments."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations
from statistics import quantiles
from typing import Any, NamedTuple

import numpy as np

from lab.tournaments.equilibrium import equilibrium_mix, find_cycles
from lab.tournaments.intervals import Estimate, Floats, Moments, told_apart
from lab.tournaments.ratings import POINTS_PER_LOG_ODDS, fit_edge_ratings, fit_elo_ratings
from lab.tournaments.setup import Setup
from lab.tournaments.telling import NOT_MEASURED, matches_to_tell
from sim.play.tally import Tally

RESAMPLES = 200
LONGEST_LUCKY_TIE = 10


class Standing(NamedTuple):
    rank: int
    strategy: str
    mean: Estimate
    win_rate: Estimate
    rating: Estimate
    rounds: int
    tied_with_next: bool


class Pair(NamedTuple):
    a: str
    b: str
    edge: Estimate
    significant: bool
    win_edge: Estimate
    win_significant: bool
    rounds: int
    matches_to_tell: Estimate

    def other_way_round(self) -> Pair:
        """The same pair, seen from the other side."""
        return self._replace(a=self.b, b=self.a, edge=-self.edge, win_edge=-self.win_edge)


class SeatEffect(NamedTuple):
    seat: int
    mean: Estimate
    edge: Estimate
    win_rate: Estimate


class EquilibriumShare(NamedTuple):
    strategy: str
    share: float
    low: float
    high: float


class Comparisons:
    """Each part is worked out when first asked for, as plain tuples: the command line needs no pandas."""

    def __init__(self, setup: Setup, tally: Tally) -> None:
        self.setup = setup
        self.tally = tally
        self.size = len(setup.labels)
        self.sets = tally.sets
        self.moments = Moments(self.sets, tally.sums, tally.products)
        self.met = [(i, j) for i, j in setup.meetings if i < j]

    @cached_property
    def standings(self) -> list[Standing]:
        size, moments = self.size, self.moments
        seated = [i for i in range(size) if self.setup.games_per_set(i, i)]
        level = 1 / self.setup.players if self.are_copies(seated) else None
        means = {i: moments.ratio(i, 2 * size + i, self.setup.rules.cost_range) for i in seated}
        wins = {
            i: moments.mean(
                {size + i: 1},
                self.setup.games_per_set(i, i),
                (0, 1),
                unit=self.tally.win_unit,
                level=level,
            )
            for i in seated
        }
        measure = {i: -wins[i].value if self.setup.by_matches else means[i].value for i in seated}
        order = sorted(seated, key=measure.__getitem__)
        # The data chose which entrants are neighbours, so every pair counts as a comparison made.
        compared = list(combinations(order, 2))
        real = told_apart(
            [measure[i] - measure[j] for i, j in compared],
            [self._gap_error(i, j, means) for i, j in compared],
            self.sets,
        )
        tied = {pair for pair, apart in zip(compared, real, strict=True) if not apart}
        ratings = self._ratings()
        return [
            Standing(
                rank=place + 1,
                strategy=self.setup.labels[i],
                mean=means[i],
                win_rate=wins[i],
                rating=ratings[i],
                rounds=int(self.tally.sums[2 * size + i]),
                tied_with_next=tuple(order[place : place + 2]) in tied,
            )
            for place, i in enumerate(order)
        ]

    @cached_property
    def pairs(self) -> list[Pair]:
        lowest, highest = self.setup.rules.cost_range
        span = highest - lowest
        edges, win_edges = [], []
        for i, j in self.met:
            moments = Moments(self.sets, self.tally.pair_sums[i, j], self.tally.pair_products[i, j])
            level = 0 if self.are_copies((i, j)) else None
            edges.append(moments.ratio(0, 2, (-span, span), level=level))
            win_edges.append(
                moments.mean(
                    {1: 1}, self.setup.games_per_set(i, j), (-1, 1), unit=self.tally.win_unit, level=level
                )
            )
        real, win_real = (
            told_apart([each.value for each in column], [each.error for each in column], self.sets)
            for column in (edges, win_edges)
        )
        labels, rounds = self.setup.labels, self.tally.pair_sums[:, :, 2]
        needed = [NOT_MEASURED] * len(self.met)
        if self.setup.by_matches:
            needed = list(map(matches_to_tell, win_edges, self._wins_together()))
        return [
            Pair(
                labels[i],
                labels[j],
                edges[k],
                real[k],
                win_edges[k],
                win_real[k],
                int(rounds[i, j]),
                needed[k],
            )
            for k, (i, j) in enumerate(self.met)
        ]

    @cached_property
    def seats(self) -> list[SeatEffect]:
        players, rules = self.setup.players, self.setup.rules
        moments = Moments(self.sets, self.tally.seat_sums, self.tally.seat_products)
        games = players * len(self.setup.tables)
        lowest, highest = map(float, rules.cost_range)
        if self.setup.by_matches:
            # Everyone can be put out and stay in, so a match to the last player has no longest length.
            rounds = rules.rounds_in_match or math.inf
            lowest, highest = lowest and lowest * rounds, highest * rounds
        span = highest - lowest
        return [
            SeatEffect(
                seat,
                moments.mean({seat: 1}, games, (lowest, highest)),
                moments.mean(
                    dict.fromkeys(range(players), 1) | {seat: 1 - players},
                    games * (players - 1),
                    (-span, span),
                ),
                moments.mean({players + seat: 1}, games, (0, 1), unit=self.tally.win_unit),
            )
            for seat in range(players)
        ]

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        beats = []
        for (i, j), pair in zip(self.met, self.pairs, strict=True):
            edge, real = self.deciding_edge(pair)
            if real:
                beats.append((i, j) if edge.value > 0 else (j, i))
        return [tuple(self.setup.labels[i] for i in cycle) for cycle in find_cycles(beats)]

    @cached_property
    def equilibrium(self) -> list[EquilibriumShare]:
        """Empty unless every pair met, one against one: larger tables are not a game between two mixes."""
        if self.setup.players != 2 or len(self.met) != math.comb(self.size, 2):
            return []
        mix = equilibrium_mix(self._edges(self.tally.pair_sums))
        low, high = np.zeros(self.size), np.ones(self.size)
        if self.tally.group_sets.all():
            mixes = [equilibrium_mix(edges) for edges in self._resampled_edges()]
            # numpy's own quantiles take longer to import than a small tournament takes to play.
            cuts = [quantiles(shares, n=40, method="inclusive") for shares in np.transpose(mixes).tolist()]
            low, *_, high = np.transpose(cuts)
        return [
            EquilibriumShare(label, float(mix[i]), float(min(low[i], mix[i])), float(max(high[i], mix[i])))
            for i, label in enumerate(self.setup.labels)
        ]

    def are_copies(self, entrants: Iterable[int]) -> bool:
        """Whether these are copies of one strategy, in too many sets to be level in each by luck."""
        return self.setup.alike(entrants) and self.sets > LONGEST_LUCKY_TIE

    def deciding_edge(self, pair: Pair) -> tuple[Estimate, bool]:
        """A pair's edge in the measure that ranks this tournament, and whether it is significant."""
        return (
            (pair.win_edge, pair.win_significant) if self.setup.by_matches else (pair.edge, pair.significant)
        )

    def widest_reach(self) -> float:
        """How far the widest interval of the ranking measure reaches from its estimate."""
        estimates = [row.win_rate if self.setup.by_matches else row.mean for row in self.standings]
        estimates += [self.deciding_edge(pair)[0] for pair in self.pairs]
        return max(max(each.high - each.value, each.value - each.low) for each in estimates)

    def _gap_error(self, i: int, j: int, means: dict[int, Estimate]) -> float:
        size = self.size
        if self.setup.by_matches:
            own, other = self.setup.games_per_set(i, i), self.setup.games_per_set(j, j)
            gap = {size + i: other, size + j: -own}
            return self.moments.mean(gap, own, (-1, 1), unit=other * self.tally.win_unit).error
        error = self.moments.ratio_difference_error((i, 2 * size + i), (j, 2 * size + j))
        return error or means[i].error + means[j].error

    def _wins_together(self) -> list[float]:
        """For each pair, the share of their matches that either wins.

        A tally has no wins by table, so the ratings share them out. That is exact for one table or two seats.
        """
        strengths = [math.exp(rating.value / POINTS_PER_LOG_ODDS) for rating in self._elo_ratings]
        shares = dict.fromkeys(self.met, 0.0)
        for table in self.setup.tables:
            for i, j in combinations(table, 2):
                shares[i, j] += (strengths[i] + strengths[j]) / sum(strengths[each] for each in table)
        return [share / self.setup.meetings[pair] for pair, share in shares.items()]

    def _ratings(self) -> list[Estimate]:
        if self.setup.by_matches:
            return self._elo_ratings
        totals = np.array([self.tally.pair_groups[pair] for pair in self.met])
        ratings = fit_edge_ratings(self.size, self.met, totals[:, 0], totals[:, 2])
        # Groups that happen to agree say nothing of the scatter; the pairs' own intervals allow for that.
        reach = max(pair.edge.high - pair.edge.low for pair in self.pairs)
        return [
            each
            if each.error > 1e-12
            else Estimate(each.value, each.value - reach, each.value + reach, reach and math.inf)
            for each in ratings
        ]

    @cached_property
    def _elo_ratings(self) -> list[Estimate]:
        unit, wins = int(self.tally.win_unit), range(self.size, 2 * self.size)
        covariance = None
        if self.sets > 1:
            scale = (self.sets - 1) * unit**2
            covariance = np.array(
                [[self.moments.scatter({i: 1}, {j: 1}) / scale for j in wins] for i in wins]
            )
        totals = self.tally.sums[self.size : 2 * self.size] / unit
        return fit_elo_ratings(self.setup.tables, self.sets, totals, covariance)

    def _resampled_edges(self) -> Floats:
        """Matrices of edges that other runs of this size might have found."""
        random, groups = np.random.default_rng(self.setup.seed), len(self.tally.group_sets)
        draws = random.multinomial(groups, [1 / groups] * groups, RESAMPLES)
        edges = np.array([self._edges(self.tally.pair_groups @ draw) for draw in draws])
        for (i, j), pair in zip(self.met, self.pairs, strict=True):
            # Resampling cannot move an edge on which the groups happen to agree.
            error = self.deciding_edge(pair)[0].error
            if edges[:, i, j].std() < error / 2:
                edges[:, i, j] += random.normal(0, error, RESAMPLES)
                edges[:, j, i] = -edges[:, i, j]
        return edges

    def _edges(self, sums: Any) -> Floats:
        """The edges in the ranking measure, for a table of two."""
        if self.setup.by_matches:
            upper = sums[:, :, 1] / (2 * self.sets * self.tally.win_unit)
        else:
            upper = sums[:, :, 0] / sums[:, :, 2].clip(1)
        return np.asarray(np.triu(upper, 1) - np.triu(upper, 1).T, dtype=np.float64)
