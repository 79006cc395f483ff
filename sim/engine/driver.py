"""Plays a range of sets at every table and in every rotation, without returning to Python."""

from functools import cache
from typing import Any

import numpy as np

from sim.engine.compaction import copy_deal
from sim.engine.counting import count_dealt, count_rounds
from sim.engine.job import COST, GROUPS, ROUNDS, WINS, Job
from sim.engine.matches import play_matches
from sim.engine.playing import play_out
from sim.engine.state import State
from sim.engine.sums import close_sets, close_table, compare_chairs
from sim.engine.turns import find_lowest, seat_after
from sim.jit.kernels import Kernel
from sim.jit.lanes import each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import call_at, numbers_at
from sim.jit.values import pick, short, single, wide, word

WIN_BITS = 16  # of a packed outcome; the cost lies above them


@inlined
def _number_set(state: State, job: Job, first: int, first_group: int, step: int, lane: int) -> None:
    job.set_number[lane] = state.deal[lane] = wide(first + lane * step)
    job.set_group[lane] = state.group[lane] = word(first_group + lane * step) % word(GROUPS)


@inlined
def _pack(state: State, job: Job, seat: int, win_unit: float, lane: int) -> None:
    cost = state.cost[seat, lane]
    share = short(win_unit / single(max(state.at_lowest[lane], 1)))
    job.packed[lane] = cost << WIN_BITS | pick(cost == state.lowest[lane], share, 0)


@inlined
def _add_outcome(job: Job, chair: int, seat: int, players: int, lane: int) -> None:
    cost, wins = job.outcome[lane] >> WIN_BITS, job.outcome[lane] & (1 << WIN_BITS) - 1
    job.chair_rows[chair, COST, lane] += cost
    job.chair_rows[chair, WINS, lane] += wins
    job.chair_rows[chair, ROUNDS, lane] += 1
    job.seat_rows[seat, lane] += cost
    job.seat_rows[players + seat, lane] += wins


@compiled
def _add_to_sets(state: State, job: Job) -> None:
    """Cost and wins travel in one word, as putting lanes back in their sets' order is scalar work."""
    find_lowest(state, state.cost)
    for seat in range(job.players):
        each_lane(_pack, state.count, state, job, seat, single(job.win_unit))
        for lane in range(state.count):
            job.outcome[np.uint16(state.origin[lane])] = job.packed[lane]
        each_lane(_add_outcome, state.count, job, job.chair[seat], seat, job.players)


@inlined
def _take_seats(state: State, job: Job, order: int, rotation: int) -> None:
    orders = numbers_at(job.orders, np.int64)
    state.rotation = rotation
    for seat in range(job.players):
        job.chair[seat] = orders[order * job.players + seat_after(seat, rotation, job.players)]
        job.entrant[seat] = job.at_table[job.chair[seat]]


@inlined
def _play_rounds(state: State, dealt: State, job: Job, order: int, count: int, is_first: bool) -> None:
    for rotation in range(job.players):
        _take_seats(state, job, order, rotation)
        if is_first and rotation == 0:
            state.count = count
            call_at(job.deal, state)
            call_at(job.showdown, state)
            count_dealt(state, job)
            copy_deal(dealt, state)
        else:
            copy_deal(state, dealt)
        play_out(state, job)
        if state.illegal:
            return
        count_rounds(state, job)
        _add_to_sets(state, job)


@inlined
def _play_matches(state: State, dealt: State, job: Job, order: int, count: int, is_first: bool) -> None:
    _take_seats(state, job, order, 0)
    play_matches(state, job, count, is_first)


def _driver(in_match: bool) -> Any:
    play = _play_matches if in_match else _play_rounds

    @inlined
    def play_block(state: State, dealt: State, job: Job, order: int, count: int) -> None:
        tables = numbers_at(job.tables, np.int64)
        for index in range(job.table_count):
            for chair in range(job.players):
                job.at_table[chair] = tables[index * job.players + chair]
            play(state, dealt, job, order, count, index == 0)
            if state.illegal:
                return
            compare_chairs(job, WINS, 1, -1, count)
            if not in_match:
                compare_chairs(job, COST, -1, 1, count)
                compare_chairs(job, ROUNDS, 1, 0, count)
            close_table(job, count)
        close_sets(job, count)

    def play_sets(state: State, dealt: State, job: Job) -> None:
        # All lanes of a block are seated alike, so it takes every so-manyth set: those of one order.
        step, end = job.order_count, job.first_set + job.sets
        for start in range(job.first_set, min(job.first_set + job.orders_played, end)):
            for first in range(start, end, step * job.lanes):
                count = min(job.lanes, (end - first + step - 1) // step)
                each_lane(_number_set, count, state, job, first, first % GROUPS, step)
                play_block(state, dealt, job, start % step, count)
                if state.illegal:
                    return

    return play_sets


@cache
def driver(in_match: bool) -> Kernel:
    """The kernel that plays sets of matches, or of single rounds."""
    return Kernel("the engine", [State, State, Job], _driver, in_match)


def _finisher() -> Any:
    return play_out


@cache
def finisher() -> Kernel:
    """The kernel that plays one dealt block to the end."""
    return Kernel("the engine", [State, Job], _finisher)
