"""The shipped policies, their files, and the network in whole numbers."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import lab
from lab.training.model import Model
from lab.training.tables import some_table
from sim.core.errors import InputError
from sim.core.paths import data_folder
from sim.games.network_inputs import NO_OUTPUT
from sim.games.registry import game_of
from sim.play.move_scores import read_columns
from sim.play.open_block import OpenBlock
from sim.play.round import Round
from sim.rules import PRESETS, load_rules
from sim.strategies.expert import shipped
from sim.strategies.expert.features import column_of
from sim.strategies.expert.network import CEILING, LARGEST_INPUT, LARGEST_SUM, LARGEST_WEIGHT
from sim.strategies.expert.player import nearest_policy
from sim.strategies.expert.policy import load_policy
from sim.strategies.expert.table_inputs import table_input_names
from sim.strategies.roster import find_strategy
from tests.sim.redeal import redeal
from tests.sweeps import exhaustive, exhaustive_if, is_costly_table

FILES = sorted((data_folder() / "policies").glob("*.npz"))
WITH_REFLEXES = [path for path in FILES if shipped.has_reflexes(load_policy(path))]
TABLES = [("scat", 3), *((preset, players) for preset in PRESETS for players in (2, 4))]
TABLES += [
    ({"preset": "scat", "failed_knock_lives": 1}, 2),
    ({"preset": "scat", "knocker_needs": "highest", "discard_taken": True}, 5),
    ({"preset": "golf4", "failed_knock_points": 10}, 2),
    ({"preset": "golf4", "decks": 2, "pairs": "anywhere", "failed_knock": "double"}, 5),
    (
        {
            "preset": "golf6-classic",
            "jokers": 2,
            "points": {"JK": -5},
            "last_turn": True,
            "failed_knock_points": 10,
        },
        4,
    ),
]
FLIPS_FOR_THREE = {"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True}, 3


@pytest.mark.parametrize(
    ("preset", "players"), [*exhaustive_if(is_costly_table, TABLES), *exhaustive(FLIPS_FOR_THREE)]
)
def test_expert_has_a_policy_that_fits_and_beats_lookahead(preset, players):
    rounds = 40_000 if load_rules(preset).hand_size <= 6 else 6000  # Wide layouts take longer, and gain more.
    result = lab.tournament(
        preset, ["expert"] + ["lookahead"] * (players - 1), players=players, rounds=rounds, seed=8
    )
    assert not result.notices
    assert (result.pairs.query("a == 'expert'").low > 0).all()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_shipped_policy_says_what_made_it_and_no_sum_in_it_can_overflow(path):
    policy = load_policy(path)
    size, flag = (
        ("any", "--any-table") if policy.table_inputs else (policy.players, f"--players {policy.players}")
    )
    assert path.stem == f"{policy.rules.preset}-{'penalty' if 'teach_penalties' in policy.command else size}"
    assert policy.command.startswith(f"knocklab train {policy.rules.preset} {flag} ")
    network = policy.at_table(policy.rules, 5).network
    first, *later = network.hidden + network.heads
    for layer, largest in [(first, LARGEST_INPUT), *((layer, CEILING) for layer in later)]:
        assert np.abs(layer.weights).max() <= LARGEST_WEIGHT
        assert (np.abs(layer.weights).sum(axis=1) * largest + np.abs(layer.biases)).max() <= LARGEST_SUM


@pytest.mark.parametrize("path", WITH_REFLEXES, ids=lambda path: path.stem)
def test_a_shipped_policy_has_reflexes_that_were_fitted_to_it(path):
    with np.load(shipped.reflex_file(path)) as reflexes:
        assert reflexes["of_policy"] == load_policy(path).digest


@pytest.mark.parametrize(
    ("preset", "name", "least"),
    [("scat", "scat-2.npz", 0.99), ("golf6", "golf6-2.npz", 0.98), ("scat", "expert", 0.97)],
)
def test_rounding_the_network_and_trusting_reflexes_change_few_moves(preset, name, least):
    spec = name if name == "expert" else str(data_folder() / "policies" / name)
    block, player = OpenBlock(PRESETS[preset], 2, 2, 1000), find_strategy(preset, spec)
    model, wiring, same = Model(player.policies[2].layers), player.policies[2].wiring, []
    for _ in range(14):
        lanes = np.flatnonzero(block.moving)
        columns = read_columns(block, "usual", lanes)
        outputs = model.forward(wiring.inputs_in(columns))[-1][:, wiring.head(block.decision)]
        best = np.where(wiring.moves_in(columns) == NO_OUTPUT, -np.inf, outputs).argmax(axis=1)
        same += (block.play(player)[lanes] == columns[np.arange(len(lanes)), best]).tolist()
    assert np.mean(same) > least
    assert bool(player.policies[2].network.reflexes) == (name == "expert")


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf9"])
def test_finer_features_extend_the_experts_and_show_nothing_hidden(preset):
    played, player = Round(preset, 3, seed=6), find_strategy(preset, "expert", 3)
    while not played.over:
        decision, other = played.decision, redeal(played, played.seat, 1)
        coarse, finer = (column_of(player.game, played.view(), decision, kind) for kind in ("usual", "finer"))
        assert len(finer) > len(coarse)
        assert np.array_equal(finer[: len(coarse)], coarse)
        assert np.array_equal(column_of(player.game, other.view(), decision, "finer"), finer)
        played.play(player.move(played))


def test_from_behind_it_wins_more_matches_than_if_it_played_only_for_the_round():
    def wins(sees_totals, seed):
        block = OpenBlock(PRESETS["golf4"], 2, seed, 2048, standing=[60, 50])
        while not block.over:
            block.state["in_match"] = sees_totals or block.seat == 1
            block.play(player)
        block.state["in_match"] = True
        return block.outcome().wins_match[:, 0].astype(int)

    player = find_strategy("golf4", "expert")
    gains = np.concatenate([wins(True, seed) - wins(False, seed) for seed in range(4)])
    assert gains.mean() > 3 * gains.std() / len(gains) ** 0.5


@pytest.mark.parametrize(
    ("points", "unusual"),
    [
        ({"JK": -5, "2": -2, "J": 0, "Q": 13, "5": -5}, None),
        ({"K": 13}, "K at 13"),
        ({"5": -5, "7": 0}, "5 at -5, 7 at 0"),
        ({"JK": -6}, "JK at -6"),
        ({"J": 25}, "J at 25"),
    ],
)
def test_only_unusual_card_values_get_a_notice(points, unusual):
    notice = find_strategy(load_rules("golf4", {"points": points, "decks": 2}), "expert", 5).notice
    assert notice is None if unusual is None else f"not trained for these card values ({unusual})" in notice


@pytest.mark.parametrize("game", ["scat", "golf4", "golf6", "golf8", "golf9", "golf12"])
def test_training_draws_every_size_and_option_and_nothing_that_gets_a_notice(game):
    tables = [some_table(PRESETS[game], np.random.default_rng(seed)) for seed in range(400)]
    assert {players for _, players in tables} == set(range(2, PRESETS[game].max_players + 1))
    changed = {name for rules, _ in tables for name in rules.changes()}
    assert changed == {name for name, option in PRESETS[game].options.items() if not option.of_match}
    unusual = game_of(PRESETS[game]).unusual_rules
    assert not any(unusual and unusual(rules) for rules, _ in tables)
    for policy in map(load_policy, (data_folder() / "policies").glob(f"{game}-[ap]*.npz")):
        assert set(policy.table_inputs) == set(table_input_names(PRESETS[game]))


def test_every_shipped_file_plays_somewhere():
    tables = [(rules, players) for rules in PRESETS.values() for players in range(2, 6)]
    tables += [(load_rules(game, {"failed_knock_points": 10}), 2) for game in shipped.WITH_PENALTY_POLICY]
    assert {shipped.shipped_for(*table).command for table in tables} == {
        load_policy(path).command for path in FILES
    }


@pytest.mark.parametrize("lost", ["golf4-2.npz", "reflexes/golf4-2.npz"])
def test_a_shipped_file_that_is_missing_is_an_error(lost, tmp_path, monkeypatch):
    shutil.copytree(data_folder() / "policies", tmp_path / "policies")
    (tmp_path / "policies" / lost).unlink()
    monkeypatch.setattr(shipped, "data_folder", lambda: tmp_path)
    with pytest.raises(InputError, match=f"{lost}, which is missing. Install"):
        shipped.shipped_for(PRESETS["golf4"], 2)


def test_a_preset_keeps_its_own_policy_whatever_the_length_of_the_match():
    assert nearest_policy(load_rules("scat", {"lives": 9}), 2).command.startswith(
        "knocklab train scat --players 2"
    )
    assert "--any-table" in nearest_policy(load_rules("scat"), 5).command


@pytest.mark.parametrize(
    ("preset", "standing"),
    [("scat", [9, 0]), ("golf4", [20, 50]), ("golf6", [20, 150]), *exhaustive(("golf9", [20, 200]))],
)
def test_in_a_decided_match_it_plays_as_in_a_single_round(preset, standing):
    seats = [find_strategy(preset, "expert")] * 2
    alone, decided = (
        OpenBlock(PRESETS[preset], 2, 1, 500, standing=one).play_out(seats) for one in (None, standing)
    )
    assert np.array_equal(alone.costs, decided.costs)


def test_its_matches_against_itself_do_not_stall():
    result = lab.tournament("golf4", ["expert"] * 2, matches=1000, seed=1)
    assert result.turn_limit_rounds < result.rounds / 1000


def test_a_stored_run_of_the_released_expert_opens_and_is_not_continued(tmp_path):
    folder = shutil.copytree(
        Path(__file__).parents[2] / "fixtures/stored-run-of-first-expert", tmp_path / "run"
    )
    assert lab.open_run(folder).labels == ("expert", "threshold")
    with pytest.raises(InputError, match="expert"):
        lab.tournament("scat", ["expert", "threshold"], rounds=200, seed=1, out=folder)
    assert lab.open_run(folder).rounds == 100
