"""Plays a range of sets at every table and in every rotation, without returning to Python."""

from typing import Any

import numpy as np

from sim.engine.compaction import copy_deal
from sim.engine.counting import count_dealt, count_rounds
from sim.engine.job import COST, JOB, ROUNDS, WINS, Job
from sim.engine.kernels import Kernel, made_once
from sim.engine.lanes import call_at, each_lane, numbers_at
from sim.engine.matches import play_matches
from sim.engine.moments import close_sets, close_table, compare_chairs
from sim.engine.playing import play_out
from sim.engine.table import SHARED, Table
from sim.engine.turns import find_lowest, seat_after
from sim.engine.values import compiled, inlined, pick, short, single, wide, word
from sim.tally import GROUPS

WIN_BITS = 16  # of a packed outcome; the cost lies above them


@inlined
def _number_set(table: Table, job: Job, first: int, first_group: int, step: int, lane: int) -> None:
    job.set_number[lane] = table.deal[lane] = wide(first + lane * step)
    job.set_group[lane] = table.group[lane] = word(first_group + lane * step) % word(GROUPS)


@inlined
def _pack(table: Table, job: Job, seat: int, win_unit: float, lane: int) -> None:
    cost = table.cost[seat, lane]
    share = short(win_unit / single(max(table.at_lowest[lane], 1)))
    job.packed[lane] = cost << WIN_BITS | pick(cost == table.lowest[lane], share, 0)


@inlined
def _add_outcome(job: Job, chair: int, seat: int, players: int, lane: int) -> None:
    cost, wins = job.outcome[lane] >> WIN_BITS, job.outcome[lane] & (1 << WIN_BITS) - 1
    job.chair_rows[chair, COST, lane] += cost
    job.chair_rows[chair, WINS, lane] += wins
    job.chair_rows[chair, ROUNDS, lane] += 1
    job.seat_rows[seat, lane] += cost
    job.seat_rows[players + seat, lane] += wins


@compiled
def _add_to_sets(table: Table, job: Job) -> None:
    """Cost and wins travel in one word, as putting lanes back in their sets' order is scalar work."""
    find_lowest(table, table.cost)
    for seat in range(job.players):
        each_lane(_pack, table.count, table, job, seat, single(job.win_unit))
        for lane in range(table.count):
            job.outcome[np.uint16(table.origin[lane])] = job.packed[lane]
        each_lane(_add_outcome, table.count, job, job.chair[seat], seat, job.players)


@inlined
def _take_seats(table: Table, job: Job, order: int, rotation: int) -> None:
    orders = numbers_at(job.orders, np.int64)
    table.rotation = rotation
    for seat in range(job.players):
        job.chair[seat] = orders[order * job.players + seat_after(seat, rotation, job.players)]
        job.entrant[seat] = job.at_table[job.chair[seat]]


@inlined
def _play_rounds(table: Table, dealt: Table, job: Job, count: int, is_first: bool) -> None:
    if is_first:
        table.count = count
        call_at(job.deal, table)
        call_at(job.showdown, table)
        count_dealt(table, job)
        copy_deal(dealt, table)
    else:
        copy_deal(table, dealt)
    play_out(table, job)
    if not table.illegal:
        count_rounds(table, job)
        _add_to_sets(table, job)


@inlined
def _play_matches(table: Table, dealt: Table, job: Job, count: int, is_first: bool) -> None:
    play_matches(table, job, count, is_first)


def _driver(play: Any, in_match: bool) -> Any:
    @inlined
    def play_block(table: Table, dealt: Table, job: Job, order: int, count: int) -> None:
        tables = numbers_at(job.tables, np.int64)
        for index in range(job.table_count):
            for chair in range(job.players):
                job.at_table[chair] = tables[index * job.players + chair]
            for rotation in range(job.players):
                _take_seats(table, job, order, rotation)
                play(table, dealt, job, count, index == 0 and rotation == 0)
                if table.illegal:
                    return
            compare_chairs(job, WINS, 1, -1, count)
            if not in_match:
                compare_chairs(job, COST, -1, 1, count)
                compare_chairs(job, ROUNDS, 1, 0, count)
            close_table(job, count)
        close_sets(job, count)

    def play_sets(table: Table, dealt: Table, job: Job) -> None:
        # All lanes of a block are seated alike, so it takes every so-manyth set: those of one order.
        step, end = job.order_count, job.first_set + job.sets
        for start in range(job.first_set, min(job.first_set + step, end)):
            for first in range(start, end, step * job.lanes):
                count = min(job.lanes, (end - first + step - 1) // step)
                each_lane(_number_set, count, table, job, first, first % GROUPS, step)
                play_block(table, dealt, job, start % step, count)
                if table.illegal:
                    return

    return play_sets


@made_once
def driver(in_match: bool) -> Kernel:
    """The kernel that plays sets of matches, or of single rounds."""
    name, play = ("matches", _play_matches) if in_match else ("rounds", _play_rounds)
    return Kernel(name, lambda: _driver(play, in_match), [SHARED.dtype, SHARED.dtype, JOB], [__name__])


@made_once
def finisher() -> Kernel:
    """The kernel that plays one dealt table to the end."""

    def finish(table: Table, job: Job) -> None:
        play_out(table, job)

    return Kernel("finish", lambda: finish, [SHARED.dtype, JOB], [__name__])
