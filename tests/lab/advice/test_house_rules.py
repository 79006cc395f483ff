"""Advice, maps and cards under each house rule, and against a rival who moves by chance."""

import json
import random
from functools import partial
from itertools import islice

import numpy as np
import pytest

from lab.advice import advise, advise_round
from lab.advice.describing import describe
from lab.advice.game_advice import knocks_of
from lab.advice.probing import own_turns
from sim.core.cards import parse_card, parse_cards
from sim.core.errors import InputError
from sim.core.moves import KNOCK, TAKE
from sim.play.open_block import OpenBlock
from sim.play.round import Round
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests.lab.advice.asking import assert_followed, deals

FEW = 320
FLIPS = {"preset": "golf6", "flip_after_toss": True, "flip_optional": True, "flip_as_turn": True}
TWO_DECKS = {"preset": "golf4", "decks": 2}
LAST_CARD = {"hand": "KH 2C AD KS 2D ?", "top": "QS", "turn": 15, "rivals": "9H JH ? 5D ? 8C"}


def mean_score(advice):
    return sum(share.score * share.share for share in advice.rival_scores)


@pytest.mark.parametrize(
    ("rules", "players", "moves"),
    [
        ({"preset": "scat", "discard_taken": True, "knocker_needs": "highest"}, 3, 9),
        (TWO_DECKS | {"pairs": "anywhere", "pair_once": True, "failed_knock": "worst"}, 3, 13),
        (FLIPS | {"decks": 2, "four_alike": -20, "failed_knock": "double"}, 2, 10),
    ],
)
def test_a_record_is_followed_to_its_position_and_every_move_is_valued(rules, players, moves):
    position, chance = Round(rules, players, seed=5), random.Random(3)
    while len(position.moves) < moves:
        legal = [move for move in position.legal_moves() if move != "knock"]
        liked = [move for move in legal if move in ("toss", "pass", f"discard {position.drawn}")]
        position.play(chance.choice(legal + liked * 5))
        if len(position.moves) > moves - 3:
            advice = advise_round(position, "casual", samples=FEW)
            assert sorted(entry.move for entry in advice.moves) == sorted(position.legal_moves())
            assert "reads nothing" not in (advice.notice or "")
    assert_followed(position, "casual", 2048)


def test_a_record_with_a_pass_and_a_flip_as_a_turn_is_followed():
    position = Round(FLIPS, seed=1)
    for move in ("flip 1", "flip 2", "flip 1", "flip 2", "flip 5", "stock", "toss", "pass", "flip 3"):
        position.play(move)
    assert_followed(position, None, 64)


def test_two_decks_are_followed_through_a_reshuffle():
    position = Round(TWO_DECKS, 6, seed=2)
    while position.turns < 90:
        position.play("stock")
        position.play("toss")
    assert len(position.cards) > 106
    assert_followed(position, "casual", 512)


def test_twins_may_be_typed_and_the_hidden_cards_come_from_both_decks():
    rules = load_rules(TWO_DECKS)
    block = deals(describe(rules, "? ? 5H 5H", "9S", 1))
    held = np.bincount(block.row("hand")[:, 1].ravel(), minlength=56) / (4 * 2048)
    assert held[parse_card("5H")] == 0
    assert held[parse_card("9S")] == pytest.approx(1 / 103, abs=0.004)
    assert held[parse_cards("5C 5D 5S")].sum() == pytest.approx(6 / 103, abs=0.01)
    with pytest.raises(InputError, match="5H comes three times"):
        advise(rules, "? ? 5H 5H", "5H")


@pytest.mark.parametrize(
    "position",
    [
        {"hand": "? ? 5H KS", "turn": 7, "threw": "9S QD 9S"},
        {"hand": "? ? 5H KS", "turn": 5, "took": "- 9S", "threw": "5H 9S"},
        {"hand": "2C ? 5H KS", "turn": 4, "threw": "5H 9S"},
    ],
)
def test_a_card_that_comes_twice_may_be_the_twin(position):
    advice = advise(TWO_DECKS, top="9S", **position, against="casual", samples=FEW)
    assert len(advice.moves) == 3
    assert "reads nothing" not in (advice.notice or "")


