"""Each corner of the rules of Scat, by name."""

import pytest

from tests.sim.positions import Both

# Hands that score 9, 9, 20, 20 and 21, and two that a card makes 31.
LOW, ALSO_LOW = "2C 3C 4C", "2D 3D 4D"
TWENTY, ALSO_TWENTY = "KS QS 2H", "KC QC 3H"
NEEDS_JH, NEEDS_JD = "AH KH 5S", "AD KD 6S"


def scat(*hands, **details):
    return Both("scat", hands, **details)


def outcome(game):
    return game.result["ending"], game.result["lives_lost"]


def test_cards_are_dealt_one_at_a_time_and_the_next_starts_the_pile():
    game = scat(LOW, TWENTY, rest="9D")
    assert game.cards[:7] == ["2C", "KS", "3C", "QS", "4C", "2H", "9D"]
    assert [set(hand) for hand in game.round.hands] == [set(LOW.split()), set(TWENTY.split())]
    assert (game.round.seat, game.round.top, game.round.stock_size) == (0, "9D", 45)


def test_a_card_from_the_stock_may_be_discarded_at_once():
    assert "discard 8S" in scat(LOW, TWENTY, rest="9D 8S").play("stock").legal


def test_a_taken_card_may_not_go_back():
    assert scat(LOW, TWENTY, rest="9D").play("take").legal == {"discard 2C", "discard 3C", "discard 4C"}


def test_after_a_knock_each_rival_has_one_turn_and_cannot_knock():
    game = scat(LOW, TWENTY, ALSO_TWENTY).throw_away(1).play("knock")
    for seat in (2, 0):
        assert (game.round.seat, game.legal) == (seat, {"stock", "take"})
        game.throw_away(1)
    assert game.result == {"scores": [9, 20, 20], "lives_lost": [1, 0, 0], "ending": "knock", "turns": 4}


def test_all_who_tie_for_lowest_lose_a_life():
    assert outcome(scat(TWENTY, LOW, ALSO_LOW).play("knock").throw_away(2)) == ("knock", [0, 1, 1])


@pytest.mark.parametrize(("options", "lost"), [({}, 2), ({"failed_knock_lives": 1}, 1)])
def test_a_knocker_who_is_lowest_alone(options, lost):
    assert outcome(scat(LOW, TWENTY, **options).play("knock").throw_away(1)) == ("knock", [lost, 0])


@pytest.mark.parametrize(("options", "lost"), [({}, 0), ({"tied_knocker": "loses"}, 1)])
def test_a_knocker_who_ties_for_lowest(options, lost):
    game = scat(LOW, ALSO_LOW, TWENTY, **options).play("knock").throw_away(2)
    assert outcome(game) == ("knock", [lost, 1, 0])


def test_thirty_one_at_the_deal_ends_the_round_before_any_turn():
    game = scat(LOW, "AH KH QH", TWENTY)
    assert game.result == {"scores": [9, 31, 20], "lives_lost": [1, 0, 1], "ending": "thirty_one", "turns": 0}


def test_nobody_loses_when_all_are_dealt_thirty_one():
    assert outcome(scat("AH KH QH", "AS 10S JS")) == ("thirty_one", [0, 0])


def test_thirty_one_counts_only_after_the_discard():
    game = scat(NEEDS_JH, LOW, rest="JH").play("take")
    assert not game.round.over
    assert outcome(game.play("discard 5S")) == ("thirty_one", [0, 1])
    assert not scat(NEEDS_JH, LOW, rest="JH").play("take, discard AH").round.over


def test_thirty_one_in_a_last_turn_cuts_it_short_and_costs_the_knocker_only_one():
    game = scat(LOW, NEEDS_JH, NEEDS_JD, rest="JH JD").play("knock, take, discard 5S")
    assert outcome(game) == ("thirty_one", [1, 0, 1])
    assert game.result["turns"] == 2


def test_end_replaces_stock_once_it_is_empty_and_knocking_is_still_allowed():
    game = scat(LOW, TWENTY).throw_away(44)
    assert game.legal == {"stock", "take", "knock"}
    assert game.throw_away(1).legal == {"end", "take", "knock"}


def test_end_before_a_knock_ends_the_round_and_is_no_knock():
    game = scat(TWENTY, LOW).throw_away(45).play("end")
    assert game.result == {"scores": [20, 9], "lives_lost": [0, 1], "ending": "stock", "turns": 46}
    assert outcome(scat(LOW, ALSO_LOW).throw_away(45).play("end")) == ("stock", [1, 1])


def test_end_after_a_knock_keeps_the_hand_and_the_last_turns_go_on():
    game = scat(LOW, TWENTY, ALSO_TWENTY).throw_away(42).play("knock, end")
    assert (game.round.seat, game.legal) == (2, {"end", "take"})
    assert outcome(game.play("end")) == ("knock", [2, 0, 0])


def test_a_reshuffle_takes_the_pile_but_for_its_top_card_and_there_is_no_end():
    game = scat(LOW, TWENTY, rest="9D", reshuffled="9D", empty_stock="reshuffle").throw_away(45)
    top = game.round.top
    assert game.legal == {"stock", "take", "knock"}
    game.play("stock")
    assert (game.round.drawn, game.round.top, game.round.stock_size) == ("9D", top, 44)


def test_the_turn_limit_ends_the_round_as_it_stands():
    game = scat(LOW, ALSO_LOW).pass_the_top(199)
    assert not game.round.over
    result = game.pass_the_top(1).result
    assert (result["ending"], result["turns"]) == ("turn_limit", 200)
    assert result["lives_lost"] == [int(score == min(result["scores"])) for score in result["scores"]]


def test_a_knock_on_the_last_turn_still_gives_the_rivals_theirs():
    game = scat(LOW, ALSO_LOW, "2H 3H 4H").pass_the_top(199).play("knock").pass_the_top(2)
    assert (game.result["ending"], game.result["turns"]) == ("knock", 202)


@pytest.mark.parametrize(("bonus", "scores", "lost"), [(0, [7, 30], [2, 0]), (30, [30, 30], [0, 1])])
def test_three_of_a_kind(bonus, scores, lost):
    result = scat("7C 7D 7H", "KS QS JS", three_of_a_kind=bonus).play("knock").throw_away(1).result
    assert (result["scores"], result["lives_lost"]) == (scores, lost)


def test_thirty_and_a_half_beats_thirty_and_does_not_end_the_round():
    result = scat("KS QS JS", "7C 7D 7H", three_of_a_kind=30.5).play("knock").throw_away(1).result
    assert (result["scores"], result["lives_lost"]) == ([30, 30.5], [2, 0])


def test_min_knock_admits_exactly_that_score():
    assert "knock" in scat(TWENTY, LOW, min_knock=20).legal
    assert "knock" not in scat(TWENTY, LOW, min_knock=21).legal


def test_first_turn_knock_concerns_each_players_own_first_turn():
    game = scat(LOW, TWENTY, ALSO_LOW, first_turn_knock=False)
    for _ in range(3):
        assert "knock" not in game.legal
        game.throw_away(1)
    assert "knock" in game.legal
