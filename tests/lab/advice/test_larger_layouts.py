"""Advice with eight, nine and twelve cards: numbered cards, columns that leave, and matches to a target."""

import json
import random
from collections import Counter
from functools import cache
from urllib.parse import parse_qsl

import numpy as np
import pytest

import lab
import sim
from lab.advice import advise, advise_round
from lab.advice.describing import describe, earliest_turn, spell_cards
from lab.advice.dominance import dominators
from lab.advice.links import advisor_link, read_seen
from lab.advice.match_chances import match_chances
from sim import EMPTY, InputError, Round
from sim.play.matches import Matches
from sim.play.notation import names_of
from sim.play.open_block import OpenBlock
from sim.play.recorded_matches import matches_in
from sim.play.records import replay
from sim.play.sampling import sample
from sim.play.whose import load_records
from tests.lab.advice.asking import assert_followed, deals, seen_log
from tests.lab.advice.test_links import opened
from tests.sim.positions import without_coin

FEW = 160
LEAVING = {"preset": "golf9", "sets_leave": True}
TWELVE = {"hand": "5 ? x -2 / 5 0 x ? / ? 3 x 12", "rivals": "1 ? 7 ? / ? 4 7 ? / 2 ? ? ?", "top": "9"}


def matching_move(played, chance):
    """Mostly aimless, but it peeks so as to fill columns with one rank."""
    moves, hand, deck = played.legal_moves(), played.hands[played.seat], played.rules.deck
    ranks = [None if name == "x" else deck.rank_of(deck.read_one(name)) for name in hand]
    offered, columns = deck.rank_of(deck.read_one(played.drawn or played.top)), played.rules.layout.columns

    def alike(slot):
        return ranks[slot % columns :: columns].count(offered) * (ranks[slot] not in (None, offered))

    best = max(range(len(hand)), key=alike)
    if alike(best) and played.phase != "flip":
        return "take" if played.phase == "draw" else f"swap {best + 1}"
    return chance.choices(moves, [5 if move in ("stock", "toss") else 1 for move in moves])[0]


def play(played, seed, move=matching_move):
    chance, positions = random.Random(seed), []
    while not played.over:
        positions.append(played.copy())
        played.play(move(played, chance))
    return positions


@cache
def positions_with_a_cleared_column(preset, players):
    for seed in range(50):
        played = Round(LEAVING if preset == "golf9" else preset, players, seed=seed)
        positions = play(played, seed)
        if preset == "golf8" or any(event.cleared for event in played.log.events[:-4]):
            return positions, played
    raise AssertionError("No column left.")


