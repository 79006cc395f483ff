"""Advice against rivals who are not known exactly, and who differ from seat to seat."""

import json
from pathlib import Path

import numpy as np
import pytest

import sim
from lab.advice import advise, advise_round
from lab.advice.describing import describe, spell_cards
from lab.advice.game_advice import positions_of
from sim.core.cards import parse_card
from sim.play.belief.kinds import rivals_in
from sim.play.belief.sampler import sample
from sim.play.notation import record_of
from sim.play.records import replay
from tests.lab.advice.asking import deals, seen_log

FEW = 1_500
HOLDS_19 = {"hand": "JD JC AC", "top": "8H", "turn": 5, "took": "9D -", "threw": "AS 8H"}
TWO_KINDS = "mix:threshold:15@1+threshold:29@1"


def mean_score(advice):
    return sum(share.score * share.share for share in advice.rival_scores)


@pytest.mark.parametrize("against", [{}, {"against": "expert"}], ids=["stranger", "expert"])
def test_the_rival_who_holds_19_is_not_ruled_out(against):
    played = replay(json.loads((Path(__file__).parents[2] / "fixtures/rival-holds-19.json").read_text()))
    assert played.result()["scores"] == [21, 19]
    typed = advise("scat", **HOLDS_19, **against, samples=FEW)
    assert typed.against == against.get("against", "stranger")
    assert {share.score: share.share for share in typed.rival_scores}[19] > 0.05
    assert typed.value_of("knock").showdown.lose.value < 0.75


def test_a_watchful_rival_is_not_ruled_out_by_the_guesses_at_a_long_past():
    """The expert really held 17 here."""
    position = {"took": "- - - KS - - - -", "threw": "5H 9C 7D 5S 8C 4C 5D 6D", "against": "expert"}
    advice = advise("scat", "9H 7H QH", "6D", 16, **position, samples=FEW)
    assert {share.score: share.share for share in advice.rival_scores}[17] > 0.001


def test_with_the_askers_own_turns_a_typed_position_is_the_real_one():
    played = replay(json.loads((Path(__file__).parents[2] / "fixtures/rival-holds-19.json").read_text()))
    typed = advise("scat", **HOLDS_19, i_took="JC -", i_threw="9D 10S", against="expert", samples=FEW)
    assert mean_score(typed) == pytest.approx(
        mean_score(advise_round(played, "expert", samples=FEW)), abs=0.5
    )


@pytest.mark.parametrize(
    ("rules", "hand", "more"),
    [
        ("scat", "JD JC AC", {"took": "9D - -", "threw": "AS JD"}),
        ("golf4", "3C ? 2H KS", {"took": "? 2D ?"}),
        ({"preset": "golf4", "decks": 2}, "JK 2H 2H KS", {}),
        ("scat", "JD JC AC", {"took": "9D - / ? / - 2C", "threw": "AS 3H / /", "players": 4, "turn": 9}),
        (
            {"preset": "golf4", "decks": 2, "jokers": 4},
            "JK ? 2H KS",
            {"took": "2D / / 3D", "players": 4, "turn": 13},
        ),
        ("golf6-flip", "KH 2C 3D ? ? ?", {"rivals": "5H ? ? 5D ? ?"}),
    ],
    ids=str,
)
def test_the_askers_forgotten_turns_vary_and_every_deal_is_a_whole_deck(rules, hand, more):
    rules = sim.load_rules(rules)
    log = describe(rules, hand, "8H", **{"turn": 7} | more)
    block = deals(log, "stranger")
    held, named = np.minimum(block.row("hand"), 52), np.array(log.hands)
    assert ((held == named) | (named < 0)).all()
    assert (block.row("top") == parse_card("8H")).all()
    assert len(np.unique(block.row("stock_size"))) > 1
    counts = (
        np.unpackbits(block.row("stock"), axis=1, bitorder="little").reshape(block.lanes, -1, 56).sum(axis=1)
    )
    assert (counts.sum(axis=1) == block.row("stock_size")).all()
    for cards in (block.row("top"), *block.row("hand").reshape(block.lanes, -1).T):
        counts[np.arange(block.lanes), cards] += 1
    assert counts.max() <= rules.decks
    assert all(block.position(lane).known[0] == [card != "?" for card in hand.split()] for lane in (0, 999))


