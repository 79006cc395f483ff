import base64
import json
from dataclasses import replace

import pytest

from lab.play.tables.opponents import Opponents
from sim import plays_rounds
from sim.core.errors import IllegalMove
from sim.play import records
from sim.rules import PRESETS
from sim.strategies.roster import find_strategy
from tests.lab.play.pages import Page, cards_in, rig

# You hold A♥ K♥ 9♣ against 2♣ 7♦ 8♦. The pile has the 4♠, and the stock begins 3♦ 5♠ 6♠.
TIE = "AH AC KH KC 2D 2S 3D 4D"
DEAL = "AH 2C KH 7D 9C 8D 4S 3D 5S 6S"


def start(club, rules="scat", players=2, opponent="easy", **options):
    return Page(club, rules, players, **options).do("start", opponent=opponent)


def own_cards(page):
    return [card["card"] for card in page.board["seats"][0]["cards"]]


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        ("scat", 2),
        ({"preset": "scat", "lives": 1}, 4),
        *(({"preset": name, "rounds": 2}, 3) for name in list(PRESETS)[1:]),
    ],
)
def test_a_whole_match_can_be_played_from_the_screen_alone(club, chance, rules, players):
    page, rounds = start(club, rules, players), []
    while True:
        page.finish_round(chance)
        result = records.replay(page.table["record"]).result()
        assert [row["score"] for row in page.table["showdown"]["rows"]] == result["scores"]
        rounds.append(result)
        if not page.go_on(chance):
            break
    card = page.table["scorecard"]["players"]
    if page.board["game"] == "scat":
        winners = [player for player in card if not player["out"]]
    else:
        assert sum(player["total"] for player in card) == sum(sum(result["scores"]) for result in rounds)
        assert all(player["total"] == sum(player["points"]) for player in card)
        winners = [player for player in card if player["total"] == min(each["total"] for each in card)]
    assert page.table["showdown"]["match"].startswith(winners[0]["name"])
    assert page.send("next_round") == "There is no next round to deal now."


def test_the_taken_card_is_marked_and_cannot_be_discarded(club):
    page = rig(start(club), DEAL).play("take")
    assert page.board["seats"][0]["cards"][3] == {"card": "4S", "taken": True}
    assert (page.board["seats"][0]["score"], page.board["seats"][0]["suit"]) == (21, "H")
    assert page.send("move", move="discard 4S") == "You cannot discard the card you just took."
    assert page.send("move", move="stock") == "You have already drawn."
    assert own_cards(page.play("discard KH")) == ["AH", "9C", "4S"]


def test_the_rivals_move_is_told_without_its_secret_card(club):
    page = rig(start(club), DEAL).play("stock", "discard 9C").do("advance", hurry=True)
    assert page.board["seats"][1]["last"] == "Drew from the stock and discarded the 2♣."
    assert "5S" not in cards_in(page.reply)


def test_thirty_one_declares_itself(club):
    page = rig(start(club), "AH 2C KH 7D 9C 8D QH").play("take", "discard 9C")
    assert page.table["showdown"]["reason"] == "You made 31, which ends the round at once."
    assert page.table["showdown"]["headline"] == "Computer lost a life."


def test_a_failed_knock_and_the_county_are_explained(club):
    page = rig(start(club, {"preset": "scat", "lives": 2}), "2C AH 7D KH 8D 9C 4S 3D")
    page.play("knock").do("advance", hurry=True)
    assert page.table["showdown"]["headline"] == "You lost two lives."
    why = page.table["showdown"]["rows"][0]["why"]
    assert why == "in diamonds. Knocked and was lowest alone: 2 lives lost. Now on the county."
    assert page.table["scorecard"]["players"][0]["county"]


