"""`matches_to_tell`, beside plain counting and beside series of matches that are really played."""

import json
import math
from itertools import combinations, islice

import numpy as np
import pytest

import lab
import sim
from lab.tournaments.intervals import Estimate
from lab.tournaments.telling import chances_ahead, matches_in_words, matches_needed, matches_to_tell
from sim.play.matches import Matches

SHORT_SCAT = sim.load_rules("scat", {"lives": 1})


def counted_chances(own, rival):
    leads = np.ones(1)
    while True:
        leads = np.convolve(leads, [rival, 1 - own - rival, own])
        yield leads[len(leads) // 2 + 1 :].sum()


@pytest.mark.parametrize(
    ("own", "rival"),
    [(0.74, 0.26), (1, 0), (0.5, 0.5 / 3), (0.01, 0), (0.55, 0.45), (0.52, 0.48), (0.27, 0.24), (0.06, 0.04)],
)
def test_it_agrees_with_counting_every_series(own, rival):
    counted = list(islice(counted_chances(own, rival), 2000))
    assert list(islice(chances_ahead(own, rival), 2000)) == pytest.approx(counted, abs=1e-9)
    fewest = 1 + next(place for place, chance in enumerate(counted) if chance >= 0.95)
    assert matches_needed(own - rival, own + rival) == pytest.approx(fewest, abs=fewest // 500)


def test_a_lead_that_could_be_luck_leaves_no_upper_end():
    needed = matches_to_tell(Estimate(-0.1, -0.48, 0.02, 0), 1)
    assert needed[:3] == (269, 11, math.inf)
    assert matches_in_words(needed) == "at least 11"
    assert matches_in_words(matches_to_tell(Estimate(0, 0, 0, 0), 1)) == "never"


def ordinary_leads(field, players, count):
    """By match, the first entrant's win less the second's, with random company and seats, and new cards."""
    found = [sim.find_strategy(SHORT_SCAT, name, players) for name in field]
    random, leads = np.random.default_rng(1), []
    tables = [(0, 1, *others) for others in combinations(range(2, len(field)), players - 2)]
    seatings = [
        np.roll(order, shift)
        for table in tables
        for order in (table, table[::-1])
        for shift in range(players)
    ]
    for seed, seating in enumerate(seatings):
        won = Matches(
            SHORT_SCAT, [found[each] for each in seating], seed, range(count // len(seatings))
        ).play_out()
        leads.append(won @ ((seating == 0) * 1 - (seating == 1)))
    return random.permutation(np.concatenate(leads))


@pytest.mark.parametrize(
    ("field", "players"),
    [
        (["threshold:25", "threshold:17"], 2),
        (["threshold:25", "threshold:14", "threshold:22"], 3),
        (["threshold:25", "threshold:14", "threshold:28", "random"], 3),
    ],
)
def test_after_so_many_real_matches_the_better_player_leads_19_times_in_20(field, players):
    pair = lab.tournament(SHORT_SCAT, field, players=players, matches=60_000, seed=9).pairs.iloc[0]
    assert pair.tell_low <= pair.matches_to_tell <= pair.tell_high < 150
    series = np.random.default_rng(2).choice(
        ordinary_leads(field, players, 60_000), (20_000, pair.matches_to_tell)
    )
    ahead = (series.cumsum(axis=1) > 0).mean(axis=0)
    assert ahead[-1] == pytest.approx(0.95, abs=0.012)
    assert ahead[: len(ahead) * 2 // 3].max() < 0.935


def test_it_is_given_for_matches_only(knocklab):
    def run(command, *flags):
        return knocklab(command, "scat", "random", "threshold", "--seed", 1, *flags).stdout

    assert json.loads(run("tournament", "--rounds", 100, "--json"))["pairs"][0]["matches_to_tell"] is None
    pair = json.loads(run("tournament", "--matches", 2000, "--json"))["pairs"][0]
    assert pair["win_edge"] < -0.9
    assert (pair["matches_to_tell"], pair["matches_to_tell_ci"]) == (1, [1, 1])
    assert "Matches to tell" in run("tournament", "--matches", 2000)
    assert "After 1 ordinary match (1 to 3), threshold is ahead" in run("duel", "--matches", 2000)
