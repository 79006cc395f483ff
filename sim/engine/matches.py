"""Plays a block of matches. Those with the same players left and the same leader play a round together.

To keep the lanes full, a match that loses a player, or whose lead does not pass to the left, waits in a queue
for others like it, from any rotation.
"""

import numpy as np

from sim.core.moves import NOBODY
from sim.engine.counting import count_dealt, count_rounds
from sim.engine.job import COST, GROUPS, LONGEST_MATCH, ROUNDS, WINS, Job
from sim.engine.playing import play_out
from sim.engine.state import SEATS, State
from sim.engine.sums import pair_rows_at, row_at
from sim.engine.turns import next_leader, seat_after
from sim.jit.lanes import LANES, each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import call_at, numbers_at
from sim.jit.values import pick, signed

# A seating's key has the leader's place in its high bits, and a bit for each place still in.
SEATING_KEYS = SEATS << SEATS
NO_MATCH = -1  # ends a queue


@inlined
def _join_queue(job: Job, key: int, match: int) -> None:
    queues = numbers_at(job.queues, np.int16)
    job.next_in_queue[match], queues[key] = queues[key], match


@compiled
def _call_queue(job: Job, key: int, count: int) -> int:
    """Add matches that wait for this seating to the `count` about to be dealt. Returns the new count."""
    queues = numbers_at(job.queues, np.int16)
    match = queues[key]
    while match != NO_MATCH and count < job.lanes:
        job.match_dealt[count], match = match, job.next_in_queue[match]
        count += 1
    queues[key] = match
    return count


@inlined
def _set_of(match: int) -> int:
    return int(np.uintp(match & LANES - 1))


@inlined
def _first_seat(job: Job, place: int, match: int) -> int:
    """Where this place sat in the match's first round."""
    seat = place - signed(match) // LANES
    return pick(seat < 0, seat + job.players, seat)


@compiled
def _seat_matches(state: State, job: Job, key: int, count: int) -> None:
    state.players, state.first_players, state.count, matches = 0, job.players, count, job.match_dealt
    for step in range(job.players):
        place = seat_after(key >> job.players, step, job.players)
        if key >> place & 1:
            seat = state.players
            job.place[seat], job.entrant[seat] = place, job.at_table[job.chair[place]]
            state.to_first_seat[seat] = place - seat
            state.players += 1
            standing, before = state.standing[seat], job.standing[place]
            for lane in range(count):
                standing[lane] = before[matches[lane]]
    for lane in range(count):
        match = matches[lane]
        state.deal[lane], state.group[lane] = job.set_number[_set_of(match)], job.set_group[_set_of(match)]
        state.round_number[lane], state.match_rotation[lane] = job.rounds_played[match], match // LANES
        job.rounds_played[match] += 1
        state.rounds_left[lane] = job.rounds_in_match - signed(job.rounds_played[match])


@compiled
def _next_key(state: State, job: Job, staying: int, finisher: int) -> int:
    key = job.place[next_leader(staying, state.players) if finisher == NOBODY else finisher] << job.players
    for seat in range(state.players):
        key |= (staying >> seat & 1) << job.place[seat]
    return int(key)


@compiled
def _retire(state: State, job: Job, staying: int, match: int) -> None:
    """Close the accounts of those who leave. A pair is compared over the rounds that both played."""
    rounds, its_set = job.rounds_played[match], _set_of(match)
    for seat in range(state.players):
        chair, cost = job.chair[job.place[seat]], job.match_cost[job.place[seat], match]
        for other in range(state.players):
            if job.entrant[seat] < job.entrant[other] and not (staying >> seat) & (staying >> other) & 1:
                rows = pair_rows_at(job, job.entrant[seat], job.entrant[other])
                row_at(rows, COST)[its_set] += job.match_cost[job.place[other], match] - cost
                row_at(rows, ROUNDS)[its_set] += rounds
        if not staying >> seat & 1:
            job.chair_rows[chair, COST, its_set] += cost
            job.chair_rows[chair, ROUNDS, its_set] += rounds
            job.seat_rows[_first_seat(job, job.place[seat], match), its_set] += cost


