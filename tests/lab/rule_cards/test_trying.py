"""Trying one's own card beside the lab's."""

import json

import pytest

import lab
from lab.rule_cards.editing import threshold_card
from lab.rule_cards.trying import change_words, try_card
from lab.rule_cards.words import card_words
from sim.rules import PRESETS
from tests.sim.cards.test_card_files import MINE


def share(strategy):
    standings = lab.tournament("scat", [strategy, "stranger"], matches=20_000, seed=5).standings
    return standings.set_index("strategy").loc[strategy, "win_rate"]


def test_a_tried_card_and_its_best_change_win_what_they_say(knocklab, tmp_path):
    (path := tmp_path / "mine.toml").write_text(MINE)
    shown = json.loads(knocklab("card", "scat", "--try", path, "--json").stdout)
    change, labs = shown["best_change"], lab.rule_card("scat")
    assert shown.keys() >= labs.to_json().keys()
    assert shown["bars"] == {"Turns 1–2": ["21 or more"], "Turn 3 on": ["26 or more"]}
    assert shown["match_share"] == pytest.approx(share(str(path)), abs=0.015)
    assert change["match_share"] == pytest.approx(share(change["strategy"]), abs=0.015)
    assert shown["match_share_ci"][1] < change["match_share_ci"][0] < labs.match_share
    assert shown["comparison"]["difference"] == pytest.approx(
        shown["match_share"] - labs.match_share, abs=0.01
    )
    assert "fewer, give or take" in shown["comparison"]["sentence"]
    assert path.read_text() == MINE


@pytest.mark.parametrize(("preset", "name"), [("scat", "take"), ("golf4", "place")])
def test_the_best_change_mends_the_one_thing_that_was_spoiled(preset, name):
    labs = lab.rule_card(preset)
    spoiled = labs.card.with_cases(name, labs.card[name][1:] if name == "place" else [])
    tried = try_card(labs, spoiled)
    assert tried.difference_ci[1] < 0
    assert tried.best_change.card.with_cases(name, labs.card[name]) == labs.card
    assert tried.best_change.match_share == pytest.approx(tried.lab_share, abs=0.01)


def test_the_labs_own_card_is_level_with_itself():
    tried = try_card(lab.rule_card("golf4"), lab.rule_card("golf4").card)
    assert tried.difference == 0
    assert tried.sentence.endswith("It is the lab's card.")


def test_a_change_is_told_in_the_cards_own_words():
    def told(**lists):
        cards = (card := threshold_card(PRESETS["scat"], 25)), card.with_lists(lists)
        return change_words(*(card_words(one, PRESETS["scat"], 2) for one in cards))

    later = [{"turn": "1-2", "score": "25+"}, {"turn": "3+", "score": "28+"}]
    assert told(knock=later) == "Change the table to read, for turn 3 on: 28 or more."
    assert told(wait=[{"top": 11}]) == "Add as rule 2: “But do not knock if the top discard is an ace.”"
    assert told(take=[]) == "Change rule 2 to: “Never take the top discard: draw from the stock.”"
