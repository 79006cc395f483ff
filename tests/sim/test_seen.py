"""`Round.seen()`: it tells all that a seat knows, and no more."""

import pickle
import random

import numpy as np
import pytest
from scipy.stats import chisquare

import sim
from sim import KNOCK, STOCK, InputError, Round
from tests.sim.variants import VARIANTS, label
from tests.sweeps import exhaustive_if, is_eight_or_nine


def after(rules, cards, *moves):
    played = Round(rules, cards=cards)
    for move in moves:
        played.play(move)
    return played


def hands_in(deals):
    """By round, seat and slot. No user can read this."""
    return np.minimum(deals._block.row("hand"), deals._block.rules.deck.last_face)


# Each has a round's cards, those of one that the seat to move cannot tell from it, and the moves of both.
ALIKE = {
    "scat": (
        "AH 2C KH 7D 9C 8D 4S 3D 5S QS",
        "AH JS KH 5S 9C 6C 4S 3D 10D 2H",
        "stock,discard 3D,stock,discard 5S",
    ),
    "golf4": (
        "9C KH 9D KS 5H AC QS AD 8C 7C 2D 3S",
        "2S KH JK 4D 5H 6H QS 6D 8C 7C 10D 4H",
        "stock,toss,stock,swap 1",
    ),
    "golf6": (
        "9H 2C 9S 3C 4S 4C 5S 5C 6S 6C 7S 7C KS QD",
        "9H 2C 9S 3C JK AD 8S 8C 2D 2H JD JC KS 3D",
        "flip 1,flip 2,flip 1,flip 2",
    ),
    # The first column leaves.
    "golf12": (
        "7 1 0 2 0 0 0 0 7 0 0 0 1 1 1 1 3 1 1 1 2 2 2 2 7 9",
        "7 1 5 2 -2 6 6 6 7 8 8 8 9 9 9 9 3 4 4 4 12 12 12 12 7 -1",
        "flip 1,flip 5,flip 1,flip 2,take,swap 9",
    ),
}


@pytest.mark.parametrize("preset", ALIKE)
def test_rounds_that_look_alike_give_the_same_seen_and_the_same_deals(preset):
    *decks, moves = ALIKE[preset]
    rounds = [after(preset, cards, *moves.split(",")) for cards in decks]
    assert rounds[0].hands != rounds[1].hands
    one, other = (played.seen() for played in rounds)
    assert pickle.dumps(one) == pickle.dumps(other)  # down to all that it holds in private
    assert (one, one.view, one.history, one.legal) == (other, other.view, other.history, other.legal)
    first, second, third = one.imagine(300, 7), other.imagine(300, 7), one.imagine(300, 8)
    assert np.array_equal(hands_in(first), hands_in(second))
    assert np.array_equal(first.play_out("casual").costs, second.play_out("casual").costs)
    assert not np.array_equal(hands_in(first), hands_in(third))
    assert np.array_equal(*(hands_in(seen.imagine(300, 7, against="casual")) for seen in (one, other)))


def test_the_seed_of_a_round_leaves_no_trace_in_its_imagined_deals():
    dealt = Round("scat", seed=11)
    copied = Round("scat", cards=dealt.cards, seed=12)
    one, other = (played.seen().imagine(200, 1) for played in (dealt, copied))
    assert np.array_equal(one.play_out("random").costs, other.play_out("random").costs)


def test_the_true_next_card_and_the_rivals_true_cards_are_no_likelier_than_others():
    played = Round("scat", seed=4)
    for move in ("stock", sim.DRAWN, "take", 0, "stock", sim.DRAWN, "stock", 1):
        played.play(move)
    seen, drawn, held = played.seen(), np.zeros(52, int), np.zeros(52, int)
    for seed in range(10):
        deals = seen.imagine(2048, seed)
        held += np.bincount(hands_in(deals)[:, 1].ravel(), minlength=52)
        deals.play(STOCK)
        drawn += np.bincount(deals.views().drawn, minlength=52)
    unseen, taken = np.array(seen.view.unseen), seen.view.rival_cards[0][0]
    assert held[taken] == drawn.sum() == 20_480
    assert drawn[~unseen].sum() == held[~unseen].sum() - held[taken] == 0
    assert chisquare(drawn[unseen]).pvalue > 0.001
    # A card that could have made 31 with the one taken is rightly a little rarer.
    others = unseen & (sim.suit_of(np.arange(52)) != sim.suit_of(taken))
    assert chisquare(held[others]).pvalue > 0.001


