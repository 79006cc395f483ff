"""Comparing a table's house rules with the usual ones, and the matches that tell two strategies apart."""

import json
import shlex

from lab import rule_card
from tests.lab.dashboard.pages import address, charts, settle, words


def test_one_click_compares_house_rules_with_the_usual_ones(open_app, knocklab, monkeypatch):
    monkeypatch.setattr("lab.questions.batches.pace_of", lambda rivals: 0.01)
    assert "Compare with the usual rules" not in [toggle.label for toggle in open_app(tab="play").toggle]
    app = open_app(tab="play", lives=1, players=3)
    settle(app.toggle(key="setting-compare").set_value(True).run())
    assert (address(app)["compare"], charts(app)) == ("true", ["comparison"])
    printed = json.loads(knocklab(*shlex.split(app.code[0].value)[1:], "--json").stdout)
    assert printed["sentence"].startswith("When each player starts with 1 life, matches are shorter")
    assert printed["sentence"] in words(app)

    cards = {3: rule_card("scat", 3), 1: rule_card("scat", 6)}  # The second stands in for a fit.
    monkeypatch.setattr(
        "lab.dashboard.when_to_knock.card_display.ready_card", lambda rules, *_, against: cards[rules.lives]
    )
    shown = words(settle(app.toggle(key="setting-compare_cards").set_value(True).run()))
    usual, own = (" | ".join(next(iter(card.bars.values()))) for card in cards.values())
    assert shown.index(usual) < shown.index(own)


def test_a_tournament_of_matches_says_how_many_tell_each_pair_apart(open_app):
    app = settle(open_app(strategies="random threshold", unit="matches", count=2000))
    assert "| Knock on 25 | Random moves | 1 |" in words(app)
