"""One player's rounds, and what the advisor has to be asked to review them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lab.advice.estimates import Chance
from lab.play.history import History, is_blind
from lab.play.review.decision import Decision, Prospect
from sim.play.log import Standing
from sim.play.open_block import next_seats
from sim.play.round import Round


class Sequel(NamedTuple):
    """The next round of a match: the present seats of those who play it, in its order, and their standing."""

    seats: list[int]
    standing: Standing


def sequel(played: Round) -> Sequel | None:
    """None unless the round is over and its match is not."""
    if not played.over:
        return None
    after, stays, wins = zip(*played.match_after(), strict=True)
    if any(wins):
        return None
    staying = np.array(stays) | bool(played.rules.rounds_in_match)
    seats: list[int] = next_seats(staying)[: staying.sum()].tolist()
    return Sequel(seats, Standing(tuple(int(after[seat]) for seat in seats), max(played.rounds_left - 1, 0)))


@dataclass(frozen=True)
class Leg:
    """A round with a standing, as one `seat` played it. It `opens` a match unless it follows the one before.

    Its `number` is also the seed of its advice, so the errors of different rounds are independent.
    """

    history: History
    names: list[str]
    seat: int
    rival: str
    number: int
    opens: bool

    def decisions(self, *, pending: bool = False) -> list[Decision]:
        """The seat's choices that were not blind, and with `pending` the one that it has to make now."""
        played, blind = self.history.round, self.history.blind
        counts = [
            count for count, mover in enumerate(played.movers) if mover == self.seat and count not in blind
        ]
        if pending and not played.over and played.seat == self.seat and not is_blind(played):
            counts.append(len(played.moves))
        return Decision.each_of(played, counts, self.rival, self.number)

    def before(self) -> Prospect:
        played = self.history.round
        standing = Standing(tuple(played.standing or ()), played.rounds_left)
        return Prospect(played.rules, standing, self.seat, self.rival, self.number)

    def after(self) -> Prospect | Chance | None:
        """It is certain once the seat has won or is out, and None if the record stops short."""
        played = self.history.round
        if not played.over:
            return None
        if (following := sequel(played)) and self.seat in following.seats:
            seat = following.seats.index(self.seat)
            return Prospect(played.rules, following.standing, seat, self.rival, self.number + 1)
        wins = [won for _, _, won in played.match_after()]
        share = wins[self.seat] / max(sum(wins), 1)
        return Chance(share, (share, share))


class Lesson(NamedTuple):
    name: str
    legs: list[Leg]

    def tasks_so_far(self) -> list[Decision | Prospect]:
        """In the order of play. A round's `after` is the next one's `before`."""
        tasks: list[Decision | Prospect] = []
        for leg in self.legs:
            tasks += [leg.before(), *leg.decisions(pending=True)]
        return [*tasks, after] if isinstance(after := self.legs[-1].after(), Prospect) else tasks
