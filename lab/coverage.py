"""Repeat a small experiment many times, to show what a 95% interval does and does not promise."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from lab.tournaments.intervals import Floats, critical_value
from lab.tournaments.setup import sets_for
from sim.batch import Schedule
from sim.block import Block
from sim.engine.lanes import LANES
from sim.rules import Rules
from sim.strategy import Player

REPEATS = 100
# The reference is this many times as long as one repeat, so its own error is a thirtieth of theirs.
REFERENCE_FACTOR = 1000
_PARTS = 5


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

    def play(first_deals: list[int]) -> Floats:
        """Each set's mean edge, where the deals for `own` in seat s start at `first_deals[s]`."""
        total = np.zeros(batch)
        for start in range(0, batch, LANES):
            offsets = np.arange(start, min(start + LANES, batch))
            for seat, first in enumerate(first_deals):
                seats = [own if place == seat else rival for place in range(players)]
                total[offsets] += Block(rules, players, seed, first + offsets).play_out(seats).edges(seat)
        return total / players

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
    tables = []
    for duplicate, sample in samples.items():
        runs = sample.reshape(REPEATS, sets)
        edge = runs.mean(axis=1)
        reach = critical_value(sets - 1) * runs.std(axis=1, ddof=1) / math.sqrt(sets)
        columns = {"edge": edge, "low": edge - reach, "high": edge + reach, "reference": reference}
        missed = np.abs(edge - reference) > reach + 1e-12
        tables.append(
            pd.DataFrame(
                {"duplicate": duplicate, "repeat": range(1, REPEATS + 1), **columns, "missed": missed}
            )
        )
    return pd.concat(tables, ignore_index=True)
