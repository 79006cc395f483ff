import json

import numpy as np
import pytest

import lab
from lab.sweeps.trials import Trial, could_be_best
from lab.tournaments.intervals import Estimate


@pytest.fixture(scope="module")
def swept():
    return lab.sweep("scat", against="threshold:25", rounds=20_000, seed=1)


def test_each_point_is_the_edge_that_a_tournament_finds(swept):
    point = swept.curve.set_index("limit").loc[21]
    pair = lab.tournament("scat", ["threshold:21", "threshold:25"], rounds=20_000, seed=1).pairs.iloc[0]
    assert list(point[["value", "low", "high"]]) == pytest.approx(list(pair[["edge", "low", "high"]]))
    assert swept.curve["value"].max() == swept.curve[swept.curve["best"]]["value"].item()


def test_the_winner_is_confirmed_on_other_deals(swept):
    confirmation = swept.to_json()["confirmation"]
    assert confirmation["seed"] != swept.seed
    again = lab.tournament(
        "scat", [swept.winner, swept.against], rounds=confirmation["rounds"], seed=confirmation["seed"]
    )
    assert swept.confirmed.value == pytest.approx(again.pairs["edge"].item())
    assert f"{swept.confirmed.value:.3f}" in swept.sentence


@pytest.mark.parametrize("unit", ["rounds", "matches"])
def test_a_larger_table_agrees_with_a_tournament(unit):
    table = {"players": 3, "seed": 2, unit: 3000}
    found = lab.sweep("golf4", against="threshold:12", over={"limit": [4]}, **table)
    result = lab.tournament("golf4", ["threshold:4", "threshold:12", "threshold:12"], **table)
    own = result.standings.set_index("strategy").loc["threshold:4"]
    rivals = (result.standings["mean"].sum() - own["mean"]) / 2
    expected = own["win_rate"] if unit == "matches" else rivals - own["mean"]
    (trial,) = found.tuning.trials.values()
    assert trial.estimate.value == pytest.approx(expected)
    assert np.average(trial.groups, weights=trial.group_sets) == pytest.approx(expected)


def test_several_parameters_are_tuned_together():
    found = lab.sweep("scat", "rising", against="threshold:25", rounds=4000, seed=3)
    usual = lab.sweep(
        "scat", "rising", against="threshold:25", rounds=4000, seed=3, over={next(iter(found.best)): None}
    )
    assert list(found.curve.columns[: len(found.best)]) == list(found.best)
    assert len(usual.curve.columns) < len(found.curve.columns)
    assert found.confirmed.low > 0


def test_contenders_hold_the_truly_best_in_nineteen_sweeps_of_twenty():
    random, truth, kept, sizes = np.random.default_rng(5), np.array([0.01] + [0] * 9 + [-2] * 5), 0, []
    for _ in range(400):
        groups = truth[:, None] + random.normal(size=(15, 31)) + 10 * random.normal(size=31)
        trials = [Trial(Estimate(row.mean(), 0, 0, 0), row, np.full(31, 100), 200, 0.5, 0) for row in groups]
        contenders = could_be_best(trials)
        kept += contenders[0]
        sizes.append(sum(contenders[10:]))
    assert kept >= 380
    assert np.mean(sizes) < 0.1


def test_no_threshold_beats_the_equilibrium(swept):
    replies = swept.replies()
    edges = replies.grid.pivot(index="own", columns="rival", values="value")
    assert np.allclose(edges, -edges.T)
    assert (edges @ replies.equilibrium.set_index("own")["share"]).max() < 1e-9
    best = replies.grid[replies.grid["best_reply"]].set_index("rival")["own"]
    assert best.sort_index().to_dict() == edges.idxmax().to_dict()


def test_knocks_are_the_candidates_and_a_better_hand_holds_more_often(swept):
    knocks = swept.knocks()
    opening = knocks[knocks["turn"] == 1].set_index("score")
    assert opening.loc[16, "high"] < opening.loc[20, "low"] < opening.loc[28, "low"]
    assert knocks[knocks["knocks"] < 30]["thin"].all()


def test_a_cheaper_failure_lowers_the_best_threshold(swept):
    best = swept.across("failed_knock_lives").set_index("failed_knock_lives")["best"]
    assert best[1] < best[2]
    assert list(swept.across("players", [2, 5])["players"]) == [2, 5]


def test_the_command_gives_the_same_data_on_any_threads(swept, knocklab):
    done = knocklab(
        "sweep", "scat", "--against", "threshold:25", "--rounds", "20k", "--seed", 1, "--threads", 1, "--json"
    )
    assert json.loads(done.stdout) | {"seconds": 0} == swept.to_json() | {"seconds": 0}


