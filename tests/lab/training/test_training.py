"""Self-play, its checkpoints, and counter-strategies."""

import json
from dataclasses import replace

import numpy as np
import pytest

import lab
from lab.games.golf.training import Training, golf_chances
from lab.games.scat.training import scat_chances
from lab.training import course
from lab.training.experience import Choices
from lab.training.game_training import MatchSoFar
from lab.training.model import Model
from sim import find_strategy, load_rules
from sim.core.errors import InputError
from sim.core.paths import data_folder
from sim.play.open_block import OpenBlock
from sim.strategies.expert.policy import load_policy, with_table_fixed
from sim.strategies.expert.wiring import Wiring

OUTPUTS = 22


@pytest.mark.parametrize("table_inputs", [0, 3])
def test_the_gradient_is_the_slope_of_the_outputs(table_inputs):
    random = np.random.default_rng(1)
    model = Model.fresh(5, (16, 8), OUTPUTS, random).for_any_table(table_inputs)
    features = random.integers(-30, 30, (8, 5 + table_inputs)).astype(np.int8)
    slope = random.normal(0, 0.01, (8, OUTPUTS)).astype(np.float32)
    before = (model.forward(features)[-1] * slope).sum()
    gradient = model.gradient(model.forward(features), slope)
    model.weights += 1e-2 * gradient
    assert (model.forward(features)[-1] * slope).sum() - before == pytest.approx(
        1e-2 * gradient @ gradient, rel=0.02
    )


def test_the_slope_at_a_head_that_weighs_traits():
    random, wiring = np.random.default_rng(1), Wiring(choices=3, traits=4)
    choices = Choices(wiring, random.integers(0, 9, (5, wiring.first_input)).astype(np.int8))
    head, step = random.normal(0, 1, (2, 5, 4)).astype(np.float32)
    slope = random.normal(0, 1, (3, 5)).astype(np.float32)
    slope -= slope.mean(axis=0)  # as that of any chances, which do not heed the level of the scores
    moved = ((choices.preferences(head + step) - choices.preferences(head)) * slope).sum()
    assert (choices.slope_at_head(slope) * step).sum() == pytest.approx(moved, rel=1e-3)


def test_fixing_the_table_keeps_the_outputs():
    random = np.random.default_rng(3)
    model, table = Model.fresh(5, (16, 8), OUTPUTS, random).for_any_table(3), np.array([16, -8, 0], np.int8)
    model.weights += random.normal(0, 0.1, len(model.weights))
    features = random.integers(-30, 30, (8, 5)).astype(np.int8)
    whole = model.forward(np.hstack([features, np.tile(table, (8, 1))]))[-1]
    assert np.allclose(Model(with_table_fixed(model.layers, table)).forward(features)[-1], whole, atol=1e-5)


def test_an_idle_neuron_starts_again_without_changing_any_output():
    random = np.random.default_rng(3)
    model, features = Model.fresh(5, (16, 8), OUTPUTS, random), random.integers(-16, 16, (200, 5), np.int8)
    model.layers[1][-1, 2] = -1000
    *_, idle, before = model.forward(features)
    model.revive(features, random)
    *_, revived, after = model.forward(features)
    assert not idle[:, 2].any()
    assert revived[:, 2].any()
    assert after == pytest.approx(before, abs=1e-3)


def test_training_for_any_table_is_the_same_on_any_number_of_threads(tmp_path):
    one, three = (
        lab.train("scat", tmp_path / f"{n}.npz", rounds=1, any_table=True, threads=n) for n in (1, 3)
    )
    assert load_policy(one).digest == load_policy(three).digest
    assert find_strategy({"preset": "scat", "min_knock": 25}, str(one), 7).notice is None


def test_training_starts_from_experts_policy_unless_told_otherwise(tmp_path):
    for start, ahead in ((None, True), ("none", False)):
        policy = lab.train("scat", tmp_path / f"{start}.npz", rounds=1, start=start)
        result = lab.tournament("scat", [str(policy), "threshold"], rounds=4000, seed=1)
        assert (result.pairs.low[0] > 0) == ahead


def test_a_grown_model_gives_the_same_outputs():
    random = np.random.default_rng(2)
    model, features = (
        Model.fresh(5, (16, 8), OUTPUTS, random),
        random.integers(-30, 30, (8, 9)).astype(np.int8),
    )
    grown = Model.grown(model.layers, 9, 4, random)
    assert np.allclose(grown.forward(features)[-1], model.forward(features[:, :5])[-1], atol=1e-6)


