"""The knock map and the rule cards made from it."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from lab.advice.maps import KnockMap, knock_map
from lab.advice.probing import probe
from lab.rule_cards.card import shipped_card, store_card
from lab.rule_cards.deriving import derive_card, fit_bars
from lab.rule_cards.page import card_page
from lab.rule_cards.words import wording_of
from lab.runs.round_robin import tournament
from sim.core.errors import InputError
from sim.core.moves import KNOCK
from sim.play.open_block import OpenBlock
from sim.play.round import Round
from sim.rules import PRESETS, load_rules
from sim.strategies.roster import find_strategy

SCAT = load_rules("scat")


@cache
def scat_map():
    return knock_map(SCAT, "threshold:21", seed=3)


def planted(bars, shift=0, noise=0.0):
    """A Scat map in which knocking gains from `bars[turn - 1]`, plus `shift` for each card picked up."""
    keys = [range(1, len(bars) + 1), range(3), range(10, 31), range(16)]
    tally = pd.MultiIndex.from_product(keys, names=["turn", "clue", "score", "group"]).to_frame(index=False)
    gain = tally["score"] - np.array(bars)[tally["turn"] - 1] - shift * tally["clue"] + 0.5
    gain += np.random.default_rng(0).normal(0, noise, len(tally))
    return KnockMap(
        SCAT, 2, "expert", None, 0, tally.assign(seat=0, lead=0, positions=50, reach=1.0, gain=gain)
    )


def test_the_break_even_line_and_the_card_find_planted_bars():
    found = planted([18, 20, 23, 25, 26], shift=2)
    assert found.break_even(clue=0).to_numpy().tolist() == [
        [turn, bar, bar, bar] for turn, bar in enumerate([18, 20, 23, 25, 26], 1)
    ]
    assert found.break_even(clue=2)["score"].tolist() == [22, 24, 27, 29, 30]
    assert found.sentence(clue=0) == (
        "Against expert, while the rival has no card from the pile, knock with 20 or more on your turns "
        "1 and 2; with 25 or more on your turns 3 and 4; with 26 or more on your turn 5."
    )
    once_picked_up = replace(found, tally=found.tally.query("clue < 2"))
    assert fit_bars(once_picked_up, "score")[0][:2] == ((18, 20, 23, 25, 26), 2)
    assert fit_bars(once_picked_up, "score", one_bar=True)[0][:2] == ((22,) * 5, 2)
    assert planted([5]).sentence().endswith("knock with 10 or more on your turn 1.")
    assert planted([21, 22, 23]).sentence().endswith("knock with 23 or more on your turns 1 to 3.")
    assert "knocking gains on no turn" in planted([40]).sentence()


def test_best_hands_that_gain_by_waiting_do_not_move_the_bar():
    found = planted([21])
    found.tally.loc[found.tally["score"] > 24, "gain"] = -50
    assert found.break_even()["score"].tolist() == [21]


def test_intervals_cover_planted_values():
    found = planted([20] * 8, noise=6)
    cells, bars = found.cells(), found.break_even()
    assert 0.9 < (cells["score"] - 19.5).between(cells["low"], cells["high"]).mean() < 0.995
    assert ((bars["low"] <= 20) & (bars["high"] >= 20)).sum() >= 7
    assert (bars["low"] < bars["high"]).any()


def test_a_cell_agrees_with_both_choices_played_from_fresh_deals():
    seats, gains = [find_strategy(SCAT, spec) for spec in ("expert", "threshold:21")], []
    for seed in range(12):
        block = OpenBlock(SCAT, 2, seed, 2048)
        knocking = block.select(np.flatnonzero(block.row("halves")[:, 0] == 2 * 11))
        playing_on = knocking.copy()
        knocking.play(KNOCK)
        playing_on.play(playing_on.choose(seats[0], may_knock=False))
        gains += list(knocking.play_out(seats).edges(0) - playing_on.play_out(seats).edges(0))
    cell = scat_map().cells(seat=0).set_index(["turn", "score"]).loc[1, 11]
    assert cell["value"] == pytest.approx(np.mean(gains), abs=0.15)
    assert cell["high"] < -0.5


def test_the_map_has_hands_on_which_the_player_would_long_have_knocked():
    cells = scat_map().cells().set_index(["turn", "score"])
    assert cells.loc[(6, 29), "positions"] > 500


def test_filters_split_the_positions():
    found = scat_map()
    whole = found.cells().set_index(["turn", "score"]).loc[(3, 20), "positions"]
    for name, values in (("seat", (0, 1)), ("clue", (0, 1, 2))):
        parts = [
            found._chosen(**{"seat": None, "clue": None, "by": "score", name: value}) for value in values
        ]
        assert sum(part.query("turn == 3 and score == 20")["positions"].sum() for part in parts) == whole
    for wrong in ({"seat": 2}, {"clue": 3}, {"by": "lead"}):
        with pytest.raises(InputError):
            found.cells(**wrong)


def test_on_the_county_a_failed_knock_costs_no_more_than_any_loss():
    def gain(lives):
        cells = knock_map(SCAT, "threshold:21", lives=lives).cells()
        return cells.query("turn == 2 and 18 <= score <= 20")["value"].mean()

    # With one life, a failed knock loses the match where an ordinary loss would not.
    assert gain("0 0") > gain("1 0") + 0.02


@pytest.mark.parametrize("preset", ["golf6", "golf6-flip"])
def test_with_six_cards_only_one_side_of_a_probe_goes_out(preset):
    rules = load_rules(preset)
    seats = [find_strategy(rules, spec) for spec in ("threshold:150", "threshold:5")]
    probes = probe(rules, seats, 0, None, [1])
    assert probes
    for found in probes:
        assert (found.knocking.knockers == 0).all()
        assert (found.knocking.scores[:, 0] == found.score).all()
        assert (found.playing_on.turns > 2 * found.turn - 1).all()


@pytest.mark.parametrize(
    ("spec", "moves", "expected"),
    [
        ("card:21,25,25,25,25,0,1,0", [], "knock"),
        ("card:22,20,20,20,20,0,1,0", [], "take"),
        ("card:25,20,20,20,20,0,5,0", [], "take"),
        ("card:26,20,20,20,20,0,5,0", [], "stock"),
        ("card:31,21,31,31,31,1,9,0", ["stock", "discard 3S", "stock", "discard 2C"], "knock"),
        ("card:31,21,31,31,31,1,9,0", ["stock", "discard 3S", "take", "discard 2C"], "stock"),
    ],
)
def test_the_scat_strategy_does_what_the_card_says(spec, moves, expected):
    position = Round(SCAT, cards="AH 2C KH 7D 9C 8D 4H 3S 5S")
    for move in moves:
        position.play(move)
    assert find_strategy(SCAT, spec).move(position) == expected


@pytest.mark.parametrize(("deny", "expected"), [(0, "discard 9D"), (3, "discard 4H"), (1, "discard 9D")])
def test_the_scat_strategy_gives_up_points_to_keep_a_card_from_the_rival(deny, expected):
    # The rival takes the 10 of diamonds. The player then draws the 6 of hearts to A♥ 4♥ 9♦.
    position = Round(SCAT, cards="2C AH 3D 4H 5S 9D 10D 6H")
    for move in ("take", "discard 2C", "stock"):
        position.play(move)
    assert find_strategy(SCAT, f"card:31,31,31,31,31,0,1,{2 * deny}").move(position) == expected


@pytest.mark.parametrize(
    ("habits", "expected"),
    [("0,0,0", "swap 1"), ("1,0,0", "swap 2"), ("1,0,9", "swap 3"), ("0,12,2", "swap 3")],
    ids=["none", "deny", "deny and wait", "cover"],
)
def test_the_six_card_strategy_keeps_its_habits(habits, expected):
    # The player shows Q 9 ? and draws an ace. The rival shows a queen.
    position = Round("golf6", cards="QC QD 9C 2D 3C 3D 4C 4D 5C 5D 6C 6D 7C AS")
    for move in ["flip 1", "flip 2"] * 2 + ["stock"]:
        position.play(move)
    assert find_strategy("golf6", f"card:9,9,9,9,9,0,3,{habits},0").move(position) == expected


@pytest.mark.parametrize(
    ("bar", "by_lead", "expected"), [(7, 0, "swap 6"), (6, 0, "swap 2"), (21, 1, "swap 6"), (22, 1, "swap 2")]
)
def test_the_six_card_strategy_goes_out_at_its_bar(bar, by_lead, expected):
    # The player comes to hold K A A / A 2 ? and draws a 2. The rival shows two kings, an estimate of 28.
    position = Round("golf6", cards="KC KD AC KH QC QD QH QS JC JD JH JS 9C AD 9D AH 9H 2C 9S 2D")
    for move in ["flip 1", "flip 2"] * 2:
        position.play(move)
    for slot in (3, 4, 5):
        for move in ("stock", f"swap {slot}", "stock", "toss"):
            position.play(move)
    position.play("stock")
    assert position.view().estimate + position.view().changes[5] == 7
    spec = f"card:{bar},99,99,99,99,0,3,0,0,0,{by_lead}"
    assert find_strategy("golf6", spec).move(position) == expected


@pytest.mark.parametrize("preset", PRESETS)
def test_a_shipped_card_is_the_strategy_and_states_what_it_gives_up(preset):
    card = shipped_card(preset)
    assert find_strategy(preset, "card").arguments == card.arguments
    pair = tournament(preset, ["expert", "card"], rounds=8_000, seed=5).pairs.iloc[0]
    assert card.gives_up == pytest.approx(pair["edge"], abs=pair["high"] - pair["low"])
    page, words = card_page(card), wording_of(card)
    assert f"{card.gives_up:.2f}"[:3] in words.cost
    assert all(f"<td>{bar}</td>" in page for bars in words.bars.values() for bar in bars)


def test_stages_with_the_same_bar_share_a_row():
    card = replace(shipped_card("scat"), arguments=(19, 22, 22, 25, 31, 6, 2, 0))
    assert wording_of(card).bars == {
        "Turn 1": ["19", "25"],
        "Turns 2–3": ["22", "28"],
        "Turn 4": ["25", "30"],
        "Turn 5 on": ["never", "never"],
    }
    assert not any("picks up" in rule for rule in wording_of(card).playing)
    card = replace(shipped_card("golf6"), arguments=(-3, 0, 0, 0, 0, -2, 3, 0, 0, 0, 1))
    assert wording_of(card).bars == {"Turns 1–5": ["−3", "−5", "−7"], "Turn 6 on": ["0", "−2", "−4"]}
    card = replace(shipped_card("golf4"), arguments=(-60, 2, 2, 2, 2, 1, 3, 0, 0, 0, 0))
    assert wording_of(card).bars == {"Turn 1": ["never"] * 3, "Turn 2 on": ["2", "3", "4"]}


def test_a_derived_card_beats_the_plain_threshold_and_is_stored_beside_others(tmp_path):
    card = derive_card(SCAT, 1, scale=0.02)
    assert tournament(SCAT, [card.strategy, "threshold:25"], rounds=20_000, seed=1).pairs["low"][0] > 0
    path = tmp_path / "cards.json"
    store_card(shipped_card("golf4"), path)
    store_card(card, path)
    stored = json.loads(path.read_text())["cards"]
    assert (stored.keys(), stored["scat"]["arguments"]) == ({"golf4", "scat"}, list(card.arguments))
    path.write_text("my notes")
    with pytest.raises(InputError, match="left as it is"):
        store_card(card, path)
    assert path.read_text() == "my notes"


def test_the_card_command_writes_a_page(knocklab, tmp_path):
    path = tmp_path / "card.html"
    shown = json.loads(knocklab("card", "golf4", "--out", str(path), "--json").stdout)
    assert shown["strategy"] in path.read_text(encoding="utf-8")
    assert knocklab("card", "golf4", "--seed", "1").exit_code == 2
    assert knocklab("card", "golf4", "--out", str(tmp_path / "missing" / "card.html")).exit_code == 2


def test_no_map_or_card_asks_for_a_forbidden_knock(knocklab):
    rules = load_rules("scat", {"min_knock": 25, "first_turn_knock": False})
    found = knock_map(rules, "threshold:25")
    assert (found.tally["score"].min(), found.tally["turn"].min()) == (25, 2)
    assert "any score" not in found.sentence()
    shown = json.loads(knocklab("card", *rules.arguments(), "--json").stdout)
    assert shown["bars"] == {"Turn 1": ["never", "never"], "Turn 2 on": ["25", "27"]}


def test_a_cell_whose_positions_all_agree_still_has_a_width():
    cells = planted([20]).cells()
    assert (cells["low"] < cells["high"]).all()
