"""Advice that a player could see through: dominated moves, match play, reasons and refusals."""

import random
import re
from dataclasses import replace
from itertools import product
from operator import ge

import pytest

import lab
from lab.advice import advise, advise_round
from lab.advice.words import move_table, remarks
from sim.core.errors import InputError
from sim.games.registry import GAMES, PRESETS
from sim.games.rules import Preset
from sim.games.scat.rules import ScatRules
from sim.play.round import Round, score
from sim.rules import load_rules
from tests.lab.advice.asking import assert_followed
from tests.sweeps import exhaustive

RESHUFFLING = {"preset": "scat", "empty_stock": "reshuffle"}
FEW = 320


def wander(position, chance, until, stock=0.7):
    """Play loosely, without a knock, until the test holds or the round is over."""
    while not position.over and not until(position):
        moves = [move for move in position.legal_moves() if move not in ("knock", "end")]
        position.play("stock" if "stock" in moves and chance.random() < stock else chance.choice(moves))
    return position


def last_turns(rules, players, count):
    """Positions in which the player places the last card of the round, half of them in a match."""
    rules, chance = load_rules(rules), random.Random(1)
    for deal in range(count):
        spread = (0, 3) if rules.game == "scat" else (0, 80)
        standing = [chance.randint(*spread) for _ in range(players)] if deal % 2 else None
        position = Round(rules, players, seed=7, deal=deal, standing=standing)
        if rules.game != "golf6":
            wander(position, chance, lambda now, deal=deal: now.phase == "draw" and now.turns >= deal % 7)
            if not position.over:
                position.play("knock")
        wander(position, chance, lambda now: now.drawn and now.knocker == (now.seat + 1) % players)
        if not position.over:
            yield position


def final_scores(position):
    """By move, the player's score for every rank that the unseen cards may have."""
    hand, known = position.hands[position.seat], position.known[position.seat]
    if position.rules.game == "scat":
        cards = {*hand, position.drawn}
        return {move: [score(position.rules, cards - {move[8:]})] for move in position.legal_moves()}
    ranks = [card[:-1] if card != "JK" else card for card in [*hand, position.drawn]]
    points = position.rules.spelled("points")
    left = dict(zip(points, position.view().unseen, strict=True))
    unseen, finals = [slot for slot, seen in enumerate(known) if not seen], {}
    deals = [
        deal for deal in product(left, repeat=len(unseen)) if all(deal.count(r) <= left[r] for r in deal)
    ]
    half = len(hand) // 2
    for move in position.legal_moves():
        finals[move] = []
        for hidden in deals:
            layout = [
                dict(zip(unseen, hidden, strict=True)).get(slot, ranks[slot]) for slot in range(2 * half)
            ]
            if move != "toss":
                layout[int(move[-1]) - 1] = ranks[-1]
            beside = [{layout[slot - half], layout[slot ^ 1] * (half == 2)} for slot in range(2 * half)]
            total = sum(points[rank] for rank, near in zip(layout, beside, strict=True) if rank not in near)
            finals[move].append(6 if half == 2 and len(set(layout)) == 1 else -total)
    return finals


@pytest.mark.parametrize(
    ("rules", "players", "count"),
    [
        ("scat", 2, 16),
        ({"preset": "scat", "three_of_a_kind": 30.5, "failed_knock_lives": 1}, 4, 6),
        ("golf4", 2, 12),
        *exhaustive(("golf4", 3, 4), ("golf6-flip", 2, 6)),
    ],
)
def test_a_last_move_that_can_never_do_better_is_marked_and_ranked_below(rules, players, count):
    dominated = 0
    for position in last_turns(rules, players, count):
        advice = advise_round(position, for_match=bool(position.standing), samples=FEW)
        finals, order = final_scores(position), [entry.move for entry in advice.moves]
        for move, other in product(finals, finals):
            gains = [better - worse for better, worse in zip(finals[other], finals[move], strict=True)]
            if min(gains) >= 0 < max(gains) and finals[other] != [31]:
                dominated += 1
                assert order.index(other) < order.index(move)
                assert advice.value_of(move).dominated_by
        for entry in advice.moves:
            if entry.dominated_by:
                assert all(map(ge, finals[entry.dominated_by], finals[entry.move]))
    assert dominated >= count / 2


