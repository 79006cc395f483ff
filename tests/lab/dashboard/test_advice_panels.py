"""The knock map, without a browser."""

import pytest

import lab
from lab.dashboard.knock_map import shipped_map
from tests.lab.dashboard.pages import charts, settle, words


def test_the_knock_map_leads_its_tab_with_the_rule_card(open_app):
    app = settle(open_app(tab="when-to-knock", map_against="threshold:21", map_seat=1, sweep_size=0.1))
    assert charts(app)[0] == "knock-map"
    assert "matches in 100" in words(app)
    assert "Against threshold:21, from seat 1, while the rival has no card from the pile, knock" in words(app)
    assert "--seat 1" in app.code[0].value


def test_the_tab_opens_on_a_shipped_map_that_agrees_with_a_fresh_one(open_app, monkeypatch):
    fresh = lab.knock_map("scat", seed=5)
    both = fresh.cells().merge(shipped_map().cells(), on=["turn", "score"], suffixes=("", "_shipped"))
    assert both["value_shipped"].between(both["low"], both["high"]).mean() > 0.88
    assert shipped_map().positions == pytest.approx(25 * fresh.positions, rel=0.02)
    monkeypatch.delattr("lab.dashboard.knock_map.knock_map")
    app = open_app(tab="when-to-knock", sweep_size=0.1)
    assert "This map is shipped" in words(app)
    assert "--effort 25 --seed 31" in app.code[0].value
