import dataclasses
import pickle
from collections import Counter

import pytest

from sim.core.cards import RANK_NAMES, card_name
from sim.core.errors import InputError
from sim.rules import PRESETS, load_rules, rules_from_json
from tests.reference import rules as reference
from tests.sim.variants import VARIANTS, label


@pytest.mark.parametrize("variant", VARIANTS, ids=label)
def test_rules_match_the_reference_and_survive_storage(variant):
    rules = load_rules(variant)
    expected = reference.read_rules(variant)
    found = {name: getattr(rules, name) for name in ("game", "jokers", *rules.options)}
    if rules.deck.numbered:
        assert found.pop("jokers") == 0
        found["numbers"] = Counter(int(card_name(face)) for face in rules.deck.faces)
    if "points" in found:
        found["points"] = dict(zip(RANK_NAMES, found["points"], strict=True))
    assert found == {name: None if value == "off" else value for name, value in expected.items()}
    assert rules_from_json(rules.to_json()) == rules == pickle.loads(pickle.dumps(rules))
    assert load_rules(rules) == rules


def test_the_variants_change_every_option_of_every_game():
    changed = {(rules.game, name) for rules in map(load_rules, VARIANTS) for name in rules.changes()}
    assert changed == {(rules.game, name) for rules in PRESETS.values() for name in rules.options}


def test_only_changes_are_stored():
    assert load_rules("scat", {"lives": 3}).to_json() == "scat"
    changed = load_rules("golf6", {"points": {"J": 10, "Q": 20}})
    assert changed.to_json() == {"preset": "golf6", "points": {"J": 10}}


@pytest.mark.parametrize(
    "options",
    [{"points": {"jack": "3", "T": 0}}, {"points.J": "3", "Points.10": 0.0}, {"points": "{J=3, 10=0}"}],
)
def test_points_change_only_the_ranks_they_name(options):
    assert load_rules("golf6-classic", options).points == (-2, 3, 4, 5, 6, 7, 8, 9, 0, 3, 10, 0, 1, -2)


def test_four_alike_at_zero_is_not_off():
    assert load_rules("golf4", {"four_alike": 0}).four_alike == 0
    assert load_rules("golf4", {"four_alike": " OFF"}).four_alike is None


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("skat", {}, "Did you mean 'scat'"),
        ("31", {}, "Did you mean 'scat'"),
        ("Thirty one", {}, "Did you mean 'scat'"),
        ("blitz", {}, "Did you mean 'scat'"),
        ("Six-card Golf", {}, "Did you mean 'golf6'"),
        ("4 card golf", {}, "Did you mean 'golf4'"),
        ("scat", {"live": 2}, "Did you mean 'lives'"),
        ("scat", {"jokers": 0}, "scat has no option 'jokers'"),
        ("golf4", {"opening_flips": 0}, "belongs to golf6"),
        ("golf6", {"pair_once": True}, "belongs to golf4"),
        ("golf6", {"pairs": "rows_and_columns"}, "Choose from: columns, none"),
        ("scat", {"lives": 0}, "from 1 to 9, not 0"),
        ("scat", {"lives": True}, "not true"),
        ("scat", {"lives": 2.5}, "whole number"),
        ("scat", {"lives": float("nan")}, "whole number"),
        ("scat", {"lives": 2, "LIVES": 3}, "twice"),
        ("scat", {"three_of_a_kind": 31}, "0, 30, 30.5"),
        ("scat", {"three_of_a_kind": False}, "0, 30, 30.5"),
        ("scat", {"county": "maybe"}, "true or false"),
        ("golf4", {"points": {"J": 26}}, "points.J .* -10 to 25"),
        ("golf4", {"points": {"X": 1}}, "not a rank"),
        ("golf4", {"points": {"T": 1, "10": 2}}, "rank 10 twice"),
        ("golf4", {"points": 5}, "must name ranks"),
        ({"lives": 2}, {}, "need the key 'preset'"),
        ("missing.toml", {}, "missing.toml: Cannot read"),
        (7, {}, "must be a preset"),
        (dataclasses.replace(PRESETS["scat"], lives=99), {}, "from 1 to 9"),
    ],
)
def test_bad_rules_are_explained(spec, options, message):
    with pytest.raises(InputError, match=message):
        load_rules(spec, options)


@pytest.mark.parametrize(("preset", "most"), [("scat", 9), ("golf4", 6), ("golf6", 6)])
def test_table_sizes(preset, most):
    assert PRESETS[preset].check_players(most) == most
    for players in (1, most + 1):
        with pytest.raises(InputError, match=f"2 to {most} players"):
            PRESETS[preset].check_players(players)


def test_stored_rules_never_open_a_file(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text('preset = "scat"')
    assert load_rules(str(path)) == PRESETS["scat"]
    for stored in (str(path), {"preset": str(path)}):
        with pytest.raises(InputError, match="Unknown preset"):
            rules_from_json(stored)
