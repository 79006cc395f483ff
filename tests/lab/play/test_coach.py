import re
import threading
import time

import pytest

from lab.advice import advise_round
from lab.play.coach import Hint, Report, ask_advisor
from lab.play.history import History
from lab.play.table import Lesson
from sim.play.round import Round
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests.lab.play.pages import Page, rig

# You hold A♥ K♥ 2♣ against 3♣ 7♦ 8♠, and the Q♥ on the pile would make 31.
DEAL = "AH 3C KH 7D 2C 8S QH 3D 5S 6S"


def quick(position, rival):
    return advise_round(position, rival, samples=2000)


def start(club, deal=DEAL, adviser=quick):
    return rig(Page(club, adviser=adviser).do("start", opponent="easy"), deal)


def test_a_hint_names_the_best_move_says_it_is_advice_and_lasts_one_move(club):
    page = start(club, adviser=ask_advisor).do("hint").wait()
    assert page.table["hint"]["move"] == "take"
    assert "advice" in page.table["hint"]["note"]
    assert "hint" not in page.play("take").table


def test_a_hint_does_not_depend_on_hidden_cards(club):
    deals = ["9H 3C KH 7D 2C 8S 4S 3D", "9H AS KH KS 2C 9S 4S AH"]
    first, second = (start(club, deal).do("hint").wait().table["hint"] for deal in deals)
    assert first["move"]
    assert first == second


def test_play_goes_on_while_the_advisor_thinks(club):
    answer = threading.Event()
    page = start(club, adviser=lambda *question: answer.wait(60) and quick(*question)).do("hint")
    assert page.table["hint"]["pending"]
    assert "hint" not in page.play("stock").table
    answer.set()


def test_a_failed_hint_can_be_asked_for_again(club):
    faults = [RuntimeError("broken")]

    def flaky(*question):
        if faults:
            raise faults.pop()
        return quick(*question)

    page = start(club, adviser=flaky).do("hint").wait()
    assert page.table["hint"]["heading"] == "No hint:"
    assert page.do("hint").wait().table["hint"]["move"] == "take"


def test_the_coach_values_every_decision_and_points_to_the_costliest(club):
    page = start(club).play("take", "discard AH").do("advance", hurry=True).play("knock")
    assert not page.table["coachable"]
    report = page.do("advance", hurry=True).do("coach").wait().table["coach"]
    rows = report["rows"]
    assert [row["played"] for row in rows] == ["take the discard", "discard the A♥", "knock"]
    assert [row["turn"] for row in rows] == ["Turn 1", "Turn 1", "Turn 2"]
    assert [row["grade"] for row in rows[:2]] == ["best", "costliest"]
    assert rows[1]["cost"] == max(row["cost"] for row in rows)
    assert "Better to discard the 2♣" in report["summary"]
    assert page.do("next_round").table["coach"] is None


def test_the_coach_shows_only_the_golf_cards_known_at_the_time(club):
    page = Page(club, "golf4", adviser=quick).do("start", opponent="easy")
    rig(page, "2C 3C 4C 5C QC 7C JC 9C 8D KD").play("knock").do("advance", hurry=True)
    (row,) = page.do("coach").wait().table["coach"]["rows"]
    assert (row["cards"], row["grade"]) == ([None, None, "QC", "JC"], "costliest")


def last_row(position, moves, adviser):
    """The coach's word on the last of the moves."""
    history = History(position)
    for move in moves:
        history.play(move)
    report = Report(Lesson(history, {history.round.movers[-1]: "You"}, "threshold"), adviser)
    while report.pending:
        time.sleep(0.01)
    return report.screen()["rows"][-1]


@pytest.mark.parametrize(
    ("discard", "grade"), [("9D", "best"), ("KC", "best"), ("9H", "costliest"), ("JH", "costliest")]
)
def test_the_coach_does_not_praise_a_lower_hand_that_was_lost_anyway(discard, grade):
    position = Round("scat", cards="AS 9H KS JH 9S 9D 2D KC")
    row = last_row(position, ["knock", "stock", f"discard {discard}"], quick)
    assert row["grade"] == grade
    assert ("never worse" in row["verdict"]) == (grade != "best")


def test_in_a_match_the_coach_counts_the_chance_of_winning_it():
    # Ahead in the last round, a knock on two unseen cards costs only a point but risks the match.
    def row(move):
        position = Round("golf4", cards="5C 6C 7C 8C 2H 3C KS 4C 9S 9D", standing=[20, 30])
        return last_row(position, [move], ask_advisor)

    assert row("stock")["grade"] == "best"
    assert re.match(r"Better to draw.*; your move cost [\d.]+ wins in 100 matches", row("knock")["verdict"])


@pytest.mark.parametrize(
    ("rival", "assumed"), [(None, "casual"), ("rising", "rising"), ("mine.py:x", "expert")]
)
def test_people_are_taken_to_play_like_casual(rival, assumed):
    position = Round("scat", cards="AS 9H KS JH 9S 9D 2D KC")
    position.play("knock")
    hint = Hint(position, rival, ask_advisor)
    while hint.pending:
        time.sleep(0.01)
    assert hint.found[0].against == assumed
    assert ("rough model of a person" in hint.screen()["note"]) == (rival is None)


def test_the_coach_counts_a_flip_as_a_turn_and_judges_a_pass():
    rules = {"preset": "golf6", "flip_after_toss": True, "flip_optional": True, "flip_as_turn": True}
    moves = ["flip 1", "flip 2", "flip 1", "flip 2", "flip 3", "flip 3", "stock", "toss", "pass"]
    history = History(Round(rules, seed=1))
    for move in moves:
        history.play(move)
    report = Report(Lesson(history, {0: "You"}), lambda position, _: advise_round(position, samples=64))
    while report.pending:
        time.sleep(0.01)
    rows = report.screen()["rows"]
    assert [row["turn"] for row in rows] == ["Opening"] * 2 + ["Turn 1"] + ["Turn 2"] * 3
    assert (rows[2]["played"], rows[-1]["played"]) == ("turn up card 3", "turn up nothing")


def test_the_experts_notice_shows_from_the_deal_on_and_in_a_hint(club):
    rules = load_rules("golf4", {"points": {"7": 25, "8": -10, "9": 25}})
    notice = find_strategy(rules, "expert").notice
    page = Page(club, rules, adviser=quick).do("start", opponent="hard")
    assert notice
    assert page.table["remark"] == notice
    assert notice in rig(page, "2C 3C 4C 5C QC 7C JC 9C 8D KD").do("hint").wait().table["hint"]["note"]
