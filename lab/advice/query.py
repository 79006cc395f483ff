"""What the advisor is asked."""

from dataclasses import dataclass

from sim.play.log import Log
from sim.strategies.strategy import Player

# Lanes of one filter share ancestors, so intervals come from the scatter between independent filters.
GROUPS = 16
STUDENTS_T = 2.1314  # for a 95% interval with GROUPS - 1 degrees of freedom


@dataclass(frozen=True)
class Query:
    log: Log
    """As the seat to move saw it. With a standing, moves are ranked by the chance of winning the match."""
    seats: tuple[Player, ...]
    """Who plays on in each seat."""
    samples: int | None = None
    seed: int = 0
    exact: bool = True
    """Whether to count every deal where that is possible. Tests turn it off to check the sampling."""
    thorough: bool = False
    """See `match_chances`."""

    @property
    def seat(self) -> int:
        assert self.log.seat is not None
        return self.log.seat

    @property
    def rivals(self) -> dict[int, Player]:
        return {seat: player for seat, player in enumerate(self.seats) if seat != self.seat}
