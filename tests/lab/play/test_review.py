import base64
import json
import re
import time
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

from lab.advice import advise_round
from lab.advice.advisor import in_match
from lab.advice.by_kind import RivalKind
from lab.advice.estimates import Chance, MoveValue
from lab.advice.links import _laid_out, advisor_link, read_seen
from lab.advice.match_chances import match_chances
from lab.advice.result import Advice
from lab.play.background import Background
from lab.play.review.decision import Decision
from lab.play.review.grading import grade_of, judge, verdict
from lab.play.review.own_rounds import own_rounds
from lab.play.review.rivals import Company
from lab.play.saved_match import SavedMatch
from lab.play.tables.table import Visitor
from sim.core.moves import Move
from sim.play.log import Standing
from sim.play.open_block import OpenBlock, Outcome
from sim.play.recorded_matches import matches_in
from sim.play.round import Round
from sim.play.whose import load_records
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests.lab.advice import asking
from tests.lab.play.pages import Page, cards_in, rig
from tests.lab.play.test_rooms import meet, seen_by

SUDDEN_DEATH = {"preset": "scat", "lives": 1, "county": False}
# You hold A♥ K♥ 2♣ against J♣ 7♦ 8♦, and the Q♥ on the pile would make 31. Your rival will throw the 10♥.
DEAL = "AH JC KH 7D 2C 8D QH 10H 9D"


def number(text):
    return float(re.search(r"[−+]?[\d.]+", text)[0].replace("−", "-"))


def load(page, records):
    text = "\n".join(map(json.dumps, records))
    return page.do("load", text=base64.b64encode(text.encode()).decode())


def throw_a_match(club, **options):
    page = rig(Page(club, SUDDEN_DEATH, **options).do("start", opponent="easy"), DEAL)
    page.play("take", "discard AH").do("advance", hurry=True)
    assert not page.table["reviewable"]
    assert "nothing to review" in page.send("review")
    return page.play("knock").do("advance", hurry=True)


def test_a_thrown_match_is_reviewed_and_its_figures_agree(club, quick):
    page = throw_a_match(club)
    review = page.do("review").wait().review
    rows, kinds = review["decisions"], {row["kind"]: row for row in review["kinds"]}
    assert [(row["turn"], row["played"], row["grade"]) for row in rows] == [
        (1, "take the Q♥", "best"),
        (1, "discard the A♥", "blunder"),
        (3, "knock", "blunder"),
    ]
    assert all(row["link"].startswith("?tab=advisor") for row in rows)
    assert [kinds[kind]["count"] for kind in ("Knocked too early", "Missed a knock", "Draw", "Discard")] == [
        1,
        0,
        0,
        1,
    ]
    assert number(kinds["Discard"]["words"]) == pytest.approx(number(rows[1]["cost"]) / 100, abs=0.0051)

    start, play, cards, end = (number(step["value"]) for step in review["result"]["steps"])
    assert (end, -play) == (0, number(kinds["In all"]["words"]))
    assert start + play + cards == pytest.approx(end)
    assert -100 * play == pytest.approx(number(rows[1]["cost"]) + number(rows[2]["cost"]), abs=0.51)
    assert review["result"]["text"].startswith("Lost. ")

    (line,), marks = review["chart"]["lines"], review["chart"]["errors"]
    assert [line[0][1], line[1][1], line[-1][1]] == pytest.approx([start, 1, 0], abs=0.0051)
    assert [100 * (mark["from"] - mark["to"]) for mark in marks] == pytest.approx(
        [number(row["cost"]) for row in rows[1:]], abs=0.11
    )
    costs = [number(moment["cost"]) for moment in review["moments"]]
    assert costs == sorted((number(row["cost"]) for row in rows[1:]), reverse=True)

    # The same match from its file, for which nothing has to be valued again.
    valued = len(quick)
    again = load(page, review["records"]).do("review").review
    assert (again["kinds"], again["chart"], len(quick)) == (review["kinds"], review["chart"], valued)


def test_a_moment_is_shown_as_it_stood_and_its_answer_waits_for_a_second_try(club, quick):
    page = throw_a_match(club).do("review").wait()
    moment = page.review["decisions"][1]["moment"]
    assert "discard the 2♣" not in json.dumps(page.reply, ensure_ascii=False).lower()
    table = page.do("moment", moment=moment).table
    assert [card["card"] for card in page.board["seats"][0]["cards"]] == ["AH", "KH", "2C", "QH"]
    assert cards_in(page.reply) == {"AH", "KH", "2C", "QH"}
    assert table["verdict"] is None
    assert table["setting"].endswith("You took the Q♥. At the time you chose to discard the A♥.")
    assert page.send("move", move="discard QH") == "You cannot discard the card you just took."
    assert page.send("hint") == "That cannot be done in a review."
    verdict = page.play("discard 2C").table["verdict"]
    assert (verdict["right"], verdict["headline"]) == (True, "Yes: discard the 2♣.")
    assert page.do("next_moment").play("knock").table["verdict"]["headline"] == "That is the same move again."
    assert (
        page.do("overview")
        .review["decisions"][1]["verdict"]
        .startswith("The best move was to discard the 2♣.")
    )
    assert page.do("close_review").table["showdown"]["match"] == "Computer won the match!"
    assert page.truth.match.round.moves[:2] == ["take", "discard AH"]


