"""The Advisor tab: its links without a browser, and its cards in Chromium."""

import re
import shlex
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from lab.advice import advise, advise_round
from lab.advice.links import advisor_link
from lab.dashboard.advisor.position import Position
from sim.core.errors import InputError
from sim.play.round import Round
from sim.strategies.rivals import find_rivals
from tests.lab.advice.asking import seen_log
from tests.lab.advice.test_links import TABLES, positions
from tests.lab.dashboard.pages import charts, settle, words
from tests.lab.dashboard.serving import PATIENCE

QUICK = "tab=advisor&rivals=threshold"


@pytest.fixture
def asked(monkeypatch):
    """What the tab or the library puts to the advisor, which is spared the work."""
    found = []

    def note(log, against, samples=None, seed=0, thorough=False):
        found.append((log, find_rivals(log.rules, against, log.players).label, samples, seed))
        raise InputError("Noted.")

    for module in ("lab.dashboard.advisor", "lab.advice.advisor"):
        monkeypatch.setattr(f"{module}.ask", note)
    monkeypatch.setattr("lab.dashboard.jobs._remember", lambda key, result: None)
    return found


def after(rules, players, moves, **match):
    """The round after these moves. For a blank one, the last legal move is made."""
    played = Round(rules, players, seed=4, **match)
    for move in moves:
        legal = played.legal_moves()
        played.play(move if move in legal else legal[-1])
    return played


@pytest.mark.parametrize(
    ("link", "position"),
    [
        (
            {"scat_hand": "A♥ 9♥ 9♣", "scat_took": "KD -", "scat_threw": "2C", "scat_turn": 9, "players": 3},
            {"rules": "scat", "hand": "AH 9H 9C", "took": "KD -", "threw": "2C", "turn": 9, "players": 3},
        ),
        (
            {"rules": "golf4", "golf4_turn": 4, "knocked": 1},
            {"rules": "golf4", "hand": "? ? 2H KS", "turn": 4, "knocked": True},
        ),
        (
            {"rules": "golf6", "golf6_drawn": "3S", "golf6_turn": 9},
            {
                "rules": "golf6",
                "hand": "KH 2C 3D ? 2D ?",
                "rivals": "5H 6H ? 5D ? 9C",
                "turn": 9,
                "drawn": "3S",
            },
        ),
    ],
)
def test_a_link_asks_what_the_same_arguments_do(open_app, asked, link, position):
    settle(open_app(tab="advisor", **link))
    with pytest.raises(InputError, match="Noted"):
        advise(**position, top="4S", seed=31)
    assert asked[0] == asked[1]


def test_a_broken_log_leaves_the_cards_and_the_command_values_those_alike(open_app, knocklab):
    link = {"players": 3, "scat_took": "7D/", "knocked": 2, "rivals": "threshold"}
    app = settle(open_app(tab="advisor", seen="1.cut-short", **link))
    printed = knocklab(*shlex.split(app.code[0].value)[1:]).stdout
    assert app.session_state["jobs"]["advice"].result.reason in " ".join(printed.split())
    assert charts(app) == ["rival-scores", "moves"]
    assert "The moves in this link do not fit this table" in words(app)


@pytest.mark.parametrize(
    "played",
    [
        after("scat", 5, ["stock", "", "take", "", "knock", "stock", "", "take"]),
        after(
            {"preset": "golf4", "rounds": 4, "points": {"J": 0}, "four_alike": "off", "pair_once": True},
            2,
            ["take", "swap 1", "stock", "swap 2", "stock", "toss"],
            standing=[20, -3],
            rounds_left=1,
        ),
        after({"preset": "golf6-flip", "flip_optional": True}, 3, ["stock", "swap 2", "stock", "toss"]),
        after("golf6", 2, ["flip 1"]),
    ],
    ids=["after a knock", "in a match", "after a toss", "an opening flip"],
)
def test_a_decision_opens_with_the_advice_that_its_seat_would_get(open_app, asked, played):
    app = settle(open_app(**dict(parse_qsl(advisor_link(played, ["casual"], 7)[1:]))))
    with pytest.raises(InputError, match="Noted"):
        advise_round(played, "casual", for_match=bool(played.standing), seed=7)
    assert asked[0] == asked[1]
    assert len(app.warning) == 1


