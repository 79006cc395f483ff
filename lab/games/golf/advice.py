"""Advice in Golf."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from lab.advice.game_advice import Choices, Flags, Floats, KnockAdvice, PositionAdvice, TooEarly
from lab.advice.words import counted
from sim.core.amounts import listed, signed
from sim.core.errors import InputError
from sim.core.moves import DRAW, FLIP, JUST_FLIP, STOCK, TAKE, Move
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN, completing_rank
from sim.games.golf.strategies.simple import TAKE_GAIN
from sim.games.golf.view import NEVER
from sim.games.registry import game_of
from sim.play.log import HIDDEN, Log
from sim.play.notation import NO_CARD_LEFT, UNSEEN
from sim.play.open_block import OpenBlock
from sim.play.position import Position
from sim.strategies.strategy import Player

MOST_FACE_DOWN = 3  # A map tells no larger numbers apart.
SPARE_TURNS = 9  # A map follows a player for a turn a slot, and this many more.
EXAMPLES = {
    "golf4": "? ? 2H KS",
    "golf6": "KH 2C 3D ? 2D ?",
    "golf8": "0 2 ? 9 ? 2 ? ?",
    "golf9": "KH 2C ? ? 2D ? 9S ? ?",
    "golf12": "0 2 ? 9 ? 2 ? ? -1 ? ? ?",
}


class FourCards(PositionAdvice, KnockAdvice):
    usual_clue = 1

    def __init__(self, rules: GolfRules) -> None:
        self.rules, self.example = rules, EXAMPLES[rules.game]
        self.blanks = UNSEEN + NO_CARD_LEFT * rules.columns_leave
        self.may_toss_taken, self.flips_after_toss = rules.toss_taken, rules.flip_after_toss
        self.must_swap = rules.flip_after_toss and not rules.flip_optional
        self.last_turns_after_going_out = rules.last_turn
        self.seen_at_start = 2

    def first_known(self, hand: list[int], turns: int, mine: bool, turn: int) -> list[int]:
        if HIDDEN in hand[2:]:
            raise InputError("You have seen slots 3 and 4, so name both of those cards.")
        self.check_count(hand, turns, mine, turn)
        return [2, 3]

    def check_count(self, layout: list[int], turns: int, mine: bool, turn: int) -> None:
        known, whose = len(layout) - layout.count(HIDDEN), "Your layout" if mine else "The rival's layout"
        first = self.seen_at_start
        fewest, most = max(first, min(turns, self.must_swap)), min(first + turns, len(layout))
        if not fewest <= known <= most:
            allowed = f"{fewest} to {most}" if fewest < most else f"exactly {most}"
            refusal = TooEarly if known > most else InputError
            raise refusal(f"{whose} names {counted(known)}, but at turn {turn} it must show {allowed}.")

    def plain_move(self, position: Position) -> Move:
        view, legal = position.view(), position.numbered_moves()
        if position.decision == DRAW:
            return legal[TAKE if view.best_change <= -TAKE_GAIN else STOCK]
        if position.decision == FLIP:
            return legal[min(legal)]
        return legal[view.toss if view.can_toss and view.best_change >= 0 else view.best_slot]

    def would_keep(self, log: Log) -> Flags:
        deck = self.rules.deck
        points = np.array([self.rules.points[deck.rank_of(face)] for face in range(deck.last_face + 1)])
        return np.asarray(points < np.median(points[deck.faces[0] :]))

    def score(self, position: Position) -> float:
        return int(position.view().estimate)

    def never_worse(self, score: Floats, other: Floats) -> Flags:
        return score <= other

    def fact(self, position: Position, best: Move, second: Move) -> str | float | None:
        view, slot, other = position.view(), best.slot, second.slot if second.verb == "swap" else None
        if best.verb not in ("swap", "take"):
            return -int(view.best_change) if best == "toss" or second == "take" else None
        change = view.best_change if slot is None else view.changes[slot]
        if change < min(0 if other is None else view.changes[other], 0):
            lowers = f"lowers your estimate from {signed(view.estimate)} to {signed(view.estimate + change)}"
            card = view.drawn if slot is not None else view.top
            completes = card == completing_rank(view.best_slot if slot is None else slot, view.layout)
            lowers = "clears a column and " * (self.rules.columns_leave and completes) + lowers
            return f"in its best slot it {lowers}" if slot is None else f"that {lowers}"
        blind, other_blind = (each is not None and view.layout[each] == UNKNOWN for each in (slot, other))
        return "that replaces a card that you have not seen" if blind and not other_blind else None

    def stakes(self, players: int) -> str | None:
        rules = self.rules
        adds = f" and adds {rules.failed_knock_points}" * bool(rules.failed_knock_points)
        loss = "a loss or a tie" if rules.failed_knock_tie == "fails" else "a loss"
        if rules.failed_knock == "worst" and players > 2:  # Of two players, the loser has it anyway.
            return f"{loss} gives you the table's highest score{adds}"
        return f"{loss} doubles a score above zero{adds}" if rules.failed_knock == "double" else None

    def measure(self, view: Any) -> tuple[Any, Any]:
        return view.estimate, view.rival_layouts


class FaceUp(FourCards):
    """A map asks whether to go out, when the last face-down slot suits a draw best."""

    rollouts = 32_768
    measures, clues, doubtful_band = ("score", "lead"), range(1, MOST_FACE_DOWN + 1), 14
    usual_clue, firm_bar = 2, 5

    def __init__(self, rules: GolfRules) -> None:
        super().__init__(rules)
        self.seen_at_start, self.last_turn = rules.opening_flips, rules.hand_size + SPARE_TURNS

    def first_known(self, hand: list[int], turns: int, mine: bool, turn: int) -> list[int]:
        whose = "your" if mine else "the rival's"
        for column in range(self.rules.layout.columns):
            if slots := [str(slot + 1) for slot in self.rules.slots_leaving(hand, column)]:
                raise InputError(
                    f"Slots {listed(slots)} of {whose} layout match, so that "
                    f"column has left. Write {NO_CARD_LEFT} for each of them."
                )
        self.check_count(hand, turns, mine, turn)
        if HIDDEN not in hand and (mine or not self.rules.last_turn):
            raise InputError("With all of a layout face up, the round is over. Leave a card unseen.")
        return [slot for slot, card in enumerate(hand) if card != HIDDEN][: self.rules.opening_flips]

    def same_moves(self, position: Position) -> dict[Move, Move]:
        """Two slots are alike if their cards are, and so are the cards that they could match."""
        layout, columns, same = position.view().layout, self.rules.layout.columns, {}
        firsts: dict[object, Move] = {}
        for move in position.legal_moves():
            if (slot := move.slot) is None:
                continue
            column, row = layout[slot % columns :: columns], layout[slot - slot % columns :][:columns]
            around = (column, row) if self.rules.pairing.row_pairs else tuple(sorted(column))
            if (first := firsts.setdefault((layout[slot], around), move)) != move:
                same[move] = first
        return same

    def add_rare_deals(self, block: OpenBlock, position: Position, random: Generator) -> None:
        """Face-down cards of one column that are alike. Only the scores of such lanes mean anything."""
        view, deck, columns = position.view(), self.rules.deck, self.rules.layout.columns
        for column in range(columns):
            slots = [
                slot for slot in range(column, len(view.layout), columns) if view.layout[slot] == UNKNOWN
            ]
            if cards := [card for card in deck.faces if view.unseen[deck.rank_of(card)] >= len(slots) > 1]:
                lanes = np.flatnonzero(random.random(block.lanes) < 1 / 2)
                block.row("hand")[lanes[:, None], block.seat, slots] = random.choice(cards, (len(lanes), 1))

    def holding_back(self, block: OpenBlock, player: Player) -> NDArray[np.int8]:
        moves = block.choose(player, may_knock=False)
        if block.decision == FLIP and not self.rules.flip_optional:
            return moves
        view, own = block.views(), moves[block.moving]
        face_down = view.layout == UNKNOWN
        changes = np.where(face_down, NEVER, view.changes)
        gain = -changes.min(axis=1)
        if block.decision == FLIP:
            instead, goes_out = view.toss, view.can_pass
        elif block.decision == DRAW:
            instead, goes_out = np.where(gain >= TAKE_GAIN, TAKE, STOCK), np.isin(own, (TAKE, JUST_FLIP))
        else:
            may_toss = view.can_toss & (not self.must_swap)
            instead = np.where(may_toss & (gain <= 0), view.toss, changes.argmin(axis=1))
            goes_out = np.where(own == view.toss, self.must_swap, own == face_down.argmax(axis=1))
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


def advisor(rules: GolfRules) -> FourCards:
    return FaceUp(rules) if game_of(rules).face_up else FourCards(rules)
