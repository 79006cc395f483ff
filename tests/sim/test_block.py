"""`sim.Block`, the batched environment, against rounds played a move at a time."""

import numpy as np
import pytest

import lab
import sim
from sim import KNOCK, STOCK, TAKE, Block, IllegalMove, InputError, Round
from sim.games.network_inputs import ONE
from sim.games.registry import game_of
from sim.strategies.expert.features import column_of
from sim.strategies.expert.player import nearest_policy
from tests.sim.variants import label
from tests.sweeps import exhaustive

TABLES = [
    ("scat", 2),
    ({"preset": "scat", "min_knock": 21, "discard_taken": True}, 5),
    ("golf4", 3),
    ({"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True, "decks": 2}, 4),
]


def any_legal(legal, chance):
    return (legal * (1 + chance.random(legal.shape))).argmax(axis=1)


@pytest.mark.parametrize(("rules", "players"), TABLES, ids=[label(rules) for rules, _ in TABLES])
def test_each_row_is_its_round_played_alone(rules, players):
    # So many deals that the block is compacted on the way. A few of them are followed.
    block, chance = Block(rules, players, seed=5, deals=300), np.random.default_rng(1)
    alone = {deal: Round(rules, players, seed=5, deal=deal) for deal in (0, 70, 171, 299)}
    while not block.over:
        deals, features, legal = np.flatnonzero(block.moving).tolist(), block.features(), block.legal()
        assert np.array_equal(block.features(every_field=True), sim.features(block.views(), every_field=True))
        seat, decision = block.seat, block.decision
        made = block.play("casual" if seat == 1 else any_legal(legal, chance))
        for deal in alone.keys() & deals:
            played, row = alone[deal], deals.index(deal)
            assert (played.seat, played.phase) == (seat, decision)
            assert np.array_equal(sim.features(played.view()), features[row])
            assert list(played.numbered_moves()) == np.flatnonzero(legal[row]).tolist()
            played.play(made[row])
    outcome = block.outcome()
    assert block.decision == "over"
    assert not block.moving.any()
    for deal, played in alone.items():
        assert played.over
        assert outcome.costs[deal].tolist() == played.costs
        assert outcome.scores[deal].tolist() == played.result()["scores"]
        assert outcome.edges(0)[deal] == pytest.approx(np.mean(played.costs[1:]) - played.costs[0])


def test_playing_out_gives_a_tournaments_edge_and_leaves_the_rounds_where_they_are():
    block, pair = Block("scat", seed=3, deals=500), ["threshold:21", "lookahead"]
    edges = block.play_out(pair).edges(0) + block.play_out(pair[::-1]).edges(1)
    assert edges.mean() / 2 == pytest.approx(lab.tournament("scat", pair, rounds=1000, seed=3).pairs.edge[0])
    expected = block.outcome().costs
    while not block.over:
        block.play(pair[1 - block.seat])
    assert np.array_equal(block.outcome().costs, expected)


@pytest.mark.parametrize(
    ("rules", "most", "rounds_left"), [("scat", 3, 0), ("golf4", 40, 0), ("golf4", 40, 3), ("golf12", 100, 0)]
)
def test_rounds_from_a_standing_are_those_of_a_match(rules, most, rounds_left):
    standing = np.random.default_rng(1).integers(0, most, (200, 3))
    block = Block(rules, 3, seed=4, deals=200, standing=standing, rounds_left=rounds_left)
    first, outcome = block.features(), block.play_out("threshold")
    player = sim.find_strategy(rules, "threshold", 3)
    for row, deal in enumerate(np.flatnonzero(block.moving)[:12]):
        played = Round(rules, 3, seed=4, deal=deal, standing=standing[deal], rounds_left=rounds_left)
        assert np.array_equal(sim.features(played.view()), first[row])
        while not played.over:
            played.play(player.move(played))
        after = outcome.standing_after[deal], outcome.stays_in[deal], outcome.wins_match[deal]
        assert list(zip(*after, strict=True)) == played.match_after()
    assert outcome.wins_match.any() == (not rounds_left)


def test_one_standing_serves_every_deal_and_rounds_without_one_win_no_match():
    views = Block("scat", seed=1, deals=9, standing=[0, 2]).views()
    assert {*zip(views.lives, views.rival_lives[:, 0], views.in_match, strict=True)} == {(0, 2, True)}
    assert Block("scat", seed=1, deals=9).play_out("threshold").wins_match is None


@pytest.mark.parametrize(("rules", "players"), [TABLES[0], TABLES[2]])
def test_a_policy_scores_the_legal_moves_and_makes_the_highest(rules, players):
    block, played = Block(rules, players, seed=6, deals=500), Round(rules, players, seed=6)
    while not block.over:
        scores, legal, followed = block.move_scores(), block.legal(), block.moving[0]
        made = block.play("expert")
        assert np.array_equal(np.isfinite(scores), legal)
        assert np.array_equal(scores.argmax(axis=1), made)
        if followed:
            assert played.move_scores() == dict(zip(played.legal_moves(), scores[0, legal[0]], strict=True))
            played.play(made[0])
    assert (played.move_scores(), len(block.move_scores())) == ({}, 0)


def test_a_policys_scores_are_the_logits_of_its_network():
    played = Round("scat", cards="AH 2C KH 7D 9C 8D 4S")
    policy = nearest_policy(played.rules, 2)
    column = column_of(game_of(played.rules), played.view(), played.decision)
    signal = column[7:] / ONE
    for layer in policy.layers:
        logits = signal @ layer[:-1] + layer[-1]
        signal = np.maximum(logits, 0)
    assert list(played.move_scores().values()) == pytest.approx(logits[np.argsort(column[:3])], abs=0.2)


def test_a_copy_goes_its_own_way_with_the_same_cards():
    block = Block("golf4", seed=1, deals=200)
    for _ in range(9):
        block.play("random")
    before, twin = block.features(), block.copy()
    expected = block.play_out("threshold").costs
    while not twin.over:
        twin.play("threshold")
    assert np.array_equal(twin.outcome().costs, expected)
    assert np.array_equal(block.features(), before)


def test_a_block_that_ends_at_the_deal_is_over():
    seed = next(seed for seed in range(5000) if Block("scat", 9, seed=seed, deals=1).over)
    assert Block("scat", 9, seed=seed, deals=1).outcome().costs.tolist() == [
        Round("scat", 9, seed=seed).costs
    ]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([STOCK, TAKE, 5], "Move 5 in row 2 is not legal, so no move was made. On turn 1 seat 0 holds"),
        (np.array([STOCK, 256, STOCK]), "Move 256 in row 1"),
        (-256, "Move -256 in row 0"),
        ([STOCK, STOCK], r"each of the 3 rounds that are moving, not an array of shape \(2,\)"),
        (np.zeros((3, 1), int), r"shape \(3, 1\)"),
        (np.zeros(3), "whole numbers"),
        (True, "whole numbers"),
        (None, "whole numbers"),
        ([[0], [0, 1]], "flat list"),
        ("knock", "takes moves as numbers"),
        ("treshold", "threshold"),
    ],
)
def test_a_refused_move_changes_nothing(moves, message):
    block, fresh = (Block("scat", seed=1, deals=3) for _ in range(2))
    with pytest.raises((InputError, IllegalMove), match=message):
        block.play(moves)
    assert np.array_equal(block.play_out("threshold").costs, fresh.play_out("threshold").costs)
    assert block.play(KNOCK).tolist() == [KNOCK] * 3


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda block: Block("scat", seed=1, deals=2049), "1 to 2,?048"),
        (lambda block: Block("golf4", 7, seed=1), "players"),
        (lambda block: Block("scat", seed=-1), "seed"),
        (lambda block: Block("scat", seed=1, standing=[1, 2, 3]), r"each of the 2 seats.*shape \(3,\)"),
        (lambda block: Block("scat", seed=1, deals=2, standing=[[1, 2], [3]]), "a number for each seat"),
        (lambda block: Block("scat", seed=1, standing=[1.5, 2]), "whole numbers"),
        (lambda block: Block("scat", seed=1, deals=2, standing=[[1, 2], [-1, 2]]), "so -1 cannot be"),
        (lambda block: Block("golf4", seed=1, standing=[0, 2**16]), "so 65536 cannot be"),
        (lambda block: Block("scat", seed=1, standing=3, rounds_left=1), "no fixed number of rounds"),
        (lambda block: Block("golf12", seed=1, standing=0, rounds_left=1), "no fixed number of rounds"),
        (lambda block: Block("golf12", seed=1, standing=[0, 100]), "so 100 cannot be"),
        (lambda block: Block("golf4", seed=1, rounds_left=1), "standing too"),
        (lambda block: Block("golf4", seed=1, standing=0, rounds_left=9), "from 0 to 8, not 9"),
        (lambda block: block.move_scores("threshold"), "gives its moves no scores"),
        (lambda block: block.outcome(), "3 rounds are not over"),
        (lambda block: (block.play_out("random"), block.play(STOCK), block.outcome()), "not over"),
        (lambda block: block.play_out(["random"] * 3), "each of the 2 seats, not 3"),
        (lambda block: block.play_out("random").edges(2), "seat"),
        (lambda block: [block.play("threshold") for _ in range(500)], "Every round of this block is over"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((InputError, IllegalMove), match=message):
        mistake(Block("scat", seed=1, deals=3))


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6", *exhaustive("golf8", "golf9"), "golf12"])
@pytest.mark.parametrize("every_field", [False, True])
def test_each_feature_is_what_its_name_says(preset, every_field):
    block = Block(preset, 3, seed=2, deals=20)
    for _ in range(11):
        block.play("threshold")
    views, names = block.views(), sim.feature_names(preset, every_field=every_field)
    assert len(set(names)) == len(names)
    for name, column in zip(names, block.features(every_field=every_field).T, strict=True):
        field = "_".join(part for part in name.split("_") if not part.isdigit())
        place = [int(part) for part in name.split("_") if part.isdigit()]
        assert np.array_equal(getattr(views, field)[:, *place], column)
