"""The chance of winning the match from where a round leaves it.

Each group of samples has its own simulation of the later rounds, so that the scatter between groups
includes this uncertainty too.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from lab.advice.query import GROUPS
from sim.jit.lanes import LANES
from sim.play.matches import Matches
from sim.play.open_block import OpenBlock, Outcome
from sim.rules import Rules
from sim.strategies.mixes.mix import mix_of
from sim.strategies.strategy import Player

MATCHES = 8_000  # at a table of two; larger tables get fewer, as their matches are far longer
THOROUGH = 6  # times as many
POOLED_ROUNDS = 8_192
FUTURES = 512
OUT = -99

Floats = NDArray[np.float64]
Whole = NDArray[np.int64]


def match_chances(
    rules: Rules,
    outcome: Outcome,
    seat: int,
    rounds_left: int,
    table: Sequence[Player],
    seed: int,
    thorough: bool = False,
) -> tuple[Floats, Whole]:
    """The chances by group and distinct standing, and which of those standings each lane ends in.

    `thorough` plays more matches where they are few, at a large table, and most from the likeliest standings.
    """
    random = np.random.default_rng([seed, GROUPS])
    after = outcome.standing_after.astype(np.int64)
    if not rules.rounds_in_match:
        standings, which = _distinct(np.where(outcome.stays_in, after, OUT))
        shares = np.bincount(which) / len(which) if thorough and after.shape[1] > 2 else None
        return _last_in_chances(rules, standings, shares, seat, table, random), which
    leads, which = _distinct(after - after[:, [seat]])
    return _lowest_total_chances(rules, leads, seat, rounds_left, table, random), which


def _distinct(rows: Whole) -> tuple[Whole, Whole]:
    """The distinct rows and each row's place among them, far sooner than `np.unique` along an axis."""
    place = np.zeros(len(rows), np.int64)
    for column in rows.T:
        _, first, place = np.unique(place << 16 | column + 2**15, return_index=True, return_inverse=True)
    return rows[first], place


def _last_in_chances(
    rules: Rules,
    standings: Whole,
    shares: Floats | None,
    seat: int,
    table: Sequence[Player],
    random: Generator,
) -> Floats:
    """Play whole matches on from each standing, with the lives in view as they would be."""
    players = standings.shape[1]
    undecided = (standings[:, seat] != OUT) & ((standings != OUT).sum(axis=1) > 1)
    in_group, every = MATCHES * 4 // players**2 // GROUPS, np.arange(len(standings))
    if shares is None:
        starts = np.tile(every, max(1, in_group // max(1, int(undecided.sum()))))
    else:
        starts = np.repeat(every, np.ceil(THOROUGH * in_group * shares).astype(int))
    lives, seed = standings[np.tile(starts, GROUPS)], int(random.integers(2**63))
    rivals, members = _as_one_mix(table, seat, len(lives), random)
    seats = [table[seat] if other == seat else rivals for other in range(players)]
    going, won = np.flatnonzero(lives[:, seat] != OUT), np.zeros(len(lives))
    matches = Matches(
        rules, seats, seed, going, standing=lives[going], stays_in=lives[going] != OUT, members=members[going]
    )
    won[going] = matches.play_out(while_in=seat)[:, seat]
    return np.array([np.bincount(starts, group) / np.bincount(starts) for group in won.reshape(GROUPS, -1)])


def _as_one_mix(
    table: Sequence[Player], seat: int, matches: int, random: Generator
) -> tuple[Player, NDArray[np.uint8]]:
    """All the rivals' members, and by match and seat the one that plays. Any seating then shares a block."""
    rivals = {other: player for other, player in enumerate(table) if other != seat}
    every = {each.identity: each for player in rivals.values() for each, _ in player.members}
    members = np.zeros((matches, len(table)), np.uint8)
    for other, player in rivals.items():
        numbers = [list(every).index(each.identity) for each, _ in player.members]
        members[:, other] = random.choice(numbers, matches, p=[weight for _, weight in player.members])
    first, *others = every.values()
    return mix_of((each, 1) for each in every.values()) if others else first, members


def _lowest_total_chances(
    rules: Rules, leads: Whole, seat: int, rounds_left: int, table: Sequence[Player], random: Generator
) -> Floats:
    """Add up later rounds drawn from a pool of single rounds, in which nobody adapts to the totals."""
    players = leads.shape[1]
    futures = FUTURES // (players - 1) ** 2 if rounds_left else 1
    gains = np.zeros((GROUPS, futures, players), np.int16)
    each = POOLED_ROUNDS * 2 // players**2 // GROUPS

    def pool_for(own: int) -> NDArray[np.int16]:
        """The costs of fresh rounds by group, round and seat."""
        parts = np.array_split(np.arange(each * GROUPS), -(-each * GROUPS // LANES))
        seed, lineup = int(random.integers(2**63)), [*table[seat - own :], *table[: seat - own]]
        costs = [OpenBlock(rules, players, seed, part).play_out(lineup).costs for part in parts]
        return np.concatenate(costs).reshape(GROUPS, each, players)

    seats = [(seat - later) % players for later in range(1, rounds_left + 1)]
    pools = {own: np.roll(pool_for(own), seat - own, axis=2) for own in dict.fromkeys(seats)}
    for own in seats:
        picks = random.integers(pools[own].shape[1], size=(GROUPS, futures, 1))
        gains += np.take_along_axis(pools[own], picks, axis=1)
    gains -= gains[:, :, [seat]]
    chances = np.empty((GROUPS, len(leads)))
    for group in range(GROUPS):
        unbeaten, level = np.ones((futures, len(leads)), bool), np.ones((futures, len(leads)), np.int8)
        for rival in (other for other in range(players) if other != seat):
            margin = gains[group, :, rival, None] + leads[:, rival].astype(np.int16)
            unbeaten &= margin >= 0
            level += margin == 0
        chances[group] = (unbeaten / level.astype(np.float32)).mean(axis=0)
    return chances
