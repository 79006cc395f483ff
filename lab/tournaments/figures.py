"""A tournament's plain figures, from which its summary and its DataFrames are made."""

from dataclasses import dataclass
from functools import cached_property

from lab.tournaments.comparisons import Comparisons
from lab.tournaments.setup import Setup
from sim.core.moves import ENDINGS
from sim.play.tally import Tally
from sim.rules import Rules


@dataclass(frozen=True, eq=False, repr=False)
class TournamentFigures:
    setup: Setup
    tally: Tally
    planned_sets: int
    seconds: float
    rows_missing: bool = False

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def labels(self) -> tuple[str, ...]:
        """The entrants, in the order they were listed."""
        return self.setup.labels

    @property
    def players(self) -> int:
        return self.setup.players

    @property
    def seed(self) -> int:
        return self.setup.seed

    @property
    def by_matches(self) -> bool:
        """Whether whole matches were played; if so, they decide the ranking and the win rates."""
        return self.setup.by_matches

    @property
    def notices(self) -> tuple[str, ...]:
        """What the entrants had to say, such as that a policy was trained for other rules."""
        return self.setup.notices

    @property
    def cost_unit(self) -> str:
        return self.rules.cost_unit

    @property
    def sets(self) -> int:
        """How many deals, or matches, were played at every table in every rotation."""
        return int(self.tally.sets)

    @property
    def rounds(self) -> int:
        """Rounds played, over all tables."""
        return int(self.tally.lengths.sum())

    @property
    def matches(self) -> int:
        """Matches played, over all tables."""
        return self.sets * self.players * len(self.setup.tables) if self.by_matches else 0

    @property
    def partial(self) -> bool:
        """Whether play was stopped early, or is still going on."""
        return self.sets < self.planned_sets or self.rows_missing

    @property
    def fraction(self) -> float:
        """How much of the plan has been played, from 0 to 1."""
        return self.sets / self.planned_sets

    @property
    def rounds_per_second(self) -> float:
        return self.rounds / self.seconds if self.seconds else 0.0

    @property
    def turns_per_round(self) -> float:
        counts = self.tally.lengths.sum(axis=(0, 2)).tolist()
        return float(sum(turns * count for turns, count in enumerate(counts)) / self.rounds)

    @property
    def turn_limit_rounds(self) -> int:
        """Rounds that nobody ended, and that were scored as they stood."""
        return int(self.tally.lengths[ENDINGS.index("turn_limit")].sum())

    @property
    def cycles(self) -> list[tuple[str, ...]]:
        """Rings in which each entrant significantly beats the next, and the last beats the first."""
        return self.comparisons.cycles

    @cached_property
    def comparisons(self) -> Comparisons:
        return Comparisons(self.setup, self.tally)
