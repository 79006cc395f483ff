"""The When to knock tab, without a browser."""

import json
import re
import shlex
from dataclasses import replace
from threading import Event

import lab
from lab.dashboard.when_to_knock.knock_map import shipped_map
from sim.rules import load_rules
from tests.lab.dashboard.pages import charts, settle, words

TAB = {"tab": "when-to-knock", "sweep_size": 0.1}


def headlines(app):
    return re.findall(r"^#### (.*)", words(app), re.MULTILINE)


def printed(knocklab, code):
    return json.loads(knocklab(*shlex.split(code.value)[1:], "--json").stdout)


def test_it_opens_on_the_card_and_a_shipped_map_and_plays_nothing_behind_the_fold(open_app, knocklab):
    app, card = settle(open_app(**TAB)), lab.rule_card("scat")
    assert headlines(app) == [card.headline]
    assert all(part in words(app) for part in (card.worth, *card.rules, "This map is shipped"))
    assert charts(app) == ["knock-map", "threshold-curve"]
    assert list(app.session_state["jobs"]) == ["curve"]
    assert f"the card wins {100 * card.match_share:.0f}\u00a0±" in words(app)
    assert printed(knocklab, app.code[0])["strategy"] == card.strategy


def test_the_shipped_map_is_of_todays_card_and_agrees_with_a_fresh_one():
    shipped, fresh = shipped_map(), lab.card_map(lab.rule_card("scat"), seed=5)
    mend = "Run: python -m tools.first_screens"
    assert (shipped.plays_on, shipped.against) == (fresh.plays_on, fresh.against), mend
    both = fresh.cells().merge(shipped.cells(), on=["turn", "score"], suffixes=("", "_shipped"))
    assert both["value_shipped"].between(both["low"], both["high"]).mean() > 0.88


def test_a_card_that_is_not_shipped_is_made_in_view(open_app, monkeypatch):
    made, go_on = replace(lab.rule_card("scat"), rule_set=load_rules("scat", {"min_knock": 25})), Event()

    def slowly(rules, players, against, progress):
        assert (rules, players, against) == (made.rule_set, 2, "good")
        progress(0.4)
        assert go_on.wait(300)
        return made

    monkeypatch.setattr("lab.dashboard.when_to_knock.ready_card", lambda *table, against: None)
    monkeypatch.setattr("lab.dashboard.when_to_knock.rule_card", slowly)
    for part in ("knock_map", "threshold_curve"):
        monkeypatch.setattr(f"lab.dashboard.when_to_knock.{part}.render", lambda settings, card: None)
    app = open_app(**TAB, min_knock=25, card_rivals="good")
    assert not headlines(app)
    assert "Making the card for your table" in app.get("progress")[0].proto.text
    go_on.set()
    assert headlines(settle(app)) == [made.headline]


def test_four_cards_at_a_larger_table(open_app):
    app = settle(open_app(**TAB, rules="golf4", players=3, map_against="casual"))
    assert headlines(app) == [lab.rule_card("golf4", 3).headline]
    assert charts(app) == ["knock-map", "threshold-curve"]
    assert "The frame is where the card's table says to knock while a rival has one card" in words(app)


def test_a_released_link_opens_the_fold_on_what_its_command_prints(open_app, knocklab):
    link = {"against": "threshold:25", "map_against": "threshold:21", "map_seat": 1, "map_picked": 0}
    app = settle(open_app(**TAB, **link))
    assert not app.warning
    assert len(headlines(app)) == 1
    assert charts(app)[2:] == [
        "sweep",
        "replies",
        "equilibrium",
        "knocks-held",
        "best-by-players",
        "best-by-rule",
    ]
    assert "Against “Knock on 21”, from seat 1, while the rival has no card from the pile" in words(app)
    mapped = printed(knocklab, app.code[1])["cells"]
    assert mapped == app.session_state["jobs"]["knock-map"].result.cells(seat=1, clue=0).to_dict("records")
    swept, found = printed(knocklab, app.code[-1]), app.session_state["jobs"]
    assert f"({swept['winner']}): on fresh deals" in words(app)
    assert swept["replies"] == found["sweep-replies"].result.grid.to_dict("records")
    assert swept["knocks"] == found["sweep-knocks"].result.to_dict("records")
    assert swept["across"]["failed_knock_lives"] == found["sweep-rule"].result.to_dict("records")
