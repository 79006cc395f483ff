"""Plays a dealt block to the end, asking each seat's strategy in turn."""

import numpy as np

from sim.core.moves import DRAW
from sim.engine.compaction import compact_if_sparse
from sim.engine.job import Job
from sim.engine.state import State
from sim.jit.marks import compiled
from sim.jit.memory import call_at, numbers_at


@compiled
def play_out(state: State, job: Job) -> None:
    """Stops at once, with the position as it was, if a strategy makes an illegal move."""
    strategies, arguments = numbers_at(job.strategies, np.int64), numbers_at(job.arguments, np.int64)
    while state.live:
        place = 2 * job.entrant[state.seat] + (state.players == 2)  # see `Lineup`
        call_at(strategies[place], state, arguments[place])
        call_at(job.advance, state)
        if state.illegal:
            return
        if state.decision == DRAW and state.live:
            compact_if_sparse(state)
    call_at(job.showdown, state)