@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_every_decision_of_a_round_opens(monkeypatch, rules, players):
    for played in positions(rules, players, 5):
        monkeypatch.setattr(
            "lab.dashboard.address.parameters", dict(parse_qsl(advisor_link(played, ["stranger"])[1:])).copy
        )
        position = Position(played.rules, players)
        assert position.missing() is None
        assert position.log() == seen_log(played)


def test_an_impossible_position_gets_its_reason_as_plain_text(open_app):
    assert "A♥ is repeated" in words(open_app(tab="advisor", scat_top="AH"))
    assert "Rival 2: " in words(
        open_app(tab="advisor", rules="golf6", players=3, golf6_rival2="7H 8H 9H 7D 9D AC")
    )
    app = open_app(tab="advisor", scat_hand="**bold**")
    assert r"\*\*" in app.warning[0].value
    assert not charts(app)


class Player:
    def __init__(self, page):
        self.page, self.answer = page, page.locator(".answer")

    def open(self, query):
        """As Forward would, which spares loading the page again."""
        self.page.evaluate(
            "(to) => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')); }",
            f"?{query}",
        )

    def control(self, name):
        return self.page.locator(".advisor").get_by_role("button", name=re.compile(f"^{name}"))

    def tap(self, *names):
        for name in names:
            self.control(name).tap()

    def burst(self, *ids):
        """Clicks so fast that the server hears of none before the last."""
        self.page.locator(".advisor").evaluate(
            """(table, ids) => {
                for (const id of ids) {
                    const control = table.querySelector(`[data-id="${id}"]`);
                    control.focus();
                    control.click();
                }
            }""",
            ids,
        )

    def address(self):
        """Once the server has answered."""
        expect(self.answer).not_to_contain_text("Weighing", timeout=PATIENCE)
        self.page.locator("[data-test-script-state=notRunning]").wait_for()
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))


@pytest.fixture(scope="module")
def player(browser, server):
    context = browser.new_context(viewport={"width": 390, "height": 700}, has_touch=True)
    page = context.new_page()
    page.set_default_timeout(PATIENCE)
    page.goto(f"{server.url}/?tab=advisor&scat_top=")
    page.get_by_text("Now choose the top discard.").first.wait_for()
    yield Player(page)
    context.close()


@pytest.mark.exhaustive
def test_no_click_is_lost_however_fast(player):
    page = player.page
    player.open(f"{QUICK}&players=3")
    player.control("Rival 2 took").wait_for()
    # Bursts within one task of the browser, and gaps that fall at every stage of the server's runs.
    page.locator(".advisor").evaluate(
        """async (table, ids) => {
            for (const [number, id] of ids.entries()) {
                table.querySelector(`[data-id="${id}"]`).click();
                if (number % 3 === 2) await new Promise((go) => setTimeout(go, 5 * number));
            }
        }""",
        [
            *("place:hand:0", "card:QD", "card:7D", "card:4S", "card:9H"),
            *("place:threw1:0", "card:2C", "card:3C", "card:4C", "remove:", "card:5C"),
            *("place:took2:0", "card:5C", "card:6S", "remove:", "put:-", "remove:"),
            *("knock:2", "knock:1", "knock:1"),
        ],
    )
    wanted = {"scat_hand": "QD 7D 4S", "scat_top": "9H", "scat_threw": "2C 3C 5C/", "scat_took": "/5C"}
    assert player.address() == dict(parse_qsl(f"{QUICK}&players=3")) | wanted
    expect(page.get_by_role("spinbutton", name="Turn, counting")).to_have_value("9")
    expect(player.answer).to_have_class("answer advice")

    # A step of the turn starts from the turn that the clicks before it led to.
    player.burst("place:threw1:0", "remove:", *["step:1"] * 5, "step:-1", "remove:")
    assert player.address()["scat_turn"] == "10"
    player.burst("follow:")
    assert "scat_turn" not in player.address()
    expect(page.get_by_role("spinbutton", name="Turn, counting")).to_have_value("3")

    # Not even when the very next click leaves the tab.
    page.locator(".advisor").evaluate(
        """(table) => {
            for (const id of ["place:top:0", "card:8S"]) table.querySelector(`[data-id="${id}"]`).click();
            [...document.querySelectorAll("[role=tab]")].at(-1).click();
        }"""
    )
    page.wait_for_url("**tab=play**")
    assert "scat_top=8S" in page.url
    page.locator(".play[data-busy=false]:not(:has(.advisor))").wait_for()
    page.get_by_role("tab", name="Advisor").click()
    expect(player.control("Top discard: 8 of spades")).to_be_visible(timeout=PATIENCE)


