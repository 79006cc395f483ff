"""The Golf decisions that a strategy may leave out."""

from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.view import GolfView
from sim.jit.marks import inlined
from sim.jit.values import pick, position


@inlined
def swap(view: GolfView) -> int:
    return pick((view.best_change >= 0) & view.can_toss, view.toss, view.best_slot)


@inlined
def flip(view: GolfView) -> int:
    return position(view.layout, UNKNOWN)
