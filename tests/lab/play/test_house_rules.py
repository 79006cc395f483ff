"""House rules at the card table: their moves, help, showdowns, saved games and replays."""

import base64
import json

import pytest

from tests.lab.play.pages import Page, rig

SIX = "AS AH 3S 3H 4S 4H 5S 5H 6S 6H 7S 7H KS 9D 9C 9H"
FLIPS = {"preset": "golf6", "flip_after_toss": True, "flip_optional": True, "flip_as_turn": True}


def start(club, rules, players=2):
    return Page(club, rules, players).do("start", opponent="easy")


def replayed(club, rules, cards, moves, players=2):
    record = {"rules": rules, "players": players, "cards": cards.split(), "moves": moves.split(", ")}
    return Page(club).do("load", text=base64.b64encode(json.dumps(record).encode()).decode())


def reasons(page):
    return [f"{row['score']} {row['why']}" for row in page.table["showdown"]["rows"]]


def test_a_flip_can_be_a_turn_or_be_passed(new_club):
    page = rig(start(new_club(), FLIPS), SIX).play("flip 1", "flip 2").do("advance", hurry=True)
    assert page.table["prompt"] == "Your turn: draw a card, or pick a face-down card to turn up."
    assert page.send("move", move="pass").startswith("You can pass only after a discard")
    assert page.play("stock", "toss").table["prompt"] == "Pick a face-down card to turn up, or pass."
    told = page.play("pass").board["log"][-1]
    assert told == "You drew from the stock, discarded the 9♦ and turned up nothing."
    assert page.do("advance", hurry=True).play("flip 6").board["log"][-1] == "You turned up the 7♠ in slot 6."
    assert Page(new_club(), token=page.token, table=page.screen["at"]).table == page.table


def test_the_card_just_taken_may_go_back(club):
    page = rig(start(club, {"preset": "scat", "discard_taken": True}), "AH 2C KH 7D 9H 8D 4S").play("take")
    assert page.board["seats"][0]["score"] == 30
    assert page.play("discard 4S").board["log"] == ["You took the 4♠ and discarded the 4♠."]


def test_two_cards_of_one_name_keep_their_own_places(club):
    page = rig(start(club, {"preset": "golf6", "decks": 2}), "9H 2C 9H 3C 4S 4C 5S 5C 6S 6C 7S 7C KS KS")
    page.play("flip 2", "flip 6")
    for _ in range(2):
        assert [card["card"] for card in page.board["seats"][0]["cards"]] == [None, "9H", *[None] * 3, "7S"]
        page.do("restart").play("flip 2", "flip 6")


def test_three_alike_where_a_card_pairs_once(club):
    rules, cards = {"preset": "golf4", "pair_once": True}, "7H 9C 7C 8C 7D 6C 4S 5C KS QD"
    page = replayed(club, rules, cards, "knock, stock, toss")
    assert [card["points"] for card in page.board["seats"][0]["cards"]] == [0, 7, 0, 4]
    assert reasons(page)[0] == "11 with 2 cards paired. The third of that rank still counts."


def test_a_knocker_who_needs_the_highest_hand(club):
    rules, cards = {"preset": "scat", "knocker_needs": "highest"}, "KS AH 9C 9S KH 8C 2C 2D 3D 4D 3S 5S"
    page = replayed(club, rules, cards, "knock, stock, discard 3S, stock, discard 5S", 3)
    assert page.table["showdown"]["headline"] == "Seat 0 and Seat 2 lost a life each."
    assert reasons(page)[0] == "19 in spades. Knocked and was not highest: 1 life lost."


def test_a_tie_for_lowest_that_is_safe(club):
    rules, cards = {"preset": "scat", "tied_lowest": "safe"}, "AC QH JD QC 7H 7D 8C 3S 4S 2D 2S 5S"
    page = replayed(club, rules, cards, "knock, stock, discard 2S, stock, discard 5S", 3)
    assert page.table["showdown"]["headline"] == "Nobody lost a life."
    assert reasons(page)[1] == "17 in hearts. Tied for lowest: safe."