def test_chances_of_winning_a_match():
    # Two losses to go against one: only losing twice running fails.
    to_go = np.array([[2, 1], [3, 3], [1, 0]])
    assert scat_chances(to_go, np.ones(2))[:, 0] == pytest.approx([0.75, 0.5, 1], abs=0.01)
    # Where a quarter of all lives lost are one's own.
    assert scat_chances(to_go, np.array([0.2, 0.6]))[:, 0] == pytest.approx([15 / 16, 0.896, 1], abs=0.01)
    assert golf_chances(np.array([[10, 10, 30]]), 0, np.ones(3), 7)[0] == pytest.approx([0.5, 0.5, 0])
    assert golf_chances(np.array([[16, 10]]), 2, np.array([5, 8]), 7)[0] == pytest.approx([0.5, 0.5])


def test_a_match_to_a_target_is_decided_by_reaching_it_and_the_lead_is_worth_having():
    rules = load_rules("golf12")
    outcome = replace(
        OpenBlock(rules, 2, 1, 4).outcome(),
        standing_after=np.array([[90, 99], [90, 100], [95, 95], [95, 95]]),
        knockers=np.array([1, 1, 0, 1]),
    )
    stakes, _ = Training(rules).stakes(MatchSoFar(np.full((4, 2), 80), 98, np.ones(2)), outcome)
    ahead, won, leading, following = stakes[:, 0]
    assert following < 0 < leading < ahead < won / 2
    totals, _ = Training(rules).some_standings(3, 500, np.random.default_rng(1))
    assert totals.max() == 99


@pytest.mark.parametrize("preset", ["golf6", "golf12"])
def test_further_showdowns_deal_only_cards_that_nobody_has_seen(preset):
    rules = load_rules(preset)
    block, player = OpenBlock(rules, 3, 1, 50), find_strategy(rules, "threshold", 3)
    while block.turn < 12:
        block.play(player)
    hidden, hands = block.row("known") == -1, block.row("hand").copy()
    for _ in Training(rules).showdowns(block, np.random.default_rng(1)):
        again = block.row("hand")
        assert np.array_equal(again[~hidden], hands[~hidden])
        assert np.mean(again[hidden] == hands[hidden]) < 0.2
        for lane in range(block.lanes):
            ranks = [rules.deck.rank_of(card) for card in again[lane][hidden[lane]]]
            unseen = block.position(lane).view().unseen
            assert (np.bincount(ranks, minlength=len(unseen)) <= unseen).all()


def test_self_play_learns_under_house_rules(tmp_path):
    rules = {"preset": "scat", "min_knock": 21}
    policy = lab.train(rules, tmp_path / "house.npz", rounds="120k", start="none")
    result = lab.tournament(rules, [str(policy), "threshold:25"], rounds=40_000, seed=1)
    assert not result.notices
    assert result.pairs.low[0] > 0
    assert "--set min_knock=21" in load_policy(policy).command


def test_a_stopped_run_resumes_to_the_same_policy(tmp_path, monkeypatch):
    def stop_midway(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(course, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    out, seen = tmp_path / "stopped.npz", []
    with pytest.raises(KeyboardInterrupt):
        lab.train("scat", out, rounds=18_000, progress=stop_midway)
    with pytest.raises(InputError, match="unfinished `knocklab train scat"):
        lab.train("scat", out, rounds=18_000, seed=2)
    lab.train("scat", out, rounds=18_000, progress=lambda done, total: seen.append(done))
    assert seen == [18_000]
    assert (
        load_policy(out).digest
        == load_policy(lab.train("scat", tmp_path / "whole.npz", rounds=18_000)).digest
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["stopped.npz", "whole.npz"]


def test_the_train_command_goes_on_from_a_policy_and_replaces_no_file(knocklab, tmp_path):
    start, out = data_folder() / "policies/golf4-2.npz", tmp_path / "three.npz"
    words = ["train", "golf4", "--players", 3, "--rounds", 1, "--start", start, "--out", out]
    assert json.loads(knocklab(*words, "--json").stdout)["policy"] == str(out)
    assert load_policy(out).players == 3
    assert "exists already" in knocklab(*words).stderr
    assert "ends in .npz" in knocklab("train", "scat", "--out", tmp_path / "policy").stderr
    assert "plays golf4" in knocklab("train", "scat", "--start", start, "--out", tmp_path / "x.npz").stderr
    assert "Cannot write" in knocklab("train", "scat", "--out", tmp_path / "nowhere/x.npz").stderr


def test_exploit_finds_more_than_expert_gains(knocklab):
    found = json.loads(
        knocklab("exploit", "scat", "threshold:25", "--rounds", "300k", "--seed", 1, "--json").stdout
    )
    expert = lab.tournament("scat", ["expert", "threshold:25"], rounds=100_000, seed=1)
    assert found["bound"] == "lower"
    assert expert.pairs.high[0] < found["ci"][0] < found["gain"] < found["ci"][1]


def test_a_seed_decides_an_exploit():
    first, second = (lab.exploit("scat", "random", players=3, rounds=1, seed=5) for _ in range(2))
    assert first == second
    assert "lower bound" in repr(first)
