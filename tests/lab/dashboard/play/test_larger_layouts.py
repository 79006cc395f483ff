"""Twelve cards in Chromium: by keys, by touch on a phone, and a column that leaves."""

import json

from playwright.sync_api import expect

from tests.lab.dashboard.play.players import Person
from tests.lab.dashboard.play.test_house_rules import own_moves
from tests.lab.play.test_larger_layouts import dealt


def test_twelve_cards_for_six_players_by_touch_and_by_keys(new_person):
    person = new_person(width=390, height=800, has_touch=True, is_mobile=True)
    # Without matches no column can leave, whatever the deal.
    person.start("golf12", players=6, pairs="none").press("a", "c", "Escape")
    for part in (".rivals", ".near .hand", ".piles", "[data-id='stock:']"):
        expect(person.root.locator(part)).to_be_in_viewport(ratio=0.99)
    assert min(person.find("pick:10").bounding_box()[side] for side in ("width", "height")) >= 44
    for name in ("stock", "pick:10"):
        person.find(name).tap()
    person.press("s", "p", "ArrowDown", "ArrowDown", "Enter")
    assert own_moves(person) == ["flip 10", "flip 12", "stock", "swap 11", "stock", "toss", "flip 7"]
    assert person.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_a_column_is_seen_to_leave(new_page, server):
    person = Person(new_page(width=390), server).open()
    cards = dealt("7 1 2 3 7 4 5 6 7 8 9 9", "0 1 2 3 4 5 6 8 9 10 11 12", then="-2 11")
    moves = ["flip 1", "flip 5", "flip 1", "flip 2", "stock", "toss", "flip 9"]
    record = {"rules": "golf12", "players": 2, "cards": cards, "moves": moves}
    file = {"name": "round.json", "mimeType": "application/json", "buffer": json.dumps(record).encode()}
    person.find("record-file").set_input_files(file)
    person.find("table").wait_for()
    stock, pile = (person.settle().find(name).bounding_box() for name in ("stock", "pile"))
    assert stock["y"] == pile["y"], "a stock of three digits must not push the pile down"
    assert person.press("ArrowLeft").hand()[::4] == ["7", "7", "back"]
    person.page.evaluate("""() => {
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...how) {
            const animation = animate.apply(this, how);
            animation.pause();
            return animation;
        };
    }""")
    assert person.press("ArrowRight").hand()[::4] == ["x"] * 3
    expect(person.root.locator(".leaving")).to_have_text(["7"] * 3)
    ghost, slot = (person.root.locator(each).last for each in (".leaving", "[data-place='0:8']"))
    assert all(abs(ghost.bounding_box()[side] - at) < 1 for side, at in slot.bounding_box().items())
    expect(person.root.get_by_role("log")).to_contain_text("which cleared its column")
    person.root.evaluate("root => root.getAnimations({subtree: true}).forEach((each) => each.finish())")
    expect(person.root.locator(".leaving")).to_have_count(0)
