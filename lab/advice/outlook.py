"""The chance of winning the match from where a round leaves it.

Each group of samples has its own simulation of the later rounds, so that the scatter between groups
includes this uncertainty too.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sim.engine.turns import next_leader
from sim.games.scat.rules import ScatRules
from sim.jit.lanes import LANES
from sim.play.block import Block, Outcome
from sim.rules import Rules
from sim.strategies.strategy import Player

SCAT_MATCHES = 8_000  # at a table of two; larger tables get fewer, as their matches are far longer
GOLF_ROUNDS = 8_192
GOLF_FUTURES = 512
OUT = -99

Floats = NDArray[np.float64]
Whole = NDArray[np.int64]


def match_chances(
    rules: Rules,
    outcome: Outcome,
    seat: int,
    rounds_left: int,
    tables: dict[int, tuple[Player, Player]],
    groups: int,
    seed: int,
) -> tuple[Floats, Whole]:
    """The chances by group and distinct standing, and which of those standings each lane ends in.

    `tables` has the player's and the rivals' strategy for each size of table.
    """
    chance = np.random.default_rng([seed, groups])
    after = outcome.standing_after.astype(np.int64)
    if isinstance(rules, ScatRules):
        standings, which = _distinct(np.where(outcome.stays_in, after, OUT))
        return _scat_chances(rules, standings, seat, tables, groups, chance), which
    leads, which = _distinct(after - after[:, [seat]])
    return _golf_chances(rules, leads, seat, rounds_left, tables[after.shape[1]], groups, chance), which


def _distinct(rows: Whole) -> tuple[Whole, Whole]:
    """The distinct rows and each row's place among them, far sooner than `np.unique` along an axis."""
    place = np.zeros(len(rows), np.int64)
    for column in rows.T:
        _, first, place = np.unique(place << 16 | column + 2**15, return_index=True, return_inverse=True)
    return rows[first], place


def _seated(pair: tuple[Player, Player], players: int, seat: int) -> list[Player]:
    return [pair[other != seat] for other in range(players)]


def _scat_chances(
    rules: ScatRules,
    standings: Whole,
    seat: int,
    tables: dict[int, tuple[Player, Player]],
    groups: int,
    chance: np.random.Generator,
) -> Floats:
    """Play whole matches on from each standing, with the lives in view as they would be."""
    players = standings.shape[1]
    undecided = (standings[:, seat] != OUT) & ((standings != OUT).sum(axis=1) > 1)
    each = max(1, SCAT_MATCHES * 4 // players**2 // groups // max(1, int(undecided.sum())))
    lives = np.tile(standings, (groups * each, 1))
    seats, matches, won = np.full(len(lives), seat), np.arange(len(lives)), np.zeros(len(lives))
    leaders = np.array([next_leader(staying, players) for staying in range(1 << players)])
    while True:
        stays = lives != OUT
        alive = stays[np.arange(len(lives)), seats]
        won[matches[alive & (stays.sum(axis=1) == 1)]] = 1
        going = alive & (stays.sum(axis=1) > 1)
        if not going.any():
            return np.asarray(won.reshape(groups, each, -1).mean(axis=1))
        lives, seats, matches, stays = lives[going], seats[going], matches[going], stays[going]
        # Those still in close ranks, from the next leader on.
        distance = (np.arange(players) - leaders[stays @ (1 << np.arange(players))][:, None]) % players
        order = np.argsort(np.where(stays, distance, players), axis=1)
        lives, seats = np.take_along_axis(lives, order, axis=1), (order == seats[:, None]).argmax(axis=1)
        kinds = stays.sum(axis=1) * players + seats
        for kind in np.unique(kinds):
            size, own = divmod(int(kind), players)
            alike = np.flatnonzero(kinds == kind)
            for part in np.array_split(alike, -(-len(alike) // LANES)):
                block = Block(
                    rules, size, int(chance.integers(2**63)), len(part), standing=lives[part, :size]
                )
                ended = block.play_out(_seated(tables[size], size, own))
                lives[part, :size] = np.where(ended.stays_in, ended.standing_after, OUT)


def _golf_chances(
    rules: Rules,
    leads: Whole,
    seat: int,
    rounds_left: int,
    pair: tuple[Player, Player],
    groups: int,
    chance: np.random.Generator,
) -> Floats:
    """Add up later rounds drawn from a pool of single rounds, in which nobody adapts to the totals."""
    players = leads.shape[1]
    futures = GOLF_FUTURES // (players - 1) ** 2 if rounds_left else 1
    gains = np.zeros((groups, futures, players), np.int16)
    pool_for = partial(
        _golf_pool, rules, players, pair, GOLF_ROUNDS * 2 // players**2 // groups, groups, chance
    )
    seats = [(seat - later) % players for later in range(1, rounds_left + 1)]
    pools = {own: np.roll(pool_for(own), seat - own, axis=2) for own in dict.fromkeys(seats)}
    for own in seats:
        picks = chance.integers(pools[own].shape[1], size=(groups, futures, 1))
        gains += np.take_along_axis(pools[own], picks, axis=1)
    gains -= gains[:, :, [seat]]
    chances = np.empty((groups, len(leads)))
    for group in range(groups):
        unbeaten, level = np.ones((futures, len(leads)), bool), np.ones((futures, len(leads)), np.int8)
        for rival in (other for other in range(players) if other != seat):
            margin = gains[group, :, rival, None] + leads[:, rival].astype(np.int16)
            unbeaten &= margin >= 0
            level += margin == 0
        chances[group] = (unbeaten / level.astype(np.float32)).mean(axis=0)
    return chances


def _golf_pool(
    rules: Rules,
    players: int,
    pair: tuple[Player, Player],
    each: int,
    groups: int,
    chance: np.random.Generator,
    seat: int,
) -> NDArray[np.int16]:
    """The costs of fresh rounds by group, round and seat."""
    parts: Sequence[Whole] = np.array_split(np.arange(each * groups), -(-each * groups // LANES))
    seed, seats = int(chance.integers(2**63)), _seated(pair, players, seat)
    costs = [Block(rules, players, seed, part).play_out(seats).costs for part in parts]
    return np.concatenate(costs).reshape(groups, each, players)
