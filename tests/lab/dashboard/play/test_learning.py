"""The match review and the drill in Chromium."""

import json

from playwright.sync_api import expect

from tests.lab.dashboard.serving import PATIENCE
from tests.lab.play.pages import cards_in
from tests.lab.play.test_rooms import seen_by

PHONE = {"width": 390, "height": 800, "has_touch": True, "is_mobile": True}
# You could have made 31 with the Q♥, but threw the ace and then knocked.
THROWN = {
    "rules": {"preset": "scat", "lives": 1, "county": False},
    "cards": "AH JC KH 7D 2C 8D QH 10H 9D",
    "moves": ["take", "discard AH", "stock", "discard 10H", "knock", "stock", "discard JC"],
    "context": {"names": ["You", "<b>Bo</b>"], "strategies": [None, "threshold"], "lives": [1, 1]},
}
# As the first release left it.
RELEASED_STORAGE = {
    "knock-lab.1.token": f'"{"ab" * 16}"',
    "knock-lab.1.scores": '{"1":[1,0,0],"2":[2,1,3]}',
    "knock-lab.1.opponent": '"hard"',
    "knock-lab.1.name": '"Ann"',
    "knock-lab.1.sound": "false",
    "knock-lab.1.memoryAid": "true",
}


def fits(person):
    return person.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def has_focus(target):
    return target.evaluate("element => element.matches(':focus')")


def test_a_loaded_match_is_reviewed_by_touch_and_by_keyboard(new_person, tmp_path):
    person, file = new_person(**PHONE).open(), tmp_path / "match.jsonl"
    file.write_text(json.dumps(THROWN))
    person.find("record-file").set_input_files(file)
    person.button("Review").tap()
    person.find("moments").wait_for(timeout=PATIENCE)
    assert fits(person)
    assert has_focus(person.find("review-title"))
    expect(person.root.locator("[role=log]")).to_contain_text("The review is ready. Lost.")
    chart = person.root.get_by_role("img", name="The chance of winning: 0.0% after round 1. 2 errors marked.")
    expect(person.root.get_by_role("row", name="Knocked too early 1")).to_be_visible()
    expect(person.root.get_by_role("link", name="Open in the Advisor")).to_have_count(3)
    chart.locator('[data-value="1:1"]').tap()
    row = person.settle().find("decision-1:1")
    assert has_focus(row)

    def told():
        return "discard the 2♣" in json.dumps(person.sent_screens(), ensure_ascii=False).lower()

    row.get_by_role("button", name="Choose again").tap()
    assert person.settle().hand() == ["AH", "KH", "2C", "QH"]
    expect(person.root.locator(".across .name")).to_have_text("<b>Bo</b>")
    expect(person.root.locator("[role=log]")).to_contain_text("you chose to discard the ace of hearts")
    expect(person.root.locator(".across")).to_be_in_viewport(ratio=1)
    assert not told()
    expect(person.press("3", "p").find("verdict")).to_be_in_viewport(ratio=1)
    expect(person.root.locator("[role=log]")).to_contain_text("Yes: discard the 2 of clubs.")
    assert told()
    assert fits(person)
    person.read().click("Back to the review")
    assert has_focus(row)

    with person.page.context.expect_page() as opened:
        row.get_by_role("link").tap()
    expect(opened.value.get_by_text("that leaves you 31").first).to_be_visible(timeout=PATIENCE)
    opened.value.close()
    expect(person.click("Back to the table").find("showdown")).to_be_visible()


def test_the_drill_keeps_its_score_beside_the_released_progress(new_person):
    person = new_person(**PHONE)
    person.page.add_init_script(
        f"if (!localStorage['knock-lab.1.token']) Object.assign(localStorage, {json.dumps(RELEASED_STORAGE)})"
    )
    expect(person.open("rules=golf4&players=2").button("Scat studies")).to_contain_text("2 of 10 solved")
    person.button("Knock or draw?").tap()
    person.find("table").wait_for(timeout=PATIENCE)
    drill = person.settle().truth()
    position = drill.position
    assert cards_in(person.sent_screens()) <= seen_by(position, position.seat)
    assert not any(reply["screen"].get("table", {}).get("verdict") for reply in person.sent_screens())
    expect(person.root.locator("[role=log]")).to_contain_text("Your cards:")
    assert fits(person)

    wrong, mistake = ("stock:", "Missed a knock") if drill.puzzle.ends else ("knock:", "Knocked too early")
    person.find(wrong).tap()
    expect(person.settle().find("verdict")).to_be_in_viewport(ratio=1)
    expect(person.root.locator("[role=log]")).to_contain_text("The rule card")
    person.page.reload()
    expect(person.settle().root.get_by_role("row", name=f"{mistake} 1")).to_be_visible()
    person.press("n").find("knock:").wait_for(timeout=PATIENCE)
    person.press("k" if person.truth().puzzle.ends else "d")
    expect(person.find("verdict")).to_contain_text("Right ")
    expect(person.find("Your score")).to_contain_text("1 missed position will come back.")
    expect(person.read().click("Menu").find("send:drill")).to_contain_text("1 of 2 right.")

    stored = person.page.evaluate("({...localStorage})")
    assert stored.items() >= RELEASED_STORAGE.items()
    assert json.loads(stored["knock-lab.1.drill"])["format"] == 1