def test_a_review_opens_again_where_it_was_left(club, quick):
    page = throw_a_match(club).do("review").wait()
    left = page.do("moment", moment=2).do("give_up").table
    reloaded = Page(club, token=page.token, table=page.screen["at"], background=page.visit._background)
    assert reloaded.table == left
    assert page.do("menu").do("resume", table=reloaded.screen["at"]).table == left
    overview = page.do("overview").review
    assert page.do("close_review").do("menu").do("resume", table=reloaded.screen["at"]).review is None
    assert page.do("review").review == overview


def test_a_decisions_link_asks_the_advisor_what_the_review_asked(club, quick, monkeypatch):
    monkeypatch.setattr("lab.advice.links.LONGEST", 300)  # room for a few rounds
    match = played_match({"preset": "scat", "lives": 3}, 3)
    records = [match.record(index, "ABC", [None, "rising", None]) for index in range(match.number)]
    page = load(Page(club, players=3, seated=("hasty", "patient")), records)
    (play,) = page.truth.own_play(Visitor("", opponents=page.lobby.opponents))
    own = play.rounds[-1]
    moment = own.moments()[-1]
    decision, position = moment.decision, own.played.before(moment.made)
    link = dict(parse_qsl(advisor_link(position, decision.rivals.specs, decision.seed)[1:]))
    seen = read_seen(
        link["seen"], link["before"], match.rules, position.players, _laid_out(position, decision.log)
    )
    assert in_match(seen, lives=link["advice_lives"]) == decision.log
    assert 1 < len(decision.log.earlier) < own.number - 1
    assert play.rounds[0].before.rivals.specs == ("rising", "patient")
    assert str(moment.turn) == link["scat_turn"]


def test_the_chance_before_a_deal_goes_by_the_rounds_so_far(quick):
    def chance(strategy):
        match = played_match({"preset": "golf4", "rounds": 4}, 2, strategy)
        *_, last = own_rounds(match, 0, "AB", Company().filled(2))
        return replace(last.before, log=replace(last.before.log, standing=Standing((0, 0), 3))).work()

    assert chance("random").ci[0] > chance("expert").ci[1]


def test_a_loaded_match_has_a_scorecard_and_a_way_back(club):
    match = played_match({"preset": "golf4", "rounds": 3}, 2)
    page = load(Page(club), [match.record(index, "AB", [None] * 2) for index in range(3)])

    def totals():
        return [player["total"] for player in page.table["scorecard"]["players"]]

    page.do("watch", seat=1).do("next_round").do("next_round")
    assert (totals(), page.board["seats"][0]["name"]) == (match.standing_after, "B")
    page.do("seek", position=0)
    assert totals() == match.standing
    page.do("previous_round").do("previous_round")
    assert (totals(), page.table["review"]["has_previous"]) == (match.scorecard()[1][0], False)


NOTED = {
    "rules": "scat",
    "cards": "? AH ? KH ? 2C 5D ? QH",
    "moves": ["stock", "discard 9S", "knock", "stock", "discard 4D"],
    "context": {"names": ["Bo", "Ann"], "lives": [2, 2]},
}


def test_a_round_with_unseen_cards_is_shown_without_them_and_reviewed_for_its_writer(club, quick):
    page = load(Page(club), [NOTED])
    for position in range(6):
        assert cards_in(page.do("seek", position=position).reply) <= {
            "AH",
            "KH",
            "2C",
            "5D",
            "9S",
            "QH",
            "4D",
        }
    assert [(row["name"], row["score"]) for row in page.table["showdown"]["rows"]] == [("Ann", 21)]
    assert [player["lives"] for player in page.table["scorecard"]["players"]] == [2, 2]
    assert [row["played"] for row in page.do("review").wait().review["decisions"]] == ["knock"]
    assert "has ? for a card that Bo saw" in page.do("close_review").do("watch", seat=0).send("review")


