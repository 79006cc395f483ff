"""What the driver is asked to do, where it finds things, and its working rows."""

from sim.core.moves import TURN_LIMIT
from sim.engine.state import SEATS
from sim.jit.lanes import ROW
from sim.jit.structs import NestedRows, Row, Rows, Struct, array

COST, WINS, ROUNDS = range(3)
MEASURES = 3

# Set d is in group d % GROUPS. A prime, so that no group favours an order of seating.
GROUPS = 31
LAST_KNOCK_TURN = 30
TURN_CELLS = TURN_LIMIT + SEATS  # a knock on the last turn is followed by the rivals' turns
LONGEST_MATCH = 200
"""Longer matches are played in full, and counted as this long."""
COST_UNIT = 1 << 16
MATCH_ROW = SEATS * ROW  # Match m is set m % LANES of the block, in rotation m // LANES.


class Job(Struct):
    """A chair is a number in a table's list of entrants, and its place is its seat in the first rotation."""

    # By set.
    chair_rows: NestedRows = array("i4", SEATS, MEASURES, ROW)
    seat_rows: Rows = array("i4", 2 * SEATS, ROW)
    outcome: Row = array("i4", ROW)
    set_number: Row = array("u8", ROW)
    set_group: Row = array("i1", ROW)
    # By lane.
    cell: Row = array("u4", ROW)
    other_cell: Row = array("u4", ROW)
    packed: Row = array("i4", ROW)
    staying: Row = array("i2", ROW)  # a bit for each seat, like the next
    winners: Row = array("i2", ROW)
    changes: Row = array("u1", ROW)  # whether its match ends or joins a queue
    match_dealt: Row = array("u2", ROW)  # whose round the lane is dealt
    match_ended: Row = array("u2", ROW)  # whose round it holds after compaction
    # By place and match.
    account: Rows = array("i4", SEATS, MATCH_ROW)  # the standing, plus the cost so far times COST_UNIT
    rounds_played: Row = array("u4", MATCH_ROW)
    next_in_queue: Row = array("i2", MATCH_ROW)

    chair: Row = array("i8", SEATS)  # by seat in a single round, and by place in matches
    place: Row = array("i8", SEATS)  # by seat in this round
    entrant: Row = array("i8", SEATS)  # by seat in this round
    pair_at: Rows = array("i8", SEATS, SEATS)  # by two seats in this round, the address of their pair's rows
    next_key: Row = array("i2", 1 << SEATS)  # of the seating, by who stays in, if the lead passes left
    at_table: Row = array("i8", SEATS)  # by chair

    # The addresses of kernels, of the plan, and of working space.
    deal: int
    advance: int
    showdown: int
    strategies: int
    arguments: int
    tables: int
    orders: int
    entrant_rows: int
    pair_rows: int
    queues: int
    # The addresses of a tally's arrays.
    group_sets: int
    sums: int
    products: int
    seat_sums: int
    seat_products: int
    pair_sums: int
    pair_products: int
    pair_groups: int
    scores: int
    dealt: int
    lengths: int
    knocks: int
    match_lengths: int
    match_totals: int

    entrants: int
    players: int
    table_count: int
    order_count: int
    orders_played: int  # from that of the first set on; the other orders' sets are left out
    first_set: int
    sets: int
    lanes: int
    win_unit: int
    lowest_score: int  # in the game's `score_step`
    lowest_knock: int
    score_cells: int
    knock_cells: int
    rounds_in_match: int
    finisher_leads: int
    starting_standing: int
    lowest_total: int
    total_cells: int
