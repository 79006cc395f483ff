"""The When to knock tab, without a browser."""

import json
import re
import shlex
from dataclasses import replace
from threading import Event

import pytest

import lab
from lab.dashboard.when_to_knock.threshold_curve import verdict
from lab.tournaments.intervals import Estimate
from sim.rules import load_rules
from tests.lab.dashboard.pages import charts, settle, words

TAB = {"tab": "when-to-knock", "sweep_size": 0.1}


def headlines(app):
    return re.findall(r"^#### (.*)", words(app), re.MULTILINE)


def printed(knocklab, code):
    return json.loads(knocklab(*shlex.split(code.value)[1:], "--json").stdout)


def test_it_opens_on_the_card_for_strangers_and_its_shipped_map(open_app, knocklab):
    app, card = settle(open_app(**TAB)), lab.rule_card("scat")
    assert headlines(app) == [card.headline]
    assert all(
        part in words(app) for part in (card.worth, *card.rules, "positions in matches against a stranger")
    )
    assert charts(app) == ["knock-map", "threshold-curve"]
    assert list(app.session_state["jobs"]) == ["curve"]
    assert printed(knocklab, app.code[0])["strategy"] == card.strategy


def test_the_threshold_chart_agrees_with_the_headline_and_recommends_no_number(open_app):
    app = settle(open_app(**TAB))
    assert f"the lab's card wins {100 * lab.rule_card('scat').match_share:.0f}\u00a0±" in words(app)
    drawn = json.loads(app.get("plotly_chart")[1].proto.spec)
    assert {trace.get("name") for trace in drawn["data"]} == {
        None,
        "One fixed number",
        "The lab's card",
        "Expert player",
    }
    assert "annotations" not in drawn["layout"]
    assert not re.search("“|[Kk]nock", re.search("Of 100 matches.*", words(app))[0])


@pytest.mark.parametrize(("share", "said"), [(0.52, "costs you about 8 matches"), (0.59, "may do as well")])
def test_a_number_is_said_to_cost_only_what_it_clearly_does(share, said):
    number, card = (Estimate(value, value - 0.01, value + 0.01, 0.005) for value in (share, 0.6))
    assert said in verdict(number, card, card)


def test_a_card_that_is_not_shipped_is_made_in_view_for_the_rivals_in_the_seats(open_app, monkeypatch):
    made, go_on = replace(lab.rule_card("scat", 3), rule_set=load_rules("scat", {"min_knock": 25})), Event()

    def slowly(rules, players, against, progress):
        assert (rules, players, against.to_json()) == (made.rule_set, 3, ["hasty", "patient"])
        progress(0.4)
        assert go_on.wait(300)
        return made

    monkeypatch.setattr("lab.dashboard.when_to_knock.card_display.ready_card", lambda *table, against: None)
    monkeypatch.setattr("lab.dashboard.when_to_knock.card_display.rule_card", slowly)
    for part in ("knock_map", "threshold_curve"):
        monkeypatch.setattr(f"lab.dashboard.when_to_knock.{part}.render", lambda settings, card: None)
    app = open_app(**TAB, min_knock=25, players=3, rivals="hasty patient")
    assert not headlines(app)
    assert "Making the card for your table" in app.get("progress")[0].proto.text
    go_on.set()
    assert headlines(settle(app)) == [made.headline]
    assert "--against hasty --against patient" in app.code[0].value


def test_the_map_is_the_one_that_its_command_prints_and_is_grey_just_where_either_will_do(open_app, knocklab):
    app = settle(open_app(**TAB, rules="golf4", players=3))
    assert headlines(app) == [lab.rule_card("golf4", 3).headline]
    found = app.session_state["jobs"]["knock-map"].result
    assert printed(knocklab, app.code[1])["cells"] == found.all_cells().to_dict("records")
    grey = json.loads(app.get("plotly_chart")[0].proto.spec)["data"][1]
    squares = {
        (turn, score)
        for score, row in zip(grey["y"], grey["z"], strict=True)
        for turn, value in zip(grey["x"], row, strict=True)
        if value is not None
    }
    either = found.cells().query("verdict == 'either'")
    assert squares == set(zip(either["turn"], either["score"], strict=True)) != set()