def test_decisions_are_valued_during_play_and_only_once(club, quick):
    background = Background(ahead=True)
    first = rig(Page(club, SUDDEN_DEATH).do("start", opponent="easy"), DEAL)
    page = Page(club, token=first.token, table=first.screen["at"], background=background)
    page.play("take", "discard 2C")
    tasks = page.truth.own_play(Visitor(page.truth.holders[0]))[0].tasks()
    deadline = time.monotonic() + 300
    while not all(map(background.answer, tasks)) and time.monotonic() < deadline:
        time.sleep(0.02)
    valued = len(quick)
    assert page.do("review").review["left"] == 0
    assert (page.review["decided"], len(quick)) == ("2 decisions", valued)
    assert page.review["result"]["text"].startswith("Won. The cards helped")


def test_a_review_that_fails_can_be_tried_again(club, quick, monkeypatch):
    page = rig(Page(club, SUDDEN_DEATH).do("start", opponent="easy"), DEAL).play("take", "discard 2C")
    with monkeypatch.context() as broken:
        broken.setattr(Decision, "work", lambda _: 1 / 0)
        assert "log has the details" in page.do("review").wait().review["failure"]
    assert page.do("try_again").wait().review["moments"] == []


def test_in_a_room_each_reviews_their_own_moves_with_what_they_knew(club, quick):
    host, guest = meet(club, {"preset": "golf4", "rounds": 1})
    rig(host, "2C 3C 4C 5C QC 7C JC 9C KD 10D").play("knock")
    assert "nothing to review" in guest.do("look").send("review")
    guest.play("stock", "swap 3").do("review").wait()
    assert guest.review["players"] == ["Bo"]
    assert guest.send("review", player=1)
    first = guest.review["decisions"][0]
    assert (first["played"], first["cards"]) == ("draw from the stock", [None, None, "7C", "9C"])
    assert first["seen"] == "Ann knocked, so this was your last turn. The top discard was the K♦."
    played = guest.truth.match.round
    guest.do("moment", moment=first["moment"])
    assert cards_in(guest.reply) == {"7C", "9C", "KD"} <= seen_by(played, 1)
    # The others would be kept waiting.
    host.do("look").do("new_match")
    assert guest.do("look").table["kind"] == "room"


def test_one_device_reviews_each_person_and_only_between_rounds(club, quick):
    page = Page(club, {"preset": "scat", "lives": 2}).do("share_device", names=["Ann", "Bo"], opponent="easy")
    rig(page, "AH 9C KH 7D 9H 8D 2S 3S", "2C 2D 3C 3D 4H 4S 5C").do("reveal").play("knock").do("reveal")
    assert "nothing to review" in page.send("review")
    page.play("stock", "discard 3S")
    for player, moves in enumerate([["knock"], ["draw from the stock", "discard the 3♠"]]):
        review = page.do("review", player=player).wait().review
        assert (review["players"], [row["played"] for row in review["decisions"]]) == (["Ann", "Bo"], moves)
    # The next round's cards are nobody else's to see.
    assert page.send("next_round") == "That cannot be done in a review."
    assert "nothing to review" in page.do("close_review").do("next_round").send("review")
    assert cards_in(page.reply) == {"5C"}


def test_blind_flips_are_left_out_and_a_flip_as_a_turn_is_not(club, quick):
    rules = {"preset": "golf6", "flip_after_toss": True, "flip_as_turn": True}
    played = Round(rules, seed=1)
    for move in ["flip 1", "flip 2", "flip 1", "flip 2", "flip 3", "flip 3", "stock", "toss", "flip 4"]:
        played.play(move)
    review = load(Page(club), [played.record()]).do("review").wait().review
    assert [(row["turn"], row["move"]) for row in review["decisions"]] == [(1, 4), (3, 6), (3, 7)]
    assert [row["kind"] for row in review["kinds"]][:4] == [
        "Went out too early",
        "Missed going out",
        "Draw",
        "Swap",
    ]
    assert review["result"]["steps"][-1]["label"] == "At the end"


@pytest.mark.parametrize(
    ("low", "high", "grade"),
    [
        (-0.004, 0.004, "fine"),
        (-0.01, 0.09, "ungraded"),
        (0.004, 0.03, "ungraded"),
        (0.005, 0.03, "slip"),
        (0.02, 0.08, "mistake"),
        (0.05, 0.06, "blunder"),
    ],
)
def test_a_grade_is_never_harsher_or_kinder_than_the_interval_allows(low, high, grade):
    assert grade_of(low, high) == grade


def valued(move, chance, behind):
    figures = 0, (0, 0), False, 0, (0, 0), None, Chance(chance, (0, 1)), behind
    return MoveValue(Move(move), *figures, words=Round("scat", cards=DEAL).words_for(Move(move)))


