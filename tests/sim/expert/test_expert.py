"""The shipped policies, their files, and the network in whole numbers."""

import json

import numpy as np
import pytest

import lab
from lab.training.experience import read_columns
from lab.training.model import Model
from sim.core.errors import InputError
from sim.core.moves import MOST_MOVES
from sim.core.paths import data_folder
from sim.games.network_inputs import NO_OUTPUT
from sim.play.block import Block
from sim.play.round import Round
from sim.rules import PRESETS, load_rules
from sim.strategies.expert.features import column_of
from sim.strategies.expert.network import CEILING, LARGEST_INPUT, LARGEST_SUM, LARGEST_WEIGHT
from sim.strategies.expert.player import nearest_policy
from sim.strategies.expert.policy import load_policy
from sim.strategies.roster import find_strategy

FILES = sorted((data_folder() / "policies").glob("*.npz"))
TABLES = [("scat", 3), *((preset, players) for preset in PRESETS for players in (2, 4))]


@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_expert_has_a_policy_that_fits_and_beats_lookahead(preset, players):
    result = lab.tournament(
        preset, ["expert"] + ["lookahead"] * (players - 1), players=players, rounds=40_000, seed=8
    )
    assert not result.notices
    assert (result.pairs.query("a == 'expert'").low > 0).all()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_shipped_policy_says_what_made_it_and_no_sum_in_it_can_overflow(path):
    policy = load_policy(path)
    assert path.stem == f"{policy.rules.preset}-{policy.players}"
    assert policy.command.startswith(f"knocklab train {policy.rules.preset} --players {policy.players} ")
    first, *later = policy.network.hidden + policy.network.heads
    for layer, largest in [(first, LARGEST_INPUT), *((layer, CEILING) for layer in later)]:
        assert np.abs(layer.weights).max() <= LARGEST_WEIGHT
        assert (np.abs(layer.weights).sum(axis=1) * largest + np.abs(layer.biases)).max() <= LARGEST_SUM


@pytest.mark.parametrize("preset", ["scat", "golf6"])
def test_rounding_the_network_changes_few_moves(preset):
    block, player = Block(PRESETS[preset], 2, 2, 1000), find_strategy(preset, "expert")
    model, same = Model(player.policies[2].layers), []
    for _ in range(14):
        lanes = np.flatnonzero(block.moving)
        columns = read_columns(block, False, lanes)
        outputs = model.forward(columns[:, MOST_MOVES:])[-1][:, block.decision * MOST_MOVES :][:, :MOST_MOVES]
        best = np.where(columns[:, :MOST_MOVES] == NO_OUTPUT, -np.inf, outputs).argmax(axis=1)
        same += (block.play(player)[lanes] == columns[np.arange(len(lanes)), best]).tolist()
    assert np.mean(same) > 0.98


@pytest.mark.parametrize("preset", ["scat", "golf4"])
def test_finer_features_extend_the_experts_and_show_nothing_hidden(preset):
    played, player = Round(preset, 3, seed=6), find_strategy(preset, "expert", 3)
    while not played.over:
        decision, other = played.decision, played.redeal(played.seat, 1)
        coarse, finer = (column_of(player.game, played.view(), decision, fine) for fine in (False, True))
        assert len(finer) > len(coarse)
        assert np.array_equal(finer[: len(coarse)], coarse)
        assert np.array_equal(column_of(player.game, other.view(), decision, True), finer)
        played.play(player.move(played))


def test_from_behind_it_wins_more_matches_than_if_it_played_only_for_the_round():
    def wins(sees_totals, seed):
        block = Block(PRESETS["golf4"], 2, seed, 2048, standing=[60, 50])
        while not block.over:
            block.state["in_match"] = sees_totals or block.seat == 1
            block.play(player)
        block.state["in_match"] = True
        return block.outcome().wins_match[:, 0].astype(int)

    player = find_strategy("golf4", "expert")
    gains = np.concatenate([wins(True, seed) - wins(False, seed) for seed in range(4)])
    assert gains.mean() > 3 * gains.std() / len(gains) ** 0.5


def test_other_rules_get_the_nearest_policy_and_a_notice():
    rules = load_rules("golf6-classic", {"failed_knock_points": 10})
    assert nearest_policy(rules, 2).rules == PRESETS["golf6-classic"]
    assert "as it learned for golf6-classic with 2" in find_strategy(rules, "expert").notice
    assert "9 players" in find_strategy("scat", "expert", 9).notice
    assert find_strategy(load_rules("scat", {"lives": 2}), "expert").notice is None


def about(**changes):
    return np.frombuffer(
        json.dumps({"format": 1, "rules": "scat", "players": 2} | changes).encode(), np.uint8
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"about": about(format=2)}, "format 2"),
        ({"about": about(rules="golf4")}, "plays golf4"),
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
