"""A seed gives the tallies that it gave in the first release."""

import hashlib

import pytest

import lab

# `expert` and `card` may grow stronger, so they are not among them.
ENTRANTS = ["random", "threshold", "rising", "lookahead"]


def digest(preset, entrants=ENTRANTS):
    found = hashlib.sha256()
    for players in (2, 4):
        for size in ({"rounds": 400}, {"matches": 40}):
            arrays = lab.tournament(preset, entrants, players=players, seed=7, **size).tally.to_arrays()
            found.update(b"".join(arrays[name].astype("<i8").tobytes() for name in sorted(arrays)))
    return found.hexdigest()[:16]


@pytest.mark.parametrize(
    ("preset", "released"),
    [
        ("scat", "d65ce9e6fd5021bd"),
        ("golf4", "a7cd339de800564a"),
        ("golf6", "88c19f6bc6559c64"),
        ("golf6-classic", "9e1e42b911f907dd"),
        ("golf6-flip", "18766249d4c9739d"),
    ],
)
def test_the_tallies_of_a_preset_are_as_released(preset, released):
    assert digest(preset) == released


@pytest.mark.parametrize(
    ("preset", "released"),
    [
        ("scat", "62e7f2b592a44b49"),
        ("golf4", "631488eeb262636d"),
        ("golf6", "ade924586b112fc6"),
        ("golf6-flip", "d97a0824a745948b"),
    ],
)
def test_casual_without_habits_plays_as_released(preset, released):
    assert digest(preset, ["casual", "casual:4,10", "casual:-10,0", "casual:10,50"]) == released
