"""The main paths through the analysis tabs, in Chromium."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import lab


def chart(page, name):
    found = page.locator(f".st-key-chart-{name}")
    found.locator(".main-svg").first.wait_for()
    return found


def download(page, name):
    with page.expect_download() as started:
        chart(page, name).get_by_role("button", name="Download CSV").click()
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
    page.get_by_text("30,000 rounds, seed 31").wait_for()
    page.wait_for_url("**count=3000**")
    assert not elsewhere

    entrants = ["threshold:21", "threshold:25", "rising", "lookahead", "threshold:28"]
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


def test_a_house_rule_changes_when_to_knock(visit):
    page = visit("tab=when-to-knock&against=threshold:25&sweep_size=0.1")
    page.get_by_role("heading", name="wait for a rival to knock").wait_for()
    page.get_by_role("button", name="House rules").click()
    page.get_by_role("tab", name="Knocking").click()
    page.get_by_text("1 life", exact=True).click()
    page.get_by_role("heading", name="knock as soon as your hand scores").wait_for()
    page.wait_for_url("**failed_knock_lives=1**")
    expect(page.get_by_test_id("stException")).to_have_count(0)
