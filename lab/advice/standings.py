"""What a round is worth to a match: the standings that it starts from, and the chance of winning after it.

Both follow from a pool of rounds played at the table. A round that is valued by that chance has far less
luck in it than a match played on from there.
"""

import math
from collections import Counter
from functools import reduce
from itertools import combinations_with_replacement
from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from lab.tournaments.intervals import Floats
from sim.core.moves import NOBODY
from sim.games.rules import MIN_PLAYERS
from sim.jit import kernels
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome
from sim.rules import Rules
from sim.strategies.mixes.choosing import MOST_MEMBERS
from sim.strategies.mixes.mix import mix_of
from sim.strategies.rivals import Rivals
from sim.strategies.strategy import Player

POOL_BLOCKS = 6
MOST_STANDINGS = 7000  # With more, only a match's last few lives are told apart.
RACES = 2000
DOUBT = 20  # A kind of rival starts out with so many rounds of the mean, in case it is seldom seen.
RACE_PARTS = 10  # of the way to a target, for each of which the rounds still to come are counted
Whole = NDArray[np.int64]
Members = NDArray[np.uint8]


class Stage(NamedTuple):
    """The part of a match that is played against these rivals."""

    rivals: Rivals
    rounds: float
    """How many of them the player has in a match."""
    turns: float
    """Everyone's, in one round."""

    @property
    def players(self) -> int:
        return self.rivals.count + 1


class Start(NamedTuple):
    """How rounds begin, by lane and with the player first. Where a part is None, the deal decides it."""

    standing: Whole | None
    members: Whole | None
    """Of each seat's mix."""


class Standings(Protocol):
    stages: list[Stage]
    """From the full table down."""

    def sample(self, players: int, lanes: int, random: Generator) -> Start:
        """As often as each arises at this size of table."""

    def chances(self, outcome: Outcome, seat: int, members: Members | None = None) -> Floats:
        """By lane, the chance that this seat goes on to win the match.

        Where a `Start` has members, they must be given too, by lane and seat.
        """


def standings_of(rules: Rules, own: Player, rivals: Rivals, seed: int, lanes: int = LANES) -> Standings:
    """With fewer `lanes`, the pools are smaller."""
    kernels.prepare(OpenBlock.kernels(rules, [own, *rivals.seats], views=False))
    kind = _Race if rules.target else _Totals if rules.rounds_in_match else _Lives
    return kind(rules, own, rivals, np.random.default_rng([seed, POOL_BLOCKS]), lanes)


class _Pool(NamedTuple):
    """By round, with the player first."""

    costs: Whole
    members: Whole
    turns: float
    seat_costs: Floats
    """The mean of each seat from the leader on, whoever sits there."""


def _pool(rules: Rules, own: Player, rivals: Rivals, random: Generator, lanes: int) -> _Pool:
    players, costs, members, turns, seat_costs = rivals.count + 1, [], [], [], []
    for seat in np.resize(np.arange(players), math.ceil(POOL_BLOCKS / players) * players).tolist():
        lives = random.integers(rules.standing_range[0], rules.starting_standing + 1, (lanes, players))
        seed, seats = int(random.integers(2**63)), rivals.around(seat, own)
        block = OpenBlock(rules, players, seed, lanes, standing=None if rules.rounds_in_match else lives)
        members.append(np.roll([block.members(*each) for each in enumerate(seats)], -seat, axis=0).T)
        outcome = block.play_out(seats)
        costs.append(np.roll(outcome.costs, -seat, axis=1))
        turns.append(outcome.turns.mean())
        seat_costs.append(outcome.costs.mean(axis=0))
    return _Pool(
        np.concatenate(costs, dtype=np.int64),
        np.concatenate(members, dtype=np.int64),
        float(np.mean(turns)),
        np.mean(seat_costs, axis=0),
    )


