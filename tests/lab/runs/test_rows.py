import json
import threading

import pandas as pd
import pyarrow.parquet as pq
import pytest

import lab
import sim
from lab.runs import rows
from sim.core.errors import InputError
from sim.core.moves import KNOCK

FIELD = ["random", "threshold:22", "mix:threshold:18@1+threshold:28@1"]


@pytest.mark.parametrize("unit", ["rounds", "matches"])
@pytest.mark.parametrize(("rules", "players"), [("scat", 3), ("golf6-flip", 2)])
def test_rows_add_up_to_the_standings(tmp_path, rules, players, unit):
    rules = {"preset": rules} | ({"lives": 1} if rules == "scat" else {"rounds": 2})
    result = lab.tournament(
        rules, FIELD, players=players, seed=1, out=tmp_path, rows=["rounds", "decisions"], **{unit: 24}
    )
    keys = ["deal", "table", "rotation"] if unit == "rounds" else ["match", "table", "rotation", "round"]
    rounds, decisions = (pd.read_parquet(tmp_path / kind) for kind in ("rounds", "decisions"))
    assert len(rounds.drop_duplicates(keys)) == len(rounds) == result.rounds
    seats = pd.wide_to_long(rounds, ["strategy", "score", "cost"], keys, "view_seat", sep="_")
    means = seats.groupby("strategy").cost.mean().to_dict()
    assert means == pytest.approx(dict(zip(result.standings.strategy, result.standings["mean"], strict=True)))

    both = decisions.join(seats.add_suffix("_of_round"), on=[*keys, "view_seat"])
    for name in ("strategy", "score", "cost"):
        assert both[name].tolist() == both[f"{name}_of_round"].tolist()
    draws = decisions[decisions.decision == "draw"]
    assert len(draws) == rounds.turns.sum()
    assert all(legal[move] for legal, move in zip(decisions.legal, decisions.move, strict=True))
    assert decisions.step.tolist() == decisions.groupby(keys).cumcount().tolist()
    if unit == "matches":
        assert rounds.filter(like="wins_match").any(axis=1).sum() == result.matches
    if rules["preset"] == "scat":
        own = draws[draws.strategy == "threshold:22"]
        assert (own.move == KNOCK).tolist() == (own.view_can_knock & (own.view_score >= 22)).tolist()


@pytest.mark.parametrize("rules", ["scat", "golf12"])
def test_rows_of_rounds_hold_the_deal(tmp_path, rules):
    lab.tournament(rules, FIELD, players=3, rounds=12, seed=4, out=tmp_path, rows="rounds")
    for row in pd.read_parquet(tmp_path / "rounds").to_dict("records"):
        dealt = sim.Round(rules, 3, seed=4, deal=row["deal"])
        assert row["first_discard"] == dealt.top
        for seat, hand in enumerate(dealt.hands):
            assert row[f"dealt_{seat}"].split() == list(hand)
            assert row[f"dealt_score_{seat}"] == sim.score(rules, hand)


def test_rows_resume_and_extend_without_gaps_or_repeats(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "PART_ROUNDS", 1)

    def play(rounds, **more):
        return lab.tournament("scat", FIELD[:2], rounds=rounds, seed=1, out=tmp_path, **more)

    play(700)
    stop = threading.Event()
    stop.set()
    assert play(700, rows="rounds", stop=stop).partial
    assert not json.loads((tmp_path / "manifest.json").read_text())["finished"]
    assert not play(700).partial
    first = (tmp_path / "rounds" / "part-000000.parquet").stat().st_ino
    play(1500)
    assert sorted(pd.read_parquet(tmp_path / "rounds").deal) == sorted([*range(750)] * 2)
    assert (tmp_path / "rounds" / "part-000000.parquet").stat().st_ino == first


def test_rows_are_mended_and_never_shrink(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "PART_ROUNDS", 1)

    def play(rounds):
        lab.tournament("scat", FIELD[:2], rounds=rounds, seed=1, out=tmp_path, rows="rounds")
        return {path: path.read_bytes() for path in sorted((tmp_path / "rounds").iterdir())}

    whole = play(2000)
    missing, truncated, flipped, _ = whole
    missing.unlink()
    truncated.write_bytes(whole[truncated][:-9])
    flipped.write_bytes(whole[flipped][:99] + bytes([whole[flipped][99] ^ 1]) + whole[flipped][100:])
    assert play(2000) == whole
    with_fewer_columns = pq.read_table(missing).drop_columns("knocker")
    pq.write_table(with_fewer_columns, missing)
    (tmp_path / "tally.npz").unlink()
    with pytest.raises(InputError, match="already holds 2,000"):
        play(600)
    assert len(pd.read_parquet(tmp_path / "rounds")) == 2000
    assert play(2000) == whole


def test_a_round_that_is_over_at_the_deal_has_no_decisions(tmp_path):
    seed = next(seed for seed in range(10_000) if sim.Round("scat", seed=seed).over)
    lab.tournament("scat", FIELD[:2], rounds=2, seed=seed, out=tmp_path, rows="decisions")
    assert pd.read_parquet(tmp_path / "decisions").empty


def test_an_unknown_kind_of_rows_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'decisions'"):
        lab.tournament("scat", FIELD, out=tmp_path, rows="decision")
    assert not list(tmp_path.iterdir())
