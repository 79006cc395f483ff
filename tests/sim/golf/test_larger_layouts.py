"""Golf with eight, nine and twelve cards, and the rules that came with them."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.core.moves import EMPTY
from sim.games.golf.strategies.match_end import match_end
from sim.play.matches import Matches
from sim.play.open_block import OpenBlock
from sim.play.records import read_records, replay
from sim.play.schedule import Schedule
from sim.play.words import turns_in_words
from tests import reference
from tests.reference import golf
from tests.reference.rules import read_rules

ASKED_FOR = Path(__file__).parents[2] / "fixtures" / "more-rules.jsonl"
LARGER = ["golf8", "golf9", "golf12"]


def dealt(rules, first, second, rest, **match):
    """A round of two players with these layouts. `rest` starts the pile, and then the stock."""
    cards = [card for pair in zip(first.split(), second.split(), strict=True) for card in pair]
    return sim.Round(rules, cards=[*cards, *rest.split()], **match)


def play(played, moves):
    for move in moves.split(", "):
        played.play(move)
    return played


@pytest.mark.parametrize("line", range(7))
def test_a_round_for_each_rule_that_players_asked_for(line):
    _, record = list(read_records(ASKED_FOR.read_bytes()))[line]
    written = replay(record).record()
    assert written["result"] == record.result == reference.replay(written).result()


@pytest.mark.parametrize(
    ("rules", "layout", "expected"),
    [
        ("golf8", "7 7 1 2  7 7 3 4", 0),
        ("golf8", "7 1 7 7  7 2 7 7", -12),
        ("golf8", "7 7 7 7  7 7 7 7", -20),
        ("golf8", "7 3 3 7  7 3 3 7", -20),
        ("golf8", "-5 -5 1 2  -5 -5 3 4", -20),
        ({"preset": "golf8", "negative_pairs": "zero", "column_bonus": False}, "-5 -5 1 2  -5 -5 3 4", 10),
        ({"preset": "golf8", "pairs": "none"}, "7 7 1 2  7 7 3 4", 38),
        ("golf9", "9C 5C 5D  9D 3C 4C  9H 5H 5S", 27),
        ({"preset": "golf9", "pairs": "rows_and_columns"}, "9C 9S 9S  9D 3C 4C  9H 5H 5S", 17),
        ({"preset": "golf12", "negative_pairs": "kept"}, "-2 1 1 1  -2 2 2 2  -2 1 1 1", 12),
        (
            {"preset": "golf12", "negative_pairs": "kept", "sets_leave": False},
            "-2 1 1 1 -2 2 2 2 -2 1 1 1",
            6,
        ),
        ("golf12", "−2 +1 0 12, −1 2 2 2, 3 3 3 3", 28),
    ],
)
def test_what_a_layout_scores(rules, layout, expected):
    assert sim.score(rules, layout) == expected


@pytest.mark.parametrize(
    "rules",
    [
        *LARGER,
        {
            "preset": "golf9",
            "pairs": "rows_and_columns",
            "points": {"K": -10, "Q": 25},
            "negative_pairs": "kept",
        },
    ],
    ids=str,
)
def test_a_view_counts_the_unseen_cards_and_knows_what_each_swap_would_do(rules):
    """Layouts of few ranks, so that columns and rows often match."""
    options, loaded, chance = read_rules(rules), sim.load_rules(rules), np.random.default_rng(1)
    deck, player = loaded.deck, sim.find_strategy(rules, "random")
    for seed in range(4):
        few = chance.choice(np.flatnonzero(np.array(deck.rank_copies) >= 8), 4, replace=False)
        faces = [sim.card_name(face) for face in deck.faces if deck.rank_of(face) in few]
        played = sim.Round(rules, cards=chance.permutation(faces).tolist(), seed=seed)
        while not played.over:
            view, known = played.view(), played.known
            hidden = [
                card
                for hand, seen in zip(played.log.hands, known, strict=True)
                for card, up in zip(hand, seen, strict=True)
                if not up
            ]
            gone = Counter(map(deck.rank_of, played.log.cards)) - Counter(map(deck.rank_of, hidden))
            assert view.unseen == tuple(copies - gone[rank] for rank, copies in enumerate(deck.rank_copies))
            layout = [
                card if up else None
                for card, up in zip(played.hands[played.seat], known[played.seat], strict=True)
            ]
            for slot, card in enumerate(layout):
                after = [*layout[:slot], played.drawn or played.top, *layout[slot + 1 :]]
                change = golf.score(options, after, view.guess) - golf.score(options, layout, view.guess)
                assert view.changes[slot] == (127 if card == "x" else change)
            played.play(player.move(played))


@pytest.mark.parametrize(
    "rules", [{"preset": name, "flip_after_toss": False} for name in ("golf6", "golf12")], ids=str
)
def test_the_unseen_cards_are_the_stock_and_those_face_down_after_a_reshuffle(rules):
    rules = sim.load_rules(rules)
    block, player = OpenBlock(rules, 6, 1, 32), sim.find_strategy(rules, "threshold:-60", 6)
    while block.turn < 150 or block.decision:
        block.play(player)
    face_down = (block.row("known") == sim.UNKNOWN).sum(axis=(1, 2))
    assert (block.cards_gone > rules.deck_size).all()
    assert (block.views().unseen.sum(axis=1) == block.row("stock_size") + face_down).all()


def test_a_column_leaves_onto_the_card_discarded_and_its_slots_stay_empty():
    played = dealt("golf12", "7 1 2 3  7 4 5 6  12 8 9 10", "1 2 3 4 5 6 8 9 10 11 12 0", "7 3 4")
    play(played, "flip 1, flip 5, flip 1, flip 2, take, swap 9")
    assert (played.pile, played.hands[0][::4]) == (["12", "7", "7", "7"], ["x"] * 3)
    assert turns_in_words(played.log)[-1][1].endswith("for the 7, which cleared its column")
    play(played, "take, swap 3, stock")
    assert (played.pile, played.view().layout[::4]) == (["12", "7", "7", "3"], (EMPTY,) * 3)
    assert list(played.numbered_moves()) == [1, 2, 3, 5, 6, 7, 9, 10, 11, played.view().toss]


def test_a_column_can_leave_in_the_opening_flips_with_its_bottom_card_on_top():
    rules = {"preset": "golf9", "sets_leave": True}
    played = dealt(rules, "9C 2C 3C  9D 4C 5C  9H 6C 7C", "2D 3D 4D 5D 6D 7D 8D JD QD", "KS")
    assert play(played, "flip 7, flip 1, flip 4").pile == ["KS", "9C", "9D", "9H"]
    assert (played.top, played.turn, played.seat) == ("9H", 0, 1)


@pytest.mark.parametrize(
    ("rules", "players", "message"),
    [
        ({"preset": "golf9", "pairs": "rows_and_columns", "sets_leave": True}, 2, "cannot be combined"),
        ({"preset": "golf9", "decks": 1}, 6, "too small for 6 players"),
        ({"preset": "golf12", "jokers": 2}, 2, "belongs to golf4, golf6 and golf9"),
        ({"preset": "golf8", "four_alike": -10}, 2, "has no option"),
        ({"preset": "golf12", "pairs": "rows_and_columns"}, 2, "Choose from: columns, none"),
        ({"preset": "golf4", "target": 9}, 2, "0, or 10 to 500"),
        ({"preset": "golf8", "flip_optional": "first"}, 2, "true, false, last"),
        ("Skyjo", 2, "preset golf12"),
        ("play-9", 2, "preset golf8"),
    ],
)
def test_rules_that_cannot_be_are_refused(rules, players, message):
    with pytest.raises(sim.InputError, match=message):
        sim.Round(rules, players, seed=1)


@pytest.mark.parametrize(
    ("rules", "layout", "message"),
    [
        ("golf8", "-2 1 1 1 2 2 2 2", "the numbers -5 and 0 to 12"),
        ("golf8", "AH 1 1 1 2 2 2 2", "not a card of this deck"),
        ("golf8", "-5 -5 -5 -5 -5 2 2 2", "only 4"),
        ("golf4", "1 2 3 4", "Write a rank"),
    ],
)
def test_cards_of_another_deck_are_refused(rules, layout, message):
    with pytest.raises(sim.InputError, match=message):
        sim.score(rules, layout)


@pytest.mark.parametrize("players", [2, 5])
def test_matches_to_a_target_are_the_same_in_a_schedule_and_stepped_from_python(players):
    rules = sim.load_rules("golf12")
    table = [sim.find_strategy(rules, f"threshold:{10 * seat}", players) for seat in range(players)]
    tally = Schedule(rules, table, players, 3, matches=True, in_order=True).play(0, 300)
    totals = np.zeros(players, int)
    for rotation in range(players):
        matches = Matches(rules, table[rotation:] + table[:rotation], 3, range(300), rotation=rotation)
        matches.play_out()
        assert (matches.standing.max(axis=1) >= rules.target).all()
        totals += np.roll(matches.standing.sum(axis=0), rotation)
    assert tally.sums[:players].tolist() == totals.tolist()


def test_a_match_that_never_reaches_its_target_ends_after_99_rounds():
    rules = sim.load_rules("golf4", {"target": 10, "points": dict.fromkeys([*"23456789JQA", "10"], 0)})
    tally = Schedule(rules, [sim.find_strategy(rules, "threshold")] * 2, 2, 1, matches=True).play(0, 5)
    assert np.flatnonzero(tally.match_lengths.sum(axis=1)).tolist() == [99]


@pytest.mark.parametrize(("totals", "expected"), [([0, 0], 0), ([0, 60], 1), ([60, 0], -1), ([60, 60], -1)])
def test_a_player_can_tell_what_ending_the_round_does_to_the_match(totals, expected):
    assert match_end(sim.Round("golf12", seed=1, standing=totals).view()) == expected


def test_lookahead_goes_out_sooner_when_that_wins_the_match_than_when_it_loses():
    rules = sim.load_rules("golf12")
    seats = [sim.find_strategy(rules, name) for name in ("lookahead", "threshold:-60")]
    ahead, behind = (
        OpenBlock(rules, 2, 1, 512, standing=totals).play_out(seats) for totals in ([20, 99], [99, 20])
    )
    assert (ahead.knockers == 0).mean() > (behind.knockers == 0).mean() + 0.1
