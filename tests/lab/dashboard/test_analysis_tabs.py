"""The When to knock and Scores tabs."""

import json
import shlex

import pytest

from sim.play.schedule import Schedule
from tests.lab.dashboard.pages import charts, settle, words

THRESHOLDS = {"strategies": "threshold:9 threshold:22", "lesson_a": "threshold:9"}


@pytest.fixture(autouse=True)
def without_the_knock_map(monkeypatch):
    """It has tests of its own."""
    monkeypatch.setattr("lab.dashboard.knock_map.render", lambda settings: None)


def test_when_to_knock_shows_what_its_command_prints(open_app, knocklab):
    app = settle(open_app(tab="when-to-knock", against="threshold:25", sweep_size=0.1))
    assert charts(app) == [
        "sweep",
        "replies",
        "equilibrium",
        "knocks-held",
        "best-by-players",
        "best-by-rule",
    ]
    printed = json.loads(knocklab(*shlex.split(app.code[-1].value)[1:], "--json").stdout)
    assert printed["sentence"] in words(app)
    found = {slot: job.result for slot, job in app.session_state["jobs"].items()}
    assert printed["replies"] == found["sweep-replies"].grid.to_dict("records")
    assert printed["knocks"] == found["sweep-knocks"].to_dict("records")
    assert printed["across"]["failed_knock_lives"] == found["sweep-rule"].to_dict("records")


def test_six_cards_at_a_larger_table_by_matches(open_app):
    asked = {"rules": "golf6", "players": 3, "measure": "matches", "against": "threshold", "rounds": 2}
    app = settle(open_app(tab="when-to-knock", sweep_size=0.1, **asked))
    assert "go out" in words(app)
    assert "of matches" in words(app)
    assert "equilibrium" not in charts(app)
    assert "best-by-rule" in charts(app)


@pytest.mark.parametrize(("preset", "of_matches"), [("scat", "match-lengths"), ("golf4", "match-totals")])
def test_scores_change_their_view_without_playing_again(open_app, monkeypatch, preset, of_matches):
    app = settle(open_app(tab="scores", rules=preset, count=2000, lesson_rounds=100, **THRESHOLDS))
    expected = [
        "dealt-scores",
        "final-scores",
        "round-lengths",
        of_matches,
        "intervals-plain",
        "intervals-duplicate",
    ]
    assert charts(app) == expected
    monkeypatch.delattr(Schedule, "play")
    app.segmented_control(key="setting-view").set_value("Cumulative")
    for split, title in [("seat", "by seat"), ("knocked", "by who ended it")]:
        settle(app.segmented_control(key="setting-split").set_value(split).run())
        assert charts(app) == expected
        assert title in words(app)
    assert "at or below" in words(app)
