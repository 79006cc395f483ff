"""Which member of a mix plays a seat. A mix's `bounds` hold, by member, the highest lot that picks it."""

from bisect import bisect_left
from collections.abc import Sequence

from sim.engine.dealing import lot
from sim.engine.state import State
from sim.jit.marks import inlined

LOTS = 1 << 32
BY_HAND = -1  # in place of a mark, for members that Python has set, which any mix obeys


def mark_of_mix(bounds: Sequence[int]) -> int:
    return abs(hash(tuple(bounds)))


@inlined
def has_members(state: State, mark: int) -> bool:
    """Whether the mover's row of members is filled in for the mix with this mark."""
    drawn_for = state.drawn_for[state.seat]
    return (state.members_drawn >> state.seat & 1 != 0) & ((drawn_for == mark) | (drawn_for == BY_HAND))


def member_of(state: State, bounds: Sequence[int]) -> int:
    """The mover's, in a state of one lane."""
    if has_members(state, mark_of_mix(bounds)):
        return state.member[state.seat, 0]
    return bisect_left(bounds, lot(state, state.seat, 0))
