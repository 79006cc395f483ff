"""Hands the driver the kernels of a game and its players, and explains a move that it refused."""

import threading
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sim.core.errors import IllegalMove
from sim.engine.job import Job
from sim.games.game import Game
from sim.games.kernels import STEPS, step_kernel
from sim.games.registry import game_of
from sim.jit.kernels import Code, Kernel, prepare
from sim.jit.memory import address_of
from sim.jit.structs import Memory
from sim.play.block_logs import BlockLogs
from sim.play.position import Position
from sim.rules import Rules
from sim.strategies.mixes.choosing import Bound
from sim.strategies.mixes.mix import MixPlayer
from sim.strategies.strategy import Player
from sim.strategies.users.callbacks import Callback, PythonKernel, Relay, at_address


def kernels_of(game: Game, players: Sequence[Player], sizes: Sequence[int] = ()) -> list[Kernel]:
    """For tables of these sizes. By default the players are one table, seat by seat."""
    suited = [player.suited_to(game, size) for size in sizes or [len(players)] for player in players]
    return [
        *(step_kernel(game, name) for name in STEPS),
        *(kernel for player in dict.fromkeys(suited) for kernel in player.kernels()),
    ]


@lru_cache(maxsize=32)
def _bound_for_thread(player: Player, thread: int) -> Bound:
    """Its working space takes longer to set up than a block to play, and holds nothing between calls."""
    if isinstance(player, MixPlayer):
        return player.bound(lambda member: _bound_for_thread(member, thread))
    return Bound(player.kernel(), player.kernel_arguments(), player)


def bind(player: Player, logs: BlockLogs, relay: Relay | None = None) -> Bound:
    """The player's kernel and its arguments, for the block that has these logs."""
    if player.strategy.compiled and not player.strategy.needs_history:
        return _bound_for_thread(player, threading.get_ident())
    if isinstance(player, MixPlayer):
        return player.bound(lambda member: bind(member, logs, relay))
    kernel = player.kernel()
    if isinstance(kernel, PythonKernel) and player.strategy.needs_history:
        kernel = kernel.recalling(logs.seen)
    elif isinstance(kernel, PythonKernel) and player.strategy.in_blocks and relay:
        kernel = kernel.relayed(relay)
    return Bound(kernel, player.kernel_arguments(), player)


def _noting(game: Game, logs: BlockLogs, failures: list[BaseException]) -> Code:
    """Stands in for the game's `advance`. An interrupt cannot pass through the driver, so it stops it."""

    def advance(address: int) -> None:
        state = at_address(address, game.state.dtype())
        try:
            logs.advance(state)
        except BaseException as error:
            state["illegal"] = 1
            failures.append(error)

    return Callback(advance, 1)


class Lineup:
    """A job that knows the game and the players. It holds the arrays that the job points to.

    The `logs` are kept up only if a player needs them. `sizes` are as for `kernels_of`. The job has two
    kernels for each player: one for the largest table, and one for the smallest, which a table of two uses.
    """

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        logs: BlockLogs,
        relay: Relay | None = None,
        sizes: Sequence[int] = (),
    ) -> None:
        sizes = sizes or [len(players)]
        prepare(kernels_of(game, players, sizes))
        self.job, self._players = Job.allocate(), players
        suited = [player.suited_to(game, size) for player in players for size in (max(sizes), min(sizes))]
        self._bound = [bind(player, logs, relay) for player in suited]
        self._held: dict[str, object] = {}
        for name in STEPS:
            self.job[name] = step_kernel(game, name).address
        self._failures: list[BaseException] = []
        if any(player.strategy.needs_history for player in players):
            self._advance = _noting(game, logs, self._failures)
            self.job["advance"] = self._advance.address
        self.point("strategies", np.array([each.kernel.address for each in self._bound], np.int64))
        self.point("arguments", np.array([address_of(each.arguments) for each in self._bound], np.int64))

    def point(self, name: str, array: object) -> None:
        self._held[name] = array
        self.job[name] = address_of(array)

    def check(self, rules: Rules, state: Memory) -> None:
        """Raise whatever stopped the driver."""
        if self._failures:
            raise self._failures[0]
        if state["illegal"]:
            raise refusal(rules, state, self._players[self.job["entrant"][state["seat"]]])


def refusal(rules: Rules, state: Memory, player: Player | None) -> IllegalMove:
    """The error for the first deal in which the block's last moves were not legal."""
    moving = np.flatnonzero(state["phase"][: state["width"]] == state["decision"])
    for lane in sorted(moving.tolist(), key=lambda lane: state["origin"][lane]):
        played, move = Position.in_lane(rules, state, lane), int(state["move"][lane])
        if move in played.numbered_moves():
            continue
        origin = state["origin"][lane]
        kind = f"round {state['round_number'][origin] + 1} of match" if state["in_match"] else "deal"
        where = f"{kind} {state['deal'][origin]} of seed {state['seed']}"
        if player is None:
            return IllegalMove(f"Move {move} is not legal in {where}. {played.position()}")
        try:
            player.suited_to(game_of(rules)).explain_refusal(played)
        except IllegalMove as error:
            return IllegalMove(f"In {where}, {error}")
        except Exception as error:
            failure = IllegalMove(f"In {where}, {player.label} raised {error!r}. {played.position()}")
            failure.__cause__ = error
            return failure
        return IllegalMove(f"In {where}, {player.label} chose a move that is not legal. {played.position()}")
    raise AssertionError("the compiled rules refused a move that the plain ones allow")
