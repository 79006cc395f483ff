import json

import pytest

import lab

# Ann could have made 31 with the Q♥, but threw the ace. She never saw Bo's cards.
NOTED = {
    "rules": {"preset": "scat", "lives": 1, "county": False},
    "cards": "AH ? KH ? 2C ? QH",
    "moves": ["take", "discard AH"],
    "context": {"names": ["Ann", "Bo"], "strategies": [None, "mine.py"]},
}
LONGER = NOTED | {"moves": [*NOTED["moves"], "knock"]}


def test_the_command_and_the_call_grade_alike(knocklab):
    found = json.loads(knocklab("review", "-", "--name", "Ann", "--json", input=json.dumps(NOTED)).stdout)
    took, threw = found["decisions"]
    assert took == {
        "round": 1,
        "turn": 1,
        "move": "take",
        "best": "take",
        "cost": 0,
        "ci": [0, 0],
        "grade": "fine",
    }
    assert (threw["move"], threw["best"], threw["grade"]) == ("discard AH", "discard 2C", "blunder")
    assert 0.05 < threw["ci"][0] < threw["cost"] < threw["ci"][1]
    assert "your rival for a stranger" in found["notes"][1]
    review = lab.review([NOTED])
    assert review.to_json() == found
    assert list(review.to_frame()["grade"]) == ["fine", "blunder"]
    assert "2 decisions: 1 fine, 0 ungraded, 0 slips, 0 mistakes and 1 blunder." in repr(review)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--name", "Bo"], "In round 1 the record has ? for a card that Bo saw"),
        (["--name", "Anne"], "Ann"),
        (["--seat", "0", "--against", "hasty", "--against", "patient"], "has 1 rival, but 2 were named"),
    ],
)
def test_what_cannot_be_reviewed_is_refused(knocklab, flags, cause):
    ran = knocklab("review", "-", *flags, input=json.dumps(LONGER))
    assert (ran.exit_code, cause in ran.stderr) == (2, True)


def test_replay_names_no_card_that_the_record_does_not(knocklab):
    record = NOTED | {"cards": NOTED["cards"] + " ?", "moves": [*NOTED["moves"], "stock"]}
    shown = knocklab("replay", "-", input=json.dumps(record)).stdout
    assert "took the Q♥ and discarded the A♥" in shown
    assert "seat 1 is to discard." in shown
