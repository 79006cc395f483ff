import pytest

from lab.strategy_names import description, full_name, kind_name, rivals_in_words
from sim.rules import PRESETS
from sim.strategies.roster import built_in


@pytest.mark.parametrize(
    ("preset", "label", "expected"),
    [
        ("scat", "threshold", "Knock on 25 (threshold)"),
        ("scat", "threshold:31", "Never knock (threshold:31)"),
        ("scat", "rising:20,0", "Knock on 20 (rising:20,0)"),
        ("golf4", "rising", "Knock on 10, then 2½ lower a turn (rising)"),
        ("golf6", "threshold:-3#2", "Go out on −3 or less, no. 2 (threshold:-3#2)"),
        ("scat", "mine.py:threshold", "mine.py:threshold"),
    ],
)
def test_the_plain_name_comes_first(preset, label, expected):
    assert full_name(PRESETS[preset], label) == expected


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_every_built_in_strategy_has_plain_words(rules):
    for name, strategy in built_in(rules).items():
        assert kind_name(name) != name
        assert description(rules, name, strategy) != strategy.description


@pytest.mark.parametrize(
    ("specs", "expected"),
    [
        ("expert", "an expert player"),
        ("stranger hasty stranger", "two strangers and a hasty player"),
        ("Aunt_Ann=mix:hasty@1 threshold:28 threshold:28", "Aunt Ann and two who play like “Knock on 28”"),
    ],
)
def test_rivals_are_named_as_at_a_table(specs, expected):
    assert rivals_in_words(PRESETS["scat"], specs.split()) == expected
