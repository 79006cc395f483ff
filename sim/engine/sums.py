"""Adds a block's totals for each set into a tally's sums and products, and clears them for the next."""

from typing import Any

import numpy as np

from sim.engine.job import GROUPS, MEASURES, Job
from sim.jit.lanes import ROW, WIDEST_VECTOR
from sim.jit.marks import compiled, inlined
from sim.jit.memory import numbers_at, start_of

ITEM = 4  # bytes in an item of a row
FOLD = 16 * GROUPS  # lanes this far apart are in the same group, and it is a whole number of vectors


@inlined
def row_at(address: int, row: int) -> Any:
    return numbers_at(address + row * ROW * ITEM, np.int32)


@compiled
def _product(one: Any, other: Any, count: int) -> int:
    product = 0
    for lane in range(count):
        product += one[lane] * other[lane]
    return product


@compiled
def _add_moments(rows: int, size: int, count: int, sums_at: int, products_at: int) -> None:
    sums, products = numbers_at(sums_at, np.int64), numbers_at(products_at, np.int64)
    for first in range(size):
        row, summed = row_at(rows, first), 0
        for lane in range(count):
            summed += row[lane]
        sums[first] += summed
        for second in range(first, size):
            products[first * size + second] += _product(row, row_at(rows, second), count)
            products[second * size + first] = products[first * size + second]


@compiled
def _clear(rows: int, size: int, count: int) -> None:
    for index in range(size):
        row = row_at(rows, index)
        for lane in range(count + WIDEST_VECTOR):  # vector loops add to the lanes just past the count
            row[lane] = 0


@compiled
def _add_row(target: Any, source: Any, sign: int, count: int) -> None:
    for lane in range(count):
        target[lane] += sign * source[lane]


@compiled
def _add_by_group(job: Job, row_address: int, count: int, groups_at: int) -> None:
    """Folds the row onto its first lanes, so it must come after the moments."""
    row, groups = numbers_at(row_address, np.int32), numbers_at(groups_at, np.int64)
    for start in range(FOLD, count, FOLD):
        _add_row(row, numbers_at(row_address + start * ITEM, np.int32), 1, min(FOLD, count - start))
    for lane in range(min(FOLD, count)):
        groups[job.set_group[lane]] += row[lane]


@inlined
def pair_rows_at(job: Job, one: int, other: int) -> int:
    """With two players a pair meets at one table only, so all pairs can take turns in the same rows."""
    pair = 0 if job.players == 2 else other * (other - 1) // 2 + one
    return int(job.pair_rows + pair * MEASURES * ROW * ITEM)


@compiled
def close_pair(job: Job, one: int, other: int, count: int) -> None:
    rows, pair, size = pair_rows_at(job, one, other), (one * job.entrants + other) * MEASURES, 8
    _add_moments(
        rows, MEASURES, count, job.pair_sums + pair * size, job.pair_products + pair * MEASURES * size
    )
    for measure in range(MEASURES):
        groups = job.pair_groups + (pair + measure) * GROUPS * size
        _add_by_group(job, rows + measure * ROW * ITEM, count, groups)
    _clear(rows, MEASURES, count)


@inlined
def chair_row(job: Job, chair: int, measure: int) -> Any:
    return row_at(start_of(job.chair_rows), chair * MEASURES + measure)


@compiled
def compare_chairs(job: Job, measure: int, one_sign: int, other_sign: int, count: int) -> None:
    """Add to each pair's row of a measure those of its two chairs, times the signs."""
    for other in range(job.players):
        for one in range(other):
            row = row_at(pair_rows_at(job, job.at_table[one], job.at_table[other]), measure)
            _add_row(row, chair_row(job, one, measure), one_sign, count)
            if other_sign:
                _add_row(row, chair_row(job, other, measure), other_sign, count)


@compiled
def close_table(job: Job, count: int) -> None:
    for chair in range(job.players):
        for measure in range(MEASURES):
            entrant_row = row_at(job.entrant_rows, measure * job.entrants + job.at_table[chair])
            _add_row(entrant_row, chair_row(job, chair, measure), 1, count)
    _clear(start_of(job.chair_rows), job.players * MEASURES, count)
    if job.players == 2:
        close_pair(job, job.at_table[0], job.at_table[1], count)


@compiled
def close_sets(job: Job, count: int) -> None:
    seat_rows, group_sets = start_of(job.seat_rows), numbers_at(job.group_sets, np.int64)
    _add_moments(job.entrant_rows, MEASURES * job.entrants, count, job.sums, job.products)
    _clear(job.entrant_rows, MEASURES * job.entrants, count)
    _add_moments(seat_rows, 2 * job.players, count, job.seat_sums, job.seat_products)
    _clear(seat_rows, 2 * job.players, count)
    if job.players > 2:
        for other in range(job.entrants):
            for one in range(other):
                close_pair(job, one, other, count)
    for lane in range(min(GROUPS, count)):
        group_sets[job.set_group[lane]] += (count - lane + GROUPS - 1) // GROUPS
