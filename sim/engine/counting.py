"""Counts finished rounds into a tally's histograms. Vector loops find the cells; a scalar one raises them."""

from typing import Any

import numpy as np

from sim.core.moves import NOBODY
from sim.engine.job import GROUPS, LAST_KNOCK_TURN, TURN_CELLS, Job
from sim.engine.state import State
from sim.jit.arithmetic import cell_at
from sim.jit.lanes import each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import numbers_at
from sim.jit.values import byte, pick, short, word


@inlined
def _raise(address: int, cells: Any, count: int) -> None:
    counts = numbers_at(address, np.int64)
    for lane in range(count):
        counts[cells[lane]] += 1


@inlined
def _score_cell(state: State, job: Job, seat: int, first: int, if_knocked: int, lane: int) -> None:
    cell = cell_at(state.knocker[lane] == byte(seat), if_knocked, cell_at(first, 1, state.score[seat, lane]))
    job.cell[lane] = cell_at(cell, GROUPS, state.group[lane])


@compiled
def _count_scores(state: State, job: Job, address: int, seat: int, first: int) -> None:
    each_lane(_score_cell, state.count, state, job, seat, first - job.lowest_score, job.score_cells)
    _raise(address, job.cell, state.count)


@compiled
def count_dealt(state: State, job: Job) -> None:
    """Count the scores of a showdown held straight after the deal."""
    for seat in range(state.players):
        _count_scores(state, job, job.dealt, seat, seat * job.score_cells)


@inlined
def _note_knocker(state: State, job: Job, seat: int, entrant: int, lane: int) -> None:
    # A sum, as a choice would become a masked store, which some processors do slowly.
    knocked = pick(state.knocker[lane] == byte(seat), word(entrant), 0)
    job.other_cell[lane] = word(pick(seat == 0, 0, job.other_cell[lane]) + knocked)


@inlined
def _ending_cells(state: State, job: Job, knock_cells: int, lowest_knock: int, lane: int) -> None:
    group, turn = state.group[lane], min(short(state.knock_turn[lane]), short(LAST_KNOCK_TURN))
    job.cell[lane] = cell_at(cell_at(state.ending[lane], TURN_CELLS, state.turns[lane]), GROUPS, group)
    moment = cell_at(job.other_cell[lane], LAST_KNOCK_TURN + 1, turn)
    score = cell_at(moment, knock_cells, short(state.knock_score[lane] - lowest_knock))
    knock = word(cell_at(cell_at(score, 2, state.held[lane]), GROUPS, group))
    # Nobody knocks on turn 0, so its cells take the rounds with no knock, and no branch is needed.
    job.other_cell[lane] = pick(state.knocker[lane] == NOBODY, word(group), knock)


@compiled
def count_rounds(state: State, job: Job) -> None:
    """Count the scores, lengths, endings and knocks of a block after its showdown."""
    for seat in range(state.players):
        entrant = job.entrant[seat]
        _count_scores(state, job, job.scores, seat, (entrant * job.players + seat) * 2 * job.score_cells)
        each_lane(_note_knocker, state.count, state, job, seat, entrant)
    each_lane(_ending_cells, state.count, state, job, job.knock_cells, job.lowest_knock)
    _raise(job.lengths, job.cell, state.count)
    _raise(job.knocks, job.other_cell, state.count)