@pytest.mark.parametrize(("preset", "turn", "most"), [("golf6", 17, 0.4), ("golf9", 25, 0.25)])
def test_typed_face_down_cards_are_no_poorer_than_the_whole_log_makes_them(preset, turn, most):
    """Good cards are on show and poor ones are in the pile, which a typed position does not list."""
    rules, gaps = sim.load_rules(preset), []
    player, points = sim.find_strategy(rules, "threshold:5", 4), np.repeat(rules.points, 4)
    for deal in range(15):
        played = sim.Round(rules, 4, seed=2, deal=deal)
        while not played.over and played.turn < turn:
            played.play(player.move(played))
        if not played.over:
            whole = seen_log(played)
            hand, *rivals = map(spell_cards, whole.hands)
            typed = describe(rules, hand, played.top, turn, 4, rivals=rivals)
            keeps, hidden = positions_of(rules).would_keep(typed), np.array(whole.hands) < 0
            means = [
                points[sample(log, {}, [1], 256, keeps).block.row("hand")[:, hidden]].mean()
                for log in (typed, whole)
            ]
            gaps.append(means[0] - means[1])
    assert len(gaps) > 10
    assert abs(np.mean(gaps)) < most


def test_each_seat_is_taken_for_its_own_rival():
    def lowest(*against):
        advice = advise("scat", "AH KH 9C", "4S", 7, players=3, knocked=2, against=against, samples=FEW)
        assert advice.to_json()["against"] == list(against)
        return min(share.score for share in advice.rival_scores), advice.notice

    # The rival on the left knocked, which the second of these never does.
    assert lowest("threshold:24", "threshold:31")[1] is None
    assert "would hardly ever make" in lowest("threshold:31", "threshold:24")[1]


def test_a_large_table_is_sampled_as_exactly_as_counting_every_hand():
    """The figures were counted from each rival's weights for every hand that they could hold."""
    player, found = sim.find_strategy("scat", "threshold:29", 4), []
    for deal in range(20):
        played = sim.Round("scat", 4, seed=9, deal=deal)
        while not played.over and played.knocker is None and (played.turns < 12 or played.drawn):
            played.play(player.move(played))
        found += [played] * (not played.over and played.knocker is None)
    for played, knock, score in zip(found, (-0.24, -1.39), (17.3, 15.7), strict=False):
        advice = advise_round(played, player, samples=6000)
        assert advice.value_of("knock").value == pytest.approx(knock, abs=0.15)
        assert mean_score(advice) == pytest.approx(score, abs=0.5)
    block = deals(seen_log(played), player)
    for lane, log in enumerate(block.logs.read(block.state, np.arange(20))):
        assert replay(record_of(log, None)).hands == block.position(lane).hands


def test_kind_and_cards_are_inferred_together():
    block = deals(describe(sim.load_rules("scat"), "AH KH 9C", "4S", 2, knocked=1), TWO_KINDS)
    patient, scores = block.row("member")[:, 0] == 1, block.outcome().scores[:, 0]
    assert 0 < patient.mean() < 0.03
    assert scores[patient].min() >= 29 > 15 == scores[~patient].min()


@pytest.mark.parametrize(
    ("rules", "kinds"),
    [
        ("scat", ("threshold:15", "threshold:29")),
        ("golf4", ("casual:8", "casual:-8")),
        ("golf6", ("casual:0,30", "lookahead")),
    ],
)
def test_earlier_rounds_tell_each_seats_kind(rules, kinds):
    match = sim.Match(rules, 3, seed=5)
    players = [sim.find_strategy(rules, spec, 3) for spec in ("casual", *kinds)]
    while match.number < 4 or match.seats[match.round.seat]:
        played = match.next_round() if match.round.over else match.round
        if match.number < 4 or match.seats[played.seat]:
            played.play(players[match.seats[played.seat]].move(played))
    log, mix = seen_log(match.round), sim.find_strategy(rules, f"mix:{kinds[0]}@1+{kinds[1]}@1", 3)
    for seat, rival in rivals_in(log, log.by_seat([mix] * (log.players - 1))).items():
        assert 0.7 < rival.members[match.seats[seat] - 1].weight < 1


def test_an_odd_move_comes_first_only_if_it_is_clearly_better_and_then_says_why():
    position = {"rules": "scat", "hand": "AH KH 9C", "top": "4S", "turn": 2, "took": "AS"}
    assert advise(**position).best.move == "stock"
    # The expert takes a player who picks up a low card for one with a poor hand.
    odd = advise(**position, against="expert")
    assert odd.value_of("stock").behind_in_round
    assert odd.reason.startswith("Take the 4♠: it looks no better now, but ")
    assert "A knock now would lose" in odd.reason
    for seed in range(4):
        close = advise(**position | {"turn": 3}, against="expert", samples=64, seed=seed)
        assert close.best.move == "stock" or close.value_of("stock").behind_in_round
