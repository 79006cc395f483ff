"""The options that no preset uses: a known round for each, and their corners."""

import itertools
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

import lab
import sim
from sim.core.cards import parse_cards
from sim.core.moves import Move
from sim.play.open_block import OpenBlock
from sim.play.records import replay
from sim.play.sampling import sample
from tests import reference
from tests.reference.golf import score as reference_score
from tests.reference.rules import read_rules
from tests.reference.table import deck
from tests.sim.positions import Both
from tests.sim.redeal import redeal

NAMES = [
    "a knocker who is outscored loses a life",
    "a taken card may be discarded",
    "a failed score is doubled",
    "a failed score becomes the worst",
    "cards pair across a diagonal",
    "of three alike one still counts",
    "two decks hold twins and four alike score minus thirty",
    "two columns alike get the bonus and a flip goes out",
    "the flip after a toss may be passed",
    "a tie for lowest costs nobody a life",
]
RECORDS = (Path(__file__).parents[1] / "fixtures/house-rules.jsonl").read_text().splitlines()
FLIPS = {"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True}
SIX = ["2C 3C 4C 5C 6C 7C", "2D 3D 4D 5D 6D 7D"]


@pytest.mark.parametrize("record", list(map(json.loads, RECORDS)), ids=NAMES)
def test_a_known_round(record):
    played = replay(record)
    assert (played.result(), played.moves) == (record["result"], record["moves"])
    assert reference.replay(record).result() == record["result"] or not played.over


@pytest.mark.parametrize(
    ("hands", "options", "lost"),
    [
        (["KS 9S 2C", "KH 9H 2D", "3C 4D 5S"], {}, [0, 0, 1]),
        (["KS 2H 2C", "KH 9H 2D", "KC 4D 5S"], {}, [1, 0, 1]),
        (["2S 2H 2C", "KH 9H 2D", "KC 4D 5S"], {}, [2, 0, 0]),
        (["KS 2H 2C", "KH 9H 2D", "KC 4D 5S"], {"tied_knocker": "loses"}, [1, 0, 1]),
    ],
    ids=["level with the best", "sharing the lowest", "lowest alone", "one life and not two"],
)
def test_a_knocker_who_must_be_highest(hands, options, lost):
    both = Both("scat", hands, knocker_needs="highest", **options).play("knock").throw_away(2)
    assert both.result["lives_lost"] == lost


@pytest.mark.parametrize(
    ("hands", "options", "lost"),
    [
        (["KS 2H 2C", "KH 9H 2D", "KC 4D 5S"], {"tied_knocker": "loses"}, [0, 0, 0]),
        (["KS 2H 2C", "KH 9H 2D", "KC 4D 5S"], {"knocker_needs": "highest"}, [1, 0, 0]),
        (["KS 2H 2C", "QH 9S 2D", "KC 4D 5S"], {"knocker_needs": "highest"}, [0, 0, 0]),
        (["KS 9S 2C", "KH 9H 2D", "3C 4D 5S"], {}, [0, 0, 1]),
        (["2S 2H 2C", "KH 9H 2D", "KC 4D 5S"], {}, [2, 0, 0]),
    ],
    ids=["the knocker too", "but not if outscored", "all equal", "a tie higher up", "a failed knock"],
)
def test_a_tie_for_lowest_may_be_safe(hands, options, lost):
    both = Both("scat", hands, tied_lowest="safe", **options).play("knock").throw_away(2)
    assert both.result["lives_lost"] == lost


def test_a_score_below_zero_is_not_doubled_but_gets_the_points():
    both = Both("golf4", ["JK KC AS KD", "JK KH 2S 2D"], failed_knock="double", failed_knock_points=3)
    assert both.play("knock").throw_away(1).result["scores"] == [-1 + 3, -2]


@pytest.mark.parametrize(
    "options",
    [
        {
            "preset": "golf4",
            "pairs": pairs,
            "pair_once": once,
            "four_alike": bonus,
            "negative_pairs": negative,
        }
        for pairs, once, bonus, negative in itertools.product(
            ["anywhere", "rows_and_columns", "columns", "none"], [True, False], [-30, "off"], ["zero", "kept"]
        )
    ]
    + [
        {"preset": "golf6", "pairs": pairs, "four_alike": -25, "negative_pairs": "kept"}
        for pairs in ("columns", "none")
    ],
)
def test_every_pattern_of_ranks_scores_as_in_the_reference(options):
    rules, expected = sim.load_rules(options), read_rules(options)
    for layout in itertools.product(["7H", "9C", "JK"], repeat=rules.hand_size):
        score = rules.score(parse_cards(layout))
        assert score == reference_score(expected, layout), layout
        assert rules.score_range[0] <= score <= rules.score_range[1]


def test_a_change_too_large_for_a_byte_keeps_its_sign():
    options = {"pairs": "none", "four_alike": -30, "points": {"9": 25, "Q": 25}}
    both = Both("golf4", ["2C 3C 9C 9D", "2D 3D 4D 5D"], "4S 9H 5S QC 6S 9S", **options)
    both.play("stock, swap 1").throw_away(1).play("stock, swap 2").throw_away(1).play("stock")
    assert both.round.view().changes[1] == -126


def test_only_the_flip_after_a_toss_may_be_passed():
    both = Both("golf6", SIX, flip_after_toss=True, flip_optional=True, flip_as_turn=True)
    assert "pass" not in both.legal
    both.play("flip 1, flip 2, flip 1, flip 2")
    assert both.round.begun(Move("flip")).legal_moves() == ["flip 3", "flip 4", "flip 5", "flip 6"]
    before = both.round.record()
    with pytest.raises(sim.IllegalMove, match="may play: stock, take, flip 3"):
        both.round.play("flip 1")
    assert both.round.record() == before
    assert "pass" in both.play("flip 3, stock, toss").legal


def test_two_decks_hold_each_card_twice_and_deal_evenly():
    rules = sim.load_rules("golf6", {"decks": 2, "jokers": 3})
    hands = np.concatenate(
        [OpenBlock(rules, 6, seed, 2048).row("hand").reshape(2048, -1) for seed in range(8)]
    )
    copies = np.array([2] * 52 + [1] * 3)
    assert (np.array([np.bincount(cards, minlength=55) for cards in hands]).max(axis=0) == copies).all()
    for place in (0, 17, 35):
        assert chisquare(np.bincount(hands[:, place]), copies / 107 * len(hands)).pvalue > 1e-4
    with pytest.raises(sim.InputError, match="9H comes three times"):
        sim.score(rules, "9H 9H 9H 2C 3C 4C")


def test_with_two_decks_a_view_counts_both_and_a_redeal_keeps_them():
    played = sim.Round({"preset": "golf4", "decks": 2}, 6, seed=1)
    assert sum(played.view().unseen) == 106 - 3
    other = redeal(played, 0, 1)
    assert (other.view().unseen, other.stock_size) == (played.view().unseen, 106 - 25)


def test_one_deck_is_dealt_alike_whatever_the_other_options():
    plain, full = (
        next(sample({"preset": "golf4", **more}, ["threshold:-60"] * 2, 1, 3))
        for more in ({}, {"failed_knock": "worst"})
    )
    assert (len(plain["cards"]) > 54, plain["cards"]) == (True, full["cards"])


def test_a_player_made_for_a_preset_plays_house_rules_too():
    player, rules = sim.find_strategy("golf4", "lookahead"), sim.load_rules("golf4", {"decks": 2})
    made = sim.find_strategy(rules, "lookahead")
    costs = [OpenBlock(rules, 2, 1, 64).play_out([one] * 2).costs for one in (player, made)]
    assert np.array_equal(*costs)


@pytest.mark.parametrize("name", ["lookahead", "random"])
def test_it_uses_the_new_moves(name):
    after = Counter()
    for record in sample(FLIPS, [name] * 2, 1000, seed=1):
        after.update((one, other.split()[0]) for one, other in itertools.pairwise(record["moves"]))
    assert after["toss", "pass"]
    assert after["toss", "flip"]
    assert any(one.startswith("swap") and other == "flip" for one, other in after)


@pytest.mark.parametrize(("discard_taken", "move"), [(False, "end"), (True, "take")])
def test_lookahead_takes_a_card_to_throw_it_back_rather_than_end_a_round_that_it_trails(discard_taken, move):
    high_first = [card for card in deck()[::-1] if card not in ("AH", "KH", "9H", "7C", "6C", "5C", "AS")]
    high_first.append(high_first.pop(high_first.index("2H")))
    both = Both(
        "scat",
        ["AH KH 9H", "7C 6C 5C"],
        "AS " + " ".join(high_first),
        discard_taken=discard_taken,
        min_knock=30,
    )
    player = sim.find_strategy(both.round.rules, "lookahead")
    assert player.move(both.throw_away(45).round) == move


@pytest.mark.parametrize(
    ("preset", "players", "options"),
    [
        ("scat", 4, {"knocker_needs": "highest"}),
        ("golf4", 2, {"failed_knock": "double"}),
        ("golf4", 4, {"failed_knock": "worst"}),
    ],
)
def test_lookahead_knocks_later_where_failing_costs_more(preset, players, options):
    usual, harsher = (
        lab.tournament(
            {"preset": preset, **more}, ["lookahead"] * players, players=players, rounds=4000, seed=1
        )
        for more in ({}, options)
    )
    assert harsher.turns_per_round > usual.turns_per_round + 0.3


def test_a_strategy_from_before_these_rules_still_moves_legally_and_a_new_one_can_use_them():
    @sim.plays_blocks("golf6")
    def last_legal(views, legal):
        return 6 - legal[:, ::-1].argmax(axis=1)

    @sim.plays("golf6")
    def flipper(view):
        return sim.JUST_FLIP if view.can_flip and view.turn > 4 else sim.STOCK

    flipper.flip(lambda view: sim.PASS if view.can_pass else view.layout.index(sim.UNKNOWN))
    for record in sample(FLIPS, [last_legal, flipper], 20, seed=1):
        assert reference.replay(record).result() == record["result"]


@pytest.mark.parametrize(
    ("preset", "released", "later"), [("scat", 153, 3), ("golf4", 143, 9), ("golf6", 179, 9)]
)
def test_features_keep_their_released_columns(preset, released, later):
    view = sim.Round(preset, seed=1).view()
    assert len(sim.features(view)) == released
    assert sim.features(view, every_field=True)[:-later].tolist() == sim.features(view).tolist()
