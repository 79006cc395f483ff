import pytest

from lab.dashboard.tournament.watch_a_round import commentary, played_out
from sim import Round
from sim.play.pictures import picture
from sim.play.sampling import sample
from sim.rules import PRESETS


def round_of(rules, cards, *moves):
    played = Round(rules, cards=cards)
    for move in moves:
        played.play(move)
    return played


@pytest.mark.parametrize("preset", PRESETS)
def test_it_is_the_round_that_the_engine_played(preset):
    specs = ("threshold", "random", "threshold")
    whole = played_out(PRESETS[preset], specs, 31, 7)
    (record,) = sample(preset, specs, 1, 31, first=7)
    assert whole.record() | {"context": record["context"]} == record
    assert "&lt;b&gt;" in picture(whole, ["<b>", "b", "c"])


def test_secret_cards_are_named():
    whole = round_of("golf4", "9C KH 9D KS 5H AC QS AD 8C 7C", "stock", "swap 2")
    assert [commentary(whole.before(count), 2, ["a", "b"]) for count in (1, 2)] == [
        ["Move 1 of 2: Seat 0 (a) drew the 7♣ from the stock."],
        ["Move 2 of 2: Seat 0 (a) swapped out the 9♦ in slot 2 for the 7♣."],
    ]


def test_a_hand_has_one_score_when_a_penalty_applies():
    rules = {"preset": "golf4", "failed_knock_points": 10}
    whole = round_of(rules, "9C KH 9D KS 5H AC QS AD 8C 7C", "knock", "stock", "toss")
    assert "Seat 0, score 25" in picture(whole, ["a", "b"])
    assert commentary(whole, 3, ["a", "b"])[2] == (
        "Seat 0 has 25 with 2 cards paired. That is 15 for the cards, plus 10 for knocking and being beaten."
    )


def test_a_pass_and_a_flip_as_a_turn_are_told():
    rules = {"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True, "decks": 2}
    whole = round_of(rules, "9H 2C 9H 3C 4S 4C 5S 5C 6S 6C 7S 7C KS KS", "flip 2", "stock", "toss", "pass")
    assert [commentary(whole.before(count), 4, ["a", "b"]) for count in (1, 4)] == [
        ["Move 1 of 4: Seat 0 (a) turned up the 9♥ in slot 2."],
        ["Move 4 of 4: Seat 1 (b) turned up nothing."],
    ]
