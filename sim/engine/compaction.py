"""Moves the rounds that are not over to the front of a block, so that later turns loop over fewer lanes.

Finished rounds stay behind them and in order, so the lanes that were never dealt stay last.
"""

from sim.core.moves import OVER
from sim.engine import compaction_by_packing, compaction_by_shuffles
from sim.engine.state import COUNTED, ITEM_SIZE, OFFSET, SEAT, State
from sim.jit.lanes import WIDEST_VECTOR
from sim.jit.marks import compiled, inlined
from sim.jit.memory import copy_bytes, start_of, start_of_struct
from sim.jit.processor import has_instructions, vector_lanes
from sim.jit.vectors import bits_unlike

_METHOD = compaction_by_packing if has_instructions("avx512vbmi2") else compaction_by_shuffles
_VECTOR = vector_lanes()
# Compacting pays once only this share of the lanes is live: sooner where strategies cost more than the rules.
LIVE_SHARE, BARE_LIVE_SHARE, _plan = 0.75, _METHOD.BARE_LIVE_SHARE, _METHOD.plan
_move_bytes, _move_shorts, _move_words = map(_METHOD.mover, (1, 2, 4))


@compiled
def _compact(state: State) -> None:
    vectors = (state.width + WIDEST_VECTOR - 1) // WIDEST_VECTOR
    for vector in range(vectors):
        state.live_lanes[vector] = bits_unlike(start_of(state.phase) + vector * WIDEST_VECTOR, OVER)
    _plan(state, vectors)
    for index in range(state.carried_rows):
        row, size = (
            start_of_struct(state) + state.row_places[index, OFFSET],
            state.row_places[index, ITEM_SIZE],
        )
        if state.row_places[index, SEAT] >= state.players:
            continue
        counted = state.row_places[index, COUNTED] != 0
        if size == 1:
            _move_bytes(state, row, vectors, counted)
        elif size == 2:
            _move_shorts(state, row, vectors, counted)
        else:
            _move_words(state, row, vectors, counted)


@inlined
def compact_if_sparse(state: State) -> None:
    """Call between turns, when only the carried rows matter."""
    share = BARE_LIVE_SHARE if state.bare else LIVE_SHARE
    if state.width > _VECTOR and state.live <= state.width * share:
        _compact(state)
        state.width = state.live


@compiled
def copy_deal(target: State, source: State) -> None:
    """Make `target` the same freshly dealt block as `source`, which costs less than dealing again."""
    lanes = (source.count + WIDEST_VECTOR - 1) // WIDEST_VECTOR * WIDEST_VECTOR
    for index in range(source.carried_rows):
        offset, size = source.row_places[index, OFFSET], source.row_places[index, ITEM_SIZE]
        if source.row_places[index, SEAT] < source.players:
            copy_bytes(start_of_struct(target) + offset, start_of_struct(source) + offset, lanes * size)
    target.count, target.width, target.live = source.count, source.width, source.live
    target.seat, target.turn, target.members_drawn = source.seat, source.turn, source.members_drawn
    target.decision, target.flips_left = source.decision, source.flips_left
    target.cards_dealt = source.cards_dealt
