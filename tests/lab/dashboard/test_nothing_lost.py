"""What a visitor has set up or played survives reloads, bad connections and quick fingers. In Chromium."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import lab
from tests.lab.dashboard.pages import choose
from tests.lab.dashboard.serving import PATIENCE

LONG_RUN = "strategies=lookahead+rising&count=200M&players=6"
# Lets a test close the page's connection, or hold back what it sends as a slow network would.
NETWORK = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  window.socket = this;
  window.held ? window.held.push(message.slice()) : send.call(this, message);
};
window.release = () => { window.held.forEach(message => send.call(socket, message)); window.held = null; };
"""


@pytest.fixture(autouse=True)
def patient():
    expect.set_options(timeout=PATIENCE)
    yield
    expect.set_options(timeout=None)


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def idle(page):
    page.get_by_role("button", name="Next move").wait_for()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    return page


def played(page):
    return int(page.get_by_text("rounds played,").inner_text().split()[0].replace(",", ""))


def test_a_run_outlasts_a_disconnect_and_a_reload_and_so_does_what_stop_kept(visit):
    page = visit(LONG_RUN, script=NETWORK)
    page.get_by_text(re.compile(r"^\d{3},\d{3} rounds played|,\d{3},\d{3} rounds played")).wait_for()
    with page.expect_websocket():
        page.evaluate("socket.close()")
    before = played(page)
    expect(page.get_by_text("rounds played,")).not_to_contain_text(f"{before:,} ")
    before = played(page)
    page.reload()
    assert played(page) >= before

    page.get_by_role("button", name="Stop").click()
    kept = idle(page).get_by_text("what was played is kept").inner_text()
    assert f"{int(address(page)['stopped'].partition('-')[0]):,} of the 200,000,000 rounds" in kept
    page.reload()
    assert page.get_by_text("what was played is kept").inner_text() == kept
    assert visit(urlsplit(page.url).query).get_by_text("what was played is kept").inner_text() == kept


@pytest.mark.exhaustive
def test_a_click_that_carries_the_old_address_undoes_nothing(visit):
    page = idle(visit("strategies=threshold&count=100", script=NETWORK))
    page.evaluate("window.held = []")
    choose(page, "Players", "5 players")
    page.get_by_role("button", name="House rules").click()
    page.wait_for_function("held.length >= 2")
    page.evaluate("() => { window.late = held.splice(1); release() }")
    page.wait_for_url("**players=5**")
    page.evaluate("() => { window.held = late; release() }")
    page.get_by_role("button", name="Back to the usual rules").wait_for()
    expect(idle(page).get_by_role("combobox", name="Players")).to_have_value("5 players")
    assert address(page)["players"] == "5"


def test_the_form_keeps_its_draft_and_back_takes_whole_steps(visit):
    page = idle(visit())
    strategies = page.locator(".st-key-draft-strategies")
    page.get_by_role("button", name="Remove Good player").click()
    page.get_by_role("button", name="Add one").click()
    page.get_by_role("spinbutton", name="Knock on").fill("99")
    page.get_by_role("button", name="Add to the tournament").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("0 to 31")
    expect(idle(page).locator("[data-tag]")).to_have_count(4)
    page.get_by_role("spinbutton", name="Knock on").fill("9")
    page.get_by_role("button", name="Add to the tournament").click()
    expect(strategies).to_contain_text("threshold:9")
    page.get_by_role("textbox", name="For each table").fill("100")
    page.get_by_role("tab", name="Play").click()
    page.wait_for_url("**tab=play**")
    page.go_back()
    expect(strategies).to_contain_text("threshold:9")
    expect(page.get_by_role("textbox", name="For each table")).to_have_value("100")

    page.get_by_role("button", name="Run").click()
    page.get_by_text("1,000 rounds, seed 31").wait_for()
    ran = address(idle(page))
    assert ran == {"strategies": "threshold:21 threshold:25 card expert threshold:9", "count": "100"}
    page.go_back()
    expect(strategies).to_contain_text("lookahead")
    assert address(idle(page)) == {}
    page.go_forward()
    page.get_by_text("1,000 rounds, seed 31").wait_for()
    assert address(idle(page)) == ran


@pytest.mark.exhaustive
def test_on_a_phone_the_first_tap_on_run_counts(visit):
    page = idle(visit(width=390, has_touch=True))
    page.get_by_role("button", name="Remove Good player").tap()
    expect(page.locator("[data-tag]")).to_have_count(4)
    run = idle(page).get_by_role("button", name="Run")
    place = run.bounding_box()
    run.focus()
    assert run.bounding_box() == place
    run.tap()
    page.get_by_text("600,000 rounds, seed 31").wait_for()


LINES_IN_EACH = """cells => cells.map((cell) => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  return new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size;
})"""


@pytest.mark.exhaustive
def test_on_a_phone_a_long_name_leaves_room_for_the_figures(visit):
    page = idle(visit(f"strategies={lab.rule_card('scat', 4).strategy}+rising&count=100", width=390))
    page.get_by_text("100 rounds, seed 31").wait_for()
    rows = page.get_by_role("table").locator("td + td").evaluate_all(LINES_IN_EACH)
    assert max(rows) <= 2, "a figure is broken across lines"
    assert page.get_by_role("table").evaluate("table => table.offsetWidth <= table.parentNode.clientWidth")
    for name in ("standings", "head-to-head"):
        assert page.locator(f".st-key-chart-{name} .nsewdrag").bounding_box()["width"] > 180
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
