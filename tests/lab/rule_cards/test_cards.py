"""Finding, fitting, keeping and showing a table's card."""

import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import lab
from lab.rule_cards import finding, fitting
from lab.rule_cards.card import RIVALS
from lab.rule_cards.finding import ready_card
from sim import UNKNOWN, Round
from sim.core.errors import InputError
from sim.rules import PRESETS, load_rules
from sim.strategies.roster import find_strategy

ROOT = Path(__file__).parents[3]
RELEASED_FILE = ROOT / "tests" / "fixtures" / "rule-cards-format-1.json"
RELEASED_KEYS = {"strategy", "gives_up", "ci", "rounds", "seed", "clue", "steps", "bars", "rules"}
STRICT = {"preset": "scat", "min_knock": 25, "first_turn_knock": False}


@pytest.fixture
def fits(monkeypatch, tmp_path):
    """Makes fits small and keeps them apart from real ones. It lists the tables fitted."""
    tables, fit_card = [], partial(fitting.fit_card, scale=0.02)
    monkeypatch.setattr(fitting, "fit_card", lambda *table: tables.append(table) or fit_card(*table))
    monkeypatch.setattr(finding, "cache_folder", lambda: tmp_path)
    return tables


def share(card, rival, matches=3000):
    seats = [card.strategy, *[rival] * (card.players - 1)]
    result = lab.tournament(card.rule_set, seats, players=card.players, matches=matches, seed=77)
    return result.standings.set_index("strategy").loc[card.strategy]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_table_of_a_preset_has_a_short_card_that_beats_any_threshold(preset):
    for players in range(2, PRESETS[preset].max_players + 1):
        assert find_strategy(preset, "card", players).arguments == ready_card(preset, players).arguments
        for against in ("casual", "good"):
            card = ready_card(preset, players, against)
            assert (card.players, card.against) == (players, RIVALS[against])
            assert card.threshold_share_ci[0] > 1 / players
            assert len(card.rules) <= 6
            assert len(card.bars) <= 5
            assert max(len(rule.split()) for rule in card.rules) <= 50


@pytest.mark.parametrize(("preset", "players"), [("scat", 5), ("golf4", 2), ("golf6-flip", 3)])
def test_a_shipped_card_is_worth_what_it_says(preset, players):
    card = lab.rule_card(preset, players)
    rivals = {"casual": card.match_share, f"threshold:{card.toughest_threshold}": card.threshold_share}
    for rival, stated in rivals.items():
        found = share(card, rival)
        assert stated == pytest.approx(found.win_rate, abs=found.win_high - found.win_low)
    assert f"wins {100 * card.match_share:.0f} matches in 100" in card.worth
    assert f"where {100 / players:.0f} is an even share" in card.worth


def test_a_shipped_card_is_shown_without_the_compiler():
    command = [sys.executable, "-X", "importtime", "-m", "lab.cli", "card", "golf6", "--players", "4"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, encoding="utf-8")
    assert "For 4 players, against casual rivals." in shown.stdout
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert not imported & {"numba", "llvmlite", "pandas"}


def test_a_fitted_card_heeds_the_house_rules_and_is_kept(fits, tmp_path):
    done = []
    card = lab.rule_card(STRICT, 3, progress=done.append)
    assert done == sorted(done)
    assert done[-1] == 1
    assert card.bars["Turn 1"] == ["never", "never"]
    assert all(cell == "never" or int(cell[:2]) >= 25 for cells in card.bars.values() for cell in cells)
    assert "at least 25" in card.made_for
    assert share(card, "threshold:26").win_low > 1 / 3
    assert (lab.rule_card(STRICT, 3), len(fits)) == (card, 1)
    assert ready_card(STRICT, 4) is ready_card(STRICT, 3, "good") is ready_card(STRICT, 3, seed=1) is None

    (kept,) = (tmp_path / "cards").iterdir()
    whole = kept.read_bytes()
    for damaged in (b"", b"{}", whole[:-9], whole[:40] + bytes([whole[40] ^ 1]) + whole[41:]):
        kept.write_bytes(damaged)
        assert ready_card(STRICT, 3) is None
    assert (lab.rule_card(STRICT, 3), len(fits)) == (card, 2)


