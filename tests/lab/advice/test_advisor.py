"""The advisor's values against counting, against each other, and against what happens in real rounds."""

import json
from itertools import combinations

import numpy as np
import pytest

from lab.advice import advise, advise_round
from lab.advice.describing import describe
from lab.advice.match_chances import match_chances
from lab.runs.round_robin import tournament
from sim.core.errors import InputError
from sim.play.open_block import OpenBlock
from sim.play.round import Round
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests.lab.advice.asking import assert_followed, sampled, seen_log, table

SCAT = load_rules("scat")
FEW = 1_500


def near(value, entry, widths=2.0):
    """Whether a value is within so many half-widths of an estimate. Two is about four standard errors."""
    return abs(value - entry.value) <= widths * (entry.ci[1] - entry.ci[0]) / 2


def played(rules, spec, moves, players=2, deal=0):
    found, player = Round(rules, players, seed=4, deal=deal), find_strategy(rules, spec, players)
    while len(found.moves) < moves and not found.over:
        found.play(player.move(found))
    return found


def test_the_first_turn_knock_equals_a_count_over_every_hand_and_draw():
    points = np.repeat([2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11], 4)
    by_suit = points[:, None] * (np.arange(52)[:, None] % 4 == np.arange(4))
    top, unseen = 11, [card for card in range(52) if card not in (50, 46, 28, 11)]  # AH KH 9C, and 4S
    hands = np.array(list(combinations(unseen, 3)))
    hands = hands[by_suit[hands].sum(axis=1).max(axis=1) < 31]
    totals = by_suit[hands].sum(axis=1)

    def keeping(card):
        return np.max(
            [(totals - by_suit[hands[:, slot]] + by_suit[card]).max(axis=1) for slot in range(3)], axis=0
        )

    takes, finals = keeping(top) > totals.max(axis=1), []
    for card in unseen:
        final = np.where(takes, keeping(top), np.maximum(keeping(card), totals.max(axis=1)))
        finals.append(final[(hands != card).all(axis=1)])
    finals = np.concatenate(finals)
    knock = advise("scat", "AH KH 9C", "4S", against="threshold:25", samples=FEW).value_of("knock")
    assert knock.exact
    assert knock.ci == (knock.value, knock.value)
    assert knock.value == pytest.approx(
        np.select([finals <= 21, finals == 31], [1, -1], -2).mean(), abs=1e-12
    )
    assert [chance.value for chance in vars(knock.showdown).values()] == pytest.approx(
        [(finals < 21).mean(), (finals == 21).mean(), (finals > 21).mean()], abs=1e-12
    )


@pytest.mark.parametrize(
    ("options", "against"),
    [({}, "expert"), ({"three_of_a_kind": 30.5, "tied_knocker": "loses"}, "threshold:25")],
)
def test_the_sampled_knock_agrees_with_the_exact_one(options, against):
    rules = load_rules("scat", options)
    exact = advise(rules, "QD 7D 8C", "9H", against=against, samples=FEW).value_of("knock")
    estimate = sampled(describe(rules, "QD 7D 8C", "9H", 1), against).value_of("knock")
    assert (exact.exact, estimate.exact) == (True, False)
    assert estimate.ci[1] - estimate.ci[0] < 0.06
    assert near(exact.value, estimate)


def test_nothing_is_called_exact_against_a_rival_who_flips_coins():
    assert not any(
        move.exact for move in advise("scat", "AH KH 9C", "4S", against="random", samples=FEW).moves
    )


def test_not_having_knocked_is_evidence():
    def mean_score(against):
        scores = advise("scat", "AH KH 9C", "4S", 2, against=against, samples=FEW).rival_scores
        return sum(share.score * share.share for share in scores)

    assert mean_score("threshold:12") < mean_score("threshold:31") - 2


def test_a_knock_is_evidence():
    advice = advise("scat", "AH KH 9C", "4S", 7, knocked=True, against="threshold:27", samples=FEW)
    assert min(share.score for share in advice.rival_scores) == 27
    assert {move.move for move in advice.moves} == {"stock", "take"}
    assert advice.notice is None


