"""`lab.starting_hands`: the edge in a round, by the score that a player starts with."""

from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lab.per_game import module_for
from lab.questions.batches import USUAL_PLAYER, Progress, Table, each_batch
from lab.tournaments.entry import Count
from lab.tournaments.intervals import Moments, shares
from sim.jit.kernels import prepare
from sim.play.open_block import OpenBlock
from sim.play.position import check_seed
from sim.rules import RulesSpec
from sim.strategies.rivals import USUAL_RIVAL, Against
from sim.strategies.roster import StrategySpec
from sim.strategies.strategy import Player


class StartReader(Protocol):
    """For a game in which a player is dealt cards without seeing them."""

    def seen_scores(self, block: OpenBlock, seats: list[Player], seat: int) -> NDArray[Any]: ...


def starting_hands(
    rules: RulesSpec,
    players: int = 2,
    *,
    plays: StrategySpec = USUAL_PLAYER,
    against: Against = USUAL_RIVAL,
    rounds: Count | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """What each starting hand is worth to somebody who `plays` so, and takes each seat equally often.

    There is a row for each `dealt_score` that came up, with its `share` of the rounds, and the `edge` that it
    led to between the `low` and `high` of a 95% interval. In Golf the score is that of the cards which the
    player has seen before their first turn. `progress` is told the fraction done.
    """
    table, seed = Table.find(rules, players, plays, against), check_seed(seed)
    prepare(OpenBlock.kernels(table.rules, table.seats, views=False))
    sets = table.sets_of_rounds(rounds)
    batches = each_batch(lambda batch: _play(table, seed, batch, sets), progress)
    sums = pd.concat(dict(enumerate(batches))).unstack(0, fill_value=0).sort_index()
    counts = sums["rounds"].to_numpy()
    share, share_low, share_high = shares(counts, np.broadcast_to(counts.sum(axis=0), counts.shape), 1)
    lowest, highest = table.rules.cost_range
    edges = [
        Moments(int(count), np.array([leads]), np.array([[squares]])).mean(
            {0: 1}, table.rivals.count, (lowest - highest, highest - lowest)
        )[:3]
        for count, leads, squares in zip(
            *(sums[name].to_numpy().sum(axis=1) for name in ("rounds", "leads", "squares")), strict=True
        )
    ]
    scores = sums.index.to_numpy()
    found = pd.DataFrame({"dealt_score": scores if (scores % 1).any() else scores.astype(np.int64)})
    found["share"], found[["edge", "low", "high"]] = share, edges
    return found.assign(share_low=share_low, share_high=share_high, rounds=counts.sum(axis=1))


def _play(table: Table, seed: int, batch: int, sets: int) -> pd.DataFrame:
    """By score: the rounds, and the moments of the lead over all the rivals together, a whole number."""
    parts = []
    for block, seat in table.blocks(seed, batch, sets):
        seats = table.rivals.around(seat, table.own)
        scores = _scores_at_start(block, seats, seat)
        leads = np.rint(block.play_out(seats).edges(seat) * table.rivals.count).astype(np.int64)
        parts.append(pd.DataFrame({"rounds": 1, "leads": leads, "squares": leads**2}, index=scores))
    return pd.concat(parts).groupby(level=0).sum()


def _scores_at_start(block: OpenBlock, seats: list[Player], seat: int) -> NDArray[Any]:
    if all(block.game.looked_at):
        return block.outcome().scores[:, seat]
    reader: StartReader = module_for("starting_hands", block.rules, "table of starting hands")
    return reader.seen_scores(block, seats, seat)
