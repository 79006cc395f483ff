"""The engine and the slow reference play alike: move for move, and in what a tournament counts."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from sim.play.match import Match
from sim.play.sampling import sample
from sim.play.schedule import Schedule
from sim.play.tally import ENDINGS
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests import reference
from tests.reference import match as reference_match
from tests.sim.positions import assert_same
from tests.sim.variants import VARIANTS, label

# By seat. The extremes never knock, so that stocks run out.
THRESHOLDS = {
    "scat": [27, 22, 31, 25, 30, 29, 28, 24, 26],
    "golf4": [8, 14, -60, 3, 20, 6],
    "golf6": [12, 25, -60, 5, 150, 18],
    "golf8": [10, 25, -60, 0, 150, 18],
    "golf9": [20, 35, -60, 10, 150, 25],
    "golf12": [25, 40, -60, 15, 150, 30],
}


def threshold_specs(rules, players):
    return [f"threshold:{each}" for each in THRESHOLDS[rules.game][:players]]


def check_record(record):
    """Every move is legal, every `threshold` move is the specified one, and the result is right."""
    played = reference.deal(record["rules"], record["players"], record["cards"])
    for move in record["moves"]:
        name, _, threshold = record["context"]["strategies"][played.seat].partition(":")
        if name == "threshold":
            assert move == played.threshold_move(int(threshold)), record
        played.play(move)
    assert (played.result(), played.script) == (record["result"], []), record
    return played


@pytest.mark.parametrize("variant", VARIANTS, ids=label)
def test_batch_rounds_replay_in_the_reference(variant):
    rules = load_rules(variant)
    for players in (2, 3, rules.most_players):
        for specs in (threshold_specs(rules, players), ["random"] * players):
            for record in sample(rules, specs, 12, seed=players):
                check_record(record)


@pytest.mark.parametrize(
    ("variant", "specs", "endings", "reshuffles"),
    [
        ("scat", ["threshold:31"] * 9, {"stock", "thirty_one"}, False),
        ({"preset": "scat", "empty_stock": "reshuffle"}, ["threshold:31"] * 9, {"thirty_one"}, True),
        ("golf4", ["threshold:-60"] * 6, {"turn_limit"}, True),
        ("golf6", ["threshold:-60"] * 5, {"turn_limit"}, True),
        ({"preset": "golf6", "decks": 2, "jokers": 3}, ["threshold:-60"] * 6, {"turn_limit"}, True),
        ({"preset": "golf4", "pair_once": True}, ["threshold:-60"] * 6, {"turn_limit"}, True),
        ({"preset": "golf8", "flip_after_toss": False}, ["threshold:-60"] * 6, {"turn_limit"}, True),
        ({"preset": "golf9", "sets_leave": True}, ["threshold:-60"] * 6, {"turn_limit"}, True),
        ({"preset": "golf12", "flip_after_toss": False}, ["threshold:-60"] * 6, {"turn_limit"}, True),
    ],
)
def test_long_rounds_replay_in_the_reference(variant, specs, endings, reshuffles):
    rounds = [check_record(record) for record in sample(variant, specs, 30 if len(specs) == 9 else 4, seed=1)]
    assert endings <= {played.ending for played in rounds}
    assert any(played.reshuffles for played in rounds) == reshuffles


def schedule_of(rules, entrants, players, matches=False):
    entered = [find_strategy(rules, spec, players) for spec in threshold_specs(rules, entrants)]
    return Schedule(rules, entered, players, seed=5, matches=matches)


def seatings(schedule, sets):
    for number in range(sets):
        for table in range(len(schedule.tables)):
            for rotation in range(schedule.players):
                yield number, schedule.seating(table, number, rotation)


def as_counter(counts):
    """The cells that are not zero, with the groups added up."""
    summed = counts.sum(axis=-1)
    return Counter({tuple(cell.tolist()): summed[tuple(cell)] for cell in np.argwhere(summed)})


@pytest.mark.parametrize(
    ("variant", "entrants", "players"),
    [
        ("scat", 2, 2),
        ({"preset": "scat", "three_of_a_kind": 30.5}, 4, 3),
        ({"preset": "golf4", "failed_knock_points": 10}, 3, 2),
        ("golf6-flip", 4, 4),
        ({"preset": "golf6", "decks": 2, "failed_knock": "double", "four_alike": -30}, 3, 3),
        ("golf8", 2, 2),
        ("golf12", 3, 3),
    ],
)
def test_a_tally_counts_what_the_reference_counts(variant, entrants, players):
    schedule, sets = schedule_of(load_rules(variant), entrants, players), 7
    tally = schedule.play(0, sets)
    totals, seat_costs = np.zeros((sets, 3, entrants), int), np.zeros(players, int)
    scores, lengths, knocks = Counter(), Counter(), Counter()
    for number, seated in seatings(schedule, sets):
        [record] = sample(variant, [schedule.entrants[each] for each in seated], 1, schedule.seed, number)
        played = check_record(record)
        costs = played.costs()
        seat_costs += costs
        lengths[ENDINGS.index(played.ending), played.turns] += 1
        for seat, entrant in enumerate(seated):
            wins = tally.win_unit * Fraction(costs[seat] == min(costs), costs.count(min(costs)))
            totals[number, :, entrant] += costs[seat], int(wins), 1
            cell = (record["result"]["scores"][seat] - tally.lowest_score) / tally.score_step
            scores[entrant, seat, int(seat == played.knocker), cell] += 1
            knocks[entrant] += seat == played.knocker
    by_set = totals.reshape(sets, -1)
    assert tally.sums.tolist() == by_set.sum(axis=0).tolist()
    assert tally.products.tolist() == (by_set.T @ by_set).tolist()
    assert tally.seat_sums[:players].tolist() == seat_costs.tolist()
    assert (as_counter(tally.scores), as_counter(tally.lengths)) == (scores, lengths)
    assert tally.knocks.sum(axis=(1, 2, 3, 4)).tolist() == [knocks[each] for each in range(entrants)]


def play_side_by_side(played, thresholds):
    """The reference chooses the moves, and the product deals the cards. Returns the costs."""
    expected = reference.deal(played.rules.to_json(), played.players, played.cards)
    while not expected.ending:
        move = expected.threshold_move(thresholds[expected.seat])
        played.play(move)
        expected.script = played.cards[-1:]
        expected.play(move)
    assert_same(played, expected)
    return expected.costs()


@pytest.mark.parametrize(
    ("variant", "players", "sets"),
    [
        ("scat", 2, 3),
        ({"preset": "scat", "lives": 1}, 4, 2),
        ({"preset": "scat", "lives": 2, "county": False, "tied_knocker": "loses"}, 3, 2),
        ("golf4", 2, 1),
        ({"preset": "golf6-flip", "rounds": 4}, 3, 1),
        ({"preset": "scat", "knocker_needs": "highest", "lives": 2}, 4, 1),
        ({"preset": "golf4", "rounds": 3, "decks": 2, "failed_knock": "worst"}, 5, 1),
        ({"preset": "golf4", "rounds": 5, "next_leader": "finisher"}, 4, 2),
        ({"preset": "golf4", "target": 40}, 3, 2),
        ({"preset": "golf4", "target": 500, "points": dict.fromkeys([*"56789JQ", "10"], 0)}, 2, 1),
        ("golf12", 3, 1),
    ],
)
def test_matches_agree_in_the_reference_one_lane_and_the_batch(variant, players, sets):
    rules = load_rules(variant)
    schedule = schedule_of(rules, players, players, matches=True)
    tally = schedule.play(0, sets)
    costs, wins, rounds = np.zeros((3, players), int)
    lengths = Counter()
    for number, seated in seatings(schedule, sets):
        match = Match(rules, players, seed=schedule.seed, match=number)
        expected = reference_match.Match(variant, players)
        while True:
            assert match.seats == expected.seats()
            entrants = [seated[player] for player in match.seats]
            lost = play_side_by_side(match.round, [THRESHOLDS[rules.game][each] for each in entrants])
            expected.add_round(lost, match.round.knocker)
            costs[entrants] += lost
            rounds[entrants] += 1
            assert (match.still_in, match.over) == (expected.still_in, expected.over())
            assert all(match.standing_after[each] == expected.standing[each] for each in match.still_in)
            if match.over:
                break
            match.next_round()
        assert match.winners == expected.winners()
        wins[[seated[player] for player in match.winners]] += tally.win_unit // len(match.winners)
        lengths[expected.rounds,] += 1
    assert tally.sums.tolist() == [*costs, *wins, *rounds]
    assert as_counter(tally.match_lengths) == lengths


@pytest.mark.parametrize(
    ("preset", "thresholds", "costs", "turns"),
    [
        ("scat", (21, 25), (0.6662, 0.5455), 7.767),
        ("golf4", (8, 12), (8.701, 9.613), 6.458),
        ("golf6", (10, 20), (11.923, 11.383), 12.134),
    ],
)
def test_the_figures_of_the_c_yardstick(preset, thresholds, costs, turns):
    """The yardstick played 50 to 100 million rounds, so nearly all the error is this test's."""
    rules, sets = load_rules(preset), 1_000_000
    tally = Schedule(rules, [find_strategy(rules, f"threshold:{each}") for each in thresholds], 2, 9).play(
        0, sets
    )
    means = tally.sums[:2] / sets
    errors = np.sqrt((tally.products.diagonal()[:2] / sets - means**2) / sets)
    assert np.all(np.abs(means / 2 - costs) < 4 * errors / 2 + 0.0005)
    lengths = tally.lengths.sum(axis=(0, 2))
    assert np.average(np.arange(len(lengths)), weights=lengths) == pytest.approx(turns, abs=0.02)
