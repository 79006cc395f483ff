"""Links to a decision of a real round, and descriptions that tell of every rival."""

import json
import random
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from lab.advice import advise
from lab.advice.describing import describe, earliest_turn
from lab.advice.links import advisor_link, read_seen
from sim import Match
from sim.core.cards import JOKER
from sim.core.errors import InputError
from sim.core.moves import DRAW
from sim.play.records import replay
from sim.play.round import Round
from sim.rules import load_rules
from sim.strategies.roster import find_strategy
from tests.lab.advice.asking import deals, seen_log

TABLES = [
    ("scat", 2),
    ("scat", 5),
    ({"preset": "scat", "empty_stock": "reshuffle", "discard_taken": True}, 9),
    ("golf4", 3),
    ({"preset": "golf4", "decks": 2, "points": {"J": 0}}, 6),
    ("golf6", 2),
    ({"preset": "golf6-flip", "flip_optional": True, "flip_as_turn": True}, 4),
]


def positions(rules, players, seed):
    """Every decision of a round of aimless play."""
    played, chance = Round(rules, players, seed=seed), random.Random(seed)
    while not played.over:
        yield played
        moves = played.legal_moves()
        played.play(chance.choices(moves, [0.1 if move == "knock" else 1 for move in moves])[0])


def opened(link):
    """A link's `seen`, and its position under the names of `describe`."""
    address = dict(parse_qsl(link[1:]))
    game = address["rules"].partition("-")[0]
    found = {name.partition("_")[2]: text for name, text in address.items() if name.startswith(game)}
    found |= {"turn": int(found["turn"]), "knocked": int(address.get("knocked", 0))}
    return address["seen"], found | {"tossed": "tossed" in address}


@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_a_link_holds_the_whole_log(rules, players):
    for played in positions(rules, players, 3):
        seen, laid_out = opened(advisor_link(played, ["stranger"]))
        assert read_seen(seen, "", played.rules, players, laid_out) == seen_log(played)


def test_a_link_of_version_1_holds_the_same_log():
    for line in (Path(__file__).parents[2] / "fixtures/links-format-1.jsonl").read_text().splitlines():
        saved = json.loads(line)
        played, (seen, laid_out) = replay(saved["record"]), opened(saved["link"])
        assert read_seen(seen, "", played.rules, played.players, laid_out) == seen_log(played)


@pytest.mark.parametrize(("rules", "players"), [("scat", 4), ("golf4", 3), ("golf6", 2)])
def test_a_link_holds_the_earlier_rounds_of_the_match(rules, players):
    match, player = Match(rules, players, seed=2), find_strategy(rules, "casual", players)
    while match.number < 8 or len(match.round.moves) < 3:
        played = match.next_round() if match.round.over else match.round
        played.play(player.move(played))
    link = advisor_link(played, ["stranger"])
    (seen, laid_out), before = opened(link), dict(parse_qsl(link))["before"]
    log = read_seen(seen, before, played.rules, played.players, laid_out)
    assert len(log.earlier) == 7
    assert log == replace(seen_log(played), standing=None)
    assert not read_seen(seen, before[1:], played.rules, played.players, laid_out)


def test_a_link_is_the_same_whatever_the_hidden_cards():
    links = set()
    for cards in ("AH 2C KH 7D 9C 8D 4S 3D 5S", "AH QS KH 7D 9C 2H 4S 3D JC"):
        played = Round("scat", cards=cards, standing=[1, 3])
        for move in ("stock", "discard 3D", "stock", "discard 7D"):
            played.play(move)
        links.add(advisor_link(played, ["stranger"]))
    (link,) = links
    assert "advice_lives=1+3&scat_hand=AH+KH+9C&scat_top=7D&scat_turn=3&scat_took=-&scat_threw=7D" in link


def test_a_link_that_is_cut_short_or_changed_holds_no_log():
    played = Round("scat", seed=1)
    played.play("stock")
    seen, laid_out = opened(advisor_link(played, ["stranger"]))
    assert read_seen(seen, "", played.rules, 2, laid_out)
    assert not any(read_seen(seen[:end], "", played.rules, 2, laid_out) for end in range(len(seen)))
    assert not read_seen(seen, "", played.rules, 2, laid_out | {"turn": 3})
    assert not read_seen(seen, "", load_rules({"preset": "scat", "min_knock": 21}), 2, laid_out)


def test_each_rivals_cards_fall_on_their_own_turns():
    position = {"hand": "AH KH 9C", "top": "4S", "took": "7D - / / - 2C", "threw": "3C 5C / /", "knocked": 2}
    assert earliest_turn(load_rules("scat"), 4, **position) == 8
    with pytest.raises(InputError, match="Rival 1 threw 5C, so the next to draw cannot have taken 2C"):
        describe(load_rules("scat"), **position, turn=8, players=4)
    log = describe(load_rules("scat"), **position | {"took": "7D - / / 5C"}, turn=8, players=4)
    told = [(event.seat, event.verb) for event in log.events if event.decision == DRAW and event.seat != 3]
    assert told == [(0, "take"), (1, None), (2, "stock"), (0, "stock"), (1, "knock"), (2, "take")]