@pytest.mark.parametrize(("county", "left"), [(False, "keeps one life"), (True, "is on the county")])
def test_a_round_that_would_put_everyone_out_says_that_all_play_on(club, county, left):
    rules = {"preset": "scat", "lives": 1, "county": county, "tied_knocker": "loses"}
    page = rig(Page(club, rules).do("share_device", names=["Ann", "Bo"], opponent="easy"), *[TIE] * 2)
    for number in range(1 + county):
        if number:
            page.do("next_round")
        page.do("reveal").play("knock").do("reveal").play("stock", "discard 4D")
    said = f"1 life lost. Everyone would be out, so each {left} and plays on."
    assert [row["why"].endswith(said) for row in page.table["showdown"]["rows"]] == [True, True]


def test_golf_showdown_shows_each_cards_points_and_the_penalty(club):
    page = rig(start(club, {"preset": "golf4", "failed_knock_points": 10}), "9C KH 9D KS 5H AC QS AD 8C 7C")
    page.play("knock").do("advance", hurry=True)
    assert [card["points"] for card in page.board["seats"][0]["cards"]] == [0, 0, 5, 10]
    row = page.table["showdown"]["rows"][0]
    assert row["score"] == 25
    assert (
        row["why"] == "with 2 cards paired. That is 15 for the cards, plus 10 for knocking and being beaten."
    )


def test_four_card_golf_shows_the_near_cards_once_unless_the_memory_aid_is_on(new_club):
    page = rig(start(new_club(), "golf4"), "2C 3C 4C 5C 6C 7C 8C 9C QD KD")
    assert own_cards(page) == [None, None, "6C", "8C"]
    page.do("hide").play("stock", "swap 1")
    assert cards_in(page.reply) == {"2C"}
    reloaded = Page(new_club(), token=page.token, table=page.screen["at"])
    assert own_cards(reloaded) == [None] * 4
    reloaded.memory_aid = True
    assert own_cards(reloaded.do("look")) == ["KD", None, "6C", "8C"]


def test_six_card_golf_opens_with_flips(club):
    page = start(club, "golf6")
    assert page.board["legal"] == [f"flip {slot}" for slot in range(1, 7)]
    page.play("flip 2", "flip 6")
    assert [card is not None for card in own_cards(page)] == [False, True, False, False, False, True]


def test_restart_deals_the_same_cards_and_new_match_fresh_ones(club, chance):
    page = start(club)
    first = own_cards(page)
    second = page.finish_round(chance).do("next_round").truth.match.round.cards
    assert own_cards(page.do("restart")) == first
    assert [player["lives"] for player in page.table["scorecard"]["players"]] == [3, 3]
    assert page.finish_round(chance).do("next_round").truth.match.round.cards == second
    assert own_cards(page.do("new_match")) != first


def test_undo_is_for_studies_alone(club):
    assert start(club).play("stock").send("undo") == "Undo is only for studies."


def test_a_repeated_event_is_applied_once(club):
    page = start(club, "golf6")
    event = {"type": "move", "move": "flip 1", "number": 50, "step": page.table["step"]}
    assert [page.transmit(event), page.transmit(event)] == [None, None]
    assert (page.board["moves"], page.reply["acknowledged"]) == (1, 50)


@pytest.mark.parametrize(
    "event",
    [
        {"type": ["move"]},
        {"type": "move", "move": {"stock": 1}, "step": 0},
        {"type": "move", "move": "discard JK", "step": 0},
        {"type": "start", "game": "whist"},
        {"type": "start", "opponent": "mine.py:cautious"},
        {"type": "start", "opponent": "easy", "players": 10},
        {"type": "share_device", "opponent": "easy", "names": ["Ann", "ann"]},
        {"type": "share_device", "opponent": "easy", "names": ["", " "]},
        {"type": "study", "study": 11},
        {"type": "generate", "turns": 5},
        {"type": "load", "text": "not base 64"},
        {"type": "review"},
        {"type": "moment", "moment": 1},
    ],
)
def test_a_bad_event_is_refused_with_a_reason_and_changes_nothing(club, event):
    page = start(club)
    before = page.screen
    notice = page.transmit(event | {"number": 99})
    assert notice
    assert "went wrong" not in notice
    assert page.screen == before


