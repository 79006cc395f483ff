"""Repeat a small experiment many times, to show what a 95% interval does and does not promise."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lab.tournaments.intervals import Counts, Moments
from lab.tournaments.setup import sets_for
from sim.games.registry import game_of
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from sim.rules import Rules
from sim.strategies.strategy import Player

REPEATS = 100
# The reference is this many times as long as one repeat, so its own error is a thirtieth of theirs.
REFERENCE_FACTOR = 1000
_PARTS = 5


def usual_pair(rules: Rules) -> tuple[str, str]:
    """Two simple strategies that often differ. With cards face up, both by default go out at once."""
    return "rising", "threshold:5" if game_of(rules).face_up else "threshold"


def repeat_experiment(
    rules: Rules,
    own: Player,
    rival: Player,
    players: int,
    rounds: int,
    seed: int,
    progress: Callable[[float], object] = lambda fraction: None,
) -> pd.DataFrame:
    """The edge of `own` at a table of `rival`, estimated REPEATS times from `rounds` rounds, in two ways.

    Either way `own` takes each seat equally often. With `duplicate` it gets the same deal in every seat, and
    otherwise a new one. `reference` comes from a far longer run on yet other deals.
    """
    sets = sets_for(rounds, players)
    batch = REPEATS * sets

    def play(first_deals: list[int]) -> Counts:
        """Each set's total lead over the rivals. The deals for `own` in seat s start at `first_deals[s]`."""
        total = np.zeros(batch, np.int64)
        for start in range(0, batch, LANES):
            offsets = np.arange(start, min(start + LANES, batch))
            for seat, first in enumerate(first_deals):
                seats = [own if place == seat else rival for place in range(players)]
                costs = (
                    OpenBlock(rules, players, seed, first + offsets).play_out(seats).costs.astype(np.int64)
                )
                total[offsets] += costs.sum(axis=1) - players * costs[:, seat]
        return total

    samples = {
        True: play([0] * players),
        False: play([(1 + seat) * batch for seat in range(players)]),
    }
    schedule = Schedule(rules, [own] + [rival] * (players - 1), players, seed)
    costs = np.zeros(players)
    for part in range(_PARTS):
        progress(part / _PARTS)
        length = REFERENCE_FACTOR // _PARTS * sets
        costs += schedule.play((1 + players) * batch + part * length, length).sums[:players]
    reference = float(costs[1:].mean() - costs[0]) / (REFERENCE_FACTOR * sets * players)
    lowest, highest = rules.cost_range
    rows = []
    for duplicate, sample in samples.items():
        for repeat, leads in enumerate(sample.reshape(REPEATS, sets, 1), 1):
            edge, low, high, _ = Moments(sets, leads.sum(axis=0), leads.T @ leads).mean(
                {0: 1}, players * (players - 1), (lowest - highest, highest - lowest)
            )
            rows.append((duplicate, repeat, edge, low, high, reference, not low <= reference <= high))
    return pd.DataFrame(rows, columns=["duplicate", "repeat", "edge", "low", "high", "reference", "missed"])
