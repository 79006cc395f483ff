import threading
from dataclasses import replace

import pytest

from lab.play.background import Background, Failure, by_assistant
from lab.play.review.decision import Decision
from lab.play.review.own_rounds import OwnRound
from lab.play.review.rivals import Company, ready_for
from sim import InputError
from sim.play.round import Round
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests.lab.play.pages import Page, rig

# You hold A♥ K♥ 2♣ against 3♣ 7♦ 8♠, and the Q♥ on the pile would make 31.
DEAL = "AH 3C KH 7D 2C 8S QH 3D 5S 6S"


def start(club, deal=DEAL, **options):
    return rig(Page(club, **options).do("start", opponent="easy"), deal)


def test_a_hint_names_the_best_move_says_it_is_advice_and_lasts_one_move(club):
    page = start(club).do("hint").wait()
    assert page.table["hint"]["move"] == "take"
    assert "advice" in page.table["hint"]["note"]
    assert "hint" not in page.play("take").table


def test_a_hint_does_not_depend_on_hidden_cards(club, quick):
    deals = ["9H 3C KH 7D 2C 8S 4S 3D", "9H AS KH KS 2C 9S 4S AH"]
    first, second = (start(club, deal).do("hint").wait().table["hint"] for deal in deals)
    assert first["move"]
    assert first == second


def test_play_goes_on_while_the_advisor_thinks(club, monkeypatch):
    answer = threading.Event()
    monkeypatch.setattr(Decision, "work", lambda _: answer.wait(60))
    page = start(club).do("hint")
    assert page.table["hint"]["pending"]
    assert "hint" not in page.play("stock").table
    answer.set()


def test_a_failed_hint_can_be_asked_for_again(club, quick, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(Decision, "work", lambda _: 1 / 0)
        page = start(club).do("hint").wait()
    assert page.table["hint"]["heading"] == "No hint:"
    assert page.do("hint").wait().table["hint"]["move"] == "take"


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("rising", "rising"),
        ("threshold:21", "threshold:21"),
        ("mix:hasty@1+expert@2", "mix:hasty@1+expert@2"),
        ("threshold:99", "stranger"),
        ("mine.py:x", "stranger"),
        ("mine.toml", "stranger"),
        ("mix:mine.toml@1+mine.py:x@1", "stranger"),
        ("threshold:mine.py", "stranger"),
    ],
)
def test_a_name_in_a_record_never_leads_to_a_file(strategy, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w').close()")
    (tmp_path / "mine.toml").write_text("[mix]\nrising = 1")
    assert ready_for(load_rules("scat"), Company((strategy,)))[1].label == expected
    assert not (tmp_path / "ran").exists()


ANN, CY = "Ann=mix:hasty@1", "Cy=mix:patient@1"


@pytest.mark.parametrize(
    ("seated", "expected"),
    [
        (("hasty",), ("hasty", "expert", "hasty")),
        (("hasty", "rising", "patient"), ("hasty", "expert", "patient")),
        ((ANN,), ("stranger", "expert", ANN)),
        ((CY,), (CY, "expert", "stranger")),
    ],
)
def test_a_computer_is_taken_for_itself_and_a_person_for_what_their_seat_says(seated, expected):
    table = Company(seated).around(1, ["Ann", "You", "Bo", "Bot"], [None, None, None, "expert"])
    assert table.from_left_of(1).specs == expected


def test_people_are_taken_for_strangers(club, quick):
    page = rig(Page(club).do("share_device", names=["Ann", "Bo"], opponent="easy"), DEAL).do("reveal")
    assert "your rival for a stranger" in page.do("hint").wait().table["hint"]["note"]


def test_a_visitors_own_player_can_be_the_computer_and_is_taken_for_itself(new_club, quick):
    own = "Ann=mix:threshold:20@1+rising@1"
    page = Page(new_club()).do("start", opponent=own)
    page = rig(Page(new_club(), token=page.token, table=page.screen["at"]), DEAL)
    assert page.table["subtitle"].endswith("computer as Ann")
    assert "your rival for Ann" in page.do("hint").wait().table["hint"]["note"]
    assert page.play("stock", "discard 3D").do("advance").board["moves"] == 3
    assert "mine.py" in page.send("start", opponent="mix:mine.py@1")


def test_the_experts_notice_shows_from_the_deal_on_and_in_a_hint(club, quick):
    rules = load_rules("golf4", {"points": {"7": 25, "8": -10, "9": 25}})
    notice = find_strategy(rules, "expert").notice
    page = Page(club, rules).do("start", opponent="hard")
    assert notice
    assert page.table["remark"] == notice
    assert notice in rig(page, "2C 3C 4C 5C QC 7C JC 9C 8D KD").do("hint").wait().table["hint"]["note"]


def test_the_assistant_gives_the_same_answers_and_refusals():
    position = Round("scat", cards="AS 9H KS JH 9S 9D 2D KC", standing=[0, 0])
    position.play("knock")
    own = OwnRound(position, ("Ann", "Bo"), 1, Company(("threshold", "stranger")), 1, True)
    decision = own.decision(position)
    with pytest.raises(InputError, match="A seed is a whole number"):
        by_assistant(replace(decision, seed=-1))
    assert by_assistant(decision) == decision.work()


def test_pages_take_turns_in_the_background_and_share_its_answers():
    order, begin, finished = [], threading.Event(), threading.Event()

    def do(task):
        begin.wait(60)
        order.append(task)
        if task == "a3":
            finished.set()
        return task.upper() if task != "b1" else 1 / 0

    background, ann, bo = Background(do), threading.Event(), threading.Event()
    background.want(ann, ["a0"])
    background.want(ann, ["a0", "a1", "a2", "a3"])
    background.want(bo, ["b1", "a1"])
    begin.set()
    assert finished.wait(60)
    assert sorted(order) == ["a0", "a1", "a2", "a3", "b1"]
    assert order.index("b1") < order.index("a2")
    assert background.answer("a1") == "A1"
    assert isinstance(background.answer("b1"), Failure)