def test_a_players_own_unseen_cards_are_imagined_too():
    seen = after("golf4", "9C KH 9D KS 5H AC QS AD 8C").seen()
    ranks = np.minimum(hands_in(seen.imagine(2048, 1))[:, 0, :2] // 4, 13)
    unseen = np.array(seen.view.unseen)
    assert chisquare(np.bincount(ranks.ravel()), unseen / unseen.sum() * ranks.size).pvalue > 0.001


def test_a_rivals_strategy_makes_the_imagined_hands_as_good_as_the_real_ones():
    player, errors = sim.find_strategy("scat", "threshold:29"), {None: [], "threshold:29": []}
    for deal in range(40):
        played = Round("scat", seed=1, deal=deal)
        while not played.over and len(played.moves) < 16:
            played.play(player.move(played))
        for against in errors if len(played.moves) == 16 and not played.over else ():
            deals = played.seen().imagine(100, deal, against=against)
            deals.play(STOCK)
            deals.play(sim.DRAWN)
            errors[against].append(deals.views().score.mean() - played.result()["scores"][1])
    assert abs(np.mean(errors["threshold:29"])) < 1.5
    assert np.mean(errors[None]) < -3


def assert_deals_fit(played, seed):
    seen = played.seen()
    deals = seen.imagine(8, seed, against="threshold" if played.turns % 3 == 2 else None)
    assert (deals.seat, deals.decision, deals.moving.sum()) == (played.seat, played.phase, 8)
    assert (deals.features(every_field=True) == sim.features(seen.view, every_field=True)).all()
    assert (deals.legal() == np.isin(range(played.rules.move_count), seen.legal)).all()


@pytest.mark.parametrize(
    ("number", "variant"),
    exhaustive_if(lambda _, variant: is_eight_or_nine(variant), enumerate(VARIANTS)),
    ids=map(label, VARIANTS),
)
def test_imagined_deals_look_just_like_the_round(number, variant):
    chance = random.Random(number)
    played = Round(variant, 2 + number % 5, seed=number)
    while not played.over and played.turns < 12:
        if chance.random() < 0.2:
            assert_deals_fit(played, number)
        played.play(chance.choice(list(played.numbered_moves())))


@pytest.mark.parametrize("rules", [{"preset": "scat", "empty_stock": "reshuffle"}, "golf4"], ids=label)
def test_imagined_deals_fit_after_reshuffles(rules):
    chance, played = random.Random(1), Round(rules, 6, seed=2)
    while played.turns < 80:
        played.play(STOCK if played.phase == "draw" else chance.choice(list(played.numbered_moves())))
    assert_deals_fit(played, 1)


def test_a_knock_needs_the_least_score_in_every_imagined_deal():
    seen = after({"preset": "scat", "min_knock": 25}, "AH 2C KH 7D 9H 8D 4S", KNOCK).seen()
    hands = hands_in(seen.imagine(100, 1))[:, 0]
    assert min(sim.score("scat", map(sim.card_name, hand)) for hand in hands) >= 25


def test_the_match_is_imagined_too():
    played = Round("golf4", 3, seed=1, standing=[12, 30, 7], rounds_left=2)
    assert played.view().rival_totals[:2] == (30, 7)
    assert_deals_fit(played, 1)


def test_the_history_names_a_card_only_once_this_seat_has_seen_it():
    scat = after("scat", "AH 2C KH 7D 9C 8D 4S 3D 5S", "stock", "discard 9C", "stock", "discard 2C", "take")
    assert scat.seen().history == (
        (0, "stock", "3D", "4S"),
        (0, "discard 9C", "9C", "4S"),
        (1, "stock", None, "9C"),
        (1, "discard 2C", "2C", "9C"),
        (0, "take", "2C", "2C"),
    )
    golf = after(
        "golf4", "9C KH 9D KS 5H AC QS AD 8C 7C", "stock", "swap 1", "take", "swap 2", "take", "swap 1"
    )
    assert [(move.move, move.card, move.top) for move in golf.seen().history] == [
        ("stock", None, "8C"),
        ("swap 1", "9C", "8C"),
        ("take", "9C", "9C"),
        ("swap 2", "KS", None),
        ("take", "KS", "KS"),
        ("swap 1", "7C", None),
    ]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda played: played.seen().imagine(0, 1), "deals to imagine"),
        (lambda played: played.seen().imagine(10**9, 1), "1 to 2,?048"),
        (lambda played: played.seen().imagine(5, 0.5), "seed"),
        (lambda played: played.seen().imagine(5, 1, against="nobody"), "strategy"),
        (lambda played: ([played.play(move) for move in (KNOCK, STOCK, 0)], played.seen()), "is over"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(Round("scat", seed=1))
