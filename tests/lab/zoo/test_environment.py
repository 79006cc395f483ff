"""The PettingZoo environment."""

import numpy as np
import pytest

import lab
from sim import IllegalMove, find_strategy
from sim.play.match import Match
from sim.play.round import Round
from tests.sweeps import exhaustive_if, is_eight_or_nine

checks = pytest.importorskip("pettingzoo.test")
TABLES = [("scat", 2), ("scat", 5), ("golf4", 3), ("golf6", 2), ("golf6-flip", 4), ("golf8", 2), ("golf9", 3)]
FLIPS = {"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True, "decks": 2, "four_alike": -20}
TABLES += [
    (FLIPS, 5),
    ({"preset": "golf4", "decks": 2, "pairs": "anywhere", "pair_once": True, "failed_knock": "worst"}, 3),
    ({"preset": "scat", "knocker_needs": "highest", "discard_taken": True}, 3),
]


# PettingZoo exempts its own card games, by name, from its advice against observations with a mask.
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize(
    ("rules", "players", "matches"),
    [
        *exhaustive_if(is_eight_or_nine, [(*table, False) for table in TABLES]),
        ({"preset": "scat", "lives": 1}, 3, True),
        ({"preset": "golf4", "rounds": 2}, 2, True),
        ({"preset": "golf12", "target": 70}, 2, True),
    ],
)
def test_it_passes_pettingzoos_own_tests(rules, players, matches):
    checks.api_test(lab.pettingzoo_env(rules, players, matches=matches), num_cycles=60)
    checks.seed_test(lambda: lab.pettingzoo_env(rules, players, matches=matches), num_cycles=30)


def follow(table, rounds, player):
    """Make the player's moves in both, and return each agent's reward."""
    for played, seats in rounds:
        while not played.over:
            assert table.agent_selection == f"player_{seats[played.seat]}"
            assert np.flatnonzero(table.last()[0]["action_mask"]).tolist() == list(played.numbered_moves())
            table.step(player.choose(played))
            played.play(player.move(played))
    assert all(table.terminations.values())
    return list(table.rewards.values())


def test_a_reward_is_the_edge_in_the_seeds_next_deal():
    table, played = lab.pettingzoo_env("golf4", 3), Round("golf4", 3, seed=5, deal=1)
    table.reset(seed=5)
    table.reset()
    rewards = follow(table, [(played, range(3))], find_strategy("golf4", "threshold:20"))
    first, second, third = played.result()["scores"]
    assert rewards[0] == (second + third) / 2 - first != 0
    assert sum(rewards) == 0


@pytest.mark.parametrize("rules", ["scat", {"preset": "golf12", "target": 40}], ids=str)
def test_a_match_rewards_its_winner(rules):
    table, match = lab.pettingzoo_env(rules, 3, matches=True), Match(rules, 3, seed=2)

    def rounds():
        yield match.round, match.seats
        while not match.over:
            yield match.next_round(), match.seats

    table.reset(seed=2)
    rewards = follow(table, rounds(), find_strategy(rules, "threshold:20"))
    assert rewards == [player in match.winners for player in range(3)]


def test_a_waiting_agent_learns_nothing_of_a_draw():
    table = lab.pettingzoo_env("scat")
    table.reset(seed=1)
    before = table.observe("player_1")
    table.step(0)
    assert np.array_equal(table.observe("player_1")["observation"], before["observation"])
    assert not table.observe("player_1")["action_mask"].any()


@pytest.mark.parametrize("action", [5, -1, 0.5, None])
def test_an_illegal_action_is_refused(action):
    table = lab.pettingzoo_env("scat", render_mode="ansi")
    table.reset(seed=1)
    before = table.render()
    with pytest.raises(IllegalMove, match="Legal: stock"):
        table.step(action)
    assert table.render() == before


def test_house_rules_add_moves_and_leave_the_spaces_as_they_are():
    table, usual = lab.pettingzoo_env(FLIPS), lab.pettingzoo_env("golf6")
    assert table.observation_space("player_0") == usual.observation_space("player_0")
    assert table.action_space("player_0").n == 7
    table.reset(seed=1)
    seen = []
    # A flip of the third card as a whole turn; then a draw, a toss and a pass.
    for action in (3, 2, 0, 6, 6):
        observed = table.last()[0]
        assert observed["action_mask"][action]
        seen.append((table.agent_selection[-1], observed["observation"][-3:].argmax()))
        table.step(action)
    assert seen == [("0", 0), ("0", 2), ("1", 0), ("1", 1), ("1", 2)]
    assert np.flatnonzero(table.last()[0]["action_mask"]).tolist() == [0, 1, 3]
