"""Try your own rule."""

import json
import shlex
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from pydantic import ValidationError

import lab
from lab.dashboard.tournament.request import USUAL_COUNT
from lab.dashboard.when_to_knock.own_card.draft import Draft, Sheet
from lab.rule_cards.editing import blank_card, threshold_card
from lab.rule_cards.trying import try_card
from lab.rule_cards.words import card_words
from sim.core.errors import InputError
from sim.rules import PRESETS
from sim.strategies.cards.files import parse_card
from sim.strategies.cards.names import card_named, name_of
from tests.lab.dashboard.pages import address, button, settle, words
from tests.lab.dashboard.serving import PATIENCE

SCAT = PRESETS["scat"]
ON_25 = threshold_card(SCAT, 25)
TAB = {"tab": "when-to-knock", "sweep_size": 0.1}


def linked(card):
    return TAB | {"card": name_of(card).removeprefix("card:")}


@pytest.mark.parametrize(("preset", "players"), [("scat", 2), ("scat", 4), ("golf4", 3), ("golf6", 2)])
def test_the_labs_squares_and_cases_on_a_blank_sheet_make_the_labs_card(preset, players):
    labs = lab.rule_card(preset, players).words
    shown = Sheet(name_of(labs.card), labs).screen(None)
    draft = Draft(
        base=name_of(blank_card(PRESETS[preset])),
        squares=[
            (number, turn, score, True)
            for number, column in enumerate(shown["columns"])
            for turn, row in enumerate(column["knocks"], 1)
            for score, knocks in zip(shown["scores"], row, strict=True)
            if knocks == "1"
        ],
        lists={each["name"]: each["cases"] for each in shown["lists"]},
    )
    made = card_words(Sheet(draft.base, labs).card_with(draft), PRESETS[preset], players)
    assert (made.bars, made.rules) == (labs.bars, labs.rules)


@pytest.mark.parametrize(
    "change",
    [
        {"base": "my.toml"},
        {"squares": [(-1, 1, 25, True)]},
        {"squares": [(0, 0, 25, True)]},
        {"squares": [(0, 1, 99, True)]},
        {"lists": {"take": [{"conditions": [("top", 9, 3)]}]}},
        {"lists": {"take": [{"conditions": [("top", float("nan"), 3)]}]}},
        {"lists": {"steal": []}},
    ],
)
def test_a_draft_that_is_no_card_is_refused(change):
    sent = {"base": name_of(ON_25)} | change
    with pytest.raises((InputError, ValidationError)):
        Sheet(sent["base"], lab.rule_card("scat").words).card_with(Draft.model_validate(sent))


def test_a_link_opens_on_its_card_alone_and_enters_it_in_the_tournament(open_app, knocklab, monkeypatch):
    monkeypatch.setitem(USUAL_COUNT, "matches", 2000)
    app, labs = settle(open_app(**linked(ON_25))), lab.rule_card("scat")
    assert "Any turn | 25 or more" in words(app)
    assert labs.headline not in words(app)
    command = next(code.value for code in app.code if "--try" in code.value)
    assert json.loads(knocklab(*shlex.split(command)[1:], "--json").stdout)["strategy"] == name_of(ON_25)
    settle(button(app, "Enter it in the tournament").click().run())
    assert address(app)["tab"] == "tournament"
    assert "“The lab's card” comes first" in words(app)
    assert "Your own card (card·" in words(app)


def test_a_card_that_was_seated_and_then_changed_can_be_seated_anew(open_app):
    older, newer = (f"Your_own_card={name_of(card)}" for card in (blank_card(SCAT), ON_25))
    app = open_app(tab="play", rivals=older)
    app.session_state["own-players-scat"]["Your own card"] = newer
    app.session_state["rivals"] = True
    box = app.run().selectbox(key="rival-0")
    assert len({option for option in box.options if "Your own card" in option}) == 2
    assert address(box.select(newer).run())["rivals"] == newer