def test_a_failed_computer_move_loses_nothing_and_can_be_retried(club):
    def broken(rules, spec, players):
        raise IllegalMove("It holds the 7♦.")

    page = start(club, opponent="random")
    page.lobby = replace(page.lobby, opponents=Opponents(find=broken))
    rig(page, DEAL).play("stock", "discard 9C").do("advance")
    problem = page.table["problem"]
    assert [mend["label"] for mend in problem["mends"]] == ["Retry", "Switch to the easy computer"]
    assert "7D" not in cards_in(page.reply)
    assert (page.board["moves"], page.table["computer_pause"]) == (2, None)
    page.lobby = replace(page.lobby, opponents=Opponents(find=find_strategy))
    assert page.do("advance").board["moves"] == 3
    assert page.table["problem"] is None


@pytest.mark.parametrize("rules", ["scat", "golf4", "golf6"])
def test_every_opponent_on_offer_plays_a_round(club, chance, rules):
    offered = [each["key"] for each in Page(club, rules).screen["opponents"]]
    assert offered[:3] == ["easy", "medium", "hard"]
    for key in offered[3:]:
        assert start(club, rules, opponent=key).finish_round(chance).table["problem"] is None


def test_a_computer_that_reads_the_round_sees_only_its_own_side(club):
    histories = []

    @plays_rounds("scat")
    def watcher(seen):
        histories.append([(move.move, move.card) for move in seen.history])
        return seen.imagine(1, 0).play("threshold:2")[0]

    page = Page(club)
    own = Opponents(lambda rules: {"watcher": watcher}, lambda rules, *_: find_strategy(rules, watcher))
    page.lobby = replace(page.lobby, opponents=own)
    rig(page.do("start", opponent="watcher"), DEAL).play("stock", "discard 9C").do("advance")
    assert histories == [[("stock", None), ("discard 9C", "9C")]]
    assert page.truth.match.round.moves[-1] == "knock"


def test_one_device_hides_every_hand_while_it_is_passed(club):
    page = rig(Page(club).do("share_device", names=["Ann", "Bo"], opponent="easy"), DEAL)
    assert (page.table["curtain"], cards_in(page.reply)) == ("Ann", {"4S"})
    assert page.send("move", move="stock") == "It is not your turn."
    assert own_cards(page.do("reveal")) == ["AH", "KH", "9C"]
    page.play("stock", "discard 9C")
    assert (page.table["curtain"], cards_in(page.reply)) == ("Bo", {"9C"})
    assert cards_in(page.do("reveal").reply) == {"2C", "7D", "8D", "9C"}


def test_one_device_covers_a_hand_while_the_computer_plays(club):
    page = Page(club, players=3).do("share_device", names=["Ann", "", "Bo"], opponent="easy")
    rig(page, "AH 2C 3C KH 7D 4C 9C 8D 5H 4S 3D").do("reveal").play("stock", "discard 9C")
    assert page.table["computer_pause"]
    assert cards_in(page.reply) == {"9C"}


def test_one_device_covers_the_hand_and_its_hint_on_coming_back(club, monkeypatch):
    monkeypatch.setattr("lab.play.review.decision.Decision.work", lambda _: 1 / 0)
    page = Page(club).do("share_device", names=["Ann", "Bo"], opponent="easy")
    code = rig(page, DEAL).do("reveal").do("hint").screen["at"]
    assert page.table["hint"]
    for back in (Page(club, token=page.token, table=code), page.do("menu").do("resume", table=code)):
        assert (back.table["curtain"], back.table.get("hint"), cards_in(back.reply)) == ("Ann", None, {"4S"})


def test_a_tab_that_is_behind_cannot_wipe_a_match_unasked(club):
    behind = start(club, "golf6")
    Page(club, token=behind.token, table=behind.screen["at"]).play("flip 1")
    assert "moved on" in behind.send("new_match")
    assert behind.board["moves"] == 1


