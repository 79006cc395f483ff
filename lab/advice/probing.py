"""Plays rounds in which one seat never knocks, and at each of its turns tries both knocking and playing on.

With six cards the choice is whether to go out, when the last face-down slot is the best place for a card
from the stock.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import DRAW, KNOCK, NOBODY, PLACE, STOCK, TAKE, TOSS
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.strategies.rule_card import MOST_FACE_DOWN, MOST_PICKED_UP
from sim.games.golf.strategies.simple import NEVER, TAKE_GAIN
from sim.jit.lanes import LANES
from sim.play.block import Block, Outcome
from sim.rules import Rules
from sim.strategies.strategy import Player

LAST_TURN = {"scat": 8, "golf4": 8, "golf6": 15}
# With fewer rounds still going than this, their copies would say more about them than about the turn.
FEWEST_SURVIVORS = 16

Numbers = NDArray[np.int16]


class Probe(NamedTuple):
    """Positions at one of the seat's own turns, and how each ends either way.

    `clue` is the most cards that a rival has picked up and holds, or with six cards the fewest face down.
    `reach` is the share of rounds that each position stands for.
    """

    turn: int
    score: Numbers
    lead: Numbers
    clue: Numbers
    reach: float
    knocking: Outcome
    playing_on: Outcome


def probe(
    rules: Rules, seats: Sequence[Player], seat: int, lives: Sequence[int] | None, seed: Sequence[int]
) -> Iterator[Probe]:
    """One block's positions. As rounds end, copies of the others take their lanes."""
    chance = np.random.default_rng(seed)
    block = Block(rules, len(seats), int(chance.integers(2**63)), LANES, standing=lives)
    reach, six = 1 / LANES, rules.game == "golf6"
    for turn in range(1, LAST_TURN[rules.game] + 1):
        while not block.over and not (block.seat == seat and block.decision == DRAW):
            block.play(_holding_back(block, seats[seat]) if block.seat == seat else seats[block.seat])
        going = np.flatnonzero(block.moving & (block.row("knocker") == NOBODY) & ~block.finished)
        if len(going) < FEWEST_SURVIVORS:
            return
        reach *= len(going) / LANES
        block = block.select(np.resize(chance.permutation(going), LANES))
        block.reseed(int(chance.integers(2**63)))
        found = _going_out(block, seats) if six else _knocking(block, seats)
        if found:
            yield Probe(turn, *found[:3], reach, *found[3:])
        block.play(_holding_back(block, seats[seat]))


def _knocking(
    block: Block, seats: Sequence[Player]
) -> tuple[Numbers, Numbers, Numbers, Outcome, Outcome] | None:
    allowed = np.flatnonzero(block.legal()[:, KNOCK])
    if not len(allowed):
        return None
    knocking, playing_on = block.select(allowed), block.select(allowed)
    view = knocking.views()
    if block.rules.game == "scat":
        score, shown = view.score, view.rival_cards
    else:
        score, shown = view.estimate, view.rival_layouts
    clue = np.minimum((shown >= 0).sum(axis=2).max(axis=1), MOST_PICKED_UP)
    knocking.play(KNOCK)
    playing_on.play(_holding_back(playing_on, seats[block.seat]))
    return score, np.zeros_like(score), clue, knocking.play_out(seats), playing_on.play_out(seats)


def _going_out(
    block: Block, seats: Sequence[Player]
) -> tuple[Numbers, Numbers, Numbers, Outcome, Outcome] | None:
    drawing = block.copy()
    drawing.play(STOCK)
    view = drawing.views()
    last = (view.layout == UNKNOWN).argmax(axis=1)
    change = view.changes[np.arange(len(last)), last]
    tempted = np.flatnonzero((view.unknown == 1) & (change <= 0) & (change == view.best_change))
    if not len(tempted):
        return None
    going_out, playing_on = drawing.select(tempted), drawing.select(tempted)
    going_out.play(last[tempted])
    playing_on.play(_holding_back(playing_on, seats[block.seat]))
    score, rivals = (view.estimate + change)[tempted], slice(block.players - 1)
    lead = view.rival_estimates[tempted, rivals].min(axis=1) - score
    clue = np.minimum(view.rival_unknown[tempted, rivals].min(axis=1), MOST_FACE_DOWN)
    return score, lead, clue, going_out.play_out(seats), playing_on.play_out(seats)


def _holding_back(block: Block, player: Player) -> NDArray[np.int8]:
    """The player's moves, but for a knock or a move that goes out."""
    moves = block.choose(player, may_knock=False)
    if block.rules.game != "golf6" or block.decision not in (DRAW, PLACE):
        return moves
    view: Any = block.views()
    own = moves[block.moving]
    face_down = view.layout == UNKNOWN
    changes = np.where(face_down, NEVER, view.changes)
    gain = -changes.min(axis=1)
    if block.decision == DRAW:
        instead, goes_out = np.where(gain >= TAKE_GAIN, TAKE, STOCK), own == TAKE
    else:
        may_toss = view.can_toss & ~view.flip_after_toss
        instead = np.where(may_toss & (gain <= 0), TOSS, changes.argmin(axis=1))
        goes_out = np.where(own == TOSS, view.flip_after_toss, own == face_down.argmax(axis=1))
    moves[block.moving] = np.where(goes_out & (view.unknown == 1), instead, own)
    return moves
