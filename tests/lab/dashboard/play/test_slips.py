"""In Chromium: no slip of a finger loses a match, spends a look or shows a hand to the wrong person."""

import pytest
from playwright.sync_api import expect

from tests.lab.dashboard.play.players import meet
from tests.sweeps import exhaustive

PHONE = {"width": 390, "height": 800, "has_touch": True, "is_mobile": True}
PEEK = "Hide them and play"
# Pressed by the page itself as soon as its screen changes, so that a busy computer cannot stretch the gap.
ECHO = """(root, [key, x, y]) => new MutationObserver((_, watcher) => {
  if (root.dataset.busy !== "false") return;
  watcher.disconnect();
  const options = { bubbles: true, composed: true, cancelable: true };
  if (key) root.dispatchEvent(new KeyboardEvent("keydown", { ...options, key }));
  else root.querySelector("[data-do=proceed], [data-do=agree]")
    .dispatchEvent(new MouseEvent("click", { ...options, detail: 1, clientX: x, clientY: y }));
  root.dataset.echoed = true;
}).observe(root.querySelector(x && !root.querySelector(".showdown") ? "dialog" : "div"),
           { childList: true, subtree: true })"""


def share(person, game, players=2):
    person.open(f"rules={game}&players={players}").click("Easy").click("Friends on this device")
    person.read().click("Start match").read()
    while person.shows(".showdown"):
        person.deal_again().read()
    return person


def finish_round(person):
    """In Four-card Golf against the computer."""
    while not person.shows(".showdown"):
        person.press("k", "s", "p", "Escape")
    return person.read()


def tap_twice(person, target):
    """The second tap lands on the button that the first one brings up."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    person.root.evaluate(ECHO, [None, x, y])
    person.page.touchscreen.tap(x, y)
    expect(person.root).to_have_attribute("data-echoed", "true")
    person.root.evaluate("root => delete root.dataset.echoed")
    return person.settle()


@pytest.mark.exhaustive
def test_a_doubled_key_leaves_the_look_at_the_near_cards(person):
    person.start("golf4")
    for keys in (["n", "n"], ["Enter", "Space", "n"], ["n", "s"]):
        finish_round(person)
        # Typed in one go, before the server can answer.
        person.root.evaluate(
            "(root, keys) => keys.forEach((key) => root.dispatchEvent("
            "new KeyboardEvent('keydown', { key, bubbles: true, composed: true })))",
            [key.replace("Space", " ") for key in keys],
        )
        expect(person.settle().button(PEEK)).to_be_visible()
    finish_round(person).root.evaluate(ECHO, ["n"])
    expect(person.press("n").root).to_have_attribute("data-echoed", "true")
    assert person.hand().count("back") == 2
    assert person.read().press("n").hand() == ["back"] * 4


@pytest.mark.exhaustive
def test_a_held_enter_presses_one_button(person):
    finish_round(person.start("golf4")).button("Next round").focus()
    person.page.keyboard.down("Enter")
    person.settle().read().page.keyboard.down("Enter")
    expect(person.settle().button(PEEK)).to_be_visible()


def test_doubled_taps_on_a_phone_lose_nothing(new_person):
    person = finish_round(new_person(**PHONE).start("golf4"))
    expect(tap_twice(person, person.button("Next round")).button(PEEK)).to_be_visible()
    expect(tap_twice(person, person.button("New match")).find("new_match")).to_contain_text("Fresh cards")
    assert len(person.read().click("Keep playing").truth().match.rounds) == 2
    assert len(person.deal_again().truth().match.rounds) == 1


@pytest.mark.exhaustive
def test_a_doubled_key_does_not_lift_the_cover_or_skip_the_showdown(person):
    share(person, "golf4").press("n").read().press("s", "ArrowRight", "Enter", "Enter")
    expect(person.find("curtain")).to_contain_text("Player 2")
    person.read().press("n").read().press("k").read().press("n").press("s", "ArrowRight", "Enter", "Enter")
    assert person.shows(".showdown")
    expect(person.read().press("n", "n").find("curtain")).to_be_visible()


def test_a_doubled_key_is_not_the_next_players_move(person):
    assert share(person, "golf6").press("1", "2", "2").truth().match.round.moves == [
        "flip 1",
        "flip 2",
    ]


@pytest.mark.parametrize("game", ["scat", *exhaustive("golf4")])
def test_a_screen_reader_cannot_read_back_the_last_players_hand(person, game):
    log = share(person, game).root.get_by_role("log")
    expect(log).to_have_text("Pass the device to Player 1.")
    person.press("n")
    expect(log).to_contain_text("Your cards")
    person.press("s", *("4p" if game == "scat" else "1"))
    if not person.shows(".showdown"):
        expect(log).to_contain_text("Pass the device to Player 2.")
    assert not any(words in log.inner_text() for words in ("Your cards", "You hold"))
    person.press("n").click("Menu")
    expect(log).to_be_empty()


def test_leaving_a_room_asks_first_and_an_invisible_name_is_refused(person):
    person.open().click("Friends online").find("own-name").fill("\u3164")
    expect(person.click("Create room").root.locator(".notice")).to_contain_text("visible characters")
    person.read().find("own-name").fill("Ann")
    person.click("Create room").read().click("Leave room").read().click("Stay")
    assert person.truth().names[0] == "Ann"
    assert person.read().click("Leave room").read().click("Yes, leave").shows(".lobby")


@pytest.mark.exhaustive
def test_giving_a_seat_away_asks_first(new_person):
    ann, bo = new_person(), new_person()
    meet(ann, bo, "rules=golf6")
    ann.edit("state = json_set(state, '$.waiting_since', 0), revision = revision + 1")
    assert bo.click("Give Ann’s seat").truth().names == ["Ann", "Bo"]
    assert bo.read().click("Yes, give it away").truth().names == ["Computer", "Bo"]


def test_every_saved_game_can_be_reached(person):
    hand = person.start("golf6").press("1").hand()
    for _ in range(8):
        person.click("Menu").click("Play Scat")
    person.click("Menu").click("All saved games (9)").find("saved").get_by_text("Six-card Golf").click()
    assert person.settle().hand() == hand
