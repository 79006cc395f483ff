"""The knock map."""

from functools import cache, partial
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from lab.advice.game_advice import knocks_of
from lab.advice.maps import KnockMap, knock_map
from lab.advice.probing import own_turns
from sim.core.errors import InputError
from sim.core.moves import KNOCK
from sim.play.open_block import OpenBlock
from sim.rules import load_rules
from sim.strategies.roster import find_strategy

SCAT = load_rules("scat")


@cache
def scat_map():
    return knock_map(SCAT, "threshold:21", seed=3)


def planted(bars, shift=0, noise=0.0):
    """A Scat map in which knocking gains from `bars[turn - 1]`, plus `shift` for each card picked up."""
    keys = [range(1, len(bars) + 1), range(3), range(10, 31), range(16)]
    tally = pd.MultiIndex.from_product(keys, names=["turn", "clue", "score", "group"]).to_frame(index=False)
    gain = tally["score"] - np.array(bars)[tally["turn"] - 1] - shift * tally["clue"] + 0.5
    gain += np.random.default_rng(0).normal(0, noise, len(tally))
    return KnockMap(
        SCAT, 2, "expert", None, 0, tally.assign(seat=0, lead=0, positions=50, reach=1.0, gain=gain)
    )


def test_the_break_even_line_finds_planted_bars():
    found = planted([18, 20, 23, 25, 26], shift=2)
    assert found.break_even(clue=0).to_numpy().tolist() == [
        [turn, bar, bar, bar] for turn, bar in enumerate([18, 20, 23, 25, 26], 1)
    ]
    assert found.break_even(clue=2)["score"].tolist() == [22, 24, 27, 29, 30]
    assert found.sentence(clue=0) == (
        "Against expert, while the rival has no card from the pile, knock with 20 or more on your turns "
        "1 and 2; with 25 or more on your turns 3 and 4; with 26 or more on your turn 5."
    )
    assert planted([5]).sentence().endswith("knock with 10 or more on your turn 1.")
    assert planted([21, 22, 23]).sentence().endswith("knock with 23 or more on your turns 1 to 3.")
    assert "knocking gains on no turn" in planted([40]).sentence()


def test_best_hands_that_gain_by_waiting_do_not_move_the_bar():
    found = planted([21])
    found.tally.loc[found.tally["score"] > 24, "gain"] = -50
    assert found.break_even()["score"].tolist() == [21]


def test_intervals_cover_planted_values():
    found = planted([20] * 8, noise=6)
    cells, bars = found.cells(), found.break_even()
    assert 0.9 < (cells["score"] - 19.5).between(cells["low"], cells["high"]).mean() < 0.995
    assert ((bars["low"] <= 20) & (bars["high"] >= 20)).sum() >= 7
    assert (bars["low"] < bars["high"]).any()


def test_a_cell_agrees_with_both_choices_played_from_fresh_deals():
    seats, gains = [find_strategy(SCAT, spec) for spec in ("expert", "threshold:21")], []
    for seed in range(12):
        block = OpenBlock(SCAT, 2, seed, 2048)
        knocking = block.select(np.flatnonzero(block.row("halves")[:, 0] == 2 * 11))
        playing_on = knocking.copy()
        knocking.play(KNOCK)
        playing_on.play(playing_on.choose(seats[0], may_knock=False))
        gains += list(knocking.play_out(seats).edges(0) - playing_on.play_out(seats).edges(0))
    cell = scat_map().cells(seat=0).set_index(["turn", "score"]).loc[1, 11]
    assert cell["value"] == pytest.approx(np.mean(gains), abs=0.15)
    assert cell["high"] < -0.5


def test_the_map_has_hands_on_which_the_player_would_long_have_knocked():
    cells = scat_map().cells().set_index(["turn", "score"])
    assert cells.loc[(6, 29), "positions"] > 500


def test_filters_split_the_positions():
    found = scat_map()
    whole = found.cells().set_index(["turn", "score"]).loc[(3, 20), "positions"]
    for name, values in (("seat", (0, 1)), ("clue", (0, 1, 2))):
        parts = [
            found._chosen(**{"seat": None, "clue": None, "by": "score", name: value}) for value in values
        ]
        assert sum(part.query("turn == 3 and score == 20")["positions"].sum() for part in parts) == whole
    for wrong in ({"seat": 2}, {"clue": 3}, {"by": "lead"}):
        with pytest.raises(InputError):
            found.cells(**wrong)


def test_on_the_county_a_failed_knock_costs_no_more_than_any_loss():
    def gain(lives):
        cells = knock_map(SCAT, "threshold:21", lives=lives).cells()
        return cells.query("turn == 2 and 18 <= score <= 20")["value"].mean()

    # With one life, a failed knock loses the match where an ordinary loss would not.
    assert gain("0 0") > gain("1 0") + 0.02


@pytest.mark.parametrize("preset", ["golf6", "golf6-flip"])
def test_with_six_cards_only_one_side_of_a_probe_goes_out(preset):
    rules = load_rules(preset)
    seats = [find_strategy(rules, spec) for spec in ("threshold:150", "threshold:5")]
    game, dealt, compared = knocks_of(rules), OpenBlock(rules, 2, 1, 2048), 0
    holding_back = partial(game.holding_back, player=seats[0])
    for turn, block, going, _ in islice(
        own_turns(dealt, seats, 0, holding_back, np.random.default_rng(1), 8), 8
    ):
        if choices := game.choices(block.select(going)):
            score, _, _, knocking, playing_on = choices
            playing_on.play(holding_back(playing_on))
            ended, compared = knocking.play_out(seats), compared + 1
            assert (ended.knockers == 0).all()
            assert (ended.scores[:, 0] == score).all()
            assert (playing_on.play_out(seats).turns > 2 * turn - 1).all()
    assert compared


def test_no_map_asks_for_a_forbidden_knock():
    rules = load_rules("scat", {"min_knock": 25, "first_turn_knock": False})
    found = knock_map(rules, "threshold:25")
    assert (found.tally["score"].min(), found.tally["turn"].min()) == (25, 2)
    assert "any score" not in found.sentence()


def test_a_cell_whose_positions_all_agree_still_has_a_width():
    cells = planted([20]).cells()
    assert (cells["low"] < cells["high"]).all()
