"""Plays a dealt table to the end, asking each seat's strategy in turn."""

import numpy as np

from sim.engine.compaction import compact_if_sparse
from sim.engine.job import Job
from sim.engine.lanes import call_at, numbers_at
from sim.engine.table import Table
from sim.engine.values import compiled
from sim.moves import DRAW


@compiled
def play_out(table: Table, job: Job) -> None:
    """Stops at once, with the position as it was, if a strategy makes an illegal move."""
    strategies, arguments = numbers_at(job.strategies, np.int64), numbers_at(job.arguments, np.int64)
    while table.live:
        entrant = job.entrant[table.seat]
        call_at(strategies[entrant], table, arguments[entrant])
        call_at(job.advance, table)
        if table.illegal:
            return
        if table.decision == DRAW and table.live:
            compact_if_sparse(table)
    call_at(job.showdown, table)
