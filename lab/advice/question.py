"""What the advisor is asked."""

from dataclasses import dataclass

from sim.core.errors import InputError
from sim.play.particle_filter import Standing
from sim.play.story import Story
from sim.strategies.strategy import Player

# Lanes of one filter share ancestors, so intervals come from the scatter between independent filters.
GROUPS = 16
STUDENTS_T = 2.1314  # for a 95% interval with GROUPS - 1 degrees of freedom

Pairs = dict[int, tuple[Player, Player]]
"""By size of table, the strategy that plays on for the mover and that of the rivals."""


def seated(pairs: Pairs, players: int, seat: int) -> list[Player]:
    return [pairs[players][other != seat] for other in range(players)]


@dataclass(frozen=True)
class Question:
    story: Story
    pairs: Pairs
    standing: Standing | None = None
    """With one, the moves are ranked by the chance of winning the match."""
    samples: int | None = None
    seed: int = 0
    exact: bool = True
    """Whether to enumerate where that is possible. Tests turn it off to check the sampling."""
    thorough: bool = False
    """See `match_chances`."""

    @property
    def seats(self) -> list[Player]:
        return seated(self.pairs, self.story.players, self.story.seat)


class TooEarly(InputError):
    """A description tells of more than can have happened by its turn."""
