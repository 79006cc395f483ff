"""What the advisor returns."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.core.errors import unknown

if TYPE_CHECKING:
    import pandas as pd

    from lab.tournaments.summary import Summary

Interval = tuple[float, float]


@dataclass(frozen=True)
class Chance:
    """A probability and its 95% interval."""

    value: float
    ci: Interval


@dataclass(frozen=True)
class Showdown:
    """How a knock, or going out, ends: ahead of the deciding rival, level, or behind."""

    win: Chance
    tie: Chance
    lose: Chance


@dataclass(frozen=True)
class MoveValue:
    """`value` is the mover's edge in this round. `behind` is the best move's value less this one's.

    Both moves were tried on the same deals, so `behind_ci` is usually narrower than the two `ci` suggest.
    """

    move: str
    value: float
    ci: Interval
    exact: bool
    behind: float
    behind_ci: Interval
    showdown: Showdown | None = None
    match_chance: Chance | None = None
    match_behind_ci: Interval | None = None
    dominated_by: str | None = None
    """A move that does at least as well as this one whatever the hidden cards are, and may do better."""

    @property
    def behind_in_match(self) -> bool:
        """Whether this move is clearly less likely to win the match than the best."""
        return self.match_behind_ci is not None and self.match_behind_ci[0] > 0

    @property
    def behind_in_round(self) -> bool:
        return self.behind_ci[0] > 0


class ScoreShare(NamedTuple):
    score: float
    share: float
    low: float
    high: float


@dataclass(frozen=True, repr=False)
class Advice:
    """Every legal move, best first: by the chance of winning the match where that is known to differ, then by
    value. A move comes after any that dominates it.

    `rival_scores` is what the deciding rival's cards score now. `deciding_rival` says whether that is the
    `lowest` score among the rivals or, where a knocker must match them all, the `highest`.
    """

    moves: tuple[MoveValue, ...]
    reason: str
    unit: str
    score: float
    """The mover's own score, or in Golf the estimate."""
    rival_scores: tuple[ScoreShare, ...]
    against: str
    samples: int
    seed: int
    notice: str | None = None
    deciding_rival: str = "lowest"

    @property
    def best(self) -> MoveValue:
        return self.moves[0]

    def value_of(self, move: str) -> MoveValue:
        """The entry for a move, in the words of a record."""
        for entry in self.moves:
            if entry.move == move:
                return entry
        raise unknown("move", move, [entry.move for entry in self.moves])

    def to_json(self) -> dict[str, Any]:
        found = asdict(self)
        found["moves"] = [
            {name: value for name, value in move.items() if value is not None} for move in found["moves"]
        ]
        return found | {"rival_scores": [share._asdict() for share in self.rival_scores]}

    def to_frame(self) -> "pd.DataFrame":
        """A row for each move."""
        import pandas as pd

        rows = []
        for entry in self.moves:
            row: dict[str, Any] = {"move": entry.move, "value": entry.value}
            row |= {"low": entry.ci[0], "high": entry.ci[1], "exact": entry.exact, "behind": entry.behind}
            row |= {"behind_low": entry.behind_ci[0], "behind_high": entry.behind_ci[1]}
            chances = {"match": entry.match_chance} | (vars(entry.showdown) if entry.showdown else {})
            for name, chance in chances.items():
                if chance is not None:
                    row |= {name: chance.value, f"{name}_low": chance.ci[0], f"{name}_high": chance.ci[1]}
            rows.append(row)
        return pd.DataFrame(rows)

    def _summary(self) -> "Summary":
        from lab.advice.words import move_table, remarks
        from lab.tournaments.summary import Listing, Summary

        moves = Listing(f"Against {self.against}, on {self.samples:,} deals", *move_table(self), names=1)
        notices = filter(None, [self.notice])
        return Summary(self.reason, [moves, *remarks(self), "Intervals are 95%.", *notices])

    def __repr__(self) -> str:
        return self._summary().to_text()

    def _repr_html_(self) -> str:
        return self._summary().to_html()
