"""Eight, nine and twelve cards at the card table, and matches that end at a target."""

import base64
import json

import pytest

from lab.play.screen.guide import guide
from sim import load_rules
from tests.lab.play.pages import Page, rig
from tests.lab.play.test_house_rules import reasons, replayed, start

QUICK = {"opening_flips": 0, "flip_as_turn": True, "last_turn": False}


def dealt(*layouts, then="0"):
    by_slot = zip(*(layout.split() for layout in layouts), strict=True)
    return " ".join([*(card for cards in by_slot for card in cards), then])


def all_flips(slots):
    """Both players turn up their cards in order, and the first goes out."""
    return ", ".join([f"flip {slot}" for slot in range(1, slots + 1) for _ in "ab"][:-1])


def turn_all_up(page):
    while not page.table["showdown"]:
        flips = [move for move in page.board["legal"] if move.startswith("flip")]
        page.play(flips[0]) if flips else page.do(page.table["next"]["event"])
    return page


def test_a_column_leaves_and_the_page_is_told_which_cards_went(club):
    cards = dealt("7 1 2 3 7 4 5 6 9 8 8 8", "1 2 3 4 5 6 9 8 9 10 11 12", then="0 7")
    page = rig(start(club, "golf12"), cards).play("flip 1", "flip 5").do("advance", hurry=True)
    board = page.play("stock", "swap 9").board
    assert [card["card"] for card in board["seats"][0]["cards"]] == ["x", None, None, None] * 3
    assert board["recent"][-1]["cleared"] == [{"position": place, "card": "7"} for place in (0, 4, 8)]
    assert board["top"] == "7"
    assert [card["card"] for card in board["seats"][1]["cards"]] == ["1", "2", *[None] * 10]


@pytest.mark.parametrize(
    ("preset", "own", "rival", "reason"),
    [
        (
            "golf8",
            "6 -5 6 11 6 -5 6 3",
            "1 2 3 4 5 7 8 9",
            "-6 with 6 cards paired and a bonus of −10 for columns of one number.",
        ),
        ("golf9", "9D KC 4H 9S AH 4C 9H 2C 7D", "5C 5D 5S 3H KD AC 8S 3C KH", "14 with 3 cards matched."),
        (
            "golf12",
            "12 4 -2 0 12 4 1 3 12 7 0 -1",
            "1 1 1 1 2 2 2 2 1 1 1 1",
            "32 with 1 column cleared. That is 16 for the cards, doubled to 32 for going out and only tying.",
        ),
    ],
)
def test_a_showdown_is_worked_out(club, preset, own, rival, reason):
    rules = {"preset": preset} | QUICK
    cards = dealt(own, rival, then="QS" if preset == "golf9" else "0")
    assert reasons(replayed(club, rules, cards, all_flips(len(own.split()))))[0] == reason


def test_a_match_tells_of_its_target_its_leader_and_a_penalty(club):
    rules = {"preset": "golf6", "target": 50, "next_leader": "finisher", "failed_knock": "double"}
    page = Page(club, rules | QUICK | {"failed_knock_tie": "fails"}).do(
        "share_device", names=["Ann", "Bo"], opponent="easy"
    )
    cards = dealt("AS 2S 3S 4S 5S 6S", "AH 2H 3H 4H 5H 6H", then="9C")
    table = turn_all_up(rig(page, cards, cards)).table
    assert table["subtitle"].startswith("Round 1 · to 50 points")
    assert table["showdown"]["match_news"] == (
        "The highest total is 42, and the match ends at 50. Ann will lead the next round, for going out."
    )
    assert [player["penalised"] for player in table["scorecard"]["players"]] == [[0], []]
    assert table["scorecard"]["terms"][0].startswith("* If you go out and somebody else scores the same or")
    table = turn_all_up(page.do("next_round")).table
    assert [player["points"] for player in table["scorecard"]["players"]] == [[42, 42], [21, 21]]
    assert (table["scorecard"]["rounds"], table["showdown"]["match"]) == (2, "Bo won the match!")
    assert table["showdown"]["match_news"] == (
        "Ann reached the target of 50, so the match went to the lowest total, 42."
    )


@pytest.mark.parametrize(
    ("preset", "off", "words"),
    [
        (
            "golf8",
            {"column_bonus": False},
            "a bonus of −10, wherever they stand. Three earn −15, and four −20",
        ),
        ("golf8", {"column_bonus": False}, "+ 3 + a bonus of −10 = 6"),
        ("golf8", {"flip_optional": True}, "If it is your last one, you may pass"),
        ("golf9", {"pairs": "none"}, "Three cards of one rank in a column all score 0"),
        ("golf12", {"pairs": "none"}, "A column of three alike goes onto the pile"),
        ("golf12", {"target": 0}, "takes somebody to 100 or more"),
        ("golf12", {"next_leader": "left"}, "If you go out, you lead the next round"),
        ("golf12", {"failed_knock_tie": "safe"}, "scores the same or less, your score is doubled"),
    ],
)
def test_help_tells_of_a_rule_only_where_it_holds(preset, off, words):
    usual, changed = (json.dumps(guide(load_rules(preset, each)), ensure_ascii=False) for each in ({}, off))
    assert words in usual
    assert words not in changed


@pytest.mark.parametrize(
    ("rules", "players"), [("golf8", 3), ({"preset": "golf9", "sets_leave": True}, 2), ("golf12", 6)]
)
def test_a_round_hides_face_down_cards_and_is_saved_and_replayed(new_club, chance, rules, players):
    page = start(new_club(), rules, players)
    while not page.table["showdown"]:
        shown = page.truth.match.round.shown
        assert [[bool(card["card"]) for card in seat["cards"]] for seat in page.board["seats"]] == shown
        page.do("advance", hurry=True) if page.table["computer_pause"] else page.go_on(chance)
    table = page.table
    assert Page(new_club(), token=page.token, table=page.screen["at"]).table == table
    page.do("load", text=base64.b64encode(json.dumps(table["record"]).encode()).decode())
    assert (page.board["log"], reasons(page)) == (
        table["board"]["log"],
        [f"{row['score']} {row['why']}" for row in table["showdown"]["rows"]],
    )


def test_one_pack_of_nine_card_golf_seats_five(club):
    page = Page(club, {"preset": "golf9", "decks": 1}, 6)
    assert len(page.do("start", opponent="easy").board["seats"]) == 5