def test_another_game_sets_the_card_aside_and_offers_to_undo(open_app):
    link = {"tab": "play", "card": linked(ON_25)["card"]}
    app = open_app(**link)
    app.selectbox(key="setting-rules").select("golf4").run()
    assert ("card" in address(app), "Your own card" in words(app)) == (False, True)
    assert address(button(app, "Undo").click().run()) == link


class Editor:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".editor")

    def control(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def card(self):
        """That of the address, once the server has answered."""
        expect(self.root).to_have_attribute("data-busy", "false", timeout=PATIENCE)
        self.page.locator("[data-test-script-state=notRunning]").wait_for()
        return card_named(dict(parse_qsl(urlsplit(self.page.url).query))["card"])

    def bars(self):
        return card_words(self.card(), SCAT, 2).bars

    def saved(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=label).click()
        return started.value.path().read_text(encoding="utf-8")


def test_clicks_rules_the_best_change_and_undo_on_a_phone(visit):
    editor = Editor(visit("tab=when-to-knock&show=own&sweep_size=0.1", width=390, has_touch=True))
    page = editor.page
    editor.control("Always knock on 25 or more").tap()
    assert editor.card() == ON_25
    tried = try_card(lab.rule_card("scat"), ON_25)
    expect(editor.root.get_by_role("status")).to_have_text(tried.sentence)
    expect(editor.root.locator(".change")).to_contain_text(tried.best_change.words)

    # So fast that the server hears of none before the last.
    top = editor.control("Turn 1, score 24").evaluate("square => square.offsetTop")
    editor.root.evaluate(
        "(root, places) => places.forEach((at) => root.querySelector(`[data-value='${at}']`).click())",
        ["1 24", "1 23", "2 24", "2 24", "8 25"],
    )
    assert editor.bars() == {
        "Turn 1": ["23 or more"],
        "Turns 2–7": ["25 or more"],
        "Turn 8 on": ["26 or more"],
    }
    assert editor.control("Turn 1, score 24").evaluate("square => square.offsetTop") == top

    editor.root.get_by_role("button", name="Take.").tap()
    editor.root.get_by_label("Add a case about").select_option("top")
    editor.root.get_by_label("the top discard's points, from").last.select_option("11")
    edited = editor.card()
    assert {"top": 11} in edited.cases("take")
    assert parse_card(editor.saved("Save as a file")) == edited
    assert "is an ace" in editor.saved("Download to print")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    editor.control("Make it").tap()
    assert editor.card() == try_card(lab.rule_card("scat"), edited).best_change.card
    editor.control("Undo").tap()
    assert editor.card() == edited
    page.reload()
    expect(editor.control("Turn 1, score 23")).to_have_attribute("aria-pressed", "true", timeout=PATIENCE)


def test_by_mouse_by_keyboard_and_from_a_file(visit):
    def upload(text):
        file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": text.encode()}
        editor.page.locator("input[type=file]").set_input_files(file)

    editor = Editor(visit(f"tab=when-to-knock&sweep_size=0.1&card={linked(blank_card(SCAT))['card']}"))
    editor.control("Turn 1, score 27").drag_to(editor.control("Turn 2, score 27"))
    editor.control("Turn 2, score 27").press("ArrowUp")
    editor.page.keyboard.press("Space")
    drawn = {"Turn 1": ["27"], "Turn 2": ["27–28"], "Turn 3 on": ["never"]}
    assert editor.bars() == drawn

    upload('game = "scat"\nknock = [{ scor = "25+" }]')
    expect(editor.page.get_by_test_id("stAlert")).to_contain_text("line 2", timeout=PATIENCE)
    upload('game = "scat"\nknock = [{ score = "25+" }]')
    expect(editor.control("Turn 5, score 25")).to_have_attribute("aria-pressed", "true", timeout=PATIENCE)
    assert editor.card() == ON_25
    editor.control("Undo").click()
    assert editor.bars() == drawn
    editor.page.get_by_role("button", name="Enter it in the tournament").click()
    editor.page.locator(".st-key-draft-strategies").get_by_text("Your own card").wait_for()
