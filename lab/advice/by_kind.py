"""The chance of winning the match, taken apart by the kind of player that a rival may be."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.advice.estimates import Floats
from sim.core.moves import Move
from sim.strategies.strategy import Player


class RivalKind(NamedTuple):
    """The deals in which one seat holds one kind of player, and each move's chance on those deals."""

    seat: int
    name: str
    """A strategy's name."""
    share: float
    chances: dict[Move, float]


def kind_of(member: Player) -> str:
    """Models of people go in thirds, by how soon they end a round. Any other player is a kind of its own."""
    if not (people := member.strategy.people.get(member.game.name)):
        return member.label
    low, high = np.quantile(people["nerve"], [1 / 3, 2 / 3])
    nerve = member.settings["nerve"]
    return "patient" if nerve < low else "hasty" if nerve > high else "casual"


def by_kind(
    rivals: Mapping[int, Player],
    members: Mapping[int, NDArray[np.uint8]],
    moves: Sequence[Move],
    chances: Floats,
) -> Iterator[RivalKind]:
    """`members` has the member that each mix drew, by seat and deal. `chances` are by move and deal."""
    for seat, drawn in members.items():
        kinds = np.array([kind_of(member) for member, _ in rivals[seat].members])
        for name in dict.fromkeys(kinds.tolist()):
            if (deals := (kinds == name)[drawn]).any():
                means = chances[:, deals].mean(axis=1).tolist()
                yield RivalKind(seat, name, float(deals.mean()), dict(zip(moves, means, strict=True)))
