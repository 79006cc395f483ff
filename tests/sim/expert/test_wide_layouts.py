"""The expert with eight cards or more, where its head weighs the traits of each choice."""

import numpy as np
import pytest

from sim.core.moves import DRAW, PLACE
from sim.games.golf.match_features import match_features
from sim.games.network_inputs import NO_OUTPUT, ONE
from sim.play.move_scores import read_columns, scores_in_block
from sim.play.open_block import OpenBlock
from sim.play.round import Round
from sim.rules import load_rules
from sim.strategies.expert.features import column_of, wiring_of
from sim.strategies.expert.network import LARGEST_INPUT, LARGEST_SUM, MOST_TRAITS, WEIGHT_SHIFT
from sim.strategies.roster import find_strategy
from tests.sweeps import exhaustive_if, is_eight_or_nine

TABLES = [
    ("golf8", {"flip_as_turn": True}),
    ("golf9", {}),
    ("golf9", {"pairs": "rows_and_columns", "points": {"K": 25}}),
    ("golf12", {"toss_taken": True, "flip_optional": True}),
]


@pytest.mark.parametrize(("preset", "options"), exhaustive_if(is_eight_or_nine, TABLES))
def test_its_choices_are_the_legal_moves_and_it_makes_the_same_compiled_or_not(preset, options):
    rules = load_rules(preset, options)
    block, player = OpenBlock(rules, 3, 5, 200, standing=[70, 85, 60]), find_strategy(rules, "expert", 3)
    while not block.over:
        lanes, scores = np.flatnonzero(block.moving), scores_in_block(player, block)
        assert np.array_equal(scores > -np.inf, block.legal()[lanes])
        column = column_of(block.game, block.position(lanes[0]).view(), block.decision)
        assert np.array_equal(column, read_columns(block, "usual", lanes[:1])[0])
        assert np.array_equal(block.play(player)[lanes], scores.argmax(axis=1))


def test_a_choices_score_cannot_overflow():
    assert MOST_TRAITS * LARGEST_INPUT * (LARGEST_SUM >> WEIGHT_SHIFT) < 2**31
    assert wiring_of(find_strategy("golf12", "expert").game).traits == MOST_TRAITS


def holding(preset, own, card, options=None):
    """A round in which seat 0 has turned up the first two cards of a column, and drawn a card."""
    rules = load_rules(preset, {"opening_flips": 2} | (options or {}))
    rival = (
        ["3", "4", "6", "8"] * 3
        if rules.deck.numbered
        else ["3C", "4C", "6C", "8C", "3D", "4D", "6D", "8D", "3H"]
    )
    dealt = [one for pair in zip(own.split(), rival, strict=False) for one in pair]
    played = Round(rules, cards=[*dealt, "12" if rules.deck.numbered else "QS", card], seed=1)
    for move in ("flip 1", f"flip {1 + rules.layout.columns}", "flip 1", "flip 2", "stock"):
        played.play(move)
    return played


@pytest.mark.parametrize(
    ("preset", "own", "card", "move"),
    [
        ("golf12", "9 1 2 5 9 7 7 5 1 2 0 0", "9", "swap 9"),
        ("golf9", "9C AC 2C 9D 7C 7D AD 2D KC", "9H", "swap 7"),
    ],
)
def test_it_completes_a_column_of_three_with_a_dear_card(preset, own, card, move):
    assert find_strategy(preset, "expert").move(holding(preset, own, card)) == move
    unmatched = holding(preset, own, card, {"pairs": "none"})
    assert find_strategy(unmatched.rules, "expert").move(unmatched) != move


def test_the_order_of_the_columns_changes_no_input():
    played = holding("golf12", "9 1 2 5 4 7 7 5 1 2 0 0", "4")
    game, view = find_strategy("golf12", "expert").game, played.view()
    turned = view._replace(**{name: getattr(view, name)[::-1] for name in ("layout", "points", "changes")})
    wiring, columns = wiring_of(game), np.array([column_of(game, one, PLACE) for one in (view, turned)])
    (inputs, turned_inputs), (traits, turned_traits) = wiring.inputs_in(columns), wiring.traits_in(columns)
    assert np.array_equal(inputs, turned_inputs)
    assert np.array_equal(traits[:12], turned_traits[11::-1])
    assert (wiring.moves_in(column_of(game, view, DRAW)[None]) != NO_OUTPUT).sum() == 13


@pytest.mark.parametrize("preset", ["golf4", "golf6", "golf12"])
def test_a_round_that_will_reach_the_target_looks_like_the_last(preset):
    def is_last(totals):
        view = OpenBlock(load_rules(preset, {"target": 200}), 2, 1, 1, standing=totals).position(0).view()
        return match_features(view)[1] == ONE

    assert is_last([197, 199])
    assert not is_last([97, 99])
