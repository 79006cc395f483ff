"""Many matches, stepped from Python."""

import numpy as np
import pytest

import sim
from sim.play.matches import Matches
from sim.play.schedule import Schedule

MIX = "mix:threshold:12@1+threshold:28@1"


@pytest.mark.parametrize("preset", ["scat", "golf4"])
def test_they_end_as_in_a_schedule_with_each_mix_keeping_its_member(preset):
    rules = sim.load_rules(preset)
    plain, mix = (sim.find_strategy(rules, name, 4) for name in ("threshold", MIX))
    table, wins = [plain, mix, mix, plain], np.zeros(4)
    for rotation in range(4):
        won = Matches(rules, table[rotation:] + table[:rotation], 3, range(50), rotation=rotation).play_out()
        wins += np.roll((won / won.sum(axis=1, keepdims=True)).sum(axis=0), rotation)
    tally = Schedule(rules, table, 4, 3, matches=True, in_order=True).play(0, 50)
    assert wins == pytest.approx(tally.sums[4:8] / tally.win_unit)


def test_they_go_on_from_where_a_round_left_them():
    rules = sim.load_rules("scat")
    lives = np.array([[-1, 2, -1], [1, -1, 0], [3, 2, 1]])
    table = [sim.find_strategy(rules, "threshold", 3)] * 3
    matches = Matches(rules, table, 1, range(3), rounds_played=4, standing=lives, stays_in=lives >= 0)
    first = {}
    for sitting in matches.sittings():
        for match, players in zip(sitting.matches.tolist(), sitting.players.tolist(), strict=True):
            first.setdefault(match, players)
        matches.count(sitting, sitting.block.play_out(sitting.seats))
    assert first == {1: [2, 0], 2: [1, 2, 0]}
    assert matches.won.sum(axis=1).tolist() == [1, 1, 1]
    assert not matches.won[lives < 0].any()
