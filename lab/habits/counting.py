"""How often a player did a few telling things, and how often each stranger would have with their cards."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import DRAW, PLACE, TAKE
from sim.play.belief.kinds import Replay
from sim.play.belief.sampler import Weights
from sim.play.belief.script import unseen_slots
from sim.play.log import Log
from sim.play.open_block import OpenBlock
from sim.strategies.strategy import Player

Habit = Literal["ends", "takes", "covers"]
MOST_PEOPLE = 2 / 3
CLEAR_ERRORS = 1.5


@dataclass
class Count:
    """Of the times that a player had some choice."""

    chances: int = 0
    done: int = 0
    expected: Weights | float = 0
    """By member, how many of those chances it would have used."""
    variance: float = 0

    def add(self, done: bool, by_member: Weights, shares: Weights) -> None:
        usual = float(by_member @ shares)
        self.chances, self.done = self.chances + 1, self.done + done
        self.expected, self.variance = self.expected + by_member, self.variance + usual * (1 - usual)

    def leaning(self, shares: Weights) -> int:
        """1 if they did it more than most would have, by more than luck gives; -1 if less; else 0."""
        excess, luck = (
            self.done - np.broadcast_to(self.expected, shares.shape),
            CLEAR_ERRORS * max(self.variance**0.5, 1),
        )
        return int(shares @ (excess > luck) >= MOST_PEOPLE) - int(shares @ (excess < -luck) >= MOST_PEOPLE)


@dataclass
class Counts:
    shares: Weights
    """Of the members of the mix that the player is compared with."""
    of: dict[Habit, Count] = field(default_factory=lambda: defaultdict(Count))
    endings: list[int] = field(default_factory=list)
    """The scores on which they ended a round, where the log tells them."""

    def add_round(self, log: Log, seat: int, mix: Player) -> None:
        """`mix` has those members. Its weights decide what the cards were that the log leaves open."""
        replay = Replay(log, {seat: mix})
        block, ending_chances = replay.block, []

        def by_member(lanes: NDArray[np.bool_]) -> Weights:
            return np.asarray(lanes.reshape(-1, len(self.shares)).mean(axis=0))

        for index, event, _ in replay:
            if event.seat != seat:
                continue
            if event.decision == DRAW:
                ending_chances.append(by_member(_would_end(block, mix)))
                if event.verb != "knock":
                    takes = block.choose(mix, may_knock=False) == TAKE
                    self.of["takes"].add(event.verb == "take", by_member(takes), self.shares)
            elif event.decision == PLACE and (unseen := unseen_slots(log, index)):
                covers = np.isin(block.choose(mix), unseen)
                self.of["covers"].add(event.slot in unseen, by_member(covers), self.shares)
        ended = bool(block.row("knocker")[0] == seat)
        for turns_left, chance in enumerate(reversed(ending_chances)):
            self.of["ends"].add(ended and not turns_left, chance, self.shares)
        if ended and len(scores := np.unique(block.shown_down().row("knock_score"))) == 1:
            self.endings.append(int(scores[0]))


def _would_end(block: OpenBlock, mix: Player) -> NDArray[np.bool_]:
    """By lane, whether its member would knock or go out on this turn."""
    twin = block.copy()
    while twin.turn == block.turn and not twin.over:
        twin.play(mix)
    return np.asarray(twin.row("knocker") == block.seat)
