"""A seed gives the tallies that it gave in the first release."""

import hashlib

import pytest

import lab

# `expert` may grow stronger, so it is not among them.
ENTRANTS = ["random", "threshold", "rising", "lookahead"]
CARDS = {
    "scat": "card:21,21,21,21,21,6,8,9",
    "golf4": "card:7,7,7,7,7,-3,9,0,6,0,0",
    "golf6": "card:-16,-16,-16,-16,-16,12,6,1,2,11,1",
    "golf6-classic": "card:-9,-9,-9,-9,-9,9,5,1,3,3,1",
    "golf6-flip": "card:-1,-1,-1,-1,-1,-1,5,1,0,4,1",
}


def digest(preset):
    found, entrants = hashlib.sha256(), [*ENTRANTS, CARDS[preset]]
    for players in (2, 4):
        for size in ({"rounds": 400}, {"matches": 40}):
            arrays = lab.tournament(preset, entrants, players=players, seed=7, **size).tally.to_arrays()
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
