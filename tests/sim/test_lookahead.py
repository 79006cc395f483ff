"""`rising` and `lookahead` do what their descriptions say."""

from itertools import product

import pytest

from sim import find_strategy, load_rules
from sim.jit.arithmetic import quotient
from sim.play.round import Round
from sim.play.sampling import sample
from sim.play.schedule import Schedule
from sim.rules import PRESETS
from tests.sim.positions import Both
from tests.sweeps import exhaustive_if, is_costly_table


def move(spec, position):
    return find_strategy(position.round.rules, spec).move(position.round)


@pytest.mark.parametrize(("preset", "players"), exhaustive_if(is_costly_table, product(PRESETS, [2, 4])))
def test_lookahead_beats_the_simpler_strategies(preset, players):
    for rival in ("threshold", "rising"):
        entrants = [find_strategy(preset, name) for name in ["lookahead", *[rival] * (players - 1)]]
        tally = Schedule(PRESETS[preset], entrants, players, seed=7).play(0, 10_000)
        edge, squares = tally.pair_sums[0, 1, 0], tally.pair_products[0, 1, 0, 0]
        assert edge > 3 * squares**0.5


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6"])
def test_rising_with_no_step_is_threshold(preset):
    def records(spec):
        return [record["moves"] for record in sample(preset, [spec, spec], 30, seed=1)]

    assert records("rising:20,0") == records("threshold:20") != records("rising:20,8")


def test_the_bar_of_rising_counts_its_own_turns():
    position = Both("scat", ["AH KH 2C", "3D 4S 5C", "6D 7S 8C"], "2D 2S 3S 3C")
    assert move("rising:21,2", position) == "knock"
    position.throw_away(3)
    assert [move(spec, position) for spec in ("rising:21,2", "rising:20,2")] == ["stock", "knock"]


def test_lookahead_does_not_knock_into_a_hand_that_it_saw_being_built():
    def after(rival_moves):
        position = Both("scat", ["AH KH 2C", "3D 4S 5C"], "2D AS KS 3C 4D").play("stock, discard AS")
        return move("lookahead", position.play(rival_moves))

    assert after("stock, discard 3D") == "knock"
    assert after("take, discard 3D, stock, discard KS, take, discard 5C") != "knock"


def test_lookahead_takes_a_high_card_only_to_pair_it():
    def draw(first):
        position = Both("golf6", [f"{first} 2C 3C 4C 5C 6C", "7D 8D 9D 2D 3D 4D"], "QH")
        return move("lookahead", position.play("flip 1, flip 2, flip 1, flip 2"))

    assert [draw("QC"), draw("JC")] == ["take", "stock"]


def test_lookahead_knocks_in_golf_only_when_ahead():
    def after_rival_shows(cards):
        first, second = cards.split()
        position = Both("golf4", ["9C 9D AC KH", "8H 8S 8C 8D"], f"QC {first} {second} QD QH")
        position.play("stock, toss, take, swap 1, stock, toss, take, swap 2")
        return move("lookahead", position)

    assert after_rival_shows("JC 10D") == "knock"
    assert after_rival_shows("JK KD") != "knock"


@pytest.mark.parametrize(
    "rules",
    [
        {
            "preset": "golf6-flip",
            "jokers": 4,
            "failed_knock_points": 25,
            "points": {"A": -10, "J": 25, "Q": 25},
        },
        {
            "preset": "golf4",
            "four_alike": -20,
            "negative_pairs": "kept",
            "points": dict.fromkeys("23456789", 25),
        },
        {"preset": "scat", "three_of_a_kind": 30.5, "empty_stock": "reshuffle", "min_knock": 30},
    ],
)
def test_lookahead_moves_the_same_uncompiled_under_extreme_rules(rules):
    rules = load_rules(rules)
    player = find_strategy(rules, "lookahead")
    for deal, record in enumerate(sample(rules, [player] * 6, 2, seed=1)):
        played = Round(rules, 6, seed=1, deal=deal)
        for words in record["moves"]:
            assert player.move(played) == words
            played.play(words)


def test_a_quotient_rounds_towards_zero_and_survives_an_empty_deck():
    assert [quotient(7, 2), quotient(-7, 2), quotient(32767, 1), quotient(0, 0)] == [3, -3, 32767, 0]
