"""What the advisor returns."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from lab.advice.by_kind import RivalKind
from lab.advice.estimates import MoveValue, ScoreShare
from lab.advice.words import move_table, remarks
from sim.core.amounts import listed
from sim.core.errors import unknown

if TYPE_CHECKING:
    import pandas as pd

    from lab.tournaments.summary import Summary


@dataclass(frozen=True, repr=False)
class Advice:
    """Every legal move, best first: by the chance of winning the match where that is known to differ, then by
    value. A move comes after any that dominates it, and an odd move comes first only if it is clearly best.

    `rival_scores` is what the deciding rival's cards score now. `deciding_rival` says whether that is the
    `lowest` score among the rivals or, where a knocker must match them all, the `highest`.
    """

    moves: tuple[MoveValue, ...]
    reason: str
    unit: str
    score: float
    """The mover's own score, or in Golf the estimate."""
    rival_scores: tuple[ScoreShare, ...]
    against: str | list[str]
    samples: int
    seed: int
    notice: str | None = None
    deciding_rival: str = "lowest"
    by_kind: tuple[RivalKind, ...] = ()
    """In a match, for each rival that is a mix."""

    @property
    def best(self) -> MoveValue:
        return self.moves[0]

    @property
    def basis(self) -> str:
        rivals = self.against if isinstance(self.against, str) else listed(self.against)
        return f"Against {rivals}, on {self.samples:,} deals"

    def value_of(self, move: str) -> MoveValue:
        """The entry for a move, in the words of a record."""
        for entry in self.moves:
            if entry.move == move:
                return entry
        raise unknown("move", move, [entry.move for entry in self.moves])

    def to_json(self) -> dict[str, Any]:
        found = asdict(self)
        del found["by_kind"]
        found["moves"] = [
            {
                name: value
                for name, value in move.items()
                if value is not None and name not in ("words", "own_cost", "upside")
            }
            for move in found["moves"]
        ]
        return found | {"rival_scores": [share._asdict() for share in self.rival_scores]}

    def to_frame(self) -> "pd.DataFrame":
        """A row for each move."""
        import pandas as pd

        rows = []
        for entry in self.moves:
            row: dict[str, Any] = {"move": str(entry.move), "value": entry.value}
            row |= {"low": entry.ci[0], "high": entry.ci[1], "exact": entry.exact, "behind": entry.behind}
            row |= {"behind_low": entry.behind_ci[0], "behind_high": entry.behind_ci[1]}
            chances = {"match": entry.match_chance} | (vars(entry.showdown) if entry.showdown else {})
            for name, chance in chances.items():
                if chance is not None:
                    row |= {name: chance.value, f"{name}_low": chance.ci[0], f"{name}_high": chance.ci[1]}
            rows.append(row)
        return pd.DataFrame(rows)

    def _summary(self) -> "Summary":
        from lab.tournaments.summary import Listing, Summary

        moves = Listing(self.basis, *move_table(self.moves, self.unit), names=1)
        notices = filter(None, [self.notice])
        return Summary(self.reason, [moves, *remarks(self.moves), "Intervals are 95%.", *notices])

    def __repr__(self) -> str:
        return self._summary().to_text()

    def _repr_html_(self) -> str:
        return self._summary().to_html()
