"""The Golf decisions that a strategy may leave out."""

from sim.engine.values import pick, position
from sim.golf.scoring import UNKNOWN
from sim.golf.view import GolfView
from sim.moves import FLIP, PLACE, TOSS


def swap(view: GolfView) -> int:
    return pick((view.best_change >= 0) & view.can_toss, TOSS, view.best_slot)


def flip(view: GolfView) -> int:
    return position(view.layout, UNKNOWN)


FUNCTIONS = {PLACE: swap, FLIP: flip}
