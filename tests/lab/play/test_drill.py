import itertools
import json
import re
import threading
from dataclasses import replace
from functools import cache

import pytest

from lab.advice import advise_round
from lab.play.drill.puzzles import Search
from lab.play.review.rivals import Company
from lab.play.screen.presenter import presenter
from lab.play.screen.words import with_symbols
from lab.play.tables.drill_table import RETURNS_AFTER
from lab.rule_cards.finding import ready_card
from sim.play.round import Round
from sim.rules import load_rules
from tests.lab.play.pages import Page, cards_in
from tests.lab.play.test_rooms import seen_by
from tests.sweeps import exhaustive

TABLES = [
    (load_rules("scat"), 4),
    (load_rules("golf4", {"failed_knock_points": 5}), 2),
    (load_rules("golf6"), 3),
]
_search = Search.work


@cache
def found(rules, players):
    return next(
        puzzle for seed in range(20) for puzzle in _search(Search(rules, Company().filled(players - 1), seed))
    )


def stand_in(rules, players):
    """For a card that would have to be fitted."""
    return ready_card(rules, players) or ready_card(rules.preset)


@pytest.fixture(autouse=True)
def one_search_a_table(monkeypatch):
    """Each search gives the same position, told apart by its link."""
    numbers = itertools.count()
    monkeypatch.setattr(
        Search,
        "work",
        lambda search: [replace(found(search.rules, len(search.rivals.specs) + 1), link=f"?{next(numbers)}")],
    )
    monkeypatch.setattr(
        "lab.play.drill.puzzles._card_for", lambda rules, rivals: stand_in(rules, len(rivals.specs) + 1)
    )


def answer(page, right):
    return page.play("knock" if page.truth.puzzle.ends == right else "stock").wait().table["verdict"]


@pytest.mark.parametrize(("rules", "players"), [TABLES[0], *exhaustive(*TABLES[1:])])
def test_a_position_is_a_clear_close_call_and_tells_nothing_before_the_answer(club, rules, players):
    page = Page(club, rules, players).do("drill").wait()
    puzzle = page.truth.puzzle
    position = Round(rules, players, cards=puzzle.cards)
    for move in puzzle.moves:
        position.play(move)
    assert set() < cards_in(page.reply) <= seen_by(position, position.seat)
    assert len(page.board["seats"]) == players
    sent = json.dumps(page.reply, ensure_ascii=False)
    assert not any(secret in sent for secret in (puzzle.cost_words, puzzle.reason, '"ends"', "The rule card"))

    # On other samples.
    moves = advise_round(position, seed=7).moves
    assert position.ends_round(moves[0].move) == puzzle.ends
    low, high = next(each.behind_ci for each in moves if position.ends_round(each.move) != puzzle.ends)
    assert 0 < low < presenter(rules).look(rules).close_call[1]
    assert puzzle.cost == pytest.approx((low + high) / 2, abs=high - low)

    verdict = answer(page, right=False)
    assert (verdict["right"], verdict["mistake"]) == (False, "missed" if puzzle.ends else "early")
    reason, cost, card = verdict["lines"]
    assert "most likely has" in reason
    assert puzzle.cost_words in cost
    # The figures that are given add up to the cost, so they argue for the right answer.
    pairs = re.findall(r"costs you (-?[\d.]+) \w+ and \w+ rival (-?[\d.]*\d)", reason.replace("−", "-"))
    better, worse = (float(theirs) - float(own) for own, theirs in pairs)
    assert better - worse == pytest.approx(puzzle.cost, abs=0.02 if rules.game == "scat" else 0.2)
    quoted = stand_in(rules, players)
    assert card.startswith("The rule card agrees") == (
        position.ends_round(quoted.move(position)) == puzzle.ends
    )
    assert with_symbols(quoted.says(position)) in card
    assert cards_in(page.reply) <= seen_by(position, position.seat)
    assert "You have answered" in page.send("move", move="knock")


@pytest.mark.parametrize(
    ("ends", "best", "move", "headline"),
    [
        (
            False,
            "draw from the stock",
            "take",
            "Right not to knock. The best move is to draw from the stock.",
        ),
        (True, "knock", "knock", "Right to knock."),
        (True, "knock", "take", "No. The best move is to knock."),
    ],
)
def test_a_verdict_praises_only_what_was_done(club, monkeypatch, ends, best, move, headline):
    monkeypatch.setattr(Search, "work", lambda _: [replace(found(*TABLES[0]), ends=ends, best=best)])
    assert Page(club, *TABLES[0]).do("drill").wait().play(move).table["verdict"]["headline"] == headline


def test_a_missed_position_comes_back_after_a_restart_until_it_is_answered_rightly(new_club):
    page = Page(new_club(), *TABLES[0]).do("drill").wait()
    assert page.send("next_puzzle") == "Answer this one first."
    missed = answer(page, right=False)["link"]
    page = Page(new_club(), *TABLES[0], token=page.token).do("drill")
    assert page.table["verdict"]["link"] == missed
    links = []
    for right in [True] * RETURNS_AFTER + [False] + [True] * (2 * RETURNS_AFTER + 2):
        links.append(answer(page.do("next_puzzle").wait(), right)["link"])
    assert [place for place, link in enumerate(links) if link == missed] == [
        RETURNS_AFTER,
        2 * RETURNS_AFTER + 1,
    ]
    assert len(set(links)) == len(links) - 1
    assert page.table["drill"]["waiting"] == 0


def test_a_verdict_does_not_wait_for_a_card_that_has_to_be_fitted(club, monkeypatch):
    fitted = threading.Event()
    monkeypatch.setattr("lab.play.drill.puzzles._card_for", lambda *_: fitted.wait(60) and ready_card("scat"))
    page = Page(club, *TABLES[0]).do("drill").wait().play("knock")
    assert page.table["verdict"]["lines"][-1] == "The rule card for this table is being made…"
    fitted.set()
    assert "“" in page.wait().table["verdict"]["lines"][-1]


def test_each_table_has_a_drill_of_its_own(club):
    page = Page(club, *TABLES[0]).do("drill").wait()
    first = page.screen["at"]
    other = Page(club, *TABLES[2], token=page.token).do("drill").wait()
    assert other.screen["at"] != first
    assert (other.table["title"], other.table["drill"]["key"]) == ("Go out or play on?", "golf6 3")
    assert Page(club, table=first).table is None


def test_rules_without_a_close_call_are_given_up_on(club, monkeypatch):
    monkeypatch.setattr(Search, "work", lambda _: [])
    page = Page(club).do("drill").wait()
    assert "nothing to practise" in page.screen["dealing"]["trouble"]
    monkeypatch.setattr(Search, "work", lambda _: [found(*TABLES[0])])
    page.lobby = replace(page.lobby, players=4)
    assert page.do("drill").wait().table["prompt"] == "Knock or draw?"
