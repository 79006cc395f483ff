"""A round's log, its words, and records with `?`."""

import json
import pickle
import random

import pytest

import sim
from sim.core.moves import Move
from sim.play.log import HIDDEN
from sim.play.records import parse_record, replay, replay_in_match
from sim.play.words import turns_in_words
from tests.sim.variants import VARIANTS, label


def after(rules, cards, moves, **more):
    played = sim.Round(rules, cards=cards, **more)
    for move in moves.split(", "):
        played.play(move)
    return played


def noted_by(played, seat):
    """The record that this seat could have written, with each card named where it left the deck."""
    log = played.log.as_seen_by(seat)
    seen = {*log.dealt, *(event.card for event in log.events)}
    if "discard" not in log.game.verbs:
        seen |= {event.thrown for event in log.events}
    cards = [name if sim.card_number(name) in seen else "?" for name in played.cards]
    return played.record() | {"cards": cards}


def test_a_move_is_its_spelling_with_its_parts():
    moves = after("golf4", "9C KH 9D KS 5H AC QS AD 8C 7C", "stock").legal_moves()
    assert json.dumps(moves) == '["swap 1", "swap 2", "swap 3", "swap 4", "toss"]'
    move = pickle.loads(pickle.dumps(moves[1]))
    assert (move, move.verb, move.slot) == ("swap 2", "swap", 1)
    assert Move("discard", card=sim.card_number("10C")) == "discard 10C"


@pytest.mark.parametrize(("number", "variant"), list(enumerate(VARIANTS)), ids=map(label, VARIANTS))
def test_the_log_follows_the_engine(number, variant):
    played, chance = sim.Round(variant, 2 + number % 5, seed=number), random.Random(number)
    while not played.over and played.turns < 40:
        assert played.log.hands == tuple(
            tuple(min(card, played.rules.deck.last_face) for card in played._hand(seat))
            for seat in range(played.players)
        )
        seen = played.log.as_seen_by(played.seat)
        assert [card != HIDDEN for card in seen.hands[played.seat]] == played.known[played.seat]
        assert played.taken or played.pile[-1] == played.top
        played.play(chance.choice([move for move in played.legal_moves() if move != "knock"]))


def test_words_name_only_what_the_listener_saw():
    log = after("golf4", "9C KH 9D KS 5H AC QS AD 8C 7C", "stock, swap 1, take, swap 3, knock").log
    assert turns_in_words(log.as_seen_by(1)) == [
        (0, "drew from the stock and swapped out the 9♣ in slot 1"),
        (1, "took the 9♣ and swapped out the A♣ in slot 3 for the 9♣"),
        (0, "knocked"),
    ]
    assert (
        turns_in_words(log)[0][1] == "drew the 7♣ from the stock and swapped out the 9♣ in slot 1 for the 7♣"
    )


def test_a_move_to_come_is_worded_without_the_card_that_it_would_show():
    played = after("golf4", "9C KH 9D KS 5H AC QS AD 8C 7C", "stock")
    unseen, _, seen, _, toss = (played.words_for(move).order for move in played.legal_moves())
    assert unseen == "swap out the unseen card in slot 1 for the 7♣"
    assert (seen, toss) == ("swap out the 5♥ in slot 3 for the 7♣", "discard the 7♣")


@pytest.mark.parametrize(
    ("rules", "players"),
    [("scat", 2), ({"preset": "scat", "min_knock": 21}, 5), ("golf4", 3), ("golf4", 6), ("golf6-flip", 2)],
    ids=str,
)
def test_a_record_with_unseen_cards_tells_its_writer_all_that_the_full_one_does(rules, players):
    player = sim.find_strategy(rules, "casual:-3", players)
    for deal in range(6):
        played = sim.Round(rules, players, seed=1, deal=deal)
        while not played.over:
            before = played.copy()
            played.play(player.move(played))
        noted = replay(noted_by(before, before.seat) | {"result": None})
        assert noted.log.as_seen_by(noted.seat) == before.log.as_seen_by(before.seat)
        assert noted.legal_moves() == before.legal_moves()
        assert replay(noted_by(played, 0)).moves == played.moves


def test_a_record_with_unseen_cards_is_checked_as_far_as_it_can_be():
    record = {"rules": "scat", "cards": "AH ? KH ? 9C ? 4S ?", "moves": ["knock", "stock", "discard 2C"]}
    played = replay(record)
    assert played.hands == [["AH", "KH", "9C"], ["?", "?", "?"]]
    assert played.result() == {"scores": [21, None], "lives_lost": [None] * 2, "ending": "knock", "turns": 2}
    assert replay(played.record()).log == played.log
    assert replay(record | {"result": {"scores": [21, 18], "lives_lost": [0, 1]}}).over
    with pytest.raises(sim.InputError, match="The result is wrong"):
        replay(record | {"result": {"scores": [22, 18]}})
    with pytest.raises(sim.InputError, match="move 3: Seat 1 cannot discard AH"):
        replay(record | {"moves": ["knock", "stock", "discard AH"]})


def test_a_round_of_a_match_knows_where_its_players_sat_before():
    match, player, records, seatings = (
        sim.Match("scat", 4, seed=3),
        sim.find_strategy("scat", "casual"),
        [],
        [],
    )
    while len(match.seats) > 2:
        while not match.round.over:
            match.round.play(player.move(match.round))
        context = {"names": list(map(str, match.seats)), "round": match.number, "lives": match.round.standing}
        records.append(parse_record(match.round.record() | {"context": context}))
        seatings.append(match.seats)
        last = match.round
        match.next_round()
    for then, (_, seats) in zip(seatings, match.round.log.earlier, strict=True):
        assert [then[seat] for seat in seats] == match.seats
    assert replay_in_match([*records, *records]).log == last.log
