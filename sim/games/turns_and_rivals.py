"""What strategies read off a view in the same way in both games."""

from typing import Any

from sim.jit.arithmetic import quotient
from sim.jit.marks import inlined
from sim.jit.values import each, indices, item, least, pick


@inlined
def own_turns(view: Any) -> int:
    """How many turns the player has had before this one."""
    return quotient(view.turn - 1, view.players)


@inlined
def _if_seated(rival: int, values: tuple[int, ...], players: int) -> int:
    return pick(rival + 1 < players, item(values, rival), values[0])


@inlined
def least_rival(values: tuple[int, ...], players: int) -> int:
    """The least of a value for each rival, without the blanks of those who are absent."""
    return least(each(_if_seated, indices(values), values, players))