def test_a_hand_that_seems_lost_still_keeps_its_best_score():
    advice = advise("scat", "9H JH 9D", "2D", 6, drawn="KC", knocked=True, samples=FEW)
    assert advice.reason.startswith("Discard the 9♦: that leaves you 19")
    assert [entry.move for entry in advice.moves if entry.dominated_by] == ["discard 9H", "discard JH"]
    assert remarks(advice.moves)[-1].endswith("at least as well as: discard 9H, discard JH.")


@pytest.mark.parametrize(
    ("rules", "hand", "top", "turn", "worse"),
    [
        ("scat", "2H 3H 4H", "2C", 6, "take"),
        ("scat", "2H 3C 4D", "AD", 6, "stock"),
        ("scat", "9H JH 2C", "3H", 6, None),
        ("golf4", "KH AC 2H 3S", "QD", 8, "take"),
        ("golf4", "? ? 2H 3S", "9D", 8, None),
    ],
)
def test_a_last_draw_can_be_dominated_too(rules, hand, top, turn, worse):
    advice = advise(rules, hand, top, turn, knocked=True, samples=FEW)
    assert [entry.dominated_by for entry in advice.moves] == [None, worse and advice.best.move]
    assert worse in (None, advice.moves[1].move)


def test_thirty_may_beat_thirty_one_as_it_costs_the_knocker_two_lives():
    advice = advise(
        "scat", "KH QH JH", "2D", 2, drawn="AH", knocked=True, against="threshold:15", samples=FEW
    )
    assert (advice.best.move, advice.best.dominated_by) == ("discard AH", None)


@pytest.mark.parametrize("against", ["threshold", "expert"])
def test_round_values_do_not_depend_on_the_match(against):
    def values(**standing):
        advice = advise("golf4", "? ? 2H KS", "9S", 3, against=against, samples=FEW, **standing)
        return {entry.move: (entry.value, entry.ci) for entry in advice.moves}

    assert values(totals="20,50", rounds_left=0) == values(totals="90,20", rounds_left=0) == values()


@pytest.mark.parametrize("totals", ["20,200", "200,20"])
def test_a_decided_match_ranks_by_the_round(totals):
    position = {"rules": "golf4", "hand": "? ? QH KS", "top": "9S", "drawn": "KC", "samples": FEW}
    advice = advise(**position, totals=totals, rounds_left=0)
    assert [entry.move for entry in advice.moves] == [entry.move for entry in advise(**position).moves]
    assert "wins the match" not in advice.reason


@pytest.mark.parametrize(
    ("rules", "position", "reason"),
    [
        (
            "scat",
            {"hand": "AH KH 5H", "top": "4S", "against": "threshold:31"},
            r"Knock: your 26 wins \d+% of showdowns and loses \d+%, and on average knocking is .*",
        ),
        (
            {"preset": "scat", "three_of_a_kind": 30.5},
            {"hand": "8H 8D 8C", "top": "4S", "turn": 5, "against": "threshold:31"},
            r"Knock: your 30.5 wins .*",
        ),
        (
            {"preset": "scat", "three_of_a_kind": 30.5},
            {"hand": "8H 8D 2C", "top": "8S"},
            r"Take the 8♠: it raises your score from 8 to 30.5, and on average that is .*",
        ),
        # Waiting pays, as this rival knocks on too little. The knock's risk is no reason.
        (
            "scat",
            {"hand": "KH QH 9H", "top": "2S", "against": "threshold:20"},
            r"Draw from the stock: your knock costs the rival one life, but they lose two .* 29\. On .*",
        ),
    ],
)
def test_a_reason_speaks_for_its_move(rules, position, reason):
    assert re.fullmatch(reason, advise(rules, **position, samples=4000).reason)


