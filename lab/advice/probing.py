"""Plays rounds in which one seat never knocks, and at each of its turns tries knocking and playing on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.advice.game_advice import Choices, knocks_of
from sim.core.moves import DRAW, FLIP, NOBODY
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome
from sim.rules import Rules
from sim.strategies.strategy import Player

# With fewer rounds still going than this, their copies would say more about them than about the turn.
FEWEST_SURVIVORS = 16

Numbers = NDArray[np.int16]


class Probe(NamedTuple):
    """Positions at one of the seat's own turns, and how each ends either way.

    `reach` is the share of rounds that each position stands for. `outlined` says in which of them another
    strategy would end the round.
    """

    turn: int
    score: Numbers
    lead: Numbers
    clue: Numbers
    reach: float
    knocking: Outcome
    playing_on: Outcome
    outlined: NDArray[np.bool_]


def probe(
    rules: Rules,
    seats: Sequence[Player],
    seat: int,
    lives: Sequence[int] | None,
    seed: Sequence[int],
    lanes: int = LANES,
    outline: Player | None = None,
    among: Player | None = None,
) -> list[Probe]:
    """One block's positions. As rounds end, copies of the others take their lanes.

    A block of fewer `lanes` counts for that much less.
    """
    random = np.random.default_rng(seed)
    block = OpenBlock(rules, len(seats), int(random.integers(2**63)), lanes, standing=lives)
    reach, game, probes = 1 / LANES, knocks_of(rules), []
    for turn in range(1, game.last_turn + 1):
        while not block.over and not (block.seat == seat and block.decision == DRAW):
            block.play(game.holding_back(block, seats[seat]) if block.seat == seat else seats[block.seat])
        going = np.flatnonzero(block.moving & (block.row("knocker") == NOBODY) & ~block.finished)
        if len(going) < FEWEST_SURVIVORS:
            break
        reach *= len(going) / lanes
        block = block.select(np.resize(random.permutation(going), lanes))
        block.reseed(int(random.integers(2**63)))
        choices = game.choices(block)
        if choices := _where_it_ends(choices, among) if choices and among else choices:
            score, lead, clue, knocking, playing_on = choices
            outlined = _ends_round(playing_on.copy(), outline) if outline else np.zeros(len(score), bool)
            playing_on.play(game.holding_back(playing_on, seats[seat]))
            if playing_on.decision == FLIP:
                playing_on.play(game.holding_back(playing_on, seats[seat]))
            ends = knocking.play_out(seats), playing_on.play_out(seats)
            probes.append(Probe(turn, score, lead, clue, reach, *ends, outlined))
        block.play(game.holding_back(block, seats[seat]))
    return probes


def _where_it_ends(choices: Choices, player: Player) -> Choices | None:
    score, lead, clue, knocking, playing_on = choices
    if not len(lanes := np.flatnonzero(_ends_round(playing_on.copy(), player))):
        return None
    return score[lanes], lead[lanes], clue[lanes], knocking.select(lanes), playing_on.select(lanes)


def _ends_round(block: OpenBlock, player: Player) -> NDArray[np.bool_]:
    seat = block.seat
    block.play(player)
    if block.decision == FLIP and not block.over:
        block.play(player)
    return np.asarray(block.row("knocker") == seat)
