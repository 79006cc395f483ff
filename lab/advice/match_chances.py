"""The chance of winning the match from where a round leaves it.

Each group of samples has its own simulation of the later rounds, so that the scatter between groups
includes this uncertainty too.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from lab.advice.query import GROUPS
from sim.core.moves import NOBODY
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
SLOWER = 4  # A future that ends at a target is followed round by round, so there are this many times fewer.
OUT = -99

Floats = NDArray[np.float64]
Whole = NDArray[np.int64]
Totals = NDArray[np.int16]


def match_chances(
    rules: Rules,
    outcome: Outcome,
    seat: int,
    rounds_left: int,
    table: Sequence[Player],
    seed: int,
    thorough: bool = False,
) -> Floats:
    """The chances by group and lane, where each group has an equal run of the outcome's lanes.

    `thorough` plays more matches where they are few, at a large table, and most from the likeliest standings.
    """
    random = np.random.default_rng([seed, GROUPS])
    if rules.rounds_in_match:
        return _lowest_total_chances(rules, outcome, seat, rounds_left, table, random)
    standings, which = _distinct(np.where(outcome.stays_in, outcome.standing_after.astype(np.int64), OUT))
    shares = np.bincount(which) / len(which) if thorough and len(table) > 2 else None
    chances = _last_in_chances(rules, standings, shares, seat, table, random)
    return np.take_along_axis(chances, which.reshape(GROUPS, -1), axis=1)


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
    rules: Rules, outcome: Outcome, seat: int, rounds_left: int, table: Sequence[Player], random: Generator
) -> Floats:
    """Add up later rounds drawn from a pool of single rounds, in which nobody adapts to the totals."""
    players, totals = len(table), outcome.standing_after.astype(np.int64)
    futures = FUTURES // (SLOWER if rules.target else 1) // (players - 1) ** 2 if rounds_left else 1
    costs, next_leaders = _pools(rules, table, rounds_left, random)
    picks = [random.integers(costs.shape[2], size=(GROUPS, futures)) for _ in range(rounds_left)]
    # Without a target only the leads count, and far fewer of those are distinct.
    totals -= totals[:, [seat]] * (not rules.target)
    starts, chances = np.column_stack([_next_leaders(rules, outcome), totals]), []
    for group, lanes in enumerate(np.split(starts, GROUPS)):
        distinct, which = _distinct(lanes)
        rounds = _futures(costs[group], next_leaders[group], [each[group] for each in picks])
        first_leaders, before = distinct[:, 0], distinct[:, 1:].T.astype(np.int16)
        finals = _final_totals(rules, before, first_leaders, rounds, futures)
        level = (finals == finals[seat]).sum(axis=0, dtype=np.int8)
        chances.append(((finals.min(axis=0) == finals[seat]) / level.astype(np.float32)).mean(axis=0)[which])
    return np.array(chances, np.float64)


def _next_leaders(rules: Rules, outcome: Outcome) -> Whole:
    """By lane, as seats of the round that has ended."""
    finishers = outcome.knockers.astype(np.int64)
    return np.where(rules.finisher_leads & (finishers != NOBODY), finishers, 1)


def _pools(
    rules: Rules, table: Sequence[Player], rounds_left: int, random: Generator
) -> tuple[Totals, Whole]:
    """Fresh rounds by group, leader and round: each player's cost, and who leads next."""
    players = len(table)
    each = POOLED_ROUNDS * 2 // players**2 // GROUPS
    costs = np.zeros((GROUPS, players, each, players), np.int16)
    next_leaders = np.zeros(costs.shape[:-1], np.int64)
    parts = np.array_split(np.arange(each * GROUPS), -(-each * GROUPS // LANES))
    needed = players if rules.finisher_leads and rounds_left else min(rounds_left, players)
    for leader in (later % players for later in range(1, needed + 1)):
        seed, lineup = int(random.integers(2**63)), [*table[leader:], *table[:leader]]
        outcome = Outcome.joined([OpenBlock(rules, players, seed, part).play_out(lineup) for part in parts])
        costs[:, leader] = np.roll(outcome.costs, leader, axis=1).reshape(GROUPS, each, players)
        next_leaders[:, leader] = (_next_leaders(rules, outcome).reshape(GROUPS, each) + leader) % players
    return costs, next_leaders


def _futures(costs: Totals, next_leaders: Whole, picks: Sequence[Whole]) -> Iterator[Totals]:
    """Each later round's costs, by player, future and the leader of the first of those rounds."""
    leaders = np.arange(len(costs))
    for chosen in picks:
        yield np.moveaxis(costs[leaders, chosen[:, None]], -1, 0)
        leaders = next_leaders[leaders, chosen[:, None]]


def _final_totals(
    rules: Rules, before: Totals, first_leaders: Whole, rounds: Iterator[Totals], futures: int
) -> Totals:
    """By player, future and start."""
    if not rules.target:
        gains = sum(rounds, np.zeros((len(before), futures, len(before)), np.int16))
        return np.asarray(before[:, None] + gains.take(first_leaders, axis=2))
    totals = before[:, None].repeat(futures, axis=1)
    for costs in rounds:
        if not (going := totals.max(axis=0) < rules.target).any():
            break
        totals += costs.take(first_leaders, axis=2) * going
    return totals
