"""Counts finished rounds into a tally's histograms. Vector loops find the cells; a scalar one raises them."""

from typing import Any

import numpy as np
from numba import types

from sim.engine.job import Job
from sim.engine.lanes import each_lane, numbers_at
from sim.engine.table import Table
from sim.engine.values import byte, compiled, emitted_by, inlined, pick, short, word
from sim.moves import NOBODY
from sim.tally import GROUPS, LAST_KNOCK_TURN, TURN_CELLS


@inlined
def _raise(address: int, cells: Any, count: int) -> None:
    counts = numbers_at(address, np.int64)
    for lane in range(count):
        counts[cells[lane]] += 1


def _emit_place(typing: Any, *kinds: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        row, length, column = map(context.cast, [builder] * 3, values, kinds, [types.int32] * 3)
        return builder.add(builder.mul(row, length), column)

    return types.int32, emit


@emitted_by(_emit_place)
def _place(row: int, length: int, column: int) -> int:
    """In 32 bits. Without AVX-512, a product of 64 takes several instructions."""
    return row * length + column


@inlined
def _score_cell(table: Table, job: Job, seat: int, first: int, if_knocked: int, lane: int) -> None:
    cell = _place(table.knocker[lane] == byte(seat), if_knocked, word(first + table.score[seat, lane]))
    job.cell[lane] = _place(cell, GROUPS, table.group[lane])


@compiled
def _count_scores(table: Table, job: Job, address: int, seat: int, first: int) -> None:
    each_lane(_score_cell, table.count, table, job, seat, first - job.lowest_score, job.score_cells)
    _raise(address, job.cell, table.count)


@compiled
def count_dealt(table: Table, job: Job) -> None:
    """Count the scores of a showdown held straight after the deal."""
    for seat in range(table.players):
        _count_scores(table, job, job.dealt, seat, seat * job.score_cells)


@inlined
def _note_knocker(table: Table, job: Job, seat: int, entrant: int, lane: int) -> None:
    # A sum, as a choice would become a masked store, which some processors do slowly.
    knocked = pick(table.knocker[lane] == byte(seat), word(entrant), 0)
    job.other_cell[lane] = word(pick(seat == 0, 0, job.other_cell[lane]) + knocked)


@inlined
def _ending_cells(table: Table, job: Job, knock_cells: int, lowest_knock: int, lane: int) -> None:
    group, turn = table.group[lane], min(short(table.knock_turn[lane]), short(LAST_KNOCK_TURN))
    job.cell[lane] = _place(_place(table.ending[lane], TURN_CELLS, table.turns[lane]), GROUPS, group)
    moment = _place(job.other_cell[lane], LAST_KNOCK_TURN + 1, turn)
    score = _place(moment, knock_cells, short(table.knock_score[lane] - lowest_knock))
    knock = word(_place(_place(score, 2, table.held[lane]), GROUPS, group))
    # Nobody knocks on turn 0, so its cells take the rounds with no knock, and no branch is needed.
    job.other_cell[lane] = pick(table.knocker[lane] == NOBODY, word(group), knock)


@compiled
def count_rounds(table: Table, job: Job) -> None:
    """Count the scores, lengths, endings and knocks of a table after its showdown."""
    for seat in range(table.players):
        entrant = job.entrant[seat]
        _count_scores(table, job, job.scores, seat, (entrant * job.players + seat) * 2 * job.score_cells)
        each_lane(_note_knocker, table.count, table, job, seat, entrant)
    each_lane(_ending_cells, table.count, table, job, job.knock_cells, job.lowest_knock)
    _raise(job.lengths, job.cell, table.count)
    _raise(job.knocks, job.other_cell, table.count)
