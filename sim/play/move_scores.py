"""What a policy thinks of each legal move, in one position or in a block."""

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.core.moves import Move
from sim.games.rules import MIN_PLAYERS
from sim.jit.lanes import ROW
from sim.play.open_block import OpenBlock
from sim.play.position import Position
from sim.strategies.expert.features import column_of, feature_kernel, input_count, wiring_of
from sim.strategies.expert.player import PolicyPlayer
from sim.strategies.expert.policy import Policy
from sim.strategies.strategy import Player


def read_columns(block: OpenBlock, kind: str, lanes: NDArray[np.intp]) -> NDArray[np.int8]:
    """`column_of` each of these lanes."""
    rows = np.empty((wiring_of(block.game).first_input + input_count(block.game, kind), ROW), np.int8)
    feature_kernel(block.game, kind, block.players == MIN_PLAYERS)(block.state, rows)
    return rows.T[lanes]


def _policy_of(player: Player, players: int) -> Policy:
    if not isinstance(player, PolicyPlayer):
        raise InputError(
            f"{player.label} gives its moves no scores. Name expert, or a file from `knocklab train`."
        )
    return player.policies[players]


def scores_in_position(player: Player, played: Position) -> dict[Move, float]:
    policy = _policy_of(player, played.players)
    if played.over:
        return {}
    column = column_of(player.game, played.view(), played.decision, policy.features)
    scores = policy.network.move_scores(played.decision, column[None], played.rules.move_count)[0]
    return {move: float(scores[number]) for number, move in played.numbered_moves().items()}


def scores_in_block(player: Player, block: OpenBlock) -> NDArray[np.float64]:
    policy = _policy_of(player, block.players)
    columns = read_columns(block, policy.features, np.flatnonzero(block.moving))
    return policy.network.move_scores(block.decision, columns, block.rules.move_count)
