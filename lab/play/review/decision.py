"""What the advisor is asked about a match: each decision, and the chances before each deal."""

from dataclasses import dataclass
from functools import cached_property

from lab.advice.advisor import ask
from lab.advice.estimates import Chance
from lab.advice.result import Advice
from lab.advice.valuing import chance_at_deal
from lab.play.review.rivals import Company, ready_for
from sim.play.belief.kinds import rivals_in
from sim.play.log import Log


@dataclass(frozen=True, eq=False)
class _AboutLog:
    """`log` is one seat's, with a standing, and the `rivals` are from its left."""

    log: Log
    rivals: Company
    seed: int

    @property
    def _parts(self) -> tuple[Log, Company, int]:
        return self.log, self.rivals, self.seed

    @cached_property
    def _hash(self) -> int:  # A log holds its whole match, and each click looks up every task.
        return hash(self._parts)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._parts == other._parts

    def compile(self) -> None:
        ready_for(self.log.rules, self.rivals)


class Decision(_AboutLog):
    """The choice at the end of the log."""

    def work(self) -> Advice:
        return ask(self.log, ready_for(self.log.rules, self.rivals)[1], seed=self.seed, thorough=True)


class ChanceAtDeal(_AboutLog):
    """The seat's chance of winning the match, before the round is dealt."""

    def work(self) -> Chance:
        log, (own, rivals) = self.log, ready_for(self.log.rules, self.rivals)
        assert log.standing
        assert log.seat is not None
        by_seat = rivals_in(log, log.by_seat(rivals.seats))
        seats = [by_seat.get(seat, own) for seat in range(log.players)]
        return chance_at_deal(log.rules, log.standing, log.seat, seats, self.seed)


ReviewTask = Decision | ChanceAtDeal
