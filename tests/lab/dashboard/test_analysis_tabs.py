"""The Scores tab."""

import pytest

from sim.play.schedule import Schedule
from tests.lab.dashboard.pages import charts, settle, words

THRESHOLDS = {
    "strategies": "threshold:9 threshold:22",
    "lesson_a": "threshold:9",
    "plays": "threshold:22",
    "rivals": "threshold:9",
}


@pytest.mark.parametrize(("preset", "of_matches"), [("scat", "match-lengths"), ("golf4", "match-totals")])
def test_scores_change_their_view_without_playing_again(open_app, monkeypatch, preset, of_matches):
    app = settle(open_app(tab="scores", rules=preset, count=2000, lesson_rounds=100, **THRESHOLDS))
    expected = [
        "dealt-scores",
        "final-scores",
        "round-lengths",
        of_matches,
        "luck",
        "starting-hands",
        "intervals-plain",
        "intervals-duplicate",
    ]
    assert charts(app) == expected
    assert "of matches against “Knock on 9" in words(app)
    assert "is ahead in wins 19 times in 20" in words(app)
    assert "The cards dealt explain" in words(app)
    monkeypatch.delattr(Schedule, "play")
    app.segmented_control(key="setting-view").set_value("Cumulative")
    for split, title in [("seat", "by seat"), ("knocked", "by who ended it")]:
        settle(app.segmented_control(key="setting-split").set_value(split).run())
        assert charts(app) == expected
        assert title in words(app)
    assert "at or below" in words(app)


def test_a_match_to_a_target_has_a_length_and_totals(open_app, monkeypatch):
    for part in ("luck.render", "_show_lesson"):
        monkeypatch.setattr(f"lab.dashboard.scores.{part}", lambda settings: None)
    app = settle(open_app(tab="scores", rules="golf4", target=50, unit="matches", count=500, **THRESHOLDS))
    assert charts(app)[-2:] == ["match-lengths", "match-totals"]
    assert "takes somebody to 50 or more" in words(app)
