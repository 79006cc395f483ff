"""The moves that only house rules allow, in Chromium."""

import pytest
from playwright.sync_api import expect

FLIPS = {"flip_after_toss": "true", "flip_optional": "true", "flip_as_turn": "true", "decks": 2}


def own_moves(person):
    played = person.truth().match.round
    return [move for seat, move in zip(played.movers, played.moves, strict=True) if seat == 0]


def test_a_pass_and_a_flip_as_a_turn_by_keyboard_and_aloud(person):
    log = person.start("golf6", **FLIPS).root.get_by_role("log")
    person.press("1", "2", "s", "p", "p")
    expect(log).to_contain_text("Pick a face-down card to turn up, or pass.")
    person.press("x", "Escape")
    expect(log).to_contain_text("You turned up nothing.")
    expect(log).to_contain_text("draw a card, or pick a face-down card to turn up.")
    assert own_moves(person.press("5")) == ["flip 1", "flip 2", "stock", "toss", "pass", "flip 5"]


@pytest.mark.exhaustive
def test_a_pass_and_a_flip_as_a_turn_by_touch(new_person):
    person = new_person(width=390, height=800, has_touch=True, is_mobile=True).start("golf6", **FLIPS)
    for name in ("pick:0", "pick:1", "stock", "pile", "pass:", "pick:4"):
        person.press("Escape").find(name).tap()
    assert own_moves(person.settle()) == ["flip 1", "flip 2", "stock", "toss", "pass", "flip 5"]
    assert person.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_the_card_just_taken_goes_back(person):
    top = person.start("scat", discard_taken="true").truth().match.round.top
    assert own_moves(person.press("d", "4", "p")) == ["take", f"discard {top}"]
