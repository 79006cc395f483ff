"""The Advisor tab and the knock map, without a browser."""

import shlex

import pytest

import lab
from lab.dashboard.knock_map import shipped_map
from tests.lab.dashboard.pages import address, button, charts, settle, words


def test_clicking_cards_describes_a_position_that_the_command_values_alike(open_app, knocklab):
    app = settle(open_app(tab="advisor", advice_against="threshold:25"))
    for label in ("Q♦", "7♦", "8♣", "9♥"):
        settle(button(app, label).click().run())
    assert (address(app)["scat_hand"], address(app)["scat_top"]) == ("QD 7D 8C", "9H")
    assert charts(app) == ["rival-scores", "moves"]
    printed = knocklab(*shlex.split(app.code[0].value)[1:]).stdout
    assert printed.splitlines()[0] in words(app)


@pytest.mark.parametrize("rules", ["golf4", "golf6", "golf6-flip"])
def test_each_golf_game_opens_on_a_position_with_an_answer(open_app, rules):
    app = settle(open_app(tab="advisor", rules=rules, players=3, advice_against="threshold"))
    assert not app.warning
    assert charts(app) == ["rival-scores", "moves"]


def test_an_impossible_position_gets_its_reason_as_plain_text(open_app):
    assert "AH is repeated" in words(settle(open_app(tab="advisor", scat_top="AH")))
    app = settle(open_app(tab="advisor", scat_hand="**bold**"))
    assert r"\*\*" in app.warning[0].value
    assert not charts(app)


def test_the_knock_map_leads_its_tab_with_the_rule_card(open_app):
    app = settle(open_app(tab="when-to-knock", map_against="threshold:21", map_seat=1, sweep_size=0.1))
    assert charts(app)[0] == "knock-map"
    assert "Against expert this card gives up" in words(app)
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


def test_with_two_decks_a_card_can_be_clicked_twice(open_app):
    app = settle(open_app(tab="advisor", rules="golf4", decks=2, golf4_hand="? ?", advice_against="casual"))
    for _ in range(2):
        assert not button(app, "5♥").disabled
        settle(button(app, "5♥").click().run())
    assert address(app)["golf4_hand"] == "? ? 5H 5H"
    assert charts(app) == ["rival-scores", "moves"]


def test_after_a_toss_the_advisor_weighs_a_pass(open_app):
    app = settle(open_app(tab="advisor", rules="golf6-flip", flip_optional="true"))
    settle(next(box for box in app.checkbox if "tossed" in box.label).check().run())
    assert sorted(app.table[0].value.index) == ["flip 4", "flip 6", "pass"]
    assert "--tossed" in app.code[0].value
