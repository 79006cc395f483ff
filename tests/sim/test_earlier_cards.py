"""The `card:` strings of the first release keep their meaning."""

import pytest

from sim.play.round import Round
from sim.rules import load_rules
from sim.strategies.roster import find_strategy

SCAT = load_rules("scat")


@pytest.mark.parametrize(
    ("spec", "moves", "expected"),
    [
        ("card:21,25,25,25,25,0,1,0", [], "knock"),
        ("card:22,20,20,20,20,0,1,0", [], "take"),
        ("card:25,20,20,20,20,0,5,0", [], "take"),
        ("card:26,20,20,20,20,0,5,0", [], "stock"),
        ("card:31,21,31,31,31,1,9,0", ["stock", "discard 3S", "stock", "discard 2C"], "knock"),
        ("card:31,21,31,31,31,1,9,0", ["stock", "discard 3S", "take", "discard 2C"], "stock"),
    ],
)
def test_the_scat_strategy_does_what_the_card_says(spec, moves, expected):
    position = Round(SCAT, cards="AH 2C KH 7D 9C 8D 4H 3S 5S")
    for move in moves:
        position.play(move)
    assert find_strategy(SCAT, spec).move(position) == expected


@pytest.mark.parametrize(("deny", "expected"), [(0, "discard 9D"), (3, "discard 4H"), (1, "discard 9D")])
def test_the_scat_strategy_gives_up_points_to_keep_a_card_from_the_rival(deny, expected):
    # The rival takes the 10 of diamonds. The player then draws the 6 of hearts to A♥ 4♥ 9♦.
    position = Round(SCAT, cards="2C AH 3D 4H 5S 9D 10D 6H")
    for move in ("take", "discard 2C", "stock"):
        position.play(move)
    assert find_strategy(SCAT, f"card:31,31,31,31,31,0,1,{2 * deny}").move(position) == expected


@pytest.mark.parametrize(
    ("habits", "expected"),
    [("0,0,0", "swap 1"), ("1,0,0", "swap 2"), ("1,0,9", "swap 3"), ("0,12,2", "swap 3")],
    ids=["none", "deny", "deny and wait", "cover"],
)
def test_the_six_card_strategy_keeps_its_habits(habits, expected):
    # The player shows Q 9 ? and draws an ace. The rival shows a queen.
    position = Round("golf6", cards="QC QD 9C 2D 3C 3D 4C 4D 5C 5D 6C 6D 7C AS")
    for move in ["flip 1", "flip 2"] * 2 + ["stock"]:
        position.play(move)
    assert find_strategy("golf6", f"card:9,9,9,9,9,0,3,{habits},0").move(position) == expected


@pytest.mark.parametrize(
    ("bar", "by_lead", "expected"), [(7, 0, "swap 6"), (6, 0, "swap 2"), (21, 1, "swap 6"), (22, 1, "swap 2")]
)
def test_the_six_card_strategy_goes_out_at_its_bar(bar, by_lead, expected):
    # The player comes to hold K A A / A 2 ? and draws a 2. The rival shows two kings, an estimate of 28.
    position = Round("golf6", cards="KC KD AC KH QC QD QH QS JC JD JH JS 9C AD 9D AH 9H 2C 9S 2D")
    for move in ["flip 1", "flip 2"] * 2:
        position.play(move)
    for slot in (3, 4, 5):
        for move in ("stock", f"swap {slot}", "stock", "toss"):
            position.play(move)
    position.play("stock")
    assert position.view().estimate + position.view().changes[5] == 7
    spec = f"card:{bar},99,99,99,99,0,3,0,0,0,{by_lead}"
    assert find_strategy("golf6", spec).move(position) == expected


@pytest.mark.parametrize(("bar", "moves"), [(-60, ["toss", "pass"]), (150, ["toss", "flip 6"])])
def test_the_card_passes_as_its_words_say(bar, moves):
    rules = load_rules("golf6-flip", {"flip_optional": True, "flip_as_turn": True, "opening_flips": 3})
    position = Round(rules, cards="KH 5C AC 6C 2H 7C KS 8C AD 9C 3D 10C 4S QS")
    for slot in (1, 2, 3, 1, 2, 3, 4, 4, 5, 5):
        position.play(f"flip {slot}")
    position.play("stock")
    player = find_strategy(rules, f"card:{bar},{bar},{bar},{bar},{bar},0,3,0,0,0,0")
    for move in moves:
        assert player.move(position) == move
        position.play(move)
