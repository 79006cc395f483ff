"""Training against given rivals, and counter-strategies for matches."""

import json
from dataclasses import replace

import numpy as np
import pytest

import lab
from lab.training import course
from lab.training.learning import Plan, _seating
from lab.training.measuring import match_share
from sim import InputError, find_strategy, load_rules
from sim.strategies.expert.player import nearest_policy
from sim.strategies.expert.policy import load_policy
from sim.strategies.rivals import find_rivals

SCAT = load_rules("scat")


def test_a_reply_wins_more_matches_than_expert(knocklab, tmp_path):
    words = ["train", "scat", "--against", "casual:4,10", "--rounds", "60k", "--out", tmp_path / "reply.npz"]
    found = json.loads(knocklab(*words, "--json").stdout)
    assert found["against"] == "casual:4,10"
    assert found["expert_share_ci"][1] < found["match_share_ci"][0] < found["match_share"]
    assert "--against casual:4,10" in load_policy(found["policy"]).command


def test_training_that_does_harm_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "RATE_AGAINST_RIVALS", 0.5)
    policy = load_policy(lab.train("scat", tmp_path / "wild.npz", players=3, rounds=1, against="threshold"))
    for size in (2, 3):
        assert all(map(np.array_equal, policy.layers_for(size), nearest_policy(SCAT, size).layers))


def test_each_size_of_table_learns_and_a_stopped_run_resumes_to_the_same_policy(tmp_path, monkeypatch):
    def stop_at(share):
        def stop(done, total):
            if done >= share * total:
                raise KeyboardInterrupt

        return stop

    monkeypatch.setattr(course, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(course, "is_better", lambda *_: True)
    table = {"players": 3, "rounds": 24_000, "against": ["threshold:20", "mix:threshold:12@1+threshold:28@1"]}
    for share in (0.25, 0.5, 0.75):
        with pytest.raises(KeyboardInterrupt):
            lab.train("scat", tmp_path / "stopped.npz", **table, progress=stop_at(share))
    stopped = load_policy(lab.train("scat", tmp_path / "stopped.npz", **table))
    assert stopped.digest == load_policy(lab.train("scat", tmp_path / "whole.npz", **table, threads=1)).digest
    player = find_strategy("scat", str(tmp_path / "whole.npz"), 3)
    assert player.notice is None
    for size in (2, 3):
        assert np.array_equal(player.policies[size].layers[0], stopped.layers_for(size)[0])
        assert not np.array_equal(stopped.layers_for(size)[0], nearest_policy(SCAT, size).layers[0])
    assert not np.array_equal(stopped.layers_for(2)[0], stopped.layers[0])


def test_rivals_sit_in_their_order_from_the_left_at_every_size():
    plan, random = Plan(SCAT, 4, 1, 1, 0, 0, tuple("ABC"), usual_costs=(0, 1, 2, 3)), np.random.default_rng(1)
    seats, costs = _seating(plan, 1, random)
    assert (seats, costs.tolist()) == (["C", None, "A", "B"], [3, 0, 1, 2])
    of_three = {tuple(_seating(replace(plan, players=3), 0, random)[0]) for _ in range(30)}
    assert of_three == {(None, "A", "B"), (None, "A", "C"), (None, "B", "C")}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--against", "casual", "--against", "random"], "1 rival, but 2 were named"),
        (["--against", "casual", "--any-table"], "takes no rivals"),
        (["--against", "casul"], "Did you mean 'casual'"),
    ],
)
def test_rivals_that_cannot_be_are_refused(knocklab, tmp_path, words, message):
    ran = knocklab("train", "scat", *words, "--out", tmp_path / "reply.npz")
    assert (ran.exit_code, message in " ".join(ran.stderr.split())) == (2, True)
    assert not list(tmp_path.iterdir())


def test_a_file_in_the_checkpoints_place_is_left_alone(tmp_path):
    (tmp_path / "reply.checkpoint").write_text("my notes")
    with pytest.raises(InputError, match="left as it is"):
        lab.train("scat", tmp_path / "reply.npz", rounds=1)


def test_a_counter_strategy_for_matches_is_kept_and_wins_what_was_said(knocklab, tmp_path):
    out = tmp_path / "counter.npz"
    words = ["exploit", "scat", "threshold:25", "--players", 3, "--matches", 1536, "--rounds", 1, "--seed", 2]
    found = json.loads(knocklab(*words, "--out", out, "--json").stdout)
    assert (found["matches"], found["policy"]) == (1536, str(out))
    share = match_share(str(out), SCAT, find_rivals(SCAT, "threshold:25", 3), 2, 1, None)
    assert [found["gain"], *found["ci"]] == pytest.approx(np.subtract(share[:3], 1 / 3))
    assert found["ci"][0] > 0
    assert "exists already" in knocklab(*words, "--out", out).stderr
    again = lab.exploit("scat", str(out), players=3, matches=3, seed=1)
    assert "where an even share is 33.3%" in repr(again)
