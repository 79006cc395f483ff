"""Plays a block of matches. Those with the same players left and the same leader play a round together.

A match that loses a player waits in a queue until those with more players are done, to keep the lanes full.
"""

import numpy as np

from sim.engine.counting import count_dealt, count_rounds
from sim.engine.job import COST, GROUPS, LONGEST_MATCH, ROUNDS, WINS, Job
from sim.engine.playing import play_out
from sim.engine.state import SEATS, State
from sim.engine.sums import pair_rows_at, row_at
from sim.engine.turns import next_leader, seat_after
from sim.jit.lanes import each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import call_at, numbers_at
from sim.jit.values import pick, signed

# A seating's key has the leader's first seat in its high bits, and a bit for each first seat still in.
SEATING_KEYS = SEATS << SEATS
NO_MATCH = -1  # ends a queue


@inlined
def _join_queue(job: Job, key: int, match: int) -> None:
    queues = numbers_at(job.queues, np.int16)
    job.next_in_queue[match], queues[key] = queues[key], match


@compiled
def _call_queue(job: Job, key: int, count: int) -> int:
    """Add the matches that wait for this seating to the `count` about to be dealt. Returns the new count."""
    queues = numbers_at(job.queues, np.int16)
    match, queues[key] = queues[key], NO_MATCH
    while match != NO_MATCH:
        job.match_dealt[count], match = match, job.next_in_queue[match]
        count += 1
    return count


@compiled
def _seat_matches(state: State, job: Job, key: int, count: int) -> None:
    state.players, state.count, matches = 0, count, job.match_dealt
    state.rounds_left = max(job.rounds_in_match - job.rounds_played[matches[0]] - 1, 0)  # alike in Golf
    for step in range(job.players):
        first_seat = seat_after(key >> job.players, step, job.players)
        if key >> first_seat & 1:
            seat = state.players
            job.first_seat[seat], job.entrant[seat] = first_seat, job.at_table[job.chair[first_seat]]
            state.players += 1
            standing, before = state.standing[seat], job.standing[first_seat]
            for lane in range(count):
                standing[lane] = before[matches[lane]]
    for lane in range(count):
        match = matches[lane]
        state.deal[lane], state.group[lane] = job.set_number[match], job.set_group[match]
        state.round_number[lane] = job.rounds_played[match]
        job.rounds_played[match] += 1


@compiled
def _next_key(state: State, job: Job, staying: int) -> int:
    key = job.first_seat[next_leader(staying, state.players)] << job.players
    for seat in range(state.players):
        key |= (staying >> seat & 1) << job.first_seat[seat]
    return int(key)


@compiled
def _retire(state: State, job: Job, staying: int, match: int) -> None:
    """Close the accounts of those who leave. A pair is compared over the rounds that both played."""
    rounds = job.rounds_played[match]
    for seat in range(state.players):
        chair, cost = job.chair[job.first_seat[seat]], job.match_cost[job.first_seat[seat], match]
        for other in range(state.players):
            if job.entrant[seat] < job.entrant[other] and not (staying >> seat) & (staying >> other) & 1:
                rows = pair_rows_at(job, job.entrant[seat], job.entrant[other])
                row_at(rows, COST)[match] += job.match_cost[job.first_seat[other], match] - cost
                row_at(rows, ROUNDS)[match] += rounds
        if not staying >> seat & 1:
            job.chair_rows[chair, COST, match] += cost
            job.chair_rows[chair, ROUNDS, match] += rounds
            job.seat_rows[job.first_seat[seat], match] += cost


@compiled
def _crown(state: State, job: Job, winners: int, match: int, lane: int) -> None:
    group, count, length = state.group[lane], 0, min(signed(job.rounds_played[match]), LONGEST_MATCH)
    numbers_at(job.match_lengths, np.int64)[length * GROUPS + group] += 1
    for seat in range(state.players):
        count += winners >> seat & 1
    share = job.win_unit if count == 1 else job.win_unit // count
    for seat in range(state.players):
        first_seat, won = job.first_seat[seat], share * (winners >> seat & 1)
        job.chair_rows[job.chair[first_seat], WINS, match] += won
        job.seat_rows[job.players + first_seat, match] += won
        if job.total_cells:
            cell = job.entrant[seat] * job.total_cells + state.standing_after[seat, lane] - job.lowest_total
            numbers_at(job.match_totals, np.int64)[cell * GROUPS + group] += 1


@inlined
def _gather_flags(state: State, job: Job, seat: int, lane: int) -> None:
    """Bits by seat: in `cell` for who stays in, and in `other_cell` for who has won."""
    job.cell[lane] = pick(seat == 0, 0, job.cell[lane]) | state.stays_in[seat, lane] << seat
    job.other_cell[lane] = pick(seat == 0, 0, job.other_cell[lane]) | state.wins_match[seat, lane] << seat


@compiled
def _carry_over(state: State, job: Job) -> int:
    """Returns how many matches go on with the same players, and lines them up for the next deal."""
    count, everyone = state.count, (1 << state.players) - 1
    matches, changed = job.match_ended, job.packed
    for lane in range(count):
        matches[lane] = job.match_dealt[np.uint16(state.origin[lane])]
    for seat in range(state.players):
        each_lane(_gather_flags, count, state, job, seat)
        standing, cost = job.standing[job.first_seat[seat]], job.match_cost[job.first_seat[seat]]
        after, lost = state.standing_after[seat], state.cost[seat]
        for lane in range(count):
            standing[matches[lane]] = after[lane]
            cost[matches[lane]] += lost[lane]
    changes = 0
    for lane in range(count):
        job.match_dealt[np.uintp(lane - changes)], changed[np.uintp(changes)] = matches[lane], lane
        changes += job.cell[lane] != everyone
    for index in range(changes):
        lane = changed[index]
        match, staying, winners = matches[lane], signed(job.cell[lane]), signed(job.other_cell[lane])
        if winners:
            _crown(state, job, winners, match, lane)
        else:
            _join_queue(job, _next_key(state, job, staying), match)
        _retire(state, job, 0 if winners else staying, match)
    return int(count - changes)


@compiled
def _play_on(state: State, job: Job, key: int, count: int, counts_deal: bool) -> None:
    """Play until each match has ended or lost a player. Those who wait join as the lead goes round."""
    count = _call_queue(job, key, count)
    while count:
        _seat_matches(state, job, key, count)
        call_at(job.deal, state)
        if counts_deal:
            call_at(job.showdown, state)
            count_dealt(state, job)
        play_out(state, job)
        if state.illegal:
            return
        count_rounds(state, job)
        key, counts_deal = _next_key(state, job, (1 << state.players) - 1), False
        count = _call_queue(job, key, _carry_over(state, job))


@compiled
def play_matches(state: State, job: Job, count: int, counts_deal: bool) -> None:
    """Play the block's matches with the entrants in the chairs that `job.chair` gives."""
    for match in range(count):
        job.match_dealt[match], job.rounds_played[match] = match, 0
    for seat in range(job.players):
        for match in range(count):
            job.standing[seat, match], job.match_cost[seat, match] = job.starting_standing, 0
    # Losing a player lowers the bits of those still in, so no match joins a queue that has been passed.
    for still_in in range((1 << job.players) - 1, 0, -1):
        for leader in range(job.players):
            _play_on(state, job, leader << job.players | still_in, count, counts_deal and count > 0)
            if state.illegal:
                return
            count = 0