class _Totals(Standings):
    """The other rounds of the match add luck to each lead, which is taken to follow a logistic curve.

    A rival keeps their kind for the match. So a round matters little against a kind who would lose it anyway.
    """

    def __init__(self, rules: Rules, own: Player, rivals: Rivals, random: Generator, lanes: int) -> None:
        self._rules, self._pool = rules, (pool := _pool(rules, own, rivals, random, lanes))
        self.stages = [Stage(rivals, rules.rounds_in_match, pool.turns)]
        leads = (pool.costs[:, 1:] - pool.costs[:, :1]).T
        self._kinds = [
            (np.bincount(member, lead) + DOUBT * lead.mean()) / (np.bincount(member) + DOUBT)
            for member, lead in zip(pool.members.T[1:], leads, strict=True)
        ]
        self._variance = (leads - self._mean_leads(pool.members)).var(axis=1).mean()

    def _mean_leads(self, members: NDArray[np.integer]) -> Floats:
        """By rival and lane, over those kinds in one round."""
        return np.array([kind[member] for kind, member in zip(self._kinds, members.T[1:], strict=True)])

    def sample(self, players: int, lanes: int, random: Generator) -> Start:
        return Start(None, random.choice(self._pool.members, lanes))

    def _ahead(self, outcome: Outcome) -> tuple[NDArray[np.int16], int | Floats]:
        """The points that are settled, and how many other rounds will be added to them."""
        return outcome.costs, self._rules.rounds_in_match - 1

    def chances(self, outcome: Outcome, seat: int, members: Members | None = None) -> Floats:
        assert members is not None
        settled, others = self._ahead(outcome)
        points, players = settled.T.astype(np.float32), settled.shape[1]
        if self._rules.finisher_leads and self._rules.rounds_in_match > 1:
            leaders = np.where(outcome.knockers == NOBODY, 1, outcome.knockers)
            points += self._pool.seat_costs[(np.arange(players)[:, None] - leaders) % players]
        order = (seat + np.arange(players)) % players
        leads = points[order[1:]] - points[seat] + others * self._mean_leads(members[:, order])
        scale = np.maximum(np.sqrt(3 * others * self._variance) / math.pi, 0.05)
        return np.asarray(1 / (1 + np.exp(np.minimum(-leads / scale, 50)).sum(axis=0)))


