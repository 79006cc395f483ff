"""Each corner of the rules of Golf, by name."""

import pytest

from sim.play.round import score
from sim.rules import load_rules
from tests.sim.positions import Both

FOUR = ("2C 3C 4C 5C", "6D 7D 8D 9D")  # 14 and 30
SIX = ("3C 4C 5C 6C 7C 8C", "3D 4D 5D 6D 7D 9D")  # 33 and 34
OPENING = "flip 1, flip 2, flip 1, flip 2"
KINGS = "10H KC KD KH KS AC AD AH AS"


@pytest.mark.parametrize(
    ("preset", "layout", "options", "points"),
    [
        pytest.param("golf4", "AC KD JK 9S", {}, 8, id="ace one, king nothing, joker minus two"),
        pytest.param("golf4", "JC QC 2C 3C", {}, 25, id="a jack and a queen do not pair"),
        pytest.param("golf4", "9C 9D 2C 3C", {}, 5, id="a row pairs"),
        pytest.param("golf4", "9C 2C 9D 3C", {}, 5, id="a column pairs"),
        pytest.param("golf4", "9C 2C 3C 9D", {}, 23, id="a diagonal does not pair"),
        pytest.param("golf4", "9C 9D 9H 3C", {}, 3, id="three alike all score nothing"),
        pytest.param("golf4", "9C 9D 9H 9S", {}, -6, id="four alike"),
        pytest.param("golf4", "9C 9D 9H 9S", {"four_alike": "off"}, 0, id="four alike off"),
        pytest.param("golf4", "9C 9D 9H 9S", {"pairs": "none"}, -6, id="four alike without pairs"),
        pytest.param("golf4", "9C 9D 9H 9S", {"pairs": "none", "four_alike": 0}, 0, id="four alike at zero"),
        pytest.param("golf4", "JK JK JK JK", {"jokers": 4, "negative_pairs": "kept"}, -6, id="four jokers"),
        pytest.param("golf4", "JK JK 2C 3C", {}, 5, id="paired jokers score nothing"),
        pytest.param("golf4", "JK JK 9C 9D", {"negative_pairs": "kept"}, -4, id="negative pairs kept"),
        pytest.param("golf4", "9C 9D 2C 3C", {"pairs": "columns"}, 23, id="only columns"),
        pytest.param("golf6", "JC QC KC AC 2C JK", {}, 41, id="jack and queen twenty"),
        pytest.param("golf6", "9C 9D 9H 3C 4C 9S", {}, 25, id="six cards pair only in columns"),
        pytest.param("golf6", "9C 9D KC 9H 9S AC", {}, 1, id="no bonus for four of six"),
        pytest.param("golf6-classic", "JC QC 2C KC AC 3C", {}, 22, id="classic values"),
        pytest.param("golf6-classic", "2C KC KD 2D KH KS", {}, 0, id="paired twos score nothing"),
        pytest.param("golf6-classic", "2C KC KD 2D KH KS", {"negative_pairs": "kept"}, -4, id="twos kept"),
    ],
)
def test_scoring(preset, layout, options, points):
    assert score(load_rules(preset, options), layout.split()) == points


def test_four_cards_start_with_the_near_two_known_and_a_swap_adds_one():
    game = Both("golf4", FOUR)
    assert [list(seen) for seen in game.round.known] == [[False, False, True, True]] * 2
    assert list(game.play("stock, swap 1").round.known[0]) == [True, False, True, True]


def test_a_swap_puts_the_old_card_on_the_pile():
    game = Both("golf4", FOUR, "KH AS").play("stock, swap 2")
    assert (list(game.round.hands[0]), game.round.top) == (["2C", "AS", "4C", "5C"], "3C")


def test_a_taken_card_must_be_swapped_in_unless_toss_taken():
    assert Both("golf4", FOUR).play("take").legal == {"swap 1", "swap 2", "swap 3", "swap 4"}
    assert Both("golf4", FOUR, "KH", toss_taken=True).play("take, toss").round.top == "KH"


def test_after_a_knock_each_rival_has_one_turn_and_cannot_knock():
    game = Both("golf4", (*FOUR, "KH KS AH AS")).play("knock")
    assert game.legal == {"stock", "take"}
    assert game.throw_away(2).result == {"scores": [14, 30, 0], "ending": "knock", "turns": 3}


@pytest.mark.parametrize(
    ("rival", "scores"), [("2D 3D 4D 5D", [14, 14]), ("AD 3D 4D 5D", [24, 13]), (FOUR[1], [14, 30])]
)
def test_a_knock_fails_only_against_a_strictly_lower_score(rival, scores):
    game = Both("golf4", (FOUR[0], rival), failed_knock_points=10).play("knock").throw_away(1)
    assert game.result["scores"] == scores


def test_the_pile_is_reshuffled_only_when_a_card_is_wanted_and_keeps_its_top():
    game = Both("golf4", FOUR, "KH", reshuffled="KH").throw_away(45).play("take, swap 1")
    assert (game.round.top, game.round.stock_size) == ("6D", 0)
    game.play("stock")
    assert (game.round.drawn, game.round.top, game.round.stock_size) == ("KH", "6D", 44)


def test_the_turn_limit_scores_the_layouts_with_no_penalty():
    game = Both("golf4", FOUR, toss_taken=True, failed_knock_points=25)
    game.play(", ".join(["take, toss"] * 200))
    assert game.result == {"scores": [14, 30], "ending": "turn_limit", "turns": 200}


def test_opening_flips_go_seat_by_seat_and_are_not_turns():
    game = Both("golf6", SIX).play("flip 6")
    assert game.legal == {f"flip {slot}" for slot in range(1, 6)}
    game.play("flip 2, flip 1, flip 3")
    assert (list(game.round.movers), game.round.turns, game.round.seat) == ([0, 0, 1, 1], 0, 0)
    assert game.legal == {"stock", "take"}


def go_out(game):
    """Seat 0 swaps in its four face-down slots while seat 1 throws cards away."""
    for slot in (3, 4, 5):
        game.play(f"stock, swap {slot}").throw_away(1)
    return game.play("stock, swap 6")


def test_going_out_ends_the_round_at_once_and_face_down_cards_count():
    game = go_out(Both("golf6", SIX, KINGS).play(OPENING))
    assert game.result == {"scores": [9, 34], "ending": "all_up", "turns": 7}


def test_going_out_and_being_beaten_is_a_failed_knock():
    game = go_out(Both("golf6", SIX, "KC JC KD QC KH JD KS QD", failed_knock_points=5).play(OPENING))
    assert game.result["scores"] == [3 + 4 + 4 * 20 + 5, 34]


def test_last_turn_gives_each_rival_one_more():
    game = go_out(Both("golf6", SIX, KINGS, last_turn=True).play(OPENING))
    assert (game.round.over, game.round.seat) == (False, 1)
    assert game.play("stock, swap 6").result == {"scores": [9, 26], "ending": "all_up", "turns": 8}


def test_in_the_flip_game_every_toss_is_followed_by_a_flip():
    game = Both("golf6-flip", SIX).play("take, toss")
    assert (game.legal, game.round.seat) == ({f"flip {slot}" for slot in range(1, 7)}, 0)
    assert game.play("flip 4, stock, swap 1").legal == {"stock", "take"}


def test_a_flip_goes_out_and_only_the_first_one_out_risks_the_penalty():
    game = Both("golf6-flip", SIX, failed_knock_points=5)
    game.play(", ".join(f"take, toss, flip {slot}" for slot in range(1, 7) for _ in SIX))
    assert game.result == {"scores": [33, 34], "ending": "all_up", "turns": 12}
