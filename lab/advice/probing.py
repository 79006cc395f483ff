"""Plays rounds from the deal, and stops at each of one seat's turns for a map to try both choices."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from lab.advice.query import GROUPS, STUDENTS_T
from sim.core.moves import DRAW, NOBODY
from sim.play.open_block import OpenBlock
from sim.strategies.strategy import Player

FEWEST_POSITIONS = 100
# With fewer rounds still going than this, their copies would say more about them than about the turn.
FEWEST_SURVIVORS = 16
FULL_ENOUGH = 0.6  # as copying a block takes longer than playing it

Positions = dict[str, Any]
"""An array, or one value for them all, under each of a tally's keys, and under `reach` and `gain`."""


def own_turns(
    block: OpenBlock,
    seats: Sequence[Player],
    seat: int,
    own_moves: Callable[[OpenBlock], ArrayLike | Player],
    random: Generator,
    filled_turns: int,
) -> Iterator[tuple[int, OpenBlock, NDArray[np.intp], float]]:
    """Each turn, the block, its lanes with no knock yet, and the share of rounds that each stands for.

    For the first `filled_turns`, copies of those lanes fill the block up. The caller may play the turn.
    """
    lanes, turn, reach = block.lanes, 0, 1 / block.lanes
    block.row("group")[:] = np.arange(lanes) % GROUPS
    while True:
        while not block.over and not (
            block.seat == seat and block.decision == DRAW and block.turn > turn * block.players
        ):
            block.play(own_moves(block) if block.seat == seat else seats[block.seat])
        going = np.flatnonzero(block.moving & (block.row("knocker") == NOBODY) & ~block.finished)
        if len(going) < min(FEWEST_SURVIVORS, lanes):
            return
        turn += 1
        if len(going) < FULL_ENOUGH * block.lanes:
            chosen = np.resize(random.permutation(going), lanes) if turn <= filled_turns else going
            reach *= len(going) / len(chosen)
            block, going = block.select(chosen), np.arange(len(chosen))
            block.reseed(int(random.integers(2**63)))
        yield turn, block, going, reach


def groups_of(block: OpenBlock) -> Any:
    """By lane. Copies of a round stay in its group."""
    return block.row("group").copy()


def joined(parts: Sequence[Positions]) -> pd.DataFrame:
    """A row for each position. Its `gain` is weighted by its `reach`."""
    columns = {
        name: np.concatenate([np.broadcast_to(part[name], len(part["gain"])) for part in parts])
        for name in parts[0]
    }
    return pd.DataFrame(columns | {"gain": columns["gain"] * columns["reach"], "positions": 1}, copy=False)


def cells_of(tally: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Indexed by the `keys`: the mean gain and its 95% interval, where there are enough positions."""
    totals = [name for name in ("positions", "reach", "gain", "outlined") if name in tally]
    groups = tally.groupby([*keys, "group"])[totals].sum()
    cells = groups.groupby(keys).sum()
    value = cells["gain"] / cells["reach"]
    # Copies of one round can make up most of a cell, so each group is left out in turn to see what it did.
    rest = groups[["gain", "reach"]].groupby(keys).transform("sum") - groups[["gain", "reach"]]
    shifts = rest["gain"] / rest["reach"] - value.reindex(groups.droplevel("group").index).to_numpy()
    error = np.sqrt((shifts**2).groupby(keys).sum() * (GROUPS - 1) / GROUPS)
    # Positions that all agree do not prove certainty: the rule of three bounds what they may have missed.
    margin = STUDENTS_T * error
    margin = margin.where(margin > 1e-9, 3 / cells["positions"])
    found = pd.DataFrame({"value": value, "low": value - margin, "high": value + margin})
    found["positions"] = cells["positions"]
    if "outlined" in cells:
        found["outlined"] = cells["outlined"] / cells["reach"]
    widely_seen = groups.groupby(keys).size() >= GROUPS * 3 // 4
    return found[widely_seen & (cells["positions"] >= FEWEST_POSITIONS)]
