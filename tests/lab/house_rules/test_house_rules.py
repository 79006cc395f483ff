"""Options as questions, rules in words, and rule files."""

import pytest

from lab import house_rules
from lab.house_rules.rule_file import read_rule_file, write_rule_file
from sim import InputError, load_rules
from sim.rules import PRESETS


def single_changes(preset):
    options = PRESETS[preset].options
    simple = [option for option in options.values() if option.kind != "points"]
    changes = [{option.name: value} for option in simple for value in list(option.answers)[:40]]
    return [load_rules(preset, change) for change in changes]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_option_has_a_question_with_an_answer_for_each_value(preset):
    asked = {}
    for rules in single_changes(preset):
        asked |= house_rules.questions(rules)
    options = PRESETS[preset].options
    assert asked.keys() == options.keys()
    for name, option in asked.items():
        if option.kind.startswith("number"):
            gap = range(1, 10) if name == "target" else ()
            assert {*option.answers, *gap} - {"off"} == set(range(option.low, option.high + 1)), name
        words = [option.question, *(text for answer in option.answers.values() for text in answer[:2])]
        assert option.question.endswith("?")
        assert len(set(words)) == len(words)
        assert "_" not in "".join(words)


@pytest.mark.parametrize(
    ("preset", "options", "words"),
    [
        ("scat", {}, "Scat, by the usual rules."),
        (
            "scat",
            {"lives": 1, "three_of_a_kind": 30.5},
            "Scat. House rules: three of a kind scores 30½; each player starts with 1 life.",
        ),
        (
            "golf6",
            {"last_turn": True},
            "Six-card Golf. House rule: the others get a last turn after someone goes out.",
        ),
        (
            "golf6-classic",
            {"points.J": 11},
            "Six-card Golf, classic: there are no jokers; twos score −2; queens score 10. "
            "House rule: jacks score 11.",
        ),
        (
            "golf4",
            {"jokers": 0, "negative_pairs": "kept"},
            "Four-card Golf. House rule: there are no jokers.",
        ),
    ],
)
def test_the_rules_in_words(preset, options, words):
    assert house_rules.in_words(load_rules(preset, options)) == words


@pytest.mark.parametrize("preset", PRESETS)
def test_a_rule_file_gives_back_its_rules(preset, tmp_path):
    has_points = "points" in PRESETS[preset].options
    by_rank = [load_rules(preset, {"points": "2:-3,10:0,JK:5"})] if has_points else []
    for rules in single_changes(preset) + by_rank:
        (tmp_path / "house.toml").write_text(write_rule_file(rules), encoding="utf-8")
        assert read_rule_file(write_rule_file(rules).encode("utf-16")) == rules
        assert load_rules(tmp_path / "house.toml") == rules


@pytest.mark.parametrize("contents", ["{}", "preset = '{}'", "preset = 'scat'\nrules = '{}'"])
def test_an_upload_opens_no_other_file(contents, tmp_path):
    (tmp_path / "other.toml").write_text('preset = "scat"')
    with pytest.raises(InputError):
        read_rule_file(contents.format(tmp_path / "other.toml").encode())
