import math

import pytest

import lab
from lab.exact_scores import exact_dealt_scores, with_exact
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