def test_a_flip_as_a_turn_is_valued_slot_by_slot():
    advice = advise(FLIPS, "KH 2C ? ? ? ?", "QS", 1, rivals="9H JH ? ? ? ?", samples=FEW)
    assert {entry.move for entry in advice.moves} == {"stock", "take", "flip 3", "flip 4", "flip 5", "flip 6"}
    assert not any(entry.showdown for entry in advice.moves)

    # LAST_CARD, reached with no other card thrown.
    position = Round(FLIPS, cards="KH QS 2C JH AD 3C KS 5D 2D 4C 7S 8C 9H")
    for move in [*(f"flip {slot}" for slot in "121234465"), "take", "swap 1"]:
        position.play(move)
    advice = advise_round(position, samples=8_000)
    assert [entry.move for entry in advice.moves if entry.showdown] == ["flip 6"]
    # The player has 0, 0, and an ace over an unseen card, which is one of three aces in 44.
    points = dict(zip("23456789TJQKA", [*range(2, 11), 20, 20, 0, 1], strict=True))
    unseen = (4 * sum(points.values()) - 4 - 5 - 20 - 42) / 44
    flip = advice.value_of("flip 6")
    assert flip.value == pytest.approx(
        mean_score(advice) - (1 + unseen - 2 * 3 / 44), abs=flip.ci[1] - flip.ci[0]
    )


def test_a_pass_is_advised_when_the_flip_would_go_out_behind():
    behind = {"hand": "JH 9C 8D QH 7D ?", "rivals": "KH AH ? KS ? ?", "tossed": True}
    advice = advise(FLIPS, **LAST_CARD | behind, samples=FEW)
    assert [entry.move for entry in advice.moves] == ["pass", "flip 6"]
    assert advice.reason.startswith("Turn up nothing: going out now would lose")
    assert advise(FLIPS, **LAST_CARD, tossed=True, samples=FEW).value_of("flip 6").showdown.win.value > 0.9


@pytest.mark.parametrize(
    ("rules", "more", "reason"),
    [("golf6", {}, "a toss ends your turn"), (FLIPS, {"drawn": "3C"}, "Leave out")],
)
def test_a_toss_that_leaves_no_move_is_refused(rules, more, reason):
    with pytest.raises(InputError, match=reason):
        advise(rules, **LAST_CARD, tossed=True, **more)


def test_on_a_last_turn_a_sure_gain_dominates_a_flip():
    position = LAST_CARD | {"hand": "KH JC AD KS 3D ?", "top": "3S", "rivals": "9H JH 4C 5D 6C 8C"}
    advice = advise(FLIPS | {"last_turn": True}, **position, samples=FEW)
    assert advice.value_of("flip 6").dominated_by == advice.best.move == "take"


def test_the_taken_card_may_be_discarded_by_either_player():
    rules, position = (
        {"preset": "scat", "discard_taken": True},
        {"hand": "AH KH 9H", "top": "4S", "samples": FEW},
    )
    advice = advise(rules, **position, turn=4, drawn="4S", knocked=True)
    assert advice.best.move == "discard 4S"
    assert all(entry.dominated_by for entry in advice.moves[1:])
    passed, kept = (
        mean_score(advise(rules, **position, turn=3, took=took, threw="4S", against="random"))
        for took in ("4S", "AS")
    )
    assert passed + 1 < kept


def test_a_knocker_who_needs_the_highest_hand_is_measured_against_it():
    def asked(needs, players):
        rules = {"preset": "scat", "knocker_needs": needs}
        return advise(rules, "AH KH 9C", "4S", players=players, against="threshold:25", samples=4_000)

    usual, strict = asked("not_lowest", 4), asked("highest", 4)
    assert (usual.deciding_rival, strict.deciding_rival) == ("lowest", "highest")
    assert mean_score(strict) > mean_score(usual) + 4
    lenient, hard = (advice.value_of("knock") for advice in (usual, strict))
    assert hard.showdown.lose.value > lenient.showdown.lose.value + 0.15
    # Each showdown that only the stricter rule loses costs one life.
    extra = hard.showdown.lose.value - lenient.showdown.lose.value
    assert lenient.value - hard.value == pytest.approx(extra)
    # One rival is both the highest and the lowest.
    usual, strict = (asked(needs, 2).value_of("knock") for needs in ("not_lowest", "highest"))
    assert strict.exact
    assert (strict.value, strict.showdown) == (usual.value, usual.showdown)


def test_an_exact_knock_gains_nothing_from_a_tie_that_is_safe():
    usual, safe = (
        advise(
            {"preset": "scat", "tied_lowest": rule}, "QD 7D 8C", "9H", against="threshold:25", samples=2_000
        ).value_of("knock")
        for rule in ("lose", "safe")
    )
    assert safe.exact
    assert safe.showdown == usual.showdown
    assert usual.value - safe.value == pytest.approx(usual.showdown.tie.value)
    assert usual.showdown.tie.value > 0.01


