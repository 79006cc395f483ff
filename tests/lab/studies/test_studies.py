"""The studies against a search that shares no code with the solver, and against the engine itself."""

import json
import random
from functools import cache
from itertools import pairwise

import pytest

from lab.studies import Study, new_study, shipped_studies
from lab.studies.course import SHIPPED_SEED, read_course, write_course
from lab.studies.generator import course_study
from sim.core.errors import InputError

VALUES = {"A": 11, "K": 10, "Q": 10, "J": 10} | {str(number): number for number in range(2, 11)}


@cache
def score(hand):
    return max(sum(VALUES[card[:-1]] for card in hand if card[-1] == suit) for suit in "CDHS")


def options(hand, top, stock):
    """(draw, discard, hand, stock) for every way to draw and discard."""
    found = [("take", card, hand - {card} | {top}, stock) for card in hand]
    if stock:
        found += [("stock", card, (hand | {stock[0]}) - {card}, stock[1:]) for card in hand | {stock[0]}]
    return found


def last_scores(hand, top, stock):
    return [score(kept) for _, _, kept, _ in options(hand, top, stock)] + ([] if stock else [score(hand)])


@cache
def winning(mine, theirs, top, stock, turns):
    """The player's turns that force the win, when nobody has knocked."""
    if turns == 0:
        return frozenset()
    found = set()
    if max(last_scores(theirs, top, stock)) <= min(score(mine), 30):  # The knocker is safe in a tie.
        found.add(("knock", None))
    if not stock and score(mine) > score(theirs):
        found.add(("end", None))
    for draw, card, kept, rest in options(mine, top, stock):
        if score(kept) == 31 or (turns > 1 and no_defence(kept, theirs, card, rest, turns - 1)):
            found.add((draw, card))
    return frozenset(found)


def no_defence(mine, theirs, top, stock, turns):
    if max(last_scores(mine, top, stock)) <= score(theirs) or (not stock and score(mine) <= score(theirs)):
        return False
    return all(
        score(kept) < 31 and winning(mine, kept, card, rest, turns)
        for _, card, kept, rest in options(theirs, top, stock)
    )


def decisions(mine, theirs, top, stock, turns, pick):
    """Consequential decisions over a whole plan; `pick` chooses among the plans that win soonest."""
    keys = winning(mine, theirs, top, stock, turns)
    soonest = next(found for n in range(1, turns + 1) if (found := winning(mine, theirs, top, stock, n)))
    legal = {(draw, card): (kept, rest) for draw, card, kept, rest in options(mine, top, stock)}
    counts = []
    for draw, card in soonest:
        count = len({key[0] for key in keys}) < 3
        if card:
            kept, rest = legal[draw, card]
            count += any(turn[0] == draw and turn not in keys for turn in legal)
            if score(kept) < 31:
                count += answers_to_a_knock(kept, theirs, card, rest, pick)
                for _, thrown, hand, left in options(theirs, card, rest):
                    count += decisions(kept, hand, thrown, left, turns - 1, pick)
        counts.append(count)
    return pick(counts)


def answers_to_a_knock(mine, theirs, top, stock, pick):
    ends = {} if stock else {"end": [score(mine) > score(theirs)]}
    for draw, _, kept, _ in options(mine, top, stock):
        ends.setdefault(draw, []).append(score(kept) > score(theirs))
    good = [wins for wins in ends.values() if any(wins)]
    return (len(good) < len(ends)) + pick(not all(wins) for wins in good)


def table(study, attempt=None):
    attempt = attempt or study.start()
    mine, theirs = (frozenset(attempt.hands[seat]) for seat in (study.player, 1 - study.player))
    return mine, theirs, attempt.top, tuple(study.stock(attempt))


def play_out(study, attempt):
    while study.status(attempt) == "playing":
        attempt.play(study.hint(attempt).move if attempt.seat == study.player else study.reply(attempt))
    return attempt


def key_turn(study):
    """The only winning first turn, and the hand that it leaves."""
    mine, theirs, top, stock = table(study)
    ((draw, card),) = winning(mine, theirs, top, stock, study.budget)
    hands = {(way, gone): kept for way, gone, kept, _ in options(mine, top, stock)}
    return draw, card, hands.get((draw, card), mine)


def raises(card, hand):
    return any(score(hand - {gone} | {card}) > score(hand) for gone in hand)


def best_suits(hand):
    return {suit for suit in "CDHS" if sum(VALUES[c[:-1]] for c in hand if c[-1] == suit) == score(hand)}