def telling(positions):
    """A few, with those just after a column has left."""
    cleared = [each for each in positions[1:] if each.log.events[-1].cleared]
    return [*cleared[:2], *positions[:: len(positions) // 3], *positions[-2:]]


def typed(played, **more):
    hands = played.log.as_seen_by(played.seat).hands
    hand, *rivals = map(spell_cards, hands[played.seat :] + hands[: played.seat])
    position = {"rivals": rivals, "drawn": "top" if played.taken else played.drawn}
    position |= {"top": played.drawn if played.taken else played.top, "tossed": played.phase == "flip"}
    return describe(played.rules, hand, turn=played.turn, players=played.players, **position, **more)


TABLES = [("golf8", 3), ("golf9", 2), ("golf12", 2), ("golf12", 6)]


@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_a_round_is_followed_and_its_link_holds_the_whole_log(preset, players):
    for played in telling(positions_with_a_cleared_column(preset, players)[0]):
        assert_followed(played, lanes=64)
        seen, laid_out = opened(advisor_link(played, ["stranger"]))
        assert read_seen(seen, "", played.rules, players, laid_out) == seen_log(played)


def test_a_link_holds_an_earlier_round_in_which_a_column_left():
    positions, last = positions_with_a_cleared_column("golf12", 2)
    played = Round("golf12", seed=1)
    played.follow(last, [1, 0])
    link = advisor_link(played, ["stranger"])
    (seen, laid_out), before = opened(link), dict(parse_qsl(link))["before"]
    log = read_seen(seen, before, played.rules, 2, laid_out)
    assert log == seen_log(played)
    assert any(EMPTY in hand for hand in log.earlier[0].log.hands)
    assert any(move.slot and move.slot >= 9 for move in positions[-1].moves)


@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_a_typed_position_looks_like_the_round_and_keeps_its_discards_out_of_play(preset, players):
    for played in telling(positions_with_a_cleared_column(preset, players)[0]):
        if played.turn:
            pile = played.pile if played.taken else played.pile[:-1]
            log, real = typed(played, discards=pile), without_coin(played.view())
            view = without_coin(deals(log, lanes=64).position(0).view())
            assert {name for name in real if view[name] != real[name]} <= {"unseen", "stock_size"}
            assert log.skipped or all(np.less_equal(view["unseen"], real["unseen"]))


def test_a_round_is_followed_through_a_reshuffle_after_a_column_has_left():
    played = next(
        each for each in positions_with_a_cleared_column("golf9", 2)[0] if "x" in np.ravel(each.hands)
    )
    played = played.copy()
    while len(played.cards) <= played.rules.deck_size + 2:
        played.play("stock" if played.phase == "draw" else "toss")
    assert_followed(played, lanes=64)


def test_the_discards_are_never_dealt_again():
    rules = sim.load_rules("golf12")
    block = deals(describe(rules, **TWELVE, turn=21, discards="-2 −2, -2 -2"))
    assert ((block.row("hand") == sim.card_number("-2")).sum(axis=(1, 2)) == 1).all()
    assert not block.views().unseen[:, rules.deck.rank_names.index("-2")].any()
    assert earliest_turn(rules, 2, **TWELVE) == 15
    assert earliest_turn(rules, 2, **TWELVE, discards="12 11 10 8 " * 6) == 22


def test_a_long_list_of_discards_is_the_whole_pile_and_a_short_one_is_not():
    def stocks(listed, turn=21):
        log = describe(sim.load_rules("golf12"), **TWELVE, turn=turn, discards=["12", "11", "10"] * listed)
        return deals(log, lanes=256).row("stock_size")

    # The deal leaves 125 cards, and three of the discards came from the column that left.
    assert (stocks(5) == 125 - 12).all()
    assert (stocks(5, turn=81) == 125 - 12).all()
    assert stocks(1).mean() < 125 - 12


def test_a_card_that_is_drawn_may_be_the_twin_of_the_top_discard():
    def last_move(drawn):
        return describe(sim.load_rules("golf12"), **TWELVE, turn=21, drawn=drawn).events[-1].verb

    assert (last_move("9"), last_move("top")) == ("stock", "take")


@pytest.mark.parametrize(
    ("rules", "position", "reason"),
    [
        ("golf12", {"hand": "5 ? x -2 5 0 x ? ? 3 4 12"}, "x in slots 3 and 7 shares its column"),
        ("golf12", {"hand": "5 ? 7 -2 5 0 7 ? ? 3 7 12"}, "Slots 3, 7 and 11 of your layout match"),
        ("golf12", {"hand": "5 ? -2 5 0 ? ? 3 12"}, "12 cards .* x for each one that has left, not 9"),
        ({"preset": "golf12", "sets_leave": False}, {}, "No column leaves"),
        ("golf12", {"top": "-5"}, "not a card of this deck"),
        ("golf12", {"top": "9H"}, "not a card of this deck"),
        ("golf12", {"discards": "-2 " * 5}, "comes 6 times"),
        ("golf12", {"discards": "12 11 10 8 " * 6}, "at most 23 cards"),
        ("golf12", {"discards": "12", "threw": "11"}, "either the discards or"),
        ("golf12", {"turn": 9}, "must show"),
        ("golf12", {"totals": "100 20"}, "to 99"),
        ("golf12", {"totals": "10 20", "rounds_left": 2}, "A match to 100 points has no fixed"),
        ("golf4", {"hand": "? ? 2H KS", "top": "4S", "rivals": (), "discards": "9C"}, "who threw a card"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(rules, position, reason):
    with pytest.raises(InputError, match=reason):
        advise(rules, **TWELVE | {"turn": 21} | position)


def noted(played):
    """The record of somebody at the table, who has not seen the cards that are still face down."""
    log = played.log
    turned = {(event.seat, event.slot) for event in log.events}
    cards = names_of(log.cards)
    for place in range(len(log.dealt) - 1):
        if divmod(place, played.players)[::-1] not in turned:
            cards[place] = "?"
    return played.record() | {"cards": cards, "result": None}


def test_a_record_without_its_hidden_cards_gives_the_same_log_and_so_the_same_advice():
    played = positions_with_a_cleared_column("golf12", 2)[0][-4]
    record = noted(played)
    assert "?" in record["cards"]
    assert seen_log(replay(record)) == seen_log(played)
    assert replay(record).hands != played.hands
    first, second = (advise_round(each, "threshold", samples=FEW) for each in (played, replay(record)))
    assert first == second
    assert sorted(entry.move for entry in first.moves) == sorted(played.legal_moves())


def test_a_record_must_name_the_cards_that_decide_whether_a_column_leaves():
    cards = ["?"] * 19
    cards[0], cards[6], cards[18] = "7H", "7C", "2S"
    record = {"rules": LEAVING, "cards": cards, "moves": ["flip 1", "flip 4", "flip 7"]}
    with pytest.raises(InputError, match=r"move 3.*column of slot 7"):
        replay(record)
    cards[6] = "8C"
    assert replay(record).hands[0][::3] == ["7H", "8C", "?"]
    cards[6] = cards[12] = "7C"
    played = replay(record)
    assert played.hands[0][::3] == ["x"] * 3
    played.play("flip 1")
    assert played.seen().history[-1].top == "7C"


@pytest.mark.parametrize("context", [("round", "totals"), ("round",), ("names",), ("totals",)])
def test_records_are_chained_where_the_finisher_leads(context):
    rules = sim.load_rules({"preset": "golf4", "target": 150, "next_leader": "finisher"})
    match, records = sim.Match(rules, 3, seed=1), []
    while not match.over:
        played = match.next_round() if match.round.over else match.round
        play(played, match.number, lambda now, chance: chance.choice(now.legal_moves()))
        told = {
            "round": match.number,
            "totals": played.standing,
            "names": ["ABC"[each] for each in match.seats],
        }
        records.append(played.record() | {"context": {key: told[key] for key in context}})
    (found,) = matches_in(load_records(records))
    assert {each.round.knocker for each in match.rounds[:-1]} - {1}
    assert [each.seats for each in found.rounds] == [each.seats for each in match.rounds]
    assert (found.standing_after, found.winners) == (match.standing_after, match.winners)


@pytest.mark.parametrize(
    ("options", "standing"),
    [
        ({"target": 60, "next_leader": "finisher"}, [30, 20, 38]),
        ({"target": 40}, [30, 36]),
        ({"rounds": 3, "next_leader": "finisher"}, [5, 0, 10]),
    ],
)
def test_match_chances_agree_with_whole_matches(options, standing):
    rules, players = sim.load_rules("golf4", options), len(standing)
    table = [sim.find_strategy(rules, f"threshold:{bar}", players) for bar in (12, 30, 8)[:players]]
    block = OpenBlock(rules, players, 1, 2048, standing=standing, rounds_left=rules.rounds_after(0))
    chances = match_chances(rules, block.play_out(table), 0, rules.rounds_after(0), table, 1)
    won = Matches(rules, table, 2, np.arange(20_000), standing=standing).play_out()
    assert chances.mean() == pytest.approx((won[:, 0] / won.sum(axis=1)).mean(), abs=0.025)


def test_slots_that_are_alike_share_one_trial():
    advice = advise("golf12", **TWELVE, turn=21, drawn="5", against="threshold", samples=FEW)
    same = {entry.move: entry.same_as for entry in advice.moves if entry.same_as}
    assert same == {"swap 5": "swap 1"}
    assert advice.value_of("swap 5").value == advice.value_of("swap 1").value
    assert Counter(entry.move.verb for entry in advice.moves) == {"swap": 9, "toss": 1}
    assert advice.reason.startswith("Swap out the unseen card in slot 9 for the 5: that clears a column and")


def test_a_move_is_not_called_never_worse_for_want_of_a_rare_deal():
    """Swapping out the 12 loses only if the last two twelves lie below it."""
    rules, rival = sim.load_rules("golf12"), "1 3 7 2 / 0 4 7 2 / 2 3 1 0"

    def better_than_a_toss(discards):
        log = describe(
            rules, "12 0 1 2 / ? 1 0 3 / ? 4 4 4", "9", 28, 2, "8", rivals=rival, discards=discards
        )
        block = deals(log)
        return dominators(log, block, block.position(0).whole_moves())["toss"]

    assert better_than_a_toss("12 " * 7) == []
    assert better_than_a_toss("12 " * 8) == ["swap 1"]


def test_the_commands_take_numbered_cards(knocklab):
    assert knocklab("score", "golf12", "-2 1 x 4 / -2 1 x 4 / 3 1 x -1").stdout.endswith("scores 6.\n")
    assert knocklab("score", "golf8", -5, 2, 2, 7, -5, 2, 2, 0, "--json").stdout == '{"score": -13}\n'
    flags = ["--hand", TWELVE["hand"], "--rival", TWELVE["rivals"], "--top", "-1", "--turn", "21"]
    flags += ["--discards", "12 12", "--totals", "99 0", "--against", "threshold", "--samples", FEW]
    best = json.loads(knocklab("advise", "golf12", *flags, "--json").stdout)["moves"][0]
    assert best["move"] == "take"
    assert best["match_chance"]["value"] < 0.05


def test_a_review_blames_a_swap_that_misses_a_column():
    cards = "12 0 0 1 0 2 0 3 12 1 1 2 1 3 1 4 ? ? ? ? ? ? ? ? 12"
    moves = ["flip 1", "flip 5", "flip 1", "flip 2", "take", "swap 2"]
    record = {"rules": "golf12", "cards": cards, "moves": moves, "context": {"totals": [70, 70]}}
    take, swap = lab.review(record, seat=0, against="threshold").decisions
    assert (take["move"], take["grade"]) == ("take", "fine")
    assert (swap["move"], swap["best"], swap["grade"]) == ("swap 2", "swap 9", "blunder")


def test_learn_sees_through_aimless_play():
    learned = lab.learn(list(sample("golf12", ["random", "casual"], 6, 1)), seat=0)
    assert learned.habits[-1] == "Often makes moves that few others would."