def test_by_touch_on_a_phone_the_answer_stays_in_view(player):
    page = player.page
    player.open(f"{QUICK}&rules=golf6&players=5&decks=2")
    player.tap("Your layout, slot 4: unseen", "king of hearts", "Unseen", "Joker")
    player.tap("You drew", "The top discard", "Rival 4's layout, slot 6", "king of hearts")
    address = player.address()
    assert (address["golf6_hand"], address.get("golf6_turn")) == ("KH 2C 3D ? ? JK", None)
    assert address["golf6_rival4"] == "6C 3H ? 6D ? KH"
    expect(player.control("You drew")).to_have_accessible_name("You drew: 4 of spades")
    expect(player.answer).to_contain_text("Swap out the unseen card in slot")
    expect(player.answer).to_have_class("answer advice")
    for part in (player.answer, page.locator(".deck"), player.control("Rival 4's layout, slot 6")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert player.answer.evaluate("(bar) => bar.scrollHeight <= bar.clientHeight")
    page.get_by_role("textbox", name="Totals").evaluate("(box) => box.scrollIntoView()")
    expect(page.get_by_role("heading", name="Best move")).to_be_in_viewport()
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") <= 390


def test_by_keyboard_and_by_typing_from_a_decision_of_a_game(player):
    page = player.page
    player.open(advisor_link(after("golf4", 2, ["take", "swap 1"]), ["threshold"])[1:])
    page.get_by_text("From your game").wait_for()
    expect(player.control("Your layout, slot 1")).to_have_accessible_name("Your layout, slot 1: unseen")
    player.control("Clear the table").press("Enter")
    expect(player.answer).to_contain_text("Lay out your cards", timeout=PATIENCE)
    player.control("Your layout, slot 3").focus()
    page.keyboard.type("10cjk")
    expect(page.get_by_role("log")).to_contain_text("Your layout: joker. Next: Top discard.")
    expect(player.answer).to_contain_text("Now choose the top discard.", timeout=PATIENCE)
    for key in ("Enter", "ArrowDown", "ArrowRight", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(player.control("Top discard: jack of diamonds")).to_be_focused()
    assert "seen" not in player.address()

    player.control("Type the cards").click()
    page.get_by_role("textbox", name="Rival threw").fill("<b>")
    page.keyboard.press("Enter")
    expect(player.answer).to_contain_text("'<B>' is not a card", timeout=PATIENCE)
    page.get_by_role("textbox", name="Rival threw").fill("2♠, th")
    # Before the server can have read that.
    player.burst("place:threw1:0", "card:5C")
    expect(page.get_by_role("textbox", name="Rival threw")).to_have_value("2S 10H 5C", timeout=PATIENCE)
    assert player.address()["golf4_threw"] == "2S 10H 5C"


def test_twelve_cards_take_a_tap_or_two_keys_each(player):
    page = player.page
    player.open(f"{QUICK}&rules=golf12&golf12_top=")
    player.control("Your layout, slot 12").wait_for()
    player.tap("Clear the table", "12$", "Column gone", "Unseen", "minus 2", "12$", "0$", "Unseen", "1$")
    player.tap("Unseen", "5$")
    assert player.address()["golf12_hand"] == "12 x ? -2 12 x 0 ? 1 x ? 5"
    player.control("Rival's layout, slot 1:").focus()
    page.keyboard.type("1 12 -1?10?x1??3")
    assert player.address()["golf12_rival1"] == "1 12 x ? 10 ? x 1 ? ? x 3"
    player.tap("Under the top discard", "9$", "9$", "Your layout, slot 6", "4$")
    address = player.address()
    assert (address["golf12_hand"], address["golf12_discards"]) == ("12 ? ? -2 12 4 0 ? 1 ? ? 5", "9 9")
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") <= 390