class _Race(_Totals):
    """A match to a target. Matches put together from the pool show which totals arise, and for how long."""

    def __init__(self, rules: Rules, own: Player, rivals: Rivals, random: Generator, lanes: int) -> None:
        super().__init__(rules, own, rivals, random, lanes)
        pool = self._pool
        members, luck = random.choice(pool.members, RACES), pool.costs.astype(np.float32)
        luck[:, 1:] -= self._mean_leads(pool.members).T
        costs = random.choice(luck, (RACES, rules.rounds_in_match))
        costs[..., 1:] += self._mean_leads(members).T[:, None]
        before = np.rint(costs.cumsum(axis=1) - costs).astype(np.int64)
        played = np.logical_and.accumulate(before.max(axis=2) < rules.target, axis=1)
        race, done = np.nonzero(played)
        self._totals, self._members = before[played], members[race]
        self.stages = [self.stages[0]._replace(rounds=len(race) / RACES)]
        highest, to_play = self._totals.max(axis=1), played.sum(axis=1)[race] - done
        _, parts = np.unique(highest * RACE_PARTS // rules.target, return_inverse=True)
        self._highest, self._to_play = (
            np.bincount(parts, each) / np.bincount(parts) for each in (highest, to_play)
        )

    def sample(self, players: int, lanes: int, random: Generator) -> Start:
        drawn = random.integers(len(self._totals), size=lanes)
        return Start(self._totals[drawn], self._members[drawn])

    def _ahead(self, outcome: Outcome) -> tuple[NDArray[np.int16], int | Floats]:
        totals = outcome.standing_after
        return totals, np.interp(reduce(np.maximum, totals.T), self._highest, self._to_play)

    def chances(self, outcome: Outcome, seat: int, members: Members | None = None) -> Floats:
        won = outcome.wins_match[:, seat] / np.maximum(sum(outcome.wins_match.T), 1)
        return np.where(outcome.stays_in[:, seat], super().chances(outcome, seat, members), won)


def _survivors(rivals: Rivals, pool: _Pool, lives: int, random: Generator) -> list[Rivals]:
    """The rivals at each smaller table. Those who lose lives seldom are the likelier to be left."""
    kinds, lasts = [], []
    for player, member, cost in zip(rivals.seats, pool.members.T[1:], pool.costs.T[1:], strict=True):
        rates = (np.bincount(member, cost) + DOUBT * cost.mean() + 1e-3) / (np.bincount(member) + DOUBT)
        drawn = random.choice(member, RACES)
        kinds.append([player.members[number].player for number in drawn.tolist()])
        lasts.append(random.gamma(lives, 1 / rates[drawn]))
    ranked, found = np.argsort(np.negative(lasts), axis=0), []
    for count in range(rivals.count - 1, 0, -1):
        seats = [
            mix_of(Counter(kinds[seat][race] for race, seat in enumerate(place)).most_common(MOST_MEMBERS))
            for place in np.sort(ranked[:count], axis=0).tolist()
        ]
        found.append(Rivals(tuple(mix if mix.members[1:] else mix.members[0].player for mix in seats), count))
    return found


class _Lives(Standings):
    """A standing is how many losses would put each player out, with the rivals' in rising order."""

    def __init__(self, rules: Rules, own: Player, rivals: Rivals, random: Generator, lanes: int) -> None:
        self._lowest, count = rules.standing_range[0], rivals.count
        levels = rules.starting_standing - self._lowest + 1
        self._levels = max(
            n for n in range(1, levels + 1) if n * math.comb(n + count, count) <= MOST_STANDINGS
        )
        others = list(combinations_with_replacement(range(self._levels + 1), count))
        standings = np.array([(own, *rest) for own in range(self._levels + 1) for rest in others])
        self._weights = np.array([0, *((count + 1) ** np.arange(self._levels))])
        self._standings = standings[np.argsort(self._keys_of(standings.T))]
        self._keys = self._keys_of(self._standings.T)
        self._sizes = np.where(self._standings[:, 0] > 0, (self._standings > 0).sum(axis=1), 0)

        pools = [_pool(rules, own, rivals, random, lanes)]
        tables = [rivals, *_survivors(rivals, pools[0], levels, random)]
        pools += [_pool(rules, own, table, random, lanes) for table in tables[1:]]
        steps = sparse.identity(len(standings), format="csc") - sum(self._steps(pool.costs) for pool in pools)
        self._chances = spsolve(steps, (self._sizes == 1).astype(float))
        self._visits = np.maximum(
            spsolve(steps.T, (self._standings == self._levels).all(axis=1).astype(float)), 0
        )
        self.stages = [
            Stage(table, float(self._visits[self._sizes == table.count + 1].sum()), pool.turns)
            for table, pool in zip(tables, pools, strict=True)
        ]

    def _keys_of(self, columns: NDArray[np.integer]) -> Whole:
        """The same for any order of the rivals."""
        return np.asarray(columns[0] + (self._levels + 1) * sum(self._weights[each] for each in columns[1:]))

    def _steps(self, costs: Whole) -> sparse.csc_matrix:
        """The chances of going from each standing at this size of table to each other."""
        size = costs.shape[1]
        turned = [np.column_stack([costs[:, 0], np.roll(costs[:, 1:], by, axis=1)]) for by in range(size - 1)]
        packed = np.concatenate(turned) @ 4 ** np.arange(size)
        kinds, counts = np.unique(packed, return_counts=True)
        losses = kinds[:, None] // 4 ** np.arange(size) % 4
        sources = np.flatnonzero(self._sizes == size)
        before = self._standings[sources][:, [0, *range(MIN_PLAYERS - size - 1, 0)]]
        after = np.maximum(before.T[:, :, None] - losses.T[:, None], 0)
        # A round that would put everyone out is played again.
        targets = np.where(
            after.any(axis=0), np.searchsorted(self._keys, self._keys_of(after)), sources[:, None]
        )
        shares = np.tile(counts / counts.sum(), len(sources)) * (
            1 - 1e-9
        )  # so that endless matches have a sum
        places = np.repeat(sources, len(kinds)), targets.ravel()
        return sparse.csc_matrix((shares, places), shape=(len(self._keys),) * 2)

    def sample(self, players: int, lanes: int, random: Generator) -> Start:
        visits = np.where(self._sizes == players, self._visits + 1e-12, 0)
        drawn = self._standings[random.choice(len(visits), lanes, p=visits / visits.sum())]
        rivals = random.permuted(drawn[:, 1 - players :], axis=1)
        return Start(np.column_stack([drawn[:, 0], rivals]) + self._lowest - 1, None)

    def chances(self, outcome: Outcome, seat: int, members: Members | None = None) -> Floats:
        left = np.clip(outcome.standing_after.T - self._lowest + 1, 1, self._levels) * outcome.stays_in.T
        return np.asarray(
            self._chances[np.searchsorted(self._keys, self._keys_of(np.roll(left, -seat, axis=0)))]
        )
