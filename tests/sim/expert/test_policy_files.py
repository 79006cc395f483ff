"""Policy files of every format. Those in the fixtures, and their moves, are from release 0.1.0."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sim.core.errors import InputError
from sim.core.paths import data_folder
from sim.play.round import Round
from sim.rules import PRESETS, load_rules
from sim.strategies.expert.player import policy_player
from sim.strategies.expert.policy import load_policy
from sim.strategies.expert.table_inputs import table_column, table_input_names
from sim.strategies.roster import find_strategy

RELEASED = Path(__file__).parents[2] / "fixtures/policies"
ROUNDS = [json.loads(line) for line in (RELEASED / "moves.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("name", sorted({one["policy"] for one in ROUNDS}))
def test_a_released_file_makes_the_same_moves_and_so_does_a_copy_in_todays_format(name, tmp_path):
    load_policy(RELEASED / name).save(tmp_path / name)
    for expected in (one for one in ROUNDS if one["policy"] == name):
        rules, players = expected["rules"], expected["players"]
        stored, copy = (find_strategy(rules, str(folder / name), players) for folder in (RELEASED, tmp_path))
        assert stored.source_hash == expected["sha256"]
        played = Round(rules, players, seed=expected["seed"])
        for move in expected["moves"].split(","):
            assert stored.move(played) == copy.move(played) == move
            played.play(move)


@pytest.mark.parametrize(
    ("rules", "players", "released"),
    [
        ("scat", 2, "2-a17e1c1da919f3fb"),
        ("scat", 5, "2-a17e1c1da919f3fb-a69d58d7cc1e1acf-9730966b52219c0a-75e5a58562af5340"),
        ("golf6", 3, "2-50123f64eb52fd0f"),
    ],
)
def test_stored_runs_still_know_the_expert(rules, players, released):
    assert find_strategy(rules, "expert", players).source_hash == released


def test_a_policy_that_lacks_an_input_plays_as_before_and_says_what_it_has_not_met():
    whole = load_policy(RELEASED / "scat-any.npz")
    assert whole.table_inputs[-1] == "discard_taken"
    layers = tuple(np.delete(layer, -2, axis=0) for layer in whole.layers)
    older = replace(whole, layers=layers, table_inputs=whole.table_inputs[:-1])
    rules = load_rules("scat", {"min_knock": 20})
    assert older.at_table(rules, 5).digest == whole.at_table(rules, 5).digest
    assert policy_player(older, rules, 5, "mine").notice is None
    notice = policy_player(older, rules.with_options({"discard_taken": True}), 5, "mine").notice
    assert notice.startswith("mine was not trained for discard_taken=true,")


@pytest.mark.parametrize("preset", [name for name, rules in PRESETS.items() if rules.hand_size <= 6])
def test_inputs_that_no_released_policy_has_are_0_at_the_presets(preset):
    rules = PRESETS[preset]
    later = set(table_input_names(rules)) - set(load_policy(RELEASED / f"{rules.game}-any.npz").table_inputs)
    assert not table_column(rules, 4, list(later)).any()


def about(**changes):
    return np.frombuffer(
        json.dumps({"format": 3, "rules": "scat", "players": 2} | changes).encode(), np.uint8
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"about": about(format=4)}, "format 4"),
        ({"about": about(format=2, table_inputs=18)}, "do not make a network"),
        ({"about": about(table_inputs="many")}, "not a list of names"),
        ({"about": about(table_inputs=["wild_cards"])}, "does not know, 'wild_cards'. Upgrade"),
        ({"about": about(table_inputs=[[]])}, "does not know"),
        ({"about": about(features="psychic")}, "does not know, 'psychic'"),
        ({"about": about(rules="golf4")}, "inputs of a golf4 policy"),
        (
            {"about": about(players=3), "layer0_for_2": np.zeros((85, 96), np.float32)},
            "do not make a network",
        ),
        ({"about": np.array([print], object)}, "damaged"),
        ({"layer1": np.zeros((3, 3), np.float32)}, "do not make a network"),
        ({"layer0": np.zeros((3, 96), np.float32)}, "inputs of a scat policy"),
        ({"layer1": np.full((97, 64), 1e6, np.float32)}, "weights are too large"),
        ({"more": np.zeros(2**20)}, "at most 4 MB"),
    ],
)
def test_a_bad_policy_file_is_refused(tmp_path, changes, message):
    with np.load(data_folder() / "policies/scat-2.npz") as stored:
        np.savez_compressed(tmp_path / "bad.npz", **dict(stored) | changes)
    with pytest.raises(InputError, match=message):
        find_strategy("scat", str(tmp_path / "bad.npz"))
