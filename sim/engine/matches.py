"""Plays a block of matches. Those with the same players left and the same leader play a round together.

To keep the lanes full, a match that loses a player, or whose lead does not pass to the left, waits in a queue
for others like it, from any rotation.
"""

import numpy as np

from sim.core.moves import NOBODY
from sim.engine.counting import count_dealt, count_rounds
from sim.engine.job import COST, COST_UNIT, GROUPS, LONGEST_MATCH, ROUNDS, WINS, Job
from sim.engine.playing import play_out
from sim.engine.state import SEATS, State
from sim.engine.sums import pair_rows_at, row_at
from sim.engine.turns import next_leader, seat_after
from sim.jit.lanes import LANES, each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.memory import call_at, numbers_at
from sim.jit.values import byte, count_bits, pick, short, signed, wide, word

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
def _first_of(seats: int) -> int:
    """The first of some seats, given as bits."""
    return signed(count_bits((seats & -seats) - 1))


@inlined
def _set_of(match: int) -> int:
    return int(np.uintp(match & LANES - 1))


@inlined
def _first_seat(job: Job, place: int, match: int) -> int:
    """Where this place sat in the match's first round."""
    seat = place - signed(match) // LANES
    return pick(seat < 0, seat + job.players, seat)


@inlined
def _name_deal(state: State, job: Job, first: int, first_group: int, step: int, lane: int) -> None:
    match = job.match_dealt[lane]
    onwards = word(word(match & LANES - 1) * step)
    state.deal[lane], state.match_rotation[lane] = wide(first + wide(onwards)), match // LANES
    state.group[lane] = word(first_group + onwards) % word(GROUPS)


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
            standing, account = state.standing[seat], job.account[place]
            for lane in range(count):
                standing[lane] = short(account[matches[lane]])
    first_group, step = word(job.set_group[0]), word(job.order_count)
    each_lane(_name_deal, count, state, job, job.set_number[0], first_group, step)
    most_left = job.rounds_in_match - 1
    for lane in range(count):
        played = job.rounds_played[matches[lane]]
        state.round_number[lane], state.rounds_left[lane] = played, max(most_left - signed(played), 0)
        job.rounds_played[matches[lane]] = played + 1


@compiled
def _plan_seatings(state: State, job: Job) -> None:
    """Work out once what the matches of this block would each need."""
    for staying in range(1 << state.players):
        key = job.place[next_leader(staying, state.players)] << job.players
        for seat in range(state.players):
            key |= (staying >> seat & 1) << job.place[seat]
        job.next_key[staying] = key
    for seat in range(state.players):
        for other in range(state.players):
            one, another = job.entrant[seat], job.entrant[other]
            job.pair_at[seat, other] = pair_rows_at(job, min(one, another), max(one, another))


@inlined
def _cost_so_far(job: Job, seat: int, match: int) -> int:
    account = job.account[job.place[seat], match]
    return (account - short(account)) // COST_UNIT


@inlined
def _retire(job: Job, seat: int, staying: int, match: int) -> None:
    """Close a seat's account, and compare it with each seat that is `staying` over the rounds so far."""
    rounds, its_set, cost = job.rounds_played[match], _set_of(match), _cost_so_far(job, seat, match)
    chair = job.chair[job.place[seat]]
    job.chair_rows[chair, COST, its_set] += cost
    job.chair_rows[chair, ROUNDS, its_set] += rounds
    job.seat_rows[_first_seat(job, job.place[seat], match), its_set] += cost
    while staying:
        other = _first_of(staying)
        ahead = _cost_so_far(job, other, match) - cost
        rows = job.pair_at[seat, other]
        row_at(rows, COST)[its_set] += pick(job.entrant[seat] < job.entrant[other], ahead, -ahead)
        row_at(rows, ROUNDS)[its_set] += rounds
        staying &= staying - 1


@compiled
def _crown(state: State, job: Job, winners: int, match: int, lane: int) -> None:
    group, length = state.group[lane], min(signed(job.rounds_played[match]), LONGEST_MATCH)
    numbers_at(job.match_lengths, np.int64)[length * GROUPS + group] += 1
    count = count_bits(winners) + (winners >> 8)
    share = job.win_unit if count == 1 else job.win_unit // count
    while winners:
        place = job.place[_first_of(winners)]
        job.chair_rows[job.chair[place], WINS, _set_of(match)] += share
        job.seat_rows[job.players + _first_seat(job, place, match), _set_of(match)] += share
        winners &= winners - 1
    for seat in range(state.players if job.total_cells else 0):
        cell = job.entrant[seat] * job.total_cells + state.standing_after[seat, lane] - job.lowest_total
        numbers_at(job.match_totals, np.int64)[cell * GROUPS + group] += 1


@inlined
def _sum_up(state: State, job: Job, seat: int, bit: int, lane: int) -> None:
    """Sets the seat's `bit` in `staying` and `winners`, and `packed` to the change in its account."""
    stays, wins = state.stays_in[seat, lane] != 0, state.wins_match[seat, lane] != 0
    job.staying[lane] = pick(seat == 0, 0, job.staying[lane]) | pick(stays, bit, 0)
    job.winners[lane] = pick(seat == 0, 0, job.winners[lane]) | pick(wins, bit, 0)
    change = short(state.standing_after[seat, lane] - state.standing[seat, lane])
    job.packed[lane] = state.cost[seat, lane] * COST_UNIT + change


@inlined
def _note_change(state: State, job: Job, everyone: int, finisher_leads: bool, lane: int) -> None:
    jumps = finisher_leads & (state.knocker[lane] != NOBODY) & (state.knocker[lane] != 1)
    job.changes[lane] = byte((job.staying[lane] != everyone) | jumps)


@compiled
def _carry_over(state: State, job: Job) -> int:
    """Returns how many matches go on with the same players and the lead passed left, and lines them up."""
    count, players, everyone = state.count, state.players, (1 << state.players) - 1
    matches, changed = job.match_ended, job.packed
    for lane in range(count):
        matches[lane] = job.match_dealt[np.uint16(state.origin[lane])]
    for seat in range(players):
        each_lane(_sum_up, count, state, job, seat, short(1 << seat))
        account = job.account[job.place[seat]]
        for lane in range(count):
            account[matches[lane]] += job.packed[lane]
    each_lane(_note_change, count, state, job, short(everyone), job.finisher_leads != 0)
    changes = 0
    for lane in range(count):
        job.match_dealt[np.uintp(lane - changes)], changed[np.uintp(changes)] = matches[lane], lane
        changes += signed(job.changes[lane])
    for index in range(changes):
        lane = changed[index]
        match, staying, winners = matches[lane], signed(job.staying[lane]), signed(job.winners[lane])
        if winners:
            _crown(state, job, winners, match, lane)
        else:
            key = signed(job.next_key[staying])
            if job.finisher_leads:
                key = job.place[state.knocker[lane]] << job.players | key & (1 << job.players) - 1
            _join_queue(job, key, match)
        leaving, left = everyone if winners else everyone - staying, everyone
        while leaving:
            seat = _first_of(leaving)
            leaving, left = leaving & leaving - 1, left - (1 << seat)
            _retire(job, seat, left, match)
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
        _plan_seatings(state, job)
        key, counts_deal = job.next_key[(1 << state.players) - 1], False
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
            account = job.account[place]
            for match in range(np.uintp(first), np.uintp(first + count)):
                account[match] = job.starting_standing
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
