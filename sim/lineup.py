"""Hands the driver the kernels of a game and its players, and explains a move that it refused."""

from collections.abc import Sequence

import numpy as np

from sim.compiling import step_kernel
from sim.engine.job import JOB, KERNELS, Job
from sim.engine.kernels import Kernel, address_of
from sim.engine.table import Table
from sim.errors import IllegalMove
from sim.games import Game
from sim.round import Round
from sim.rules import Rules
from sim.strategy import Player


def kernels_of(game: Game, players: Sequence[Player]) -> list[Kernel]:
    return [
        *(step_kernel(game, name) for name in KERNELS),
        *(kernel for player in players for kernel in player.kernels()),
    ]


class Lineup:
    """A job that knows the game and the players. It holds the arrays that the job points to."""

    def __init__(self, game: Game, players: Sequence[Player]) -> None:
        self.job: Job = np.zeros((), JOB)
        self._arguments = [player.kernel_arguments() for player in players]
        self._kernels, self._players = [player.kernel() for player in players], list(players)
        self._held: dict[str, object] = {}
        for name in KERNELS:
            self.job[name] = step_kernel(game, name).address
        self.point("strategies", np.array([kernel.address for kernel in self._kernels], np.int64))
        self.point("arguments", np.array(list(map(address_of, self._arguments)), np.int64))

    def point(self, name: str, array: object) -> None:
        self._held[name] = array
        self.job[name] = address_of(array)


def refusal(rules: Rules, table: Table, player: Player | None) -> IllegalMove:
    """The error for the first deal in which the table's last moves were not legal."""
    moving = np.flatnonzero(table["phase"][: table["width"]] == table["decision"])
    for lane in sorted(moving.tolist(), key=lambda lane: table["origin"][lane]):
        played, move = Round.from_lane(rules, table, lane), int(table["move"][lane])
        if move in played.numbered_moves():
            continue
        origin = table["origin"][lane]
        kind = f"round {table['round_number'][origin] + 1} of match" if table["in_match"] else "deal"
        where = f"{kind} {table['deal'][origin]} of seed {table['seed']}"
        if player is None:
            return IllegalMove(f"Move {move} is not legal in {where}. {played.position()}")
        try:
            player.explain_refusal(played)
        except IllegalMove as error:
            return IllegalMove(f"In {where}, {error}")
        except Exception as error:
            failure = IllegalMove(f"In {where}, {player.label} raised {error!r}. {played.position()}")
            failure.__cause__ = error
            return failure
        return IllegalMove(f"In {where}, {player.label} chose a move that is not legal. {played.position()}")
    raise AssertionError("the compiled rules refused a move that the plain ones allow")
