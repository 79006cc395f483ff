"""Every hand, against the reference and against exact figures."""

from collections import Counter
from itertools import combinations, product

import pytest

from sim.core.errors import InputError
from sim.play.round import score
from sim.rules import load_rules
from tests.reference import golf, scat
from tests.reference.rules import read_rules
from tests.reference.table import RANKS, SUITS, deck


def test_every_scat_hand():
    rules, plain = load_rules("scat"), read_rules("scat")
    hands = list(combinations(deck(), 3))
    scores = [score(rules, hand) for hand in hands]
    assert scores == [scat.score(plain, hand) for hand in hands]
    assert (len(scores), round(sum(scores) / len(scores), 5), Counter(scores)[31]) == (22_100, 13.08796, 24)


def test_every_four_card_layout_of_ranks():
    variant = {"preset": "golf4", "jokers": 4}
    rules, plain = load_rules(variant), read_rules(variant)
    slots = [[*(rank + suit for rank in RANKS), "JK"] for suit in SUITS]
    layouts = list(product(*slots))
    assert len(layouts) == 14**4
    assert [score(rules, each) for each in layouts] == [golf.score(plain, each) for each in layouts]


def test_the_mean_of_a_dealt_classic_layout():
    """Columns score independently, so the mean is three times that of one column beside two pairs."""
    rules = load_rules("golf6-classic")

    def column(top, bottom):
        one, other = [rank for rank in RANKS if rank not in (top[:-1], bottom[:-1])][:2]
        return score(rules, [top, one + "C", other + "C", bottom, one + "D", other + "D"])

    columns = [column(*cards) for cards in combinations(deck(), 2)]
    assert round(3 * sum(columns) / len(columns), 4) == 30.8416


@pytest.mark.parametrize(
    ("preset", "cards", "message"),
    [
        ("scat", "AH AH 2C", "AH is repeated"),
        ("scat", "AH 2C", "3"),
        ("golf4", "AH 2C 3C 4C 5C", "4"),
        ("scat", "AH 2C JK", "no jokers"),
        ("golf4", "JK JK JK 2C", "2 jokers"),
    ],
)
def test_an_impossible_hand_is_refused(preset, cards, message):
    with pytest.raises(InputError, match=message):
        score(load_rules(preset), cards.split())
