"""Plays a block of matches. Before each round they are sorted by who is still in and who leads."""

import numpy as np

from sim.engine.counting import count_dealt, count_rounds
from sim.engine.job import COST, ROUNDS, WINS, Job
from sim.engine.lanes import call_at, each_lane, numbers_at
from sim.engine.moments import pair_rows_at, row_at
from sim.engine.playing import play_out
from sim.engine.table import SEATS, Table
from sim.engine.turns import next_leader, seat_after
from sim.engine.values import compiled, inlined, pick, signed
from sim.tally import GROUPS, LONGEST_MATCH

# A seating's key has the leader's first seat in its high bits, and a bit for each first seat still in.
FINISHED = 0
SEATING_KEYS = SEATS << SEATS


@compiled
def _sort_by_seating(job: Job, waiting: int) -> int:
    """Put the unfinished matches in `sorted`, and where each key's run ends in `buckets`."""
    buckets, keys = numbers_at(job.buckets, np.int64), job.players << job.players
    for key in range(keys):
        buckets[key] = 0
    kept = 0
    for index in range(waiting):
        job.waiting[kept] = job.sorted[index]
        kept += job.seating_key[job.sorted[index]] != FINISHED
    if job.players == 2 or job.rounds_in_match:  # then all matches are seated alike
        for index in range(kept):
            job.sorted[index] = job.waiting[index]
        buckets[job.seating_key[job.sorted[0]]] = kept
        return kept
    for index in range(kept):
        buckets[job.seating_key[job.waiting[index]]] += 1
    start = 0
    for key in range(keys):
        start, buckets[key] = start + buckets[key], start
    for index in range(kept):
        key = job.seating_key[job.waiting[index]]
        job.sorted[buckets[key]] = job.waiting[index]
        buckets[key] += 1
    return kept


@compiled
def _seat_matches(table: Table, job: Job, key: int, start: int, count: int) -> None:
    table.players, table.count = 0, count
    for step in range(job.players):
        first_seat = seat_after(key >> job.players, step, job.players)
        if key >> first_seat & 1:
            seat = table.players
            job.first_seat[seat], job.entrant[seat] = first_seat, job.at_table[job.chair[first_seat]]
            table.players += 1
            standing, before = table.standing[seat], job.standing[first_seat]
            for lane in range(count):
                standing[lane] = before[job.sorted[np.uintp(start + lane)]]
    for lane in range(count):
        match = job.sorted[np.uintp(start + lane)]
        table.deal[lane], table.group[lane] = job.set_number[match], job.set_group[match]


@compiled
def _next_key(table: Table, job: Job, staying: int) -> int:
    key = job.first_seat[next_leader(staying, table.players)] << job.players
    for seat in range(table.players):
        key |= (staying >> seat & 1) << job.first_seat[seat]
    return int(key)


@compiled
def _retire(table: Table, job: Job, staying: int, match: int) -> None:
    """Close the accounts of those who leave. A pair is compared over the rounds that both played."""
    rounds = table.round_number + 1
    for seat in range(table.players):
        chair, cost = job.chair[job.first_seat[seat]], job.match_cost[job.first_seat[seat], match]
        for other in range(table.players):
            if job.entrant[seat] < job.entrant[other] and not (staying >> seat) & (staying >> other) & 1:
                rows = pair_rows_at(job, job.entrant[seat], job.entrant[other])
                row_at(rows, COST)[match] += job.match_cost[job.first_seat[other], match] - cost
                row_at(rows, ROUNDS)[match] += rounds
        if not staying >> seat & 1:
            job.chair_rows[chair, COST, match] += cost
            job.chair_rows[chair, ROUNDS, match] += rounds
            job.seat_rows[job.first_seat[seat], match] += cost


@compiled
def _crown(table: Table, job: Job, winners: int, match: int, lane: int) -> None:
    group, count = table.group[lane], 0
    numbers_at(job.match_lengths, np.int64)[min(table.round_number + 1, LONGEST_MATCH) * GROUPS + group] += 1
    for seat in range(table.players):
        count += winners >> seat & 1
    share = job.win_unit if count == 1 else job.win_unit // count
    for seat in range(table.players):
        first_seat, won = job.first_seat[seat], share * (winners >> seat & 1)
        job.chair_rows[job.chair[first_seat], WINS, match] += won
        job.seat_rows[job.players + first_seat, match] += won
        if job.total_cells:
            cell = job.entrant[seat] * job.total_cells + table.standing_after[seat, lane] - job.lowest_total
            numbers_at(job.match_totals, np.int64)[cell * GROUPS + group] += 1


@inlined
def _gather_flags(table: Table, job: Job, seat: int, lane: int) -> None:
    """Bits by seat: in `cell` for who stays in, and in `other_cell` for who has won."""
    job.cell[lane] = pick(seat == 0, 0, job.cell[lane]) | table.stays_in[seat, lane] << seat
    job.other_cell[lane] = pick(seat == 0, 0, job.other_cell[lane]) | table.wins_match[seat, lane] << seat


@compiled
def _carry_over(table: Table, job: Job, start: int) -> None:
    count, everyone = table.count, (1 << table.players) - 1
    usual_key, matches, changed = _next_key(table, job, everyone), job.waiting, job.packed
    for lane in range(count):
        matches[lane] = job.sorted[np.uintp(start + table.origin[lane])]
    for seat in range(table.players):
        each_lane(_gather_flags, count, table, job, seat)
        standing, cost = job.standing[job.first_seat[seat]], job.match_cost[job.first_seat[seat]]
        after, lost = table.standing_after[seat], table.cost[seat]
        for lane in range(count):
            standing[matches[lane]] = after[lane]
            cost[matches[lane]] += lost[lane]
    changes = 0
    for lane in range(count):
        job.seating_key[matches[lane]] = usual_key
        changed[np.uintp(changes)] = lane
        changes += job.cell[lane] != everyone
    for index in range(changes):
        lane = changed[index]
        match, staying, winners = matches[lane], signed(job.cell[lane]), signed(job.other_cell[lane])
        if winners:
            _crown(table, job, winners, match, lane)
        _retire(table, job, 0 if winners else staying, match)
        job.seating_key[match] = FINISHED if winners else _next_key(table, job, staying)


@compiled
def play_matches(table: Table, job: Job, count: int, counts_deal: bool) -> None:
    """Play the block's matches with the entrants in the chairs that `job.chair` gives."""
    for match in range(count):
        job.sorted[match], job.seating_key[match] = match, (1 << job.players) - 1
    for seat in range(job.players):
        for match in range(count):
            job.standing[seat, match], job.match_cost[seat, match] = job.starting_standing, 0
    table.round_number, waiting = 0, _sort_by_seating(job, count)
    while waiting:
        table.rounds_left, start = max(job.rounds_in_match - table.round_number - 1, 0), 0
        while start < waiting:
            key = signed(job.seating_key[job.sorted[start]])
            end = numbers_at(job.buckets, np.int64)[key]
            _seat_matches(table, job, key, start, end - start)
            call_at(job.deal, table)
            if counts_deal and table.round_number == 0:
                call_at(job.showdown, table)
                count_dealt(table, job)
            play_out(table, job)
            if table.illegal:
                return
            count_rounds(table, job)
            _carry_over(table, job, start)
            start = end
        table.round_number += 1
        waiting = _sort_by_seating(job, waiting)
