"""Blocks stepped from Python."""

import numpy as np
import pytest

from sim.core.cards import parse_card, parse_cards
from sim.core.errors import IllegalMove, InputError
from sim.core.moves import KNOCK, STOCK
from sim.play.open_block import OpenBlock
from sim.play.round import Round
from sim.play.seating import orders
from sim.rules import PRESETS, load_rules
from sim.strategies.roster import find_strategy

SCAT = PRESETS["scat"]


def thresholds(preset, players):
    return [find_strategy(preset, "threshold", players)] * players


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6-flip"])
def test_views_and_legal_moves_are_those_of_the_same_round_alone(preset):
    block, alone = OpenBlock(PRESETS[preset], 3, 9, [5]), Round(preset, 3, seed=9, deal=5)
    player = find_strategy(preset, "random", 3)
    while not alone.over:
        assert [np.asarray(field).tolist() for field in alone.view()] == [
            one[0].tolist() for one in block.views()
        ]
        assert np.flatnonzero(block.legal()[0]).tolist() == list(alone.numbered_moves())
        alone.play(alone.numbered_moves()[block.play(player)[0]])
    assert block.outcome().scores[0].tolist() == alone.result()["scores"]


@pytest.mark.parametrize("preset", ["scat", "golf6"])
def test_playing_out_gives_what_stepping_gives_and_leaves_the_block_alone(preset):
    block, seats = OpenBlock(PRESETS[preset], 2, 1, 700), thresholds(preset, 2)
    block.play(seats[0])
    at_once = block.play_out(seats)
    while not block.over:
        block.play(seats[block.seat])
    assert np.array_equal(block.outcome().costs, at_once.costs)
    assert np.array_equal(block.outcome().turns, at_once.turns)


def test_copies_of_a_lane_draw_alike_until_reseeded():
    copies = OpenBlock(SCAT, 2, 1, 10).select([3] * 200)
    fresh = copies.copy()
    fresh.reseed(7, np.arange(200) // 2)
    for block in (copies, fresh):
        block.play(np.full(200, STOCK))
    assert len(set(copies.row("drawn"))) == 1
    assert np.array_equal(fresh.row("drawn")[::2], fresh.row("drawn")[1::2])
    assert len(set(fresh.row("drawn"))) > 30


def test_cards_can_be_scripted_and_stacked():
    block = OpenBlock(SCAT, 2, 1, 2, cards=[parse_cards("AH 2C KH 7D 9C 8D 4S")] * 2)
    block.stack_next(parse_cards("3D QS"))
    block.play([STOCK, STOCK])
    assert block.row("hand")[1, 0].tolist() == parse_cards("AH KH 9C")
    assert block.row("drawn").tolist() == [parse_card("3D"), parse_card("QS")]


def test_a_strategy_can_be_asked_what_it_would_do_without_the_knock():
    block, eager = OpenBlock(SCAT, 2, 1, 100), find_strategy("scat", "threshold:0")
    assert KNOCK not in block.choose(eager, may_knock=False)
    assert set(block.choose(eager)) == {KNOCK}


def test_one_illegal_move_stops_them_all():
    block = OpenBlock(SCAT, 2, 8, [40, 41, 42])
    with pytest.raises(IllegalMove, match=r"deal 41 of seed 8.*Legal: stock"):
        block.play([STOCK, 256, STOCK])
    assert block.row("stock_size").tolist() == [45] * 3


def test_a_block_has_a_limited_size():
    with pytest.raises(InputError, match="1 to 2048 lanes"):
        OpenBlock(SCAT, 2, 1, 5000)


@pytest.mark.parametrize("players", range(2, 10))
def test_everyone_follows_everyone_else_equally_often(players):
    follows = np.zeros((players, players), int)
    for order in orders(players):
        assert sorted(order) == list(range(players))
        follows[order, np.roll(order, 1)] += 1
    assert len(set(follows[~np.eye(players, dtype=bool)])) == 1


@pytest.mark.parametrize("changes", [{}, {"flip_as_turn": True}, {"decks": 2}])
def test_the_stock_is_the_deck_less_the_deal(changes):
    rules = load_rules({"preset": "golf6", **changes})
    block = OpenBlock(rules, 3, 1, 50)
    dealt = np.column_stack([block.row("hand").reshape(50, -1), block.row("top")])
    out = np.array([np.bincount(cards, minlength=56) for cards in dealt])
    stock = np.unpackbits(block.row("stock"), axis=1, bitorder="little").reshape(50, -1, 56).sum(axis=1)
    assert (stock + out == [rules.decks] * 52 + [1, 1, 0, 0]).all()