def test_a_move_that_the_strategy_never_makes_is_pointed_out():
    advice = advise("scat", "AH KH 9C", "4S", 2, knocked=True, against="threshold:31", samples=FEW)
    assert "would hardly ever make" in advice.notice


def test_a_position_typed_on_a_phone_reads_like_a_plain_one():
    plain = describe(SCAT, "JD JC AC", "8H", 5, took="9D -", threw="? 8H")
    assert describe(SCAT, "♦J ♣J ♣A", "♥8", 5, took="9♦ –", threw="\uff1f 8♥") == plain


def test_the_rival_holds_what_they_took():
    advice = advise(
        "scat", "AH KH 9C", "4S", 5, took="KD QD", threw="2C 4S", against="threshold:31", samples=FEW
    )
    assert min(share.score for share in advice.rival_scores) == 20


def test_inferred_hands_match_the_rounds_in_which_the_rival_really_played_so():
    rival, scores = find_strategy(SCAT, "threshold:18"), []
    for part in range(60):  # The rival leads: the upcard is 9H, and they draw and throw the 4S.
        block = OpenBlock(SCAT, 2, part, 2048, cards=_deals(part))
        block.play(rival)
        block.play(rival)
        fits = (block.row("top") == 11) & (block.row("takes")[:, 0] == 0) & (block.row("knocker") < 0)
        scores += list(block.outcome().scores[fits & ~block.finished, 0])
    position = Round(SCAT, cards="2C AH 3C KH 5D 9C 9H 4S")
    position.play("stock")
    position.play("discard 4S")
    shares = advise_round(position, rival, samples=FEW).rival_scores
    mean = sum(share.score * share.share for share in shares)
    assert mean == pytest.approx(np.mean(scores), abs=4 * np.std(scores) / len(scores) ** 0.5 + 0.1)


def _deals(seed):
    """The player in seat 1 holds AH KH 9C, the upcard is 9H, and the rest is shuffled."""
    rest = np.array([card for card in range(52) if card not in (50, 46, 28, 30)], np.int8)
    deals = np.random.default_rng(seed).permuted(np.tile(rest, (2048, 1)), axis=1)[:, :8]
    deals[:, [1, 3, 5, 6]] = 50, 46, 28, 30
    return deals


def test_a_golf_rival_who_kept_their_near_cards_has_low_ones():
    def mean_score(*moves):
        position = Round("golf4", cards="9C 2H 9D 3H 2C 4H 3C 5H QS 6S")
        for move in moves:
            position.play(move)
        shares = advise_round(position, "threshold:-60", samples=FEW).rival_scores
        return sum(share.score * share.share for share in shares)

    # Tossing a six means that neither near card is above six: about 2.7 each, beside two cards of 5.5.
    assert 12 < mean_score("stock", "toss") < 16.5


@pytest.mark.parametrize(
    ("rules", "players", "moves"),
    [("scat", 2, 5), ("scat", 6, 8), ("golf4", 2, 7), ("golf6", 2, 1), ("golf6-flip", 3, 11)],
)
def test_advice_covers_the_legal_moves_and_never_sees_a_hidden_card(rules, players, moves):
    spec = "threshold:29" if rules == "scat" else "threshold:0"
    position = played(rules, spec, moves, players)
    advice = advise_round(position, spec, samples=200)
    assert sorted(move.move for move in advice.moves) == sorted(position.legal_moves())
    others = [move.value for move in advice.moves[1:]]
    assert others == sorted(others, reverse=True)
    assert all(move.behind_ci[1] >= 0 for move in advice.moves)
    assert advice.best.behind == 0

    # The same round with every card that the mover has not seen changed for one from the stock.
    log, cards = seen_log(position), position.cards
    seen = {*log.dealt, *(event.card for event in log.events), *(event.thrown for event in log.events)}
    spare = [name for name in NAMES[:36] if name not in cards]
    hidden = [name != "JK" and NAMES.index(name) not in seen for name in cards]
    other = Round(
        rules,
        players,
        cards=[spare.pop(0) if swap and spare else name for name, swap in zip(cards, hidden, strict=True)],
    )
    for move in position.moves:
        other.play(move)
    for seat, (before, after) in enumerate(zip(position.hands, other.hands, strict=True)):
        visible = (position.known if seat == position.seat else position.shown)[seat]
        assert all(
            seen or one != two or one == "JK" for seen, one, two in zip(visible, before, after, strict=True)
        )
    assert other.view()._replace(random=0) == position.view()._replace(random=0)
    assert advise_round(other, spec, samples=200) == advice