@pytest.mark.parametrize(("failed_knock", "words"), [("double", "doubles"), ("worst", "table's highest")])
def test_a_failed_knock_costs_more_and_the_reason_says_why(failed_knock, words):
    def asked(rule):
        rules = {"preset": "golf4", "decks": 2, "failed_knock": rule}
        return advise(rules, "? ? 7H 6S", "QS", players=3, against="threshold", samples=2_000)

    usual, strict = asked("add").value_of("knock"), asked(failed_knock).value_of("knock")
    assert strict.ci[1] < usual.ci[0]
    assert strict.showdown == usual.showdown
    rules = {"preset": "golf6", "failed_knock": failed_knock, "flip_after_toss": True, "flip_optional": True}
    rivals = ["KH AH ? KS ? ?", "2C 3C ? ? ? ?"]
    advice = advise(rules, "JH 9C 8D QH 7D ?", "QS", 16, players=3, rivals=rivals, tossed=True, samples=FEW)
    assert words in advice.reason


@pytest.mark.parametrize("penalty", [{"failed_knock_points": 25}, {"failed_knock": "double"}])
def test_the_rivals_score_is_that_of_their_cards_without_the_penalty(penalty):
    rules = {"preset": "golf6", "last_turn": True, **penalty}
    advice = advise(rules, **LAST_CARD | {"rivals": "9H JH 4C 5D 6C 8C"}, samples=FEW)
    assert [share.score for share in advice.rival_scores] == [52]


def test_a_map_holds_back_from_every_way_of_going_out():
    rules = load_rules(FLIPS)
    seats, game = [find_strategy(rules, spec) for spec in ("casual:10", "casual:-10")], knocks_of(rules)
    dealt, choices = OpenBlock(rules, 2, 1, 2048), 0
    holding_back = partial(game.holding_back, player=seats[0])
    turns = own_turns(dealt, seats, 0, holding_back, np.random.default_rng(1), game.last_turn)
    for _, block, going, _ in islice(turns, game.last_turn):
        assert not (block.row("knocker") == 0).any()
        if found := game.choices(block.select(going)):
            choices += 1
            assert (found[3].play_out(seats).knockers == 0).all()
    assert choices > 5


def test_the_experts_notice_goes_with_advice_and_maps(knocklab):
    rules = load_rules("golf4", {"points": {"7": 25, "8": -10, "9": 25}})
    notice = find_strategy(rules, "expert").notice
    assert notice
    assert notice in advise(rules, "? ? 2H KS", "4S", against="threshold", samples=FEW).notice
    assert (
        json.loads(knocklab("map", *rules.arguments(), "--expert", "--against", "casual", "--json").stdout)[
            "notice"
        ]
        == notice
    )


@pytest.mark.parametrize("moves", [["knock"], ["take", "discard AS"]])
def test_a_rare_move_by_casual_is_weighed_as_in_real_rounds(moves):
    """The rival leads. The player holds AH KH 9C, and the 2D starts the pile."""
    rules, scores, chance = load_rules("scat"), [], np.random.default_rng(1)
    rival, named = find_strategy(rules, "casual"), parse_cards("AS AH KH 9C 2D")
    rest = np.setdiff1d(np.arange(52), named[len(moves) == 1 :]).astype(np.int8)
    for seed in range(120):
        cards = chance.permuted(np.tile(rest, (2048, 1)), axis=1)[:, :7]
        cards[:, [1, 3, 5, 6]] = named[1:]
        if len(moves) > 1:
            cards[:, 0] = named[0]
        block = OpenBlock(rules, 2, seed, 2048, cards=cards)
        fits = block.moving & (block.play(rival) == (KNOCK if len(moves) == 1 else TAKE))
        if len(moves) > 1:
            block.play(rival)
            fits &= block.row("top") == named[0]
        scores += list(block.outcome().scores[fits & ~block.finished, 0])
    position = Round(rules, cards="AS AH 3C KH 5D 9C 2D")
    for move in moves:
        position.play(move)
    advice = advise_round(position, rival, samples=FEW)
    assert mean_score(advice) == pytest.approx(
        np.mean(scores), abs=4 * np.std(scores) / len(scores) ** 0.5 + 0.1
    )
    assert advice.notice is None
    # Even the poorest hands are not ruled out.
    assert min(share.score for share in advice.rival_scores) <= np.quantile(scores, 0.02)
