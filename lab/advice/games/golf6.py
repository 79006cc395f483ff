"""Advice in Six-card Golf. A map asks whether to go out, when the last face-down slot suits a draw best."""

import numpy as np
from numpy.typing import NDArray

from lab.advice.games import Choices, golf
from sim.core.errors import InputError
from sim.core.moves import DRAW, FLIP, JUST_FLIP, PASS, STOCK, TAKE, TOSS
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.strategies.rule_card import MOST_FACE_DOWN
from sim.games.golf.strategies.simple import NEVER, TAKE_GAIN
from sim.play.open_block import OpenBlock
from sim.play.story import HIDDEN
from sim.strategies.strategy import Player


class Advisor(golf.Advisor):
    example, rollouts = ("KH 2C 3D ? 2D ?", 5), 32_768
    last_turn, measures, clues, doubtful_band = 15, ("score", "lead"), range(1, MOST_FACE_DOWN + 1), 14
    usual_clue, firm_bar = 2, 5

    def __init__(self, rules: GolfRules) -> None:
        super().__init__(rules)
        self.seen_at_start = rules.opening_flips

    def first_known(self, hand: list[int], turns: int, mine: bool, turn: int) -> list[int]:
        self.check_count(hand, turns, mine, turn)
        if HIDDEN not in hand and (mine or not self.rules.last_turn):
            raise InputError("With all of a layout face up, the round is over. Leave a card unseen.")
        return [slot for slot, card in enumerate(hand) if card != HIDDEN][: self.rules.opening_flips]

    def holding_back(self, block: OpenBlock, player: Player) -> NDArray[np.int8]:
        moves = block.choose(player, may_knock=False)
        if block.decision == FLIP and not self.rules.flip_optional:
            return moves
        view, own = block.views(), moves[block.moving]
        face_down = view.layout == UNKNOWN
        changes = np.where(face_down, NEVER, view.changes)
        gain = -changes.min(axis=1)
        if block.decision == FLIP:
            instead, goes_out = np.full(len(own), PASS), view.can_pass
        elif block.decision == DRAW:
            instead, goes_out = np.where(gain >= TAKE_GAIN, TAKE, STOCK), np.isin(own, (TAKE, JUST_FLIP))
        else:
            may_toss = view.can_toss & (not self.must_swap)
            instead = np.where(may_toss & (gain <= 0), TOSS, changes.argmin(axis=1))
            goes_out = np.where(own == TOSS, self.must_swap, own == face_down.argmax(axis=1))
        moves[block.moving] = np.where(goes_out & (view.unknown == 1), instead, own)
        return moves

    def choices(self, block: OpenBlock) -> Choices | None:
        drawing = block.copy()
        drawing.play(STOCK)
        view = drawing.views()
        last = (view.layout == UNKNOWN).argmax(axis=1)
        change = view.changes[np.arange(len(last)), last]
        tempted = np.flatnonzero((view.unknown == 1) & (change <= 0) & (change == view.best_change))
        if not len(tempted):
            return None
        going_out = drawing.select(tempted)
        going_out.play(last[tempted])
        score, rivals = (view.estimate + change)[tempted], slice(block.players - 1)
        lead = view.rival_estimates[tempted, rivals].min(axis=1) - score
        clue = np.minimum(view.rival_unknown[tempted, rivals].min(axis=1), MOST_FACE_DOWN)
        return score, lead, clue, going_out, drawing.select(tempted)
