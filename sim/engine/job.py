"""What the driver is asked to do, where it finds things, and its working rows."""

from typing import Any

import numpy as np

from sim.engine.lanes import ROW
from sim.engine.table import SEATS

Job = Any

COST, WINS, ROUNDS = range(3)
MEASURES = 3

# Addresses of kernels and arrays.
KERNELS = ("deal", "advance", "showdown")
PLANS = ("strategies", "arguments", "tables", "orders")
SCRATCH = ("entrant_rows", "pair_rows", "queues")
TALLIES = (
    "group_sets",
    "sums",
    "products",
    "seat_sums",
    "seat_products",
    "pair_sums",
    "pair_products",
    "pair_groups",
    "scores",
    "dealt",
    "lengths",
    "knocks",
    "match_lengths",
    "match_totals",
)
NUMBERS = (
    "entrants",
    "players",
    "table_count",
    "order_count",
    "first_set",
    "sets",
    "lanes",
    "win_unit",
    "lowest_score",  # as the table holds it
    "lowest_knock",
    "score_cells",
    "knock_cells",
    "rounds_in_match",
    "starting_standing",
    "lowest_total",
    "total_cells",
)
JOB = np.dtype(
    [
        # By set. A chair is a place in the table's list of entrants.
        ("chair_rows", "i4", (SEATS, MEASURES, ROW)),
        ("seat_rows", "i4", (2 * SEATS, ROW)),
        ("outcome", "i4", (ROW,)),
        ("set_number", "u8", (ROW,)),
        ("set_group", "i1", (ROW,)),
        # By lane.
        ("cell", "u4", (ROW,)),
        ("other_cell", "u4", (ROW,)),
        ("packed", "i4", (ROW,)),
        ("match_dealt", "u2", (ROW,)),  # whose round the lane is dealt
        ("match_ended", "u2", (ROW,)),  # whose round it holds after compaction
        # By match, and by seat in its first round.
        ("standing", "i2", (SEATS, ROW)),
        ("match_cost", "i4", (SEATS, ROW)),
        ("rounds_played", "u4", (ROW,)),
        ("next_in_queue", "i2", (ROW,)),
        ("chair", "i8", (SEATS,)),  # by seat in the first round
        ("first_seat", "i8", (SEATS,)),  # by seat in this round
        ("entrant", "i8", (SEATS,)),  # by seat in this round
        ("at_table", "i8", (SEATS,)),  # by chair
        *((name, "i8") for name in KERNELS + PLANS + SCRATCH + TALLIES + NUMBERS),
    ],
    align=True,
)
