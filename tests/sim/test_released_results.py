"""A seed gives the tallies that it gave in the first release."""

import hashlib

import pytest

import lab

# `expert` may grow stronger, so it is not among them.
ENTRANTS = ["random", "threshold", "rising", "lookahead", "card"]


def digest(preset):
    found = hashlib.sha256()
    for players in (2, 4):
        for size in ({"rounds": 400}, {"matches": 40}):
            arrays = lab.tournament(preset, ENTRANTS, players=players, seed=7, **size).tally.to_arrays()
            found.update(b"".join(arrays[name].astype("<i8").tobytes() for name in sorted(arrays)))
    return found.hexdigest()[:16]


@pytest.mark.parametrize(
    ("preset", "released"),
    [
        ("scat", "7092e2c6319b3c73"),
        ("golf4", "06ae9f3ec90bcb59"),
        ("golf6", "261eca8fb5e037c4"),
        ("golf6-classic", "ededa9e4469d0dff"),
        ("golf6-flip", "30ef1131980ead71"),
    ],
)
def test_the_tallies_of_a_preset_are_as_released(preset, released):
    assert digest(preset) == released