def test_a_cost_is_the_difference_of_the_chances_shown_and_its_grade_fits_the_interval_shown():
    moves = valued("stock", 0.23851, (0, 0)), valued("take", 0.21549, (0.01996, 0.02608))
    advice = Advice(moves, "", "lives", 0, (), "casual", 1, 0)
    judged = judge(advice, Move("take"))
    assert "23.9% of the time, against 21.5%" in verdict(judged, Round("scat", cards=DEAL), ("Ann", "Bo"))
    assert (judged.amount, judged.grade) == ("2.4% (1.9 to 2.9)", "slip")


@pytest.mark.parametrize(
    ("share", "cost", "grade", "excuse"),
    [
        (0.3, 0.06, "blunder", "for taking the Q♥."),
        (0.3, 0.01, "slip", "Bo may be an expert player, and then your move gives up only about 1.0%."),
        (0.3, -0.02, "ungraded", "Bo may be an expert player, and then your move gives up next to nothing."),
        (0.005, -0.02, "blunder", "for taking the Q♥."),
    ],
)
def test_a_grade_has_to_hold_against_each_kind_that_a_rival_may_well_be(share, cost, grade, excuse):
    moves = valued("stock", 0.5, (0, 0)), valued("take", 0.42, (0.07, 0.09))
    kinds = (
        RivalKind(1, "hasty", 1 - share, {"stock": 0.5, "take": 0.4}),
        RivalKind(1, "expert", share, {"stock": 0.5, "take": 0.5 - cost}),
    )
    judged = judge(Advice(moves, "", "lives", 0, (), "stranger", 1, 0, by_kind=kinds), Move("take"))
    assert (judged.grade, judged.cost) == (grade, 0.08)
    assert verdict(judged, Round("scat", cards=DEAL), ("Ann", "Bo")).endswith(excuse)


def test_a_lower_hand_that_was_lost_anyway_is_not_praised(quick):
    position = Round("scat", cards="AS 9H KS JH 9S 9D 2D KC", standing=[3, 3])
    position.play("knock")
    position.play("stock")
    advice = advise_round(position, "threshold", for_match=True, samples=1500)
    for card, grade in {"9D": "best", "KC": "best", "9H": "fine", "JH": "fine"}.items():
        judged = judge(advice, f"discard {card}")
        assert (judged.grade, "never worse" in verdict(judged, position, ())) == (grade, grade != "best")


def test_a_toss_goes_out_where_the_last_card_has_to_be_turned_up():
    position = Round("golf6-flip", seed=2)
    for slot in range(1, 6):
        for move in ["stock", f"swap {slot}"] * 2:
            position.play(move)
    position.play("stock")
    assert [move for move in position.legal_moves() if position.ends_round(move)] == ["swap 6", "toss"]
    advice = advise_round(position, "threshold", samples=200)
    assert {entry.move for entry in advice.moves if entry.showdown} == {"swap 6", "toss"}


def played_match(rules, players, strategy="threshold:20"):
    match, player = SavedMatch(rules, players, seed=3), find_strategy(rules, strategy, players)
    while True:
        while not match.round.over:
            match.round.play(player.move(match.round))
        if match.over:
            return match
        match.next_round()


@pytest.mark.parametrize(
    ("rules", "players"), [({"preset": "scat", "lives": 1}, 4), ({"preset": "golf4", "rounds": 3}, 3)]
)
def test_a_files_rounds_are_a_match_if_their_names_or_standings_say_so(rules, players):
    match, names = played_match(rules, players), list("ABCD")
    records = [match.record(index, names, [None] * 4) for index in range(len(match.rounds))]

    def loaded(*keys):
        kept = [
            each | {"context": {key: each["context"][key] for key in keys if key in each["context"]}}
            for each in records
        ]
        return matches_in(load_records(kept * 2))

    for matches in (loaded("names"), loaded("lives", "totals"), loaded("round"), loaded("names", "round")):
        assert len(matches) == 2
        for found in matches:
            assert (found.scorecard(), found.winners) == (match.scorecard(), match.winners)
            assert [(seats, each.log) for seats, each in found.rounds] == [
                (seats, each.log) for seats, each in match.rounds
            ]
    assert len(loaded()) == 2 * len(records)


def test_thorough_chances_agree_with_the_usual_ones_and_are_closer():
    rules = load_rules({"preset": "scat", "lives": 1})
    seats = asking.table(rules, "threshold", 4)
    outcome = OpenBlock(rules, 4, 1, 2048, standing=[1] * 4).play_out([seats[1]] * 4)
    outcome = Outcome.joined([outcome] * 16)  # Each group then has the same rounds.
    found = [match_chances(rules, outcome, 0, 0, seats, 1, thorough) for thorough in (False, True)]
    usual, thorough = (chances.mean(axis=1) for chances in found)
    assert abs(usual.mean() - thorough.mean()) < 3 * np.hypot(usual.std(), thorough.std()) / 4
    assert thorough.std() < usual.std() / 2