def test_the_command_prints_every_part_for_a_person(knocklab):
    flags = [
        "--over",
        "limit=20..26:3,29",
        "--rounds",
        2000,
        "--replies",
        "--knocks",
        "--across",
        "tied_knocker",
    ]
    printed = knocklab("sweep", "scat", *flags).stdout
    assert "4 candidates" in printed
    assert all(
        part in printed for part in ("fresh deals", "Best replies", "Knocks that held", "By tied_knocker")
    )


@pytest.mark.parametrize(
    ("strategy", "over"),
    [
        ("threshold", {"limit": [10, 20, 30]}),
        ("threshold", None),
        ("rising", None),
        ("rising", {"start": "0..30"}),
    ],
)
def test_no_candidate_knocks_below_the_minimum(strategy, over):
    rules = {"preset": "scat", "min_knock": 30}
    found = lab.sweep(rules, strategy, against="threshold:25", over=over, rounds=2000, seed=1)
    assert min(point[0] for point in found.tuning.trials) == 30
    assert any("raised" in notice for notice in found.notices) == bool(over)
    assert ("every setting tried did just as well" in found.sentence) == (strategy == "rising" and not over)


@pytest.mark.parametrize(
    ("rules", "limit", "words"),
    [
        ("scat", 31, "wait for a rival to knock"),
        ("scat", 0, "knock at the first chance"),
        ("scat", 30, "scores 30 or more"),
        ("golf4", -60, "wait for a rival to knock"),
        ("golf4", -7, "wait for a rival to knock"),
        ("golf4", 150, "knock at the first chance"),
    ],
)
def test_an_extreme_threshold_is_put_as_a_rule_that_can_be_followed(rules, limit, words):
    assert words in lab.sweep(rules, against="threshold", over={"limit": limit}, rounds=2000, seed=1).sentence


def test_the_smallest_sweep_claims_nothing():
    found = lab.sweep("scat", rounds=1, seed=1)
    assert found.curve["contender"].all()
    assert "cannot tell" in found.verdict


def test_a_small_sweep_covers_the_gap_to_the_runner_up():
    def sweep(rounds, seed):
        return lab.sweep("scat", against="threshold:25", over={"limit": [22, 23]}, rounds=rounds, seed=seed)

    truth = sweep(400_000, 0).curve.set_index("limit")["value"].diff()[23]
    covered = []
    for found in (sweep(20, seed) for seed in range(60)):
        lead = found.tuning.lead if found.best["limit"] == 23 else -found.tuning.lead
        assert lead.low < lead.value < lead.high
        covered.append(lead.low <= truth <= lead.high)
    assert sum(covered) >= 55


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["random"], "no parameters"),
        (["--over", "limt"], "limit"),
        (["--over", "limit=20..40"], "31"),
        (["--over", "limit=28..20"], "no values"),
        (["--over", "limit=high"], "18..28"),
        (["--over", "limit=20..25:0"], "step"),
        (["--rounds", 5, "--matches", 5], "not both"),
        (["--across", "lives"], "matches"),
        (["--across", "player"], "players"),
        (["rising", "--replies"], "one parameter"),
    ],
)
def test_bad_input_is_refused_with_its_cause(knocklab, flags, cause):
    done = knocklab("sweep", "scat", *flags)
    assert done.exit_code == 2
    assert cause in done.stderr


def test_each_rival_keeps_the_seat_that_it_was_named_for(knocklab):
    # A rival who throws at random feeds the next player, so it matters on which side it sits.
    def swept(*rivals):
        flags = [part for rival in rivals for part in ("--against", rival)]
        size = ["--over", "limit=25", "--players", 3, "--rounds", "30k", "--seed", 1]
        return knocklab("sweep", "scat", *flags, *size, "--json")

    feeder = "casual:-10,50"
    fed, unfed = (
        json.loads(swept(*order).stdout) for order in (["threshold:25", feeder], [feeder, "threshold:25"])
    )
    assert fed["against"] == ["threshold:25", feeder]
    assert fed["confirmation"]["ci"][0] > unfed["confirmation"]["ci"][1]
    assert json.loads(swept("casual").stdout)["against"] == "casual"
    assert "but 3 were named" in swept("casual", "casual", "casual").stderr


def test_rivals_for_each_seat_cannot_move_to_another_table_but_a_mix_can():
    asked = {"over": {"limit": [21, 25]}, "players": 3, "rounds": 300, "seed": 1}
    with pytest.raises(lab.InputError, match="name one for all"):
        lab.sweep("scat", against=["casual", "rising"], **asked).across("players")
    assert list(lab.sweep("scat", against="hasty", **asked).across("players", [2, 4])["players"]) == [2, 4]


def test_the_habits_of_casual_are_swept_only_when_named():
    assert list(lab.sweep("scat", "casual", rounds=20, seed=1).tuning.swept) == ["nerve", "slips"]
    assert len(lab.sweep("scat", "casual", over={"watch": None}, rounds=20, seed=1).curve) == 5
