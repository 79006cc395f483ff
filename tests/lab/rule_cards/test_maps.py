"""A card's map measures matches won, and agrees with the card."""

import json

import numpy as np
import pytest

import lab
from lab.rule_cards.editing import threshold_card
from lab.rule_cards.finding import card_rivals
from lab.rule_cards.maps import map_of, shipped_map
from lab.rule_cards.trials import Matches, Rounds, match_standings
from lab.rule_cards.words import card_words
from sim.rules import load_rules
from tests.sweeps import exhaustive

COLUMNS = ["turn", "score", "value", "low", "high", "positions", "outlined", "verdict"]
FURTHER = exhaustive(("scat", 4), ("golf6", 2), ("golf8", 2), ("golf9", 2), ("golf12", 2))


@pytest.mark.parametrize(("preset", "players"), [("scat", 2), ("golf4", 3), *FURTHER])
def test_no_square_is_against_a_shipped_card_beyond_chance(preset, players):
    found = lab.card_map(lab.rule_card(preset, players), seed=11)
    cells, contrary = found.all_cells(), found.against_the_card()
    assert list(found.cells().columns) == COLUMNS
    assert set(cells["outlined"].round(6)) == {0, 1}
    assert set(cells["verdict"]) == {"knock", "play on", "either"}
    assert (cells[cells["value"].abs() <= found.either]["verdict"] == "either").all()
    assert len(contrary) <= 0.025 * len(cells)
    assert (contrary["value"].abs() - found.either < 2 * (contrary["high"] - contrary["value"])).all()


@pytest.mark.parametrize(
    ("preset", "against", "limit", "turn"),
    [
        ("scat", ["stranger"], 22, 3),
        ("scat", ["threshold:21", "threshold:28"], 17, 2),
        ("golf4", ["stranger"], 12, 2),
    ],
)
def test_the_squares_add_up_to_what_whole_matches_show(preset, against, limit, turn):
    """The rounds of a match change each other's worth a little, so the sum is only nearly right."""
    players = len(against) + 1
    table = lab.rule_card(preset, players)
    always = threshold_card(table.rule_set, limit)
    (case,) = always.cases("knock")
    waits = always.with_cases("knock", [case | {"turn": f"1-{turn - 1}"}, case | {"turn": f"{turn + 1}+"}])
    found = lab.card_map(table, against, edited=always, seed=3)
    squares = found.tally.query(f"turn == {turn} and outlined > 0")
    matches = Matches(table.rule_set, card_rivals(preset, players, against), always, 6e6, 1)
    real = matches.play(always).lead_over(matches.play(waits))
    assert abs(real.value) > 5 * real.error
    assert squares["gain"].sum() == pytest.approx(real.value, abs=3 * real.error + 0.15 * abs(real.value))
    assert len(found.against_the_card()) > 5


@pytest.mark.exhaustive
def test_rounds_are_valued_as_whole_matches_to_a_target_show():
    """Going out with a lead spares rivals who would have failed, but gains in the close matches."""
    table = lab.rule_card("golf12")
    rules, careful = table.rule_set, table.card.with_lists({"knock": [{"count": "2 or less"}], "wait": []})
    bold = careful.with_cases("knock", [*careful["knock"], {"lead": "20+"}])
    standings = match_standings(rules, careful, table.rivals, 0)
    (valued,) = Rounds(rules, standings, 2e6, 1).gains(careful, [bold])
    matches = Matches(rules, table.rivals, careful, 4e6, 1)
    real = matches.play(bold).lead_over(matches.play(careful))
    assert real.value > 5 * real.error
    assert valued.value == pytest.approx(real.value, abs=3 * np.hypot(real.error, valued.error))


def test_two_maps_agree_as_often_as_their_intervals_say_even_where_rounds_are_copies():
    card = lab.rule_card("golf6-flip", 4)
    one, other = (lab.card_map(card, seed=seed).all_cells().query("turn >= 9") for seed in (1, 2))
    both = one.merge(other, on=["column", "turn", "score"])
    margin = np.hypot(both["high_x"] - both["value_x"], both["high_y"] - both["value_y"])
    assert len(both) > 50
    assert ((both["value_x"] - both["value_y"]).abs() > margin).mean() < 0.12


def test_the_shipped_map_is_that_of_the_shipped_card():
    found = shipped_map(lab.rule_card("scat"))
    assert len(found.against_the_card()) <= 0.025 * len(found.all_cells())
    assert shipped_map(lab.rule_card("scat", 3)) is shipped_map(lab.rule_card("golf4")) is None


def test_a_map_has_a_row_for_30_and_a_half():

    rules = load_rules("scat", {"three_of_a_kind": 30.5})
    words, rivals = card_words(threshold_card(rules, 30), rules, 2), card_rivals(rules, 2, "threshold:31")
    found = map_of(words, rivals, None, lives=None, effort=1, seed=1, progress=None)
    assert (found.cells().query("score == 30.5")["outlined"] == 1).any()
    assert "30½" in repr(found)


def test_the_plain_command_shows_the_cards_map_and_no_second_rule(knocklab):
    shown = json.loads(knocklab("map", "golf4", "--seed", 1, "--json").stdout)
    assert (shown["unit"], shown["strategy"]) == ("match chance", lab.rule_card("golf4").strategy)
    assert shown["sentence"].startswith("Against stranger, ")
    assert shown["sentence"].endswith("a move other than the card's.")
    assert any(cell["verdict"] == "knock" and cell["outlined"] for cell in shown["cells"])
