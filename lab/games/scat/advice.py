"""Advice in Scat."""

from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from lab.advice.game_advice import Flags, Floats, KnockAdvice, PositionAdvice
from lab.games.scat.first_knock import first_knock
from sim.core.amounts import listed
from sim.core.cards import JOKER, card_name
from sim.core.errors import InputError
from sim.core.moves import STOCK, TAKE, Move
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import BEST_SCORE, hand_halves
from sim.play.log import Log
from sim.play.open_block import OpenBlock
from sim.play.position import Position
from sim.play.round import score
from sim.play.words import card_words
from sim.strategies.strategy import Player

_TRAP = 25  # a score that few knockers beat


@lru_cache(maxsize=64)
def _helps(hand: tuple[int, ...]) -> Flags:
    """By card, whether it would raise the hand's score. Each group of deals asks."""
    pairs = list(combinations(hand, 2))
    best = [max(hand_halves(card, *pair, 0) for pair in pairs) for card in range(JOKER + 1)]
    return (np.array(best) > hand_halves(hand[0], hand[1], hand[2], 0)) & (min(hand) >= 0)


class Advisor(PositionAdvice, KnockAdvice):
    example, seen_at_start = "AH KH 9C", 3

    def __init__(self, rules: ScatRules) -> None:
        self.rules, self.lowest_knock = rules, rules.min_knock or None
        self.may_toss_taken, self.first_turn_knock = rules.discard_taken, rules.first_turn_knock
        self.deciding_rival = "highest" if rules.knocker_needs == "highest" else "lowest"

    def first_known(self, hand: list[int], turns: int, mine: bool, turn: int) -> list[int]:
        if self.rules.score(hand) == BEST_SCORE:
            cards = " ".join(map(card_name, hand))
            raise InputError(f"{cards} is 31, which ends the round by itself, so there is no move to make.")
        return list(range(len(hand)))

    def check_taken(self, held: list[int], rival: str) -> None:
        last = held[-self.rules.hand_size :]
        if len(last) == self.rules.hand_size and self.rules.score(last) == BEST_SCORE:
            raise InputError(
                f"{rival.capitalize()} took {listed(list(map(card_words, last)))}. Those three cards make "
                "31, which would have ended the round. If they threw one of them, list it as a discard."
            )

    def plain_move(self, position: Position) -> Move:
        view = position.view()
        number = view.best_discard if position.drawn else TAKE if view.top_helps else STOCK
        return position.numbered_moves()[number]

    def would_keep(self, log: Log) -> Flags:
        return _helps(log.hands[log.seat or 0])

    def score(self, position: Position) -> float:
        return float(score(self.rules, position.hands[position.seat]))

    def never_worse(self, score: Floats, other: Floats) -> Flags:
        # A knocker loses one life to 31, but may lose two to a lower hand.
        spares_knocker = (score == BEST_SCORE) & (self.rules.min_knock < other) & (other < BEST_SCORE)
        return np.asarray((score >= other) & ~(spares_knocker & (self.rules.failed_knock_lives > 1)))

    def fact(self, position: Position, best: Move, second: Move) -> str | float | None:
        rules, hand = self.rules, position.hands[position.seat]
        if position.drawn:
            kept, instead = (
                score(rules, {*hand, position.drawn} - {card_name(move.card or 0)}) for move in (best, second)
            )
            rather = f" rather than {instead}" * (kept > instead)
            return f"that leaves you {kept}{rather}" if kept >= instead else None
        now = score(rules, hand)
        with_top = max(score(rules, [*pair, str(position.top)]) for pair in combinations(hand, 2))
        if best == "take":
            return f"it raises your score from {now} to {with_top}" if with_top > now else None
        if second == "knock" and position.players == 2 and now >= _TRAP and rules.failed_knock_lives > 1:
            return f"your knock costs the rival one life, but they lose two if they knock into your {now}"
        return with_top - now if second == "take" else None

    def stakes(self, players: int) -> str | None:
        return "any higher hand beats it" if self.deciding_rival == "highest" and players > 2 else None

    def finish_turn(self, block: OpenBlock, player: Player) -> None:
        """Keep the most at the round's last discard. `expert` is careless when it expects to lose."""
        if (block.row("knocker") == (block.seat + 1) % block.players).all():
            view, moves = block.views(), block.choose(player)
            plain = view.scores_after.max(axis=1) < BEST_SCORE
            moves[block.moving] = np.where(plain, view.best_discard, moves[block.moving])
            block.play(moves)

    exact_knock = staticmethod(first_knock)

    def measure(self, view: Any) -> tuple[Any, Any]:
        return view.score, view.rival_cards


advisor = Advisor
