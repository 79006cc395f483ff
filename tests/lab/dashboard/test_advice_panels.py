"""The Advisor tab and the knock map, without a browser."""

import shlex

import pytest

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
    assert "--seat 1" in app.code[0].value
