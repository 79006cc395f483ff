"""Advice in Scat."""

from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from lab.advice.game_advice import Flags, Floats, KnockAdvice, PositionAdvice
from lab.advice.question import Question
from lab.games.scat.first_knock import first_knock
from lab.games.scat.hands import infer_hands
from sim.core.cards import JOKER, card_name
from sim.core.errors import InputError
from sim.core.moves import DRAWN
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import BEST_SCORE, hand_halves
from sim.play.open_block import OpenBlock
from sim.play.particle_filter import Belief
from sim.play.round import Round, score
from sim.play.story import Story
from sim.strategies.strategy import Player

_TRAP = 25  # a score that few knockers beat


@lru_cache(maxsize=64)
def _helps(hand: tuple[int, ...]) -> Flags:
    """By card, whether it would raise the hand's score. Each group of deals asks."""
    pairs = list(combinations(hand, 2))
    best = [max(hand_halves(card, *pair, 0) for pair in pairs) for card in range(JOKER + 1)]
    return (np.array(best) > hand_halves(hand[0], hand[1], hand[2], 0)) & (min(hand) >= 0)


class Advisor(PositionAdvice, KnockAdvice):
    example, toss, seen_at_start = ("AH KH 9C", 1), DRAWN, 3

    def __init__(self, rules: ScatRules) -> None:
        self.rules, self.lowest_knock = rules, rules.min_knock or None
        self.may_toss_taken, self.first_turn_knock = rules.discard_taken, rules.first_turn_knock
        self.deciding_rival = "highest" if rules.knocker_needs == "highest" else "lowest"

    def first_known(self, hand: list[int], turns: int, mine: bool, turn: int) -> list[int]:
        if self.rules.score(hand) == BEST_SCORE:
            cards = " ".join(map(card_name, hand))
            raise InputError(f"{cards} is 31, which ends the round by itself, so there is no move to make.")
        return list(range(len(hand)))

    def would_keep(self, story: Story) -> Flags:
        return _helps(tuple(story.dealt[story.seat : -1 : story.players]))

    def score(self, position: Round) -> float:
        return float(score(self.rules, position.hands[position.seat]))

    def never_worse(self, score: Floats, other: Floats) -> Flags:
        # A knocker loses one life to 31, but may lose two to a lower hand.
        spares_knocker = (score == BEST_SCORE) & (self.rules.min_knock < other) & (other < BEST_SCORE)
        return np.asarray((score >= other) & ~(spares_knocker & (self.rules.failed_knock_lives > 1)))

    def fact(self, position: Round, best: str, second: str) -> str | float | None:
        rules, hand = self.rules, position.hands[position.seat]
        if position.drawn:
            kept, instead = (
                score(rules, {*hand, position.drawn} - {move.split()[1]}) for move in (best, second)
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

    def exact_beliefs(self, question: Question) -> list[Belief] | None:
        return infer_hands(question, self.rules, self.would_keep(question.story))

    exact_knock = staticmethod(first_knock)

    def measure(self, view: Any) -> tuple[Any, Any]:
        return view.score, view.rival_cards


advisor = Advisor
