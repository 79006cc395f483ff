import math

import pytest

import lab
from lab.exact_scores import exact_dealt_scores, with_exact
from sim.core.cards import RANK_NAMES
from sim.rules import load_rules


def chances(rules):
    return exact_dealt_scores(rules).set_index("dealt_score")["exact"]


def test_scat_chances_that_can_be_counted_by_hand():
    hands = math.comb(52, 3)
    assert chances("scat")[31] == pytest.approx(4 * math.comb(4, 2) / hands)
    assert chances("scat")[2] == pytest.approx(4 / hands)
    assert chances({"preset": "scat", "three_of_a_kind": 30.5})[30.5] == pytest.approx(13 * 4 / hands)


def test_golf_chances_that_can_be_counted_by_hand():
    odd = {"preset": "golf4", "four_alike": -20}
    assert chances(odd)[-20] == pytest.approx(13 / math.comb(54, 4))
    # 120 needs a jack and a queen in every column, either way up.
    assert chances("golf6")[120] == pytest.approx(2**3 * math.perm(4, 3) ** 2 / math.perm(54, 6))


@pytest.mark.parametrize("preset", ["golf4", "golf6"])
def test_without_pairs_the_mean_is_that_of_the_deck(preset):
    rules = load_rules(
        preset, {"pairs": "none", "jokers": 3} | ({"four_alike": "off"} if preset == "golf4" else {})
    )
    mean_card = (4 * sum(rules.points[:13]) + 3 * rules.points[13]) / 55
    found = chances(rules)
    assert (found * found.index).sum() == pytest.approx(rules.hand_size * mean_card)


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6"])
def test_the_engine_deals_what_counting_predicts(preset):
    result = lab.tournament(preset, ["threshold", "threshold"], rounds=100_000, seed=4)
    table = with_exact(result.dealt_scores, result.rules)
    assert table["exact"].notna().all()
    assert (table["cumulative"] - table["exact_cumulative"]).abs().max() < 0.006


def test_chances_with_larger_layouts_that_can_be_counted_by_hand():
    # Two columns of -5 keep their points and earn a bonus, and so do two of any other number.
    assert chances("golf8")[-40] == pytest.approx(6 * 24 * 13 * math.perm(8, 4) / math.perm(108, 8))
    only_aces = {"preset": "golf9", "points": dict.fromkeys(RANK_NAMES, 0) | {"A": 1}}
    all_aces = math.comb(9, 8) / math.comb(104, 8)
    # Of seven aces or more, three must fill a column.
    assert chances(only_aces).index.max() == 6
    assert chances(only_aces | {"pairs": "none"})[8] == pytest.approx(all_aces)
    # Of the 27 ways for six aces to fill no column, 18 fill a row and 3 fill two.
    six = chances(only_aces | {"pairs": "rows_and_columns"})[6]
    assert six == pytest.approx(chances(only_aces)[6] * 6 / 27)
    unpaired = chances({"preset": "golf12", "pairs": "none"})
    assert (unpaired * unpaired.index).sum() == pytest.approx(12 * 760 / 150)
    matched = sum(number * math.perm(5 if number == -2 else 10, 3) for number in range(-2, 13))
    found = chances("golf12")
    assert (found * found.index).sum() == pytest.approx(12 * 760 / 150 - 12 * matched / math.perm(150, 3))


def test_two_decks_chances_that_can_be_counted_by_hand():
    four = {"preset": "golf4", "decks": 2, "four_alike": -30}
    assert chances(four)[-30] == pytest.approx(13 * math.comb(8, 4) / math.comb(106, 4))
    # Only twos are worth anything, so four alike score -30, or -29 beside a lone two.
    points = dict.fromkeys(RANK_NAMES, 0) | {"2": 1}
    six = chances({"preset": "golf6", "decks": 2, "jokers": 0, "four_alike": -30, "points": points})
    any_third = 3 * 13 * math.perm(8, 4) * math.perm(100, 2) - 2 * 13 * math.perm(8, 6)
    assert six[-30] + six[-29] == pytest.approx(any_third / math.perm(104, 6))


@pytest.mark.parametrize(
    "rules",
    [
        {"preset": "golf4", "pairs": "anywhere"},
        {"preset": "golf4", "pair_once": True, "decks": 2, "four_alike": "off"},
        {"preset": "golf4", "pairs": "anywhere", "pair_once": True, "negative_pairs": "kept", "jokers": 4},
        {"preset": "golf6", "decks": 2, "jokers": 4, "four_alike": -30},
    ],
)
def test_house_rules_are_counted_as_the_engine_deals_them(rules):
    result = lab.tournament(rules, ["threshold", "threshold"], rounds=400_000, seed=4)
    table = with_exact(result.dealt_scores, result.rules)
    expected = table["exact"] * table["count"].sum()
    # Each deal is played once from each seat, so a count's variance is up to twice its mean.
    assert (abs(table["count"] - expected) <= 5 * (2 * expected) ** 0.5 + 4).all()
