"""What the manual says of `stranger`, `hasty` and `patient`."""

from itertools import pairwise

import numpy as np
import pytest

import sim
from sim.core.moves import BY_TURN_LIMIT
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from tests.sweeps import exhaustive_if, is_eight_or_nine

GAMES = ["scat", "golf4", "golf6"]


def share_won(preset, own, rival, sets=1000):
    rules = sim.load_rules(preset)
    tally = Schedule(rules, [sim.find_strategy(rules, each) for each in (own, rival)], 2, 1, True).play(
        0, sets
    )
    return tally.sums[2] / (2 * sets * tally.win_unit)


@pytest.mark.parametrize("preset", exhaustive_if(is_eight_or_nine, GAMES))
def test_hasty_ends_rounds_sooner_and_patient_later_and_none_stalls(preset):
    rules = sim.load_rules(preset)
    mixes = [sim.find_strategy(rules, name) for name in ("hasty", "stranger", "patient")]
    outcomes = [OpenBlock(rules, 2, 1, 2048).play_out([mix, mix]) for mix in mixes]
    for sooner, later in pairwise(outcomes):
        gaps = later.turns.astype(int) - sooner.turns
        assert gaps.mean() > 4 * gaps.std() / len(gaps) ** 0.5
    assert not any((outcome.endings == BY_TURN_LIMIT).any() for outcome in outcomes)
    hasty, stranger, patient = ([player.label for player, _ in mix.members] for mix in mixes)
    assert hasty == stranger == patient


@pytest.mark.parametrize("preset", GAMES)
def test_no_habit_of_strangers_people_goes_with_another(preset):
    people = [player.arguments for player, _ in sim.find_strategy(preset, "stranger").members[:-3]]
    correlations = np.corrcoef(np.transpose(people))
    assert np.abs(correlations - np.eye(len(correlations))).max() < 0.3


def test_most_six_card_strangers_play_better_than_casual():
    members = sim.find_strategy("golf6", "stranger").members
    assert sum(weight for player, weight in members if share_won("golf6", player, "casual", 150) > 0.55) > 0.7


def test_never_knocking_is_not_the_way_to_beat_stranger():
    assert (
        share_won("scat", "threshold:31", "stranger", 4000)
        < share_won("scat", "rising", "stranger", 4000) - 0.04
    )