@pytest.mark.parametrize(
    ("rules", "players", "position"),
    [
        ("scat", 2, {"hand": "8C 9S 5D", "top": "QH", "turn": 7, "threw": "QH 6H", "knocked": 1}),
        (
            {"preset": "golf4", "decks": 2},
            3,
            {"hand": "? ? JH 4D", "top": "4S", "turn": 7, "took": "JH /", "threw": "/ JH 4S"},
        ),
    ],
)
def test_a_card_may_have_passed_through_the_players_own_hand(rules, players, position):
    log = describe(load_rules(rules), players=players, **position)
    assert log.events[-1].seat == players - 1
    assert deals(log, "casual").seat == 0


@pytest.mark.parametrize(("turn", "last_rival"), [(25, "8C 4H ? 8D ? AS"), (42, "8C 4H 9S 8D QS AS")])
def test_a_large_table_may_show_more_cards_than_the_stock_held(turn, last_rival):
    rivals = ["5H 6H ? 5D ? 9C", "7H 8H ? 7D ? AC", "JH 10H ? JD ? KC", "6C 3H ? 6D ? AD", last_rival]
    position = {"rivals": rivals, "players": 6, "against": "threshold", "samples": 16}
    advice = advise("golf6-flip", "KH 2C 3D ? 2D ?", "4S", turn, **position)
    assert {entry.move for entry in advice.moves} == {"stock", "take"}


@pytest.mark.parametrize("seed", range(3))
def test_a_real_position_at_a_large_table_is_never_refused(seed):
    """There the stock runs out, and discards come round again."""
    played = Round("golf4", 6, seed=seed)
    player = find_strategy(played.rules, "threshold:0", 6)
    while not played.over and played.turns < 45:
        assert describe(played.rules, players=6, **opened(advisor_link(played, ["stranger"]))[1])
        played.play(player.move(played))


def test_a_discard_may_come_again_after_a_reshuffle():
    position = {"threw": "9C 8C / 5D 7S / JD 6S / QC 9C / 10S 4S", "players": 6}
    with pytest.raises(InputError, match="does not fit"):
        describe(load_rules("golf4"), "? ? 2H 7S", "4S", 13, **position)
    advice = advise("golf4", "? ? 2H 7S", "4S", 37, **position, against="threshold:0", samples=16)
    assert {entry.move for entry in advice.moves} == {"stock", "take", "knock"}


def test_a_rival_who_took_a_joker_and_threw_one_held_another():
    log = describe(load_rules("golf4"), "? ? 2H KS", "JK", 2, took="JK")
    assert (deals(log).row("hand")[:, 0] >= JOKER).sum(axis=1).tolist() == [1] * 2048


def test_a_joker_taken_from_the_pile_is_told_from_one_drawn():
    def last_move(rules, drawn):
        return describe(load_rules(rules), "? ? 2H KS", "JK", 1, drawn=drawn).events[-1].verb

    assert last_move("golf4", "JK") == "stock"
    assert last_move("golf4", "top") == last_move({"preset": "golf4", "jokers": 1}, " Top") == "take"


def test_what_an_earlier_rival_took_changes_the_advice():
    def lowest_rival(took):
        advice = advise("scat", "AH KH 9C", "4S", 3, players=3, took=took, against="threshold", samples=500)
        return sum(share.score * share.share for share in advice.rival_scores)

    assert lowest_rival("AD / KS") > lowest_rival("- / KS") + 2


@pytest.mark.parametrize(
    ("rules", "players", "position", "turn"),
    [
        ("scat", 2, {}, 1),
        ("scat", 2, {"took": "7D"}, 2),
        ("scat", 2, {"threw": "2C"}, 4),
        ("scat", 5, {"took": "7D - / / /"}, 10),
        ("scat", 5, {"knocked": 3}, 4),
        ("scat", 4, {"took": "KD - / / 7S", "threw": "/ 5H /"}, 8),
        ({"preset": "scat", "first_turn_knock": False}, 2, {"knocked": True}, 4),
        ("golf4", 3, {"hand": "2C 3C 2H KS"}, 7),
        ("golf6", 2, {"hand": "KH 2C ? ? ? ?", "rivals": ["5H 6H ? 5D ? ?"]}, 2),
        ("scat", 2, {"top": "AH"}, 1),
    ],
)
def test_the_turn_follows_from_the_description(rules, players, position, turn):
    assert earliest_turn(load_rules(rules), players, **{"hand": "AH KH 9C", "top": "4S"} | position) == turn