def test_only_what_is_exact_has_no_width():
    advice = advise("scat", "KH QH JH", "4S", 3, lives="3,0", against="threshold:0", samples=20_000)
    chances = [*vars(advice.value_of("knock").showdown).values()]
    spans = [chance.ci for chance in chances + [entry.match_chance for entry in advice.moves]]
    spans += [
        span for entry in advice.moves[1:] for span in (entry.ci, entry.behind_ci, entry.match_behind_ci)
    ]
    only_score = advise("scat", "2C 3C 4D", "4S", 8, knocked=True, against="threshold:30", samples=FEW)
    spans += [(share.low, share.high) for share in only_score.rival_scores]
    assert all(low < high for low, high in spans)
    printed = " ".join(
        [*remarks(advice.moves), *(" ".join(row) for row in move_table(advice.moves, advice.unit)[1])]
    )
    assert not re.search(r"([-+]?\b[\d.]+) to \1\b|± 0\.000", printed)


@pytest.mark.parametrize(
    ("rules", "position"),
    [
        (RESHUFFLING, {"turn": 51, "against": "threshold:31"}),
        (RESHUFFLING, {"turn": 201, "knocked": True, "drawn": "2D", "threw": "2D" + " ?" * 30}),
        ("scat", {"turn": 90, "took": "-"}),
        ("scat", {"turn": 30, "players": 9}),
        # No strategy throws a nine and keeps the eight of its suit, and a card may go round and come back.
        ("scat", {"turn": 7, "took": "- - 3H", "threw": "2C 9S 4S", "hand": "6C QC 4C"}),
        ("scat", {"turn": 11, "took": "- - 10H - -", "threw": "10H 3S JH 10H 4S"}),
        ("golf4", {"turn": 9, "hand": "? ? 2H KS", "took": "- - QD -", "threw": "AC KD 3C 4S"}),
        ("golf4", {"turn": 41, "hand": "5C ? 2H KS", "players": 6}),
        ("golf6", {"turn": 60, "hand": "KH 2C 3D ? 2D ?", "rivals": "5H 6H ? 5D ? 9C"}),
    ],
)
def test_a_late_or_odd_position_is_valued(rules, position):
    usual = {"hand": "AH KH 2C", "top": "4S", "against": "threshold", "samples": FEW}
    assert len(advise(rules, **usual | position).moves) > 1


@pytest.mark.parametrize(("players", "turns"), [(2, 70), (9, 30)])
def test_a_wild_round_can_be_followed_without_reading_the_rivals(players, turns):
    position = wander(Round(RESHUFFLING, players, seed=3), random.Random(2), lambda now: now.turns == turns)
    assert not position.over
    assert_followed(position)
    advice = advise_round(position, "threshold", samples=FEW)
    assert sorted(entry.move for entry in advice.moves) == sorted(position.legal_moves())
    assert re.search("reads nothing|would hardly ever make", advice.notice)


def test_a_game_with_no_module_is_refused_by_name(monkeypatch, tmp_path):
    whist = type(
        "Whist", (ScatRules,), {"game": "whist", "game_title": "Whist", "presets": {"whist": Preset("")}}
    )
    monkeypatch.setitem(GAMES, "whist", replace(GAMES["scat"], rules=whist, family="whist"))
    monkeypatch.setitem(PRESETS, "whist", rules := whist("whist"))
    for call in (
        lambda: advise(rules, "AH KH 2C", "4S"),
        lambda: lab.knock_map(rules),
        lambda: lab.rule_card(rules),
        lambda: lab.train(rules, tmp_path / "whist.npz"),
    ):
        with pytest.raises(InputError, match=r"There is no .* for Whist"):
            call()