@compiled
def _crown(state: State, job: Job, winners: int, match: int, lane: int) -> None:
    group, count, length = state.group[lane], 0, min(signed(job.rounds_played[match]), LONGEST_MATCH)
    numbers_at(job.match_lengths, np.int64)[length * GROUPS + group] += 1
    for seat in range(state.players):
        count += winners >> seat & 1
    share = job.win_unit if count == 1 else job.win_unit // count
    for seat in range(state.players):
        place, won = job.place[seat], share * (winners >> seat & 1)
        job.chair_rows[job.chair[place], WINS, _set_of(match)] += won
        job.seat_rows[job.players + _first_seat(job, place, match), _set_of(match)] += won
        if job.total_cells:
            cell = job.entrant[seat] * job.total_cells + state.standing_after[seat, lane] - job.lowest_total
            numbers_at(job.match_totals, np.int64)[cell * GROUPS + group] += 1


@inlined
def _gather_flags(state: State, job: Job, seat: int, lane: int) -> None:
    """Bits by seat: in `cell` for who stays in, and in `other_cell` for who has won."""
    job.cell[lane] = pick(seat == 0, 0, job.cell[lane]) | state.stays_in[seat, lane] << seat
    job.other_cell[lane] = pick(seat == 0, 0, job.other_cell[lane]) | state.wins_match[seat, lane] << seat


@inlined
def _finisher(state: State, job: Job, lane: int) -> int:
    """The seat that has earned the next lead, or NOBODY."""
    return signed(state.knocker[lane]) if job.finisher_leads else NOBODY


@compiled
def _carry_over(state: State, job: Job) -> int:
    """Returns how many matches go on with the same players and the lead passed left, and lines them up."""
    count, everyone = state.count, (1 << state.players) - 1
    matches, changed = job.match_ended, job.packed
    for lane in range(count):
        matches[lane] = job.match_dealt[np.uint16(state.origin[lane])]
    for seat in range(state.players):
        each_lane(_gather_flags, count, state, job, seat)
        standing, cost = job.standing[job.place[seat]], job.match_cost[job.place[seat]]
        after, lost = state.standing_after[seat], state.cost[seat]
        for lane in range(count):
            standing[matches[lane]] = after[lane]
            cost[matches[lane]] += lost[lane]
    changes = 0
    for lane in range(count):
        job.match_dealt[np.uintp(lane - changes)], changed[np.uintp(changes)] = matches[lane], lane
        finisher = _finisher(state, job, lane)
        changes += (job.cell[lane] != everyone) | ((finisher != NOBODY) & (finisher != 1))
    for index in range(changes):
        lane = changed[index]
        match, staying, winners = matches[lane], signed(job.cell[lane]), signed(job.other_cell[lane])
        if winners:
            _crown(state, job, winners, match, lane)
        else:
            _join_queue(job, _next_key(state, job, staying, _finisher(state, job, lane)), match)
        _retire(state, job, 0 if winners else staying, match)
    return int(count - changes)


@compiled
def _play_on(state: State, job: Job, key: int, count: int, counts_deal: bool) -> None:
    """Play until each match has ended or joined a queue. Those who wait join as the lead goes round."""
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
        key, counts_deal = _next_key(state, job, (1 << state.players) - 1, NOBODY), False
        count = _call_queue(job, key, _carry_over(state, job))


@compiled
def play_matches(state: State, job: Job, count: int, counts_deal: bool) -> None:
    """Play the block's matches in every rotation, with `job.chair` in the order of the first."""
    everyone, queues = (1 << job.players) - 1, numbers_at(job.queues, np.int16)
    for rotation in range(job.players):
        first = rotation * LANES
        for lane in range(count):
            job.match_dealt[lane], job.rounds_played[first + lane] = first + lane, 0
        for place in range(job.players):
            standing, cost = job.standing[place], job.match_cost[place]
            for match in range(np.uintp(first), np.uintp(first + count)):
                standing[match], cost[match] = job.starting_standing, 0
        _play_on(state, job, rotation << job.players | everyone, count, counts_deal and rotation == 0)
        if state.illegal:
            return
    # Losing a player lowers the bits of those still in, so no match joins a queue that has been passed.
    for still_in in range(everyone, 0, -1):
        leader = found_empty = 0
        while found_empty < job.players:
            found_empty += 1
            while queues[leader << job.players | still_in] != NO_MATCH:
                _play_on(state, job, leader << job.players | still_in, 0, False)
                if state.illegal:
                    return
                found_empty = 1
            leader = seat_after(leader, 1, job.players)
