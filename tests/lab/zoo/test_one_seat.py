"""The Gymnasium environments, against rounds and matches played a move at a time."""

import numpy as np
import pytest

import lab
import sim
from sim import IllegalMove, InputError, Match, Round
from tests.sweeps import exhaustive_if, is_eight_or_nine

gymnasium = pytest.importorskip("gymnasium")
from gymnasium.utils.env_checker import check_env  # noqa: E402

SHORT_SCAT = {"preset": "scat", "lives": 1}
TABLES = [
    ("scat", 2, "stranger", False),
    ("golf4", 3, ["threshold", "casual"], False),
    ("golf6-flip", 2, "threshold", False),
    (SHORT_SCAT, 3, ["threshold:20", "casual"], True),
    ({"preset": "golf4", "rounds": 2}, 2, "casual", True),
    ("golf8", 2, "threshold", False),
    ("golf9", 3, "threshold", False),
    ({"preset": "golf12", "target": 70}, 2, "threshold", True),
]
each_table = pytest.mark.parametrize(
    ("rules", "players", "against", "matches"), exhaustive_if(is_eight_or_nine, TABLES), ids=str
)


def choose(observation, mask):
    """A legal move that depends on all that the agent sees."""
    legal = np.flatnonzero(mask)
    return legal[int(observation.sum()) % len(legal)]


def played_alone(rules, players, against, matches, number):
    """What the agent sees at each decision of episode `number` of seed 3, and its reward."""
    own, seen = number % players, []
    names = [against] * (players - 1) if isinstance(against, str) else against
    rivals = {
        (own + 1 + at) % players: sim.find_strategy(rules, one, players) for at, one in enumerate(names)
    }
    match = Match(rules, players, seed=3, match=number) if matches else None
    played = match.round if match else Round(rules, players, seed=3, deal=number)
    while not played.over or (match and not match.over):
        if played.over:
            played = match.next_round()
        elif (mover := match.seats[played.seat] if match else played.seat) != own:
            played.play(rivals[mover].move(played))
        else:
            seen.append([*sim.features(played.view()), *np.eye(3)[played.decision]])
            played.play(choose(np.array(seen[-1]), np.bincount(list(played.numbered_moves()))))
    if match:
        return seen, (own in match.winners) / len(match.winners)
    return seen, np.mean(np.delete(played.costs, own)) - played.costs[own]


@each_table
@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_own_checks(rules, players, against, matches):
    check_env(lab.gymnasium_env(rules, players, against=against, matches=matches))


@each_table
def test_episodes_are_the_seeds_deals_from_each_seat_in_turn(rules, players, against, matches):
    table = lab.gymnasium_env(rules, players, against=against, matches=matches)
    for number in range(players + 1):
        (observation, info), seen, over = table.reset(seed=None if number else 3), [], False
        while not over:
            assert np.array_equal(table.action_masks(), info["action_mask"])
            seen += [observation.tolist()] * info["moving"]
            observation, reward, over, _, info = table.step(choose(observation, info["action_mask"]))
            assert not info["replaced"]
            assert over or reward == 0
        assert (seen, reward) == played_alone(rules, players, against, matches, number)


def episodes_of(table, rows, steps):
    """Those that end, each as `played_alone` gives it."""
    (observations, info), going, ended = table.reset(seed=3), [[] for _ in range(rows)], []
    for _ in range(steps):
        assert observations in table.observation_space
        assert np.array_equal(observations[:, -3:].sum(axis=1), info["moving"])
        for row in np.flatnonzero(info["moving"]):
            going[row].append(observations[row].tolist())
        actions = list(map(choose, observations, info["action_mask"]))
        observations, rewards, over, _, info = table.step(actions)
        assert not rewards[~over].any()
        assert not info["moving"][over].any()
        for row in np.flatnonzero(over):
            ended.append((going[row], rewards[row]))
            going[row] = []
    return ended


@each_table
def test_a_vectors_rows_play_each_deal_once_as_it_goes_alone(rules, players, against, matches):
    # So many rows that blocks are compacted, and so many steps that rows are dealt again.
    table = lab.gymnasium_env(rules, players, against=against, matches=matches, count=200)
    ended = episodes_of(
        gymnasium.wrappers.vector.RecordEpisodeStatistics(table), 200, 260 if matches else 130
    )
    assert len(ended) > 300
    for number in (0, 101, 190, 230):
        assert ended.count(played_alone(rules, players, against, matches, number)) == 1


def test_a_round_that_ends_before_the_agent_moves_is_an_episode_too():
    seed = next(seed for seed in range(5000) if sim.Block("scat", 9, seed=seed, deals=1).over)
    table = lab.gymnasium_env("scat", 9, against="threshold")
    assert not table.reset(seed=seed)[1]["moving"]
    edge = sim.Block("scat", 9, seed=seed, deals=1).outcome().edges(0)[0]
    assert table.step(sim.STOCK)[1:3] == (edge, True)


def test_the_first_legal_move_replaces_one_that_is_not():
    tables = [lab.gymnasium_env("scat", against="threshold", count=1) for _ in range(2)]
    for table in tables:
        table.reset(seed=1)
    wrong, right = tables[0].step([6]), tables[1].step([sim.STOCK])
    assert np.array_equal(wrong[0], right[0])
    assert (wrong[-1]["replaced"][0], right[-1]["replaced"][0]) == (True, False)


def test_unseeded_resets_deal_anew_and_follow_from_the_last_seed():
    table = lab.gymnasium_env("scat", against="threshold", count=4)
    first, second, _, again = (table.reset(seed=seed)[0] for seed in (1, None, 1, None))
    assert np.array_equal(second, again)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize(
    ("count", "mistake", "message"),
    [
        (None, lambda table: table.step(0), "reset"),
        (2, lambda table: table.step([0, 0]), "reset"),
        (None, lambda table: (table.reset(seed=1), table.step(sim.KNOCK), table.step(0)), "reset"),
        (None, lambda table: (table.reset(), table.step(7)), "from 0 to 6, not 7"),
        (2, lambda table: (table.reset(), table.step([0, -1])), "from 0 to 6"),
        (2, lambda table: (table.reset(), table.step([0.0, 1.0])), "whole number"),
        (2, lambda table: (table.reset(), table.step(0)), r"shape \(2,\) here, not \(\)"),
        (2, lambda table: table.reset(seed=-1), "seed"),
        (2, lambda table: table.reset(options={"reset_mask": [True, False]}), "no options"),
        (0, None, "count must be"),
    ],
)
def test_mistakes_are_named(count, mistake, message):
    with pytest.raises((InputError, IllegalMove), match=message):
        mistake(lab.gymnasium_env("scat", against="threshold", count=count))
