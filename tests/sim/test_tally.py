"""The driver's tallies, against the same sets played one round at a time."""

from dataclasses import replace

import numpy as np
import pytest

from sim.core.moves import ENDINGS
from sim.engine.job import GROUPS
from sim.play.match import Match
from sim.play.round import Round
from sim.play.schedule import Schedule
from sim.play.tally import Tally
from sim.rules import load_rules
from sim.strategies.roster import find_strategy

SEED, FIRST, SETS = 3, 29, 4


def rounds_of(schedule, seating, number):
    """Each finished round with the entrant in each seat, and at last who won."""
    match = Match(schedule.rules, schedule.players, seed=SEED, match=number)
    played = (
        match.round if schedule.matches else Round(schedule.rules, schedule.players, seed=SEED, deal=number)
    )
    finished = []
    while True:
        seats = [seating[player] for player in match.seats]
        while not played.over:
            played.play(schedule.entrants[seats[played.seat]].move(played))
        result = played.result()
        costs = result.get("lives_lost", result["scores"])
        finished.append((played, seats, costs))
        if not schedule.matches:
            return finished, [one for one, cost in zip(seats, costs, strict=True) if cost == min(costs)]
        if match.over:
            return finished, [seating[player] for player in match.winners]
        played = match.next_round()


@pytest.mark.parametrize(
    ("preset", "options", "limits", "players", "matches"),
    [
        ("scat", {}, (17, 21, 24, 26), 3, False),
        ("scat", {"lives": 1}, (15, 18, 21), 3, True),
        ("golf4", {"failed_knock_points": 5}, (10, 14, 18), 2, False),
        ("golf4", {"rounds": 2}, (12, 16, 20), 3, True),
    ],
)
def test_every_sum_and_count(preset, options, limits, players, matches):
    rules, size = load_rules(preset, options), len(limits)
    entrants = [find_strategy(rules, f"threshold:{limit}") for limit in limits]
    schedule = Schedule(rules, entrants, players, SEED, matches)
    found, expected = schedule.play(FIRST, SETS), schedule.empty_tally()
    totals, pairs = np.zeros((SETS, 3, size), int), np.zeros((SETS, size, size, 3), int)
    knocks = np.zeros(size, int)
    for index, table, rotation in np.ndindex(SETS, len(schedule.tables), players):
        seating, group = schedule.seating(table, FIRST + index, rotation), (FIRST + index) % GROUPS
        finished, winners = rounds_of(schedule, seating, FIRST + index)
        wins = [found.win_unit // len(winners) * (entrant in winners) for entrant in range(size)]
        totals[index, 1] += wins
        for one in seating:
            for other in seating:
                pairs[index, one, other, 1] += (wins[one] - wins[other]) * (one < other)
        for played, seats, costs in finished:
            result = played.result()
            expected.lengths[ENDINGS.index(result["ending"]), result["turns"], group] += 1
            for seat, one in enumerate(seats):
                totals[index, ::2, one] += costs[seat], 1
                knocks[one] += played.knocker == seat
                cell = round((result["scores"][seat] - found.lowest_score) / found.score_step)
                expected.scores[one, seat, int(played.knocker == seat), cell, group] += 1
                for other, cost in zip(seats, costs, strict=True):
                    pairs[index, one, other, ::2] += np.array([cost - costs[seat], 1]) * (one < other)
    totals = totals.reshape(SETS, -1)
    assert np.array_equal(found.sums, totals.sum(axis=0))
    assert np.array_equal(found.products, totals.T @ totals)
    assert np.array_equal(found.pair_sums, pairs.sum(axis=0))
    assert np.array_equal(found.pair_products, np.einsum("sija,sijb->ijab", pairs, pairs))
    assert np.array_equal(found.pair_groups[..., FIRST % GROUPS], pairs[0])
    assert np.array_equal(found.scores, expected.scores)
    assert np.array_equal(found.lengths, expected.lengths)
    assert np.array_equal(found.knocks.sum(axis=(1, 2, 3, 4)), knocks)
    assert found.dealt.sum() == SETS * players
    assert found.match_lengths.sum() == matches * SETS * len(schedule.tables) * players


def test_products_too_large_for_64_bits_add_and_store_exactly():
    empty = Tally.empty(load_rules("scat"), 2, 2, False)
    large = replace(empty, products=np.full_like(empty.products, 2**62 + 1))
    summed = large + large + large
    assert summed.products[0, 0] == 3 * (2**62 + 1)
    assert Tally.from_arrays(summed.to_arrays()) == summed != large
