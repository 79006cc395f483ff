import pytest

import sim
from lab.rule_cards.trials import LoneSchedule


@pytest.mark.parametrize("own", ["threshold", sim.plays_blocks("scat")(lambda views, legal: views.turn * 0)])
def test_each_set_is_played_once_at_a_large_table(own):
    entrants = [sim.find_strategy("scat", spec, 4) for spec in (own, "threshold", "threshold", "threshold")]
    assert LoneSchedule(sim.load_rules("scat"), entrants, 4, 1).play(0, 100).sets == 100
