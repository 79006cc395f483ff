"""The main paths through the analysis tabs, in Chromium."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import lab
from tests.lab.dashboard.pages import choose
from tests.sweeps import exhaustive


def chart(page, name):
    found = page.locator(f".st-key-chart-{name}")
    found.locator(".main-svg").first.wait_for()
    return found


def download(page, name):
    with page.expect_download() as started:
        chart(page, name).get_by_role("link", name="Download CSV").click()
    return pd.read_csv(started.value.path(), encoding="utf-8-sig")


def test_from_the_shipped_run_to_a_link_to_ones_own(visit, server):
    page = visit()
    elsewhere = []
    page.on(
        "request",
        lambda sent: sent.url.startswith((server.url, "data:", "blob:")) or elsewhere.append(sent.url),
    )
    chart(page, "standings")
    expect(page.get_by_text("shipped with Knock Lab")).to_be_visible()
    page.get_by_role("button", name="Add one").click()
    page.get_by_role("spinbutton", name="Knock on").fill("28")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add to the tournament").click()
    page.locator(".st-key-draft-strategies").get_by_text("28").wait_for()
    page.get_by_label("For each table", exact=True).fill("3k")
    page.get_by_role("button", name="Run").click()
    page.get_by_text("45,000 rounds, seed 31").wait_for()
    page.wait_for_url("**count=3000**")
    assert not elsewhere

    entrants = ["threshold:21", "threshold:25", "card", "lookahead", "expert", "threshold:28"]
    expected = lab.tournament("scat", entrants, rounds=3000, seed=31).standings
    friend = visit(page.url.partition("?")[2])
    pd.testing.assert_frame_equal(download(friend, "standings"), expected, check_dtype=False)


def test_stop_a_long_run_and_see_its_scores_on_a_phone(visit):
    page = visit(
        "strategies=lookahead+rising&count=200M&players=6&lesson_rounds=100&lives=99",
        width=390,
        color_scheme="dark",
    )
    page.get_by_role("button", name="Stop").wait_for()
    page.get_by_text("rounds played,").wait_for()
    page.get_by_role("button", name="Stop").click()
    page.get_by_text("what was played is kept").wait_for()
    expect(page.get_by_text("cannot be used for")).to_contain_text("lives")
    page.get_by_role("button", name="Next move").click()
    page.get_by_text("Move 1 of").wait_for()
    page.get_by_role("tab", name="Scores").click()
    assert download(page, "dealt-scores")["exact"].sum() == pytest.approx(1, abs=0.001)
    page.wait_for_url("**tab=scores**")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_download_needs_nothing_that_a_rerun_could_remove_from_the_server(visit):
    page = visit()
    chart(page, "standings")
    page.context.set_offline(True)
    assert list(download(page, "standings")["rank"]) == [1, 2, 3, 4, 5]


# The lowest contrast of the page's captions and of its charts' labels, as WCAG defines it.
CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (rgb) => [0.2126, 0.7152, 0.0722].reduce((sum, weight, place) => {
    const share = rgb[place] / 255;
    return sum + weight * (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
  }, 0.05);
  const paper = channels(getComputedStyle(document.querySelector(".stApp")).backgroundColor);
  const texts = document.querySelectorAll("[data-testid=stCaptionContainer] p, .xtick text, .g-ytitle text");
  return Math.min(...[...texts].map((text) => {
    const style = getComputedStyle(text);
    const ink = channels(text.matches("p") ? style.color : style.fill);
    let cover = (ink[3] ?? 1) * style.fillOpacity;
    for (let each = text; each; each = each.parentElement) cover *= getComputedStyle(each).opacity;
    const seen = paper.map((behind, place) => cover * ink[place] + (1 - cover) * behind);
    const ratio = light(seen) / light(paper);
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.mark.parametrize(("theme", "width"), [*exhaustive(("light", 1280)), ("dark", 390)])
def test_when_to_knock_is_legible_and_follows_the_table(visit, theme, width):
    page = visit("tab=when-to-knock&sweep_size=0.1", color_scheme=theme, width=width)
    chart(page, "threshold-curve")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.wait_for_function(f"({CONTRAST})() >= 4.5", timeout=20_000)
    assert not re.search(r"`|--\w|\w=\w", page.get_by_test_id("stMain").inner_text())
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    if theme == "light":
        choose(page, "Players", "4 players")
        page.get_by_role("heading", name=lab.rule_card("scat", 4).headline).wait_for()
