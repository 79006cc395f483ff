"""Lives, the county, the moving deal and shared wins, by name."""

import pytest

from sim.play.match import Match
from sim.rules import load_rules
from tests.sim.positions import in_dealing_order

# By seat. In each of these rounds seat 0 knocks and the others throw their card away.
FAILED_KNOCK = ("2C 3C 4C", "KS QS 2H")
GOOD_KNOCK = ("KS QS 2H", "2C 3C 4C")
TIE = ("2C 3C 4C", "2D 3D 4D")


def played(preset, *deals, **options):
    rules = load_rules(preset, options)
    match = Match(rules, len(deals[0]), seed=1, cards=[in_dealing_order(hands, "", 0) for hands in deals])
    for number in range(len(deals)):
        current = match.next_round() if number else match.round
        current.play("knock")
        while not current.over:
            current.play("stock")
            current.play(f"discard {current.drawn}" if preset == "scat" else "toss")
    return match


def test_two_lost_from_two_is_the_county():
    match = played("scat", FAILED_KNOCK, lives=2)
    assert (match.standing_after, match.still_in, match.over) == ([0, 2], [0, 1], False)


def test_two_lost_from_one_is_out():
    assert played("scat", FAILED_KNOCK, lives=1).winners == [1]


def test_a_loss_on_the_county_is_out():
    assert played("scat", FAILED_KNOCK, GOOD_KNOCK, lives=2).winners == [1]


def test_without_the_county_zero_is_out():
    assert played("scat", FAILED_KNOCK, lives=2, county=False).winners == [1]


@pytest.mark.parametrize(("county", "rounds", "left"), [(True, 2, 0), (False, 1, 1)])
def test_a_round_that_would_put_out_everyone_puts_out_nobody(county, rounds, left):
    match = played("scat", *[TIE] * rounds, lives=1, county=county, tied_knocker="loses")
    assert (match.standing_after, match.still_in, match.over) == ([left, left], [0, 1], False)


@pytest.mark.parametrize(("loser", "seats"), [(0, [2, 3, 1]), (1, [2, 3, 0]), (2, [1, 3, 0]), (3, [1, 2, 0])])
def test_the_deal_passes_to_the_next_player_still_in(loser, seats):
    hands = ["KS QS 2H", "KC QC 3H", "KD QD 4H"]
    hands.insert(loser, "2C 3C 4C")
    match = played("scat", hands, lives=1, county=False)
    match.next_round()
    assert match.seats == seats


def test_golf_is_nine_rounds_with_a_moving_deal_and_the_lowest_total_wins():
    hands = ("2C 3C 4C 5C", "6D 7D 8D 9D")
    assert not played("golf4", *[hands] * 8).over
    match = played("golf4", *[hands] * 9)
    assert (match.standing_after, match.winners) == ([5 * 14 + 4 * 30, 4 * 14 + 5 * 30], [0])


def test_equal_golf_totals_share_the_win():
    assert played("golf4", *[("2C 3C 4C 5C", "6D 7D 8D 9D")] * 2, rounds=2).winners == [0, 1]
