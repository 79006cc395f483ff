"""Strategies that get all that their seat has seen."""

import pickle

import numpy as np
import pandas as pd
import pytest

import lab
from sim import (
    KNOCK,
    STOCK,
    TAKE,
    Block,
    IllegalMove,
    InputError,
    Match,
    Round,
    find_strategy,
    plays_blocks,
    plays_rounds,
)
from tests.sim.users.tables import moves, tally


@plays_rounds("scat")
def like_threshold(seen, limit=21):
    if KNOCK in seen.legal and seen.view.score >= limit:
        return KNOCK
    return TAKE if seen.view.top_helps else STOCK


def noting(game, notes):
    """It makes every decision by its coin, and notes what it was shown."""

    def decide(seen):
        notes.append((seen, seen.view, seen.legal, seen.history))
        return seen.legal[int(seen.view.random * len(seen.legal))]

    strategy = plays_rounds(game)(decide)
    for word in {"scat": ["discard"], "golf4": ["swap"], "golf6": ["swap", "flip"]}[game]:
        getattr(strategy, word)(decide)
    return strategy


@pytest.mark.parametrize("matches", [False, True])
def test_it_plays_as_the_same_logic_built_in(matches):
    size = {"players": 3, "sets": 12, "matches": matches}
    assert tally(like_threshold, **size) == tally("threshold:21", **size)


def test_it_plays_single_rounds_and_survives_pickling():
    assert moves(pickle.loads(pickle.dumps(like_threshold))) == moves("threshold:21")


@pytest.mark.parametrize(
    ("game", "rules", "players"),
    [
        ("scat", "scat", 3),
        ("golf4", {"preset": "golf4", "toss_taken": True}, 2),
        ("golf6", {"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True}, 2),
    ],
)
def test_the_engine_shows_it_what_a_round_would(game, rules, players):
    in_engine, alone = [], []
    seats = ["random", noting(game, in_engine), "random"][:players]
    costs = Block(rules, players, seed=2, deals=100).play_out(seats).costs  # enough to be compacted
    seats[1] = noting(game, alone)
    for deal in (0, 33, 64, 99):
        played = Round(rules, players, seed=2, deal=deal)
        while not played.over:
            played.play(find_strategy(rules, seats[played.seat], players).move(played))
        assert played.costs == costs[deal].tolist()
    assert alone
    assert set(alone) <= set(in_engine)


def test_in_matches_it_sees_each_round_from_its_deal():
    in_engine, alone = [], []
    lab.tournament("scat", [noting("scat", in_engine), "threshold", "rising"], players=3, matches=3, seed=5)
    match = Match("scat", 3, seed=5)
    players = [find_strategy("scat", spec, 3) for spec in (noting("scat", alone), "threshold", "rising")]
    while not match.over:
        played = match.next_round() if match.round.over else match.round
        played.play(players[match.seats[played.seat]].move(played))
    assert len({view.lives for _, view, _, _ in alone}) > 1
    assert set(alone) <= set(in_engine)


def test_in_an_imagined_deal_a_rival_knows_its_own_cards_and_the_real_moves():
    played, notes = Round("scat", cards="AH 2C KH 7D 9C 8D 4S 3D 5S"), []
    for move in ("stock", "discard 9C", "take", "discard 2C"):
        played.play(move)
    deals = played.seen().imagine(20, 1)
    deals.play(KNOCK)
    deals.play(noting("scat", notes))
    assert {tuple(move.move for move in history) for *_, history in notes} == {(*played.moves, "knock")}
    assert len({view.hand for _, view, _, _ in notes}) > 10
    assert {history[0].card for *_, history in notes} == {None}


@plays_rounds("scat")
def searcher(seen):
    deals, values = seen.imagine(256, int(seen.view.random * 2**24)), {}
    for move in seen.legal:
        trial = deals.copy()
        trial.play(move)
        values[move] = trial.play_out("random").edges(seen.view.seat).mean()
    return max(values, key=values.get)


def test_a_searcher_beats_the_strategy_that_it_rolls_out():
    assert lab.duel("scat", searcher, "random", limit=120, seed=1).verdict == "better"


def test_beside_it_a_model_still_gets_many_rows():
    rows = []

    @plays_blocks("scat")
    def model(views, legal):
        rows.append(len(legal))
        return np.where(legal[:, KNOCK], KNOCK, views.top_helps * TAKE)

    mixed, built_in = (
        lab.tournament("scat", pair, rounds=1200, seed=1, threads=1)
        for pair in ([model, like_threshold], ["threshold:0", "threshold:21"])
    )
    assert mixed.tally == built_in.tally
    assert np.mean(rows) > 50


def test_its_decisions_are_stored_as_rows(tmp_path):
    for name, strategy in (("own", like_threshold), ("built", "threshold:21")):
        lab.tournament(
            "scat", [strategy, "random"], rounds=20, seed=1, out=tmp_path / name, rows=["decisions"]
        )
    own, built = (pd.read_parquet(tmp_path / name / "decisions") for name in ("own", "built"))
    assert own.move.equals(built.move)


@pytest.mark.parametrize("play", [tally, moves])
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda seen: seen.hands, "raised AttributeError at test_rounds.py"),
        (lambda seen: None, "returned None, which is not a move"),
        (lambda seen: 5, "chose move 5, which is not legal"),
        (lambda seen: seen.imagine(0, 1), "deals to imagine"),
    ],
)
def test_a_failure_comes_back_through_the_engine(play, function, message):
    with pytest.raises(IllegalMove, match=message):
        play(plays_rounds("scat")(function))


def test_advice_and_maps_refuse_it():
    with pytest.raises(InputError, match="like_threshold reads the whole round"):
        lab.advise("scat", "AH KH 9C", "4S", against=like_threshold)
