"""`casual`: its chances, its rounds and its loops. The contract of every strategy covers the rest."""

import numpy as np
import pytest

from lab.benchmark.widths import loop_widths
from sim.core.cards import parse_cards
from sim.core.moves import BY_TURN_LIMIT, KNOCK, STOCK, TAKE, TOSS
from sim.games.dice import SIDES, Dice, dares, roll
from sim.jit.processor import vector_lanes
from sim.play.open_block import OpenBlock
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests.sweeps import exhaustive

ALL_MOVES = {"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True}
TABLES = [
    "scat",
    {"preset": "scat", "discard_taken": True, "min_knock": 21},
    "golf4",
    {"preset": "golf4", "toss_taken": True},
    "golf6",
    "golf6-flip",
    ALL_MOVES,
]


def chances(rules, cards, spec="casual", moves=(), turns=0):
    """Of each move, for seat 0 of two."""
    rules = load_rules(rules)
    block = OpenBlock(rules, 2, 1, 2048, cards=parse_cards(cards))
    block.skip_turns(turns)
    for move in moves:
        block.play(move)
    chosen = block.choices(find_strategy(rules, spec), 32)
    return np.bincount(chosen.ravel(), minlength=TOSS + 1) / chosen.size


def test_the_dice_are_the_three_bytes_of_the_coin():
    assert roll(0xFE8003 / 2**24) == (0xFE, 0x80, 0x03)


def test_the_chance_of_daring_rises_smoothly_and_is_never_nothing_or_all():
    sides = [sum(dares(Dice(die, 0, 0), margin, 0) for die in range(SIDES)) for margin in range(-40, 41)]
    assert (sides[0], sides[40], sides[-1]) == (1, SIDES // 2, 248)
    assert 0 <= np.diff(sides).min() < np.diff(sides).max() <= 16


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_every_legal_move_has_some_chance_and_no_other(rules):
    rules = load_rules(rules)
    block, player = OpenBlock(rules, 2, 3, 24), find_strategy(rules, "casual")
    while not block.over:
        chosen = block.choices(player, 4000)
        made = np.column_stack([(chosen == move).any(axis=0) for move in range(TOSS + 1)])
        assert (made == block.legal())[block.moving].all()
        block.play(player)


@pytest.mark.parametrize(
    ("rules", "deals"),
    [
        ("scat", [f"KH 2C 9H 3C {card} 5D 4S" for card in ("2H", "5H", "8H", "QH")]),
        ("golf4", [f"9C 9D 8C 8D {cards[:2]} 7C {cards[2:]} 7D QS" for cards in ("3H2S", "AHKS", "JKKS")]),
    ],
)
def test_it_knocks_more_on_a_better_hand_a_later_turn_and_more_nerve(rules, deals):
    by_hand = [chances(rules, cards)[KNOCK] for cards in deals]
    by_turn = [chances(rules, deals[1], turns=turns)[KNOCK] for turns in (0, 4, 8)]
    by_nerve = [chances(rules, deals[1], f"casual:{nerve}")[KNOCK] for nerve in (0, 2, 4)]
    for rising in (by_hand, by_turn, by_nerve):
        assert (np.diff(rising) > 0.01).all()


@pytest.mark.parametrize("slips", [0, 4, 30])
def test_half_of_its_slips_at_the_draw_are_the_wrong_card(slips):
    found = chances("scat", "2H 2C 3H 3C 5S 5D AH", f"casual:slips={slips}")
    assert found[STOCK] / (found[STOCK] + found[TAKE]) == pytest.approx(slips / 200, abs=0.005)


def test_with_four_cards_it_sometimes_forgets_one():
    # A slip treats all slots alike. The ace goes over the queen, or over slot 1 if that is forgotten.
    found = chances("golf4", "9C 9D 8C 8D QH 7C KS 7D 6S AC", "casual:slips=40", [STOCK])
    assert found[0] - found[1] == pytest.approx(0.4 / 4, abs=0.01)
    assert found[1] == pytest.approx(found[TOSS], abs=0.01)


@pytest.mark.parametrize("players", [2, 6])
@pytest.mark.parametrize(
    ("rules", "fewest", "most"),
    [
        ("scat", 2, 7),
        ("golf4", 2, 7),
        ("golf6", 5, 12),
        ("golf6-flip", 5, 12),
        *exhaustive((ALL_MOVES, 5, 12)),
        ({"preset": "golf4", "pairs": "none", "points": dict.fromkeys([*"23456789TJQKA", "JK"], 25)}, 2, 15),
    ],
    ids=str,
)
def test_a_round_takes_a_few_turns_each_and_never_stalls(rules, fewest, most, players):
    rules = load_rules(rules)
    ended = OpenBlock(rules, players, 1, 2048).play_out([find_strategy(rules, "casual")] * players)
    assert fewest < ended.turns.mean() / players < most
    assert not (ended.endings == BY_TURN_LIMIT).any()


@pytest.mark.skipif(vector_lanes() < 32, reason="with narrower vectors LLVM may rightly prefer scalar code")
def test_its_loops_fill_whole_vectors():
    assert set(loop_widths(find_strategy("golf4", "casual").kernel()).values()) == {vector_lanes()}


# Seat 0 holds K♥ 9♥ and the next card; seat 1 holds 2♣ 3♣ 5♦.
def holding(card, top):
    return f"KH 2C 9H 3C {card} 5D {top}"


def test_pace_counts_only_from_the_second_turn_and_firmness_sharpens_the_choice():
    def knocks(spec, turns=0, card="5H"):
        return chances("scat", holding(card, "4S"), spec, turns=turns)[KNOCK]

    assert knocks("casual:pace=-4") == knocks("casual")
    assert knocks("casual:pace=-4", 4) < knocks("casual", 4) < knocks("casual:pace=4", 4)
    assert knocks("casual:firmness=7") < 0.01 < knocks("casual")
    assert knocks("casual", card="QH") < 0.8 < 0.96 < knocks("casual:firmness=7", card="QH")


@pytest.mark.parametrize(
    ("rules", "cards", "appetite", "takes"),
    [
        ("scat", holding("2H", "4H"), -1, True),
        ("scat", holding("2H", "4H"), -2, False),
        ("scat", holding("2S", "AD"), 0, False),
        ("scat", holding("2S", "AD"), 1, True),
        ("scat", holding("2H", "AD"), 2, False),  # It would have to break up its hearts.
        ("golf4", "9C 9D 8C 8D 6H 7C 5S 7D 4S", 0, False),
        ("golf4", "9C 9D 8C 8D 6H 7C 5S 7D 4S", 1, True),
    ],
)
def test_appetite_decides_what_is_worth_taking(rules, cards, appetite, takes):
    found = chances(rules, cards, f"casual:0,0,appetite={appetite}")
    assert (found[TAKE] > 0, found[STOCK] > 0) == (takes, not takes)


def test_a_watcher_keeps_back_the_suit_that_its_rival_picks_up():
    # Seat 0 throws the 9♣ and seat 1 takes it. Seat 0 then holds K♥ 6♣ 7♠ and draws the 9♥.
    cards, moves = "KH 2C 6C 3C 7S 5D 4D 9C 9H", [STOCK, 3, TAKE, 2, STOCK]
    assert chances("scat", cards, "casual:0,0", moves)[1] == 1
    assert chances("scat", cards, "casual:0,0,watch=2", moves)[2] == 1


def test_a_curious_golfer_covers_an_unseen_card_with_a_middling_one():
    cards = "9C 9D 8C 8D 2H 7C KS 7D QS 8S"
    assert chances("golf4", cards, "casual:0,0", [STOCK])[TOSS] == 1
    assert chances("golf4", cards, "casual:0,0,curiosity=4", [STOCK])[0] == 1


def test_its_name_shows_only_the_habits_that_are_on():
    player = find_strategy("scat", "casual:4,10,0,0,0,2")
    assert player.label == "casual:4,10,watch=2"
    assert player.with_arguments([4, 10]).label == find_strategy("scat", "casual:4,10").label == "casual:4,10"