NAMES = [rank + suit for rank in [*map(str, range(2, 11)), *"JQKA"] for suit in "CDHS"]


@pytest.mark.parametrize(
    ("rules", "players", "moves"),
    [("golf4", 6, 90), ({"preset": "scat", "empty_stock": "reshuffle"}, 2, 100)],
)
def test_advice_follows_a_round_through_a_reshuffle(rules, players, moves):
    position = Round(rules, players, seed=2)
    while len(position.moves) < moves:
        position.play("stock")
        position.play("toss" if players == 6 else f"discard {position.drawn}")
    assert len(position.cards) > 54
    assert_followed(position, "random")


def test_a_described_six_card_position_is_the_one_that_is_valued():
    advice = advise("golf6", "? 3D 2H KS 4C 4D", "9S", 12, rivals="? ? 5H 5D 6C ?", drawn="AS", samples=8_000)
    # Going out scores 1 + 0 + 3 + 4 + 2 + 4. The rival's columns are (?, 5), (?, 6) and (5, ?).
    unseen = [
        points
        for name, points in _golf6_deck()
        if name not in ["3D", "2H", "KS", "4C", "4D", "9S", "5H", "5D", "6C", "AS"]
    ]
    mean = np.mean(unseen)
    pairs = (2 * 2 * 10 + 3 * 12) / len(unseen)
    rival = sum(share.score * share.share for share in advice.rival_scores)
    assert near(rival - 14, advice.value_of("swap 1"))
    # The discards that nobody listed were mostly high, so each face-down card is up to a point lower.
    assert 0 < 16 + 3 * mean - pairs - rival < 3
    assert [move.move for move in advice.moves if move.showdown] == ["swap 1"]