def test_one_device_gives_each_friend_a_peek_in_four_card_golf(club):
    page = Page(club, "golf4").do("share_device", names=["Ann", "Bo"], opponent="easy")
    rig(page, "2C 3C 4C 5C 6C 7C 8C 9C QD KD").do("reveal").do("hide").play("stock", "toss")
    assert own_cards(page.do("reveal")) == [None, None, "7C", "9C"]


def test_one_device_needs_no_curtain_in_six_card_golf(club):
    page = (
        Page(club, "golf6").do("share_device", names=["Ann", "Bo"], opponent="easy").play("flip 1", "flip 2")
    )
    assert "curtain" not in page.table
    assert page.board["seats"][0]["name"] == "Bo"
    assert page.board["legal"]


def test_changed_settings_are_offered_and_leave_the_match_alone(club):
    page = start(club)
    page.lobby = replace(page.lobby, rules=replace(PRESETS["scat"], lives=5), players=4)
    assert page.do("look").screen["changed_settings"] == "each player starts with 5 lives; 4 players"
    page.lobby = replace(page.lobby, rules=PRESETS["golf4"], players=2)
    assert page.do("look").screen["changed_settings"] == "Four-card Golf"
    assert page.screen["own_rules"] == "Scat, by the usual rules."
    assert page.board["game"] == "scat"
    assert page.do("start", opponent="easy").board["game"] == "golf4"
    assert page.screen["changed_settings"] is None


def upload(page, text, encoding="utf-8"):
    return page.send("load", text=base64.b64encode(text.encode(encoding)).decode())


@pytest.mark.parametrize(
    ("rules", "encoding"), [("scat", "utf-8"), ("golf4", "utf-16"), ("golf6", "utf-8-sig")]
)
def test_a_downloaded_round_loads_again(new_club, chance, rules, encoding):
    page = start(new_club(), rules).finish_round(chance)
    record, rows = page.table["record"], page.table["showdown"]["rows"]
    assert "seed" not in record["context"]
    assert upload(page, json.dumps(record), encoding) is None
    assert [row["score"] for row in page.table["showdown"]["rows"]] == [row["score"] for row in rows]
    assert page.do("seek", position=1).do("watch", seat=1).board["moves"] == 1
    assert Page(new_club(), token=page.token, table=page.screen["at"]).table == page.table


def test_a_record_with_an_illegal_move_is_refused_with_its_place(club):
    record = {"rules": "scat", "cards": DEAL.split(), "moves": ["take", "discard 4S"]}
    page = Page(club)
    assert "move 2" in upload(page, json.dumps(record))
    assert "lobby" in page.screen


def test_the_guide_follows_the_house_rules(club):
    guide = start(club, {"preset": "scat", "min_knock": 21, "three_of_a_kind": 30.5}).table["guide"]
    assert "You need at least 21 to knock." in guide["play"]
    assert guide["examples"][2]["text"] == "30.5 for three of a kind"
    assert start(club, "golf6-classic").table["guide"]["examples"][0]["text"] == "0 + 0 + 10 + 0 + 1 + −2 = 9"


def test_end_round_stands_in_for_an_empty_stock(club):
    names = [f"Friend {number}" for number in range(9)]
    page = Page(club, players=9).do("share_device", names=names, opponent="easy")
    rig(page, " ".join(rank + suit for suit in "CDHS" for rank in "23456789"))
    assert page.do("reveal").send("move", move="end") == "End round is for Scat, once the stock has run out."
    while page.board["stock"]:
        page.play("stock").play(f"discard {own_cards(page)[3]}").do("reveal")
    assert page.table["prompt"] == "The stock is empty: take the discard, knock or end the round."
    assert page.play("end").table["showdown"]["reason"] == "The stock ran out, and Friend 6 ended the round."
