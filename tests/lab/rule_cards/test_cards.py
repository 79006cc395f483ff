"""Finding, fitting, keeping and showing a table's card."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import lab
from lab.rule_cards import finding, fitting, worth
from lab.rule_cards.finding import ready_card
from sim import Round
from sim.core.errors import InputError
from sim.rules import PRESETS, load_rules
from sim.strategies.cards.files import load_card
from sim.strategies.roster import find_strategy

ROOT = Path(__file__).parents[3]
RELEASED_KEYS = {"strategy", "gives_up", "ci", "rounds", "seed", "clue", "steps", "bars", "rules"}
STRICT = {"preset": "scat", "min_knock": 25, "first_turn_knock": False}


@pytest.fixture
def fits(monkeypatch, tmp_path):
    """Makes fits small and keeps them apart from real ones. It lists the tables fitted."""
    tables, fit_card = [], partial(fitting.fit_card, scale=0.04)
    monkeypatch.setattr(worth, "measure_card", partial(worth.measure_card, scale=0.04))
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
        card = ready_card(preset, players)
        assert (card.players, card.against) == (players, "stranger")
        assert find_strategy(preset, "card", players).spec == card.strategy
        assert card.threshold_share_ci[0] > 1 / players
        assert len(card.rules) <= 6
        assert len(card.bars) <= 6
        assert max(len(rule.split()) for rule in card.rules) <= 60


@pytest.mark.parametrize("players", [2, 4])
def test_a_card_does_not_break_up_30_to_keep_a_card_from_its_rival(players):
    position = Round("scat", cards="JC 5D KC 6C 10S 3C 2D 10C 4D 7C QS")
    for move in (
        "stock",
        "discard 10S",
        "take",
        "discard 3C",
        "stock",
        "discard 4D",
        "stock",
        "discard 5D",
        "stock",
    ):
        position.play(move)
    assert (sorted(position.hands[0]), position.drawn) == (["10C", "JC", "KC"], "QS")
    assert lab.rule_card("scat", players).move(position) == "discard QS"


@pytest.mark.parametrize(("preset", "players"), [("scat", 5), ("golf4", 2), ("golf6-flip", 3)])
def test_a_shipped_card_is_worth_what_it_says(preset, players):
    card = lab.rule_card(preset, players)
    rivals = {"stranger": card.match_share, f"threshold:{card.toughest_threshold}": card.threshold_share}
    rivals |= {each.against: each.match_share for each in card.misjudged}
    for rival, stated in rivals.items():
        found = share(card, rival)
        assert stated == pytest.approx(found.win_rate, abs=1.2 * (found.win_high - found.win_low))
    assert f"wins {100 * card.match_share:.0f} matches in 100" in card.worth
    assert f"where {100 / players:.0f} is an even share" in card.worth


def test_a_shipped_card_is_shown_without_the_compiler():
    command = [sys.executable, "-X", "importtime", "-m", "lab.cli", "card", "golf6", "--players", "4"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, encoding="utf-8")
    assert "For 4 players, against three strangers." in shown.stdout
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert not imported & {"numba", "llvmlite", "pandas"}


def test_a_fitted_card_heeds_the_house_rules_and_is_kept(fits, tmp_path):
    done = []
    card = lab.rule_card(STRICT, 3, progress=done.append)
    assert done == sorted(done)
    assert done[-1] == 1
    assert card.bars["Turn 1"] == ["never"] * len(card.steps)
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


def test_a_fit_finds_how_to_beat_the_very_rival_and_says_what_misjudging_them_costs(fits):
    card = lab.rule_card("scat", against="casual:4,10")
    assert card.match_share > 0.82
    assert [each.against for each in card.misjudged] == ["stranger", "hasty", "patient"]
    assert card.misjudged[0].match_share < lab.rule_card("scat").match_share - 0.04
    assert f"{100 * card.misjudged[2].match_share:.0f} against a patient player" in card.worth


def test_each_seat_may_have_a_rival_of_its_own(knocklab, fits):
    asked = ["card", "golf4", "--players", 3, "--against", "Good", "--against", "threshold:9", "--json"]
    shown = json.loads(knocklab(*asked).stdout)
    assert shown["against"] == ["lookahead", "threshold:9"]
    assert "against a good player and “Knock on 9 or less”" in shown["made_for"]
    assert ready_card("golf4", 3, ["good", "threshold:9"]).strategy == shown["strategy"]
    assert ready_card("golf4", 3, ["threshold:9", "good"]) is None


def test_a_written_card_is_the_tables_and_is_never_written_over_once_edited(knocklab, tmp_path):
    path = tmp_path / "mine.toml"
    for players in (2, 4):
        assert knocklab("card", "scat", "--players", players, "--out", path).exit_code == 0
        assert load_card(path) == lab.rule_card("scat", players).words.card
    path.write_text(
        edited := path.read_text(encoding="utf-8").replace("turn = ", "stock = ", 1), encoding="utf-8"
    )
    assert knocklab("card", "scat", "--out", path).exit_code == 2
    assert path.read_text(encoding="utf-8") == edited


def test_the_command_and_python_give_the_same_card(knocklab, tmp_path):
    page = tmp_path / "card.html"
    shown = knocklab("card", "golf4", "--players", 3, "--out", page, "--json").stdout
    shown, card = json.loads(shown), lab.rule_card("golf4", 3)
    assert shown.keys() >= RELEASED_KEYS | {"players", "against", "match_share", "match_share_ci"}
    plain = shown.keys() - {"card", "misjudged"}
    assert {key: shown[key] for key in plain} == json.loads(
        json.dumps({key: getattr(card, key) for key in plain})
    )
    for html in (page.read_text(encoding="utf-8"), card._repr_html_()):
        assert all(words in html for words in (card.headline, card.worth, card.rules[0]))
        assert all(f"<td>{cell}</td>" in html for cells in card.bars.values() for cell in cells)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--players", 7], "2 to 6"),
        (["--against", "casul"], "Did you mean 'casual'"),
        (["--out", "missing/card.html"], "no folder"),
        (["--derive", "--out", ROOT / "pyproject.toml"], "left as it is"),
        (["--derive", "--try", ROOT / "pyproject.toml"], "must name its game"),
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


def test_a_card_refuses_a_round_of_another_game():
    with pytest.raises(InputError, match="for scat"):
        lab.rule_card("scat").says(Round("golf4", seed=1))