def _golf6_deck():
    points = [2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 20, 0, 1]
    return [(name, points[place // 4]) for place, name in enumerate(NAMES)] + [("JK", -2)] * 2


def test_in_a_deciding_round_the_match_chance_is_that_of_the_showdown():
    knock = advise("scat", "AH KH 9C", "4S", 3, lives="0,0", against="threshold:25", samples=8_000).value_of(
        "knock"
    )
    assert knock.match_chance.value == pytest.approx(1 - knock.showdown.lose.value)
    knock = advise("golf4", "? ? 2H KS", "9S", totals=[30, 30], rounds_left=0, samples=FEW).value_of("knock")
    assert knock.match_chance.value == pytest.approx(knock.showdown.win.value + knock.showdown.tie.value / 2)


@pytest.mark.parametrize(
    ("rules", "against", "players"),
    [("scat", "threshold:21", 3), ({"preset": "golf4", "rounds": 3}, "threshold:12", 2)],
)
def test_match_chances_agree_with_whole_matches(rules, against, players):

    rules, chances = load_rules(rules), []
    left, start = (0, 3) if rules.game == "scat" else (2, 0)
    for seat in range(players):
        seats = table(rules, against, players, seat)
        first = OpenBlock(rules, players, seat, 2048, standing=[start] * players, rounds_left=left).play_out(
            seats
        )
        chances.append(match_chances(rules, first, seat, left, seats, seat).mean())
    result = tournament(rules, ["expert"] + [against] * (players - 1), players=players, matches=6_000, seed=1)
    assert np.mean(chances) == pytest.approx(
        result.standings.set_index("strategy").win_rate["expert"], abs=0.03
    )


def test_more_lives_mean_a_better_chance_from_either_seat():
    for turn in (1, 2):
        ahead, behind = (
            advise(
                "scat", "AH KH 9C", "4S", turn, lives=lives, against="random", samples=FEW
            ).best.match_chance
            for lives in ("3 0", "0 3")
        )
        assert ahead.ci[0] > behind.ci[1]


@pytest.mark.parametrize(
    ("rules", "position", "reason"),
    [
        ("scat", {"hand": "AH AH 9C"}, "AH is repeated"),
        ("scat", {"top": "KH"}, "KH is repeated"),
        ("scat", {"hand": "AH KH"}, "3 cards"),
        ("scat", {"hand": "AH KH ?"}, "not a card"),
        ("scat", {"hand": "AH KH JK"}, "no jokers"),
        ("scat", {"hand": "AH KH QH"}, "is 31"),
        ("scat", {"turn": 0}, "turn"),
        ("scat", {"turn": 92, "took": "-"}, "it has 45 cards"),
        ("scat", {"knocked": True}, "before turn 1"),
        ("scat", {"threw": "2C"}, "has drawn no card"),
        ("scat", {"turn": 3, "took": "2C 3C"}, "has drawn one card"),
        ("scat", {"turn": 3, "took": "4S"}, "same turn"),
        ("scat", {"turn": 5, "took": "AH"}, "AH is repeated"),
        ("scat", {"turn": 7, "threw": "2C 2C 4S"}, "2C is repeated"),
        ("scat", {"turn": 5, "took": "2C 2C"}, "2C is repeated"),
        ("scat", {"turn": 7, "took": "AD KD QD"}, "Those three cards make 31"),
        ("scat", {"turn": 3, "i_took": "2C", "i_threw": "3C"}, "neither hold it nor threw it"),
        ("scat", {"turn": 3, "took": "2C", "i_threw": "3C"}, "You threw 3C"),
        ("scat", {"turn": 3, "i_threw": "2C 3C"}, "you have drawn one card"),
        ("scat", {"against": ["hasty", "patient"]}, "has 1 rival"),
        ("scat", {"lives": "3"}, "each of the 2 players"),
        ("scat", {"lives": "4 3"}, "lives"),
        ("scat", {"totals": "4 3"}, "Scat has no totals"),
        ({"preset": "scat", "first_turn_knock": False}, {"turn": 2, "knocked": True}, "cannot have knocked"),
        ("golf4", {"hand": "? ? ? 2H"}, "slots 3 and 4"),
        ("golf4", {"hand": "? 5C 2H KS"}, "exactly 2"),
        ("golf4", {"hand": "? ? 2H KS", "totals": "1 2"}, "rounds left"),
        ("golf6", {"hand": "2H KS ? ? ? ?"}, "each rival"),
        ("golf6", {"hand": "2H KS 2C 3C 5C 6C", "rivals": "7C 8C ? ? ? ?", "turn": 21}, "round is over"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(rules, position, reason):
    with pytest.raises(InputError, match=reason):
        advise(rules, **{"hand": "AH KH 9C", "top": "4S", "against": "threshold"} | position)


def test_a_forbidden_knock_is_not_offered():
    advice = advise({"preset": "scat", "min_knock": 22}, "AH KH 9C", "4S", samples=200)
    assert {move.move for move in advice.moves} == {"stock", "take"}


def test_the_command_gives_the_same_answer_from_flags_and_from_a_record(knocklab, tmp_path):
    flags = ["advise", "scat", "--against", "threshold:25", "--samples", "1k"]
    position = ["--hand", "AH KH 9C", "--top", "4S", "--turn", "1"]
    found = json.loads(knocklab(*flags, *position, "--json").stdout)
    assert {"move", "value", "ci", "exact"} <= found["moves"][0].keys()
    assert [move["move"] for move in found["moves"] if move["exact"]] == ["knock"]
    path = tmp_path / "round.json"
    path.write_text(json.dumps(Round(SCAT, cards="AH 2C KH 7D 9C 8D 4S").record()))
    assert json.loads(knocklab(*flags, "--record", str(path), "--json").stdout) == found
    assert found["reason"] in knocklab(*flags, *position).stdout
    for wrong in (["--hand", "AH KH 9C"], [*position, "--record", str(path)], [*position, "--lives", "x"]):
        assert knocklab(*flags, *wrong).exit_code == 2
