"""What a notebook shows."""

import re
from html import escape

import pytest

import lab
import sim


def cards_in(thing):
    return re.findall(r'aria-label="([^"]*)"', thing._repr_html_())


def rows_in(thing):
    rows = re.findall(r"<tr>(.*?)</tr>", thing._repr_html_())
    return [re.findall(r"<t[dh][^>]*>(.*?)</t[dh]>", row.replace("−", "-")) for row in rows]


def test_a_round_draws_its_cards_and_says_where_it_stands():
    played = sim.Round("scat", cards="AH 2C KH 7D 9C 8D 4S 10D")
    played.play(sim.KNOCK)
    played.play(sim.STOCK)
    assert cards_in(played) == [f"the {card}" for card in ("4♠", "10♦", "A♥", "K♥", "9♣", "2♣", "7♦", "8♦")]
    assert "Turn 2: seat 1 is to move (discard 2C" in played._repr_html_()
    played.play(0)
    assert "Ended on turn 2 by a knock. Lives lost by seat: 2, 0." in played._repr_html_()


def test_a_card_that_its_owner_has_not_seen_is_marked():
    shown = cards_in(sim.Round("golf4", cards="JK KH 9D KS 5H AC QS AD 8C"))
    assert shown[1:5] == [
        "a joker, not seen by its owner",
        "the 9♦, not seen by its owner",
        "the 5♥",
        "the Q♠",
    ]


@pytest.mark.parametrize(("rules", "players"), [("scat", 3), ({"preset": "golf4", "rounds": 2}, 2)])
def test_a_match_shows_its_score_after_each_round(rules, players):
    match, player = sim.Match(rules, players, seed=1), sim.find_strategy(rules, "threshold")
    expected = [["Start", *map(str, match.standing)]]
    while not match.over:
        played = match.next_round() if match.round.over else match.round
        assert rows_in(match)[1:] == expected
        while not played.over:
            played.play(player.move(played))
        after = [
            str(value) if one in match.still_in else "out" for one, value in enumerate(match.standing_after)
        ]
        expected.append([str(match.number), *after])
    assert rows_in(match)[1:] == expected
    assert f"won by player {match.winners[0]} after {match.number} rounds" in repr(match)


def test_advice_shows_its_sentence_and_its_moves():
    advice = lab.advise("scat", "AH KH 9C", "4S", against="threshold:25", samples=2000)
    assert escape(advice.reason) in advice._repr_html_()
    assert [row[:2] for row in rows_in(advice)[1:]] == [
        [one.move, f"{one.value:+.3f}"] for one in advice.moves
    ]
    assert advice.reason in " ".join(repr(advice).split())
    assert len(repr(advice)) < 1000


def test_a_map_shows_its_sentence_and_its_bands():
    found = lab.knock_map("scat", "threshold:25", plays_on="threshold:25")
    assert escape(found.sentence()) in found._repr_html_()
    assert [int(row[0]) for row in rows_in(found)[1:]] == [band.turn for band in found.bands()] != []
    assert found.sentence() in " ".join(repr(found).split())


def test_a_sweep_shows_its_sentence_and_names_stay_text():
    rival = sim.plays("scat", name="<b>", compiled=False)(lambda view: sim.STOCK)
    sweep = lab.sweep("scat", against=rival, over={"limit": [20, 21]}, rounds=20, seed=1)
    assert "&lt;b&gt;" in escape(sweep.sentence) in sweep._repr_html_()
    assert [row[0] for row in rows_in(sweep)[1:]] == ["threshold:20", "threshold:21"]


@pytest.mark.parametrize("rules", ["scat", "golf6"])
def test_exact_scores_have_a_chart(rules):
    exact = lab.exact_dealt_scores(rules)
    for cumulative, column in ((False, "exact"), (True, "exact_cumulative")):
        (drawn,) = lab.charts.distribution_chart(exact, cumulative=cumulative).data
        assert (list(drawn.x), list(drawn.y)) == (exact.dealt_score.tolist(), exact[column].tolist())