def lesson_is_true(study):
    mine, theirs, top, stock = table(study)
    draw, card, kept = key_turn(study)
    end = play_out(study, study.start())
    start = len(study.record["moves"])
    own = [
        move for move, seat in list(zip(end.moves, end.movers, strict=True))[start:] if seat == study.player
    ]
    final = frozenset(end.hands[study.player])
    choices = options(mine, top, stock)
    best = {
        way: max((score(h) for w, _, h, _ in choices if w == way), default=0) for way in ("take", "stock")
    }
    behind = score(mine) < score(theirs)
    return {
        "Enough is enough": lambda: draw == "knock" and score(mine) <= 21,
        "Thirty-one": lambda: behind and score(kept) == 31,
        "Build, then knock": lambda: behind and score(kept) > score(mine) and own[2] == "knock",
        "Mind what you throw": lambda: (
            not raises(card, theirs)
            and any(w == draw and score(h) == score(kept) and raises(c, theirs) for w, c, h, _ in choices)
        ),
        "Leave the bait": lambda: draw == "stock" and best["take"] > best["stock"],
        "A waiting move": lambda: draw == "take" and score(kept) == score(mine),
        "Change of suit": lambda: not best_suits(mine) & best_suits(final),
        "The last cards": lambda: stock and own[-1] == "end" and end.result()["ending"] == "stock",
        "One step back": lambda: score(kept) < score(mine),
        "The long way home": lambda: behind,
        "One way through": lambda: True,
    }[study.title]()


def check(study):
    assert sorted(study.record["cards"]) == sorted(rank + suit for rank in VALUES for suit in "CDHS")
    assert winning(*table(study), study.budget)
    assert not winning(*table(study), study.budget - 1)
    assert decisions(*table(study), study.budget, min) == study.decisions
    assert lesson_is_true(study)
    end = play_out(study, study.start())
    assert study.status(end) == "solved"
    assert study.turns_used(end) == study.budget  # The computer has resisted as long as it could.


@pytest.mark.parametrize("number", range(10))
def test_a_shipped_study_has_its_budget_decisions_and_lesson(number):
    check(shipped_studies()[number])


@pytest.mark.parametrize(("turns", "seed"), [(1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (4, 0)])
def test_a_new_study_has_its_budget_decisions_and_lesson(turns, seed):
    study = new_study(turns, seed)
    assert study.budget == turns
    check(study)


def test_the_course_climbs_whichever_winning_plan_is_counted():
    studies = shipped_studies()
    budgets = [study.budget for study in studies]
    assert (len(studies), budgets[0], budgets[-1]) == (10, 1, 4)
    assert budgets == sorted(budgets)
    assert len({study.title for study in studies}) == 10
    for easier, harder in pairwise(studies):
        assert decisions(*table(easier), easier.budget, max) < decisions(*table(harder), harder.budget, min)


@pytest.mark.parametrize("number", range(2, 10))
def test_the_computer_spoils_every_wrong_first_turn(number):
    study = shipped_studies()[number]
    mine, _, top, stock = table(study)
    key = key_turn(study)[:2]
    for draw, card, _, _ in options(mine, top, stock):
        if (draw, card) == key:
            continue
        attempt = study.start()
        attempt.play(draw)
        assert (study.hint(attempt) is None) == (draw != key[0])
        attempt.play(f"discard {card}")
        while not attempt.over and attempt.seat != study.player:
            attempt.play(study.reply(attempt))
        assert study.hint(attempt) is None
        if not attempt.over and attempt.knocker is None:
            assert not winning(*table(study, attempt), study.budget - 1)


@pytest.mark.parametrize("number", range(10))
def test_hints_win_on_the_engine_against_any_replies(number):
    study, chance = shipped_studies()[number], random.Random(number)
    start = study.start()
    for _ in range(8):
        attempt = start.copy()
        while study.status(attempt) == "playing":
            mine = attempt.seat == study.player
            attempt.play(study.hint(attempt).move if mine else chance.choice(attempt.legal_moves()))
        assert study.status(attempt) == "solved"


def test_an_attempt_fails_when_the_budget_is_spent():
    study = shipped_studies()[0]
    attempt = study.start()
    attempt.play("stock")
    assert study.turns_left(attempt) == 1
    attempt.play(f"discard {attempt.drawn}")
    play_out(study, attempt)
    assert (study.status(attempt), study.turns_left(attempt)) == ("failed", 0)


def test_the_seed_decides_a_study():
    assert new_study(2, 5) == new_study(2, 5) != new_study(2, 6)
    assert [course_study(number, SHIPPED_SEED) for number in (1, 2, 3)] == list(shipped_studies()[:3])


@pytest.mark.parametrize("turns", [0, 5, 2.0, "2"])
def test_other_lengths_are_refused(turns):
    with pytest.raises(InputError, match="1 to 4 turns"):
        new_study(turns, 0)


def test_a_course_is_stored_whole_and_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "studies.json"
    write_course(shipped_studies(), SHIPPED_SEED, path)
    assert read_course(path) == shipped_studies()
    path.write_text(path.read_text().replace('{"format": 1', '{"format": 2', 1))
    with pytest.raises(InputError, match="format 2"):
        read_course(path)


def test_the_command_lists_studies_and_makes_new_ones(knocklab):
    assert tuple(map(Study.from_json, json.loads(knocklab("studies", "--json").stdout))) == shipped_studies()
    made = json.loads(knocklab("studies", "--turns", "2", "--seed", "5", "--json").stdout)
    assert made == [new_study(2, 5).to_json()]
    assert shipped_studies()[9].title in knocklab("studies").stdout
    assert knocklab("studies", "--turns", "5").exit_code == 2