@pytest.mark.parametrize(
    ("options", "score", "working"),
    [
        ({"failed_knock": "double"}, 52, "doubled to 52"),
        ({"failed_knock": "double", "failed_knock_points": 5}, 57, "doubled to 52, plus 5"),
        ({"failed_knock": "worst"}, 39, "raised to the table’s highest of 39"),
    ],
)
def test_a_failed_knock_is_worked_out(club, options, score, working):
    cards = "5H 2C QH 6H 3C JH 7H KC 9D 8H AC 10D 4S 4D 4C"
    page = replayed(club, {"preset": "golf4"} | options, cards, "knock, stock, toss, stock, toss", 3)
    assert reasons(page)[0] == (
        f"{score} with no pair. That is 26 for the cards, {working} for knocking and being beaten."
    )


@pytest.mark.parametrize(
    ("layout", "points", "reason"),
    [
        ("7H 3D 7C 7D 4C 7S", [None, 3, None, None, 4, None], "-3 with four alike, worth −10."),
        ("7H 7H 7C 7D 7C 7S", [None, None, 0, None, None, 0], "-10 with four alike, worth −10."),
    ],
)
def test_two_columns_alike_at_the_showdown(club, layout, points, reason):
    rules = {"preset": "golf6", "opening_flips": 0, "flip_as_turn": True, "four_alike": -10, "decks": 2}
    cards = " ".join(f"{own} {rank}S" for own, rank in zip(layout.split(), "2345QJ", strict=True))
    page = replayed(club, rules, f"{cards} KS", ", ".join(f"flip {slot}" for slot in "11223344556"))
    assert [card.get("points") for card in page.board["seats"][0]["cards"]] == points
    assert reasons(page)[0] == reason


@pytest.mark.parametrize(
    ("rules", "words", "example"),
    [
        ({"preset": "scat", "knocker_needs": "highest"}, "whom somebody outscores", ""),
        ({"preset": "scat", "discard_taken": True}, "You may throw back", ""),
        ({"preset": "scat", "tied_lowest": "safe"}, "unless two or more players share it", ""),
        ({"preset": "golf4", "decks": 2}, "Two decks", ""),
        ({"preset": "golf4", "pairs": "anywhere"}, "diagonals too", "0 + 4 + 0 + 0 = 4"),
        ({"preset": "golf4", "pair_once": True}, "one pair at most", "+ 2 = 9"),
        ({"preset": "golf4", "failed_knock": "double"}, "scores less, your score is doubled", ""),
        ({"preset": "golf6", "failed_knock": "worst"}, "go out and somebody else scores less, your", ""),
        ({"preset": "golf6", "four_alike": -20}, "Two whole columns", "−20 for four alike + 9 + 4 = −7"),
        (FLIPS, "face-down card, or pass", ""),
        (FLIPS, "as your whole turn", ""),
    ],
)
def test_help_tells_of_a_rule_only_where_it_holds(club, rules, words, example):
    guide, usual = (
        json.dumps(start(club, each).table["guide"], ensure_ascii=False) for each in (rules, rules["preset"])
    )
    assert words in guide
    assert words not in usual
    assert example in guide


@pytest.mark.parametrize(
    "rules",
    [
        FLIPS | {"decks": 2, "four_alike": -20, "failed_knock": "worst", "last_turn": True},
        {"preset": "golf4", "decks": 2, "pairs": "anywhere", "pair_once": True, "failed_knock": "double"},
        {"preset": "scat", "knocker_needs": "highest", "discard_taken": True},
    ],
)
def test_a_round_at_a_table_of_five_is_saved_downloaded_and_replayed(new_club, chance, rules):
    page = start(new_club(), rules, 5).finish_round(chance)
    table = page.table
    assert Page(new_club(), token=page.token, table=page.screen["at"]).table == table
    page.do("load", text=base64.b64encode(json.dumps(table["record"]).encode()).decode())
    assert page.board["log"] == table["board"]["log"]
    assert page.table["showdown"]["headline"] == table["showdown"]["headline"]