def test_a_fit_finds_the_one_count_that_beats_a_rival_who_never_knocks():
    costly = {"failed_knock": "double", "failed_knock_points": 9, "four_alike": -12, "negative_pairs": "kept"}
    rules = load_rules("golf4", costly | {"points": {"J": 20, "Q": 20}, "pair_once": True})
    card = fitting.fit_card(rules, 2, find_strategy(rules, "casual"), 0, lambda done: None, scale=0.2)
    assert card["threshold_share_ci"][0] > 0.5


def test_the_command_and_python_give_the_same_card(knocklab, tmp_path):
    page = tmp_path / "card.html"
    shown = knocklab("card", "golf4", "--players", 3, "--against", "Good", "--out", page, "--json").stdout
    shown, card = json.loads(shown), lab.rule_card("golf4", 3, against="lookahead")
    assert shown.keys() >= RELEASED_KEYS | {"players", "against", "match_share", "match_share_ci"}
    assert shown == json.loads(json.dumps({key: getattr(card, key) for key in shown}))
    for html in (page.read_text(encoding="utf-8"), card._repr_html_()):
        assert all(words in html for words in (card.headline, card.worth, card.rules[0]))
        assert all(f"<td>{cell}</td>" in html for cells in card.bars.values() for cell in cells)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--players", 7], "2 to 6"),
        (["--against", "casul"], "Did you mean 'casual'"),
        (["--out", "missing/card.html"], "no folder"),
        (["--derive", "--store", ROOT / "README.md"], "left as it is"),
    ],
)
def test_bad_input_is_refused_before_any_fit(knocklab, fits, arguments, message):
    shown = knocklab("card", "golf4", *arguments)
    assert (shown.exit_code, fits) == (2, [])
    assert message in " ".join(shown.stderr.split())


def test_the_experts_notice_stays_on_a_card(knocklab, fits, tmp_path):
    rules, page = load_rules("golf4", {"points": {"7": 25, "8": -10, "9": 25}}), tmp_path / "card.html"
    notice = find_strategy(rules, "expert").notice
    shown = knocklab("card", *rules.arguments(), "--json", "--out", page)
    assert json.loads(shown.stdout)["notices"] == [notice]
    assert notice[:25] in shown.stderr
    assert notice[:25] in page.read_text(encoding="utf-8")
    assert lab.rule_card("golf4").notices == []


def test_a_released_file_of_cards_keeps_its_cards_and_their_meaning(knocklab, tmp_path):
    path, released = tmp_path / "cards.json", json.loads(RELEASED_FILE.read_text())["cards"]
    path.write_bytes(RELEASED_FILE.read_bytes())
    for players in (2, 3, 2):
        assert knocklab("card", "scat", "--players", players, "--store", path).exit_code == 0
    stored = json.loads(path.read_text())
    assert (stored["format"], stored["cards"]) == (2, released)
    assert [card["players"] for card in stored["tables"]] == [2, 3]
    for preset, card in released.items():
        player = find_strategy(preset, "card").with_arguments(card["arguments"])
        by_name = find_strategy(preset, f"card:first={card['arguments'][0]}")
        assert (player.strategy.draw, player.arguments) == (by_name.strategy.draw, by_name.arguments)


def test_a_released_parameter_can_still_be_swept():
    swept = lab.sweep("scat", "card", against="threshold", over={"shift": [0, 6]}, rounds=200, seed=1)
    assert (swept.best["first"], swept.best["shift"]) in ((21, 0), (21, 6))


def test_a_card_refuses_a_round_of_another_game():
    with pytest.raises(InputError, match="for scat"):
        lab.rule_card("scat").says(Round("golf4", seed=1))


def test_a_toss_is_put_down_to_going_out_only_where_the_count_would_be_too_high():
    card, blamed = lab.rule_card("golf6-classic"), 0
    for deal in range(40):
        position = Round("golf6-classic", seed=1, deal=deal)
        while not position.over:
            if limit := re.search(r"going out above (\d+)", card.says(position)):
                view, blamed = position.view(), blamed + 1
                assert view.estimate + view.changes[view.layout.index(UNKNOWN)] > int(limit[1])
            position.play(card.move(position))
    assert blamed
