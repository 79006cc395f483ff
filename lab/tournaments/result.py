"""What a tournament found: tidy DataFrames, JSON and a summary."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lab.tournaments.comparisons import EquilibriumShare, Pair
from lab.tournaments.figures import TournamentFigures
from lab.tournaments.intervals import Estimate

if TYPE_CHECKING:
    import pandas as pd

    from lab.tournaments.summary import Summary

FRAMES = (
    "standings",
    "pairs",
    "seats",
    "equilibrium",
    "scores",
    "dealt_scores",
    "lengths",
    "endings",
    "knocks",
    "match_lengths",
    "match_totals",
)


class TournamentResult(TournamentFigures):
    """The result of `lab.tournament`. Every interval is a 95% one, computed over sets of replayed deals.

    Each DataFrame is made when first asked for. `tables()` gives them all.
    """

    @cached_property
    def standings(self) -> pd.DataFrame:
        """Best first: cost per round, win rate, rating, and whether the next entrant is too close to call."""
        return _frame(
            "rank strategy mean low high win_rate win_low win_high rating rating_low rating_high "
            "rounds tied_with_next",
            self.comparisons.standings,
        )

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """For each pair in the order listed, the edge of `a` over `b`, and with matches `matches_to_tell`."""
        return self._pair_frame(self.comparisons.pairs)

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """`pairs` in both directions, ready to pivot."""
        return self._pair_frame(
            side for pair in self.comparisons.pairs for side in (pair, pair.other_way_round())
        )

    @cached_property
    def seats(self) -> pd.DataFrame:
        """What each seat is worth, whoever sits in it. With matches: per match, by the first round's seat."""
        return _frame(
            "seat mean low high edge edge_low edge_high win_rate win_low win_high", self.comparisons.seats
        )

    @cached_property
    def equilibrium(self) -> pd.DataFrame:
        """The mix of entrants that none of them beats. Empty with more than two players."""
        return _frame(" ".join(EquilibriumShare._fields), self.comparisons.equilibrium)

    def distribution(self, of: str, by: str | Sequence[str] = ()) -> pd.DataFrame:
        """Counts, shares and cumulative shares of each value, within each `by` group.

        `of` is "score" (by strategy, seat, knocked or ended), "dealt_score" (by seat), "turns" (by ending),
        "ending" (by turns), "match_rounds" or "match_total" (by strategy).
        """
        from lab.tournaments.distributions import distribution

        return distribution(self.setup, self.tally, of, by)

    def knock_outcomes(self, by: str | Sequence[str] = ("turn", "score")) -> pd.DataFrame:
        """How often a knock, or going out, held: by any of strategy, turn and score."""
        from lab.tournaments.distributions import knock_outcomes

        return knock_outcomes(self.setup, self.tally, by)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.distribution("score", "strategy")

    @cached_property
    def dealt_scores(self) -> pd.DataFrame:
        return self.distribution("dealt_score")

    @cached_property
    def lengths(self) -> pd.DataFrame:
        return self.distribution("turns")

    @cached_property
    def endings(self) -> pd.DataFrame:
        return self.distribution("ending")

    @cached_property
    def knocks(self) -> pd.DataFrame:
        return self.knock_outcomes(("strategy", "turn", "score"))

    @cached_property
    def match_lengths(self) -> pd.DataFrame:
        return self.distribution("match_rounds")

    @cached_property
    def match_totals(self) -> pd.DataFrame:
        return self.distribution("match_total", "strategy")

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every DataFrame, by name."""
        return {name: getattr(self, name) for name in FRAMES}

    def to_json(self) -> dict[str, Any]:
        """What `knocklab tournament --json` prints. An end of an interval that is unbounded is None."""
        found = self.comparisons
        return {
            "rules": self.rules.to_json(),
            "players": self.players,
            "seed": self.seed,
            "partial": self.partial,
            "rounds": self.rounds,
            "matches": self.matches,
            "sets": self.sets,
            "seconds": self.seconds,
            "turns_per_round": self.turns_per_round,
            "turn_limit_rounds": self.turn_limit_rounds,
            "standings": [_entry(row, "mean") for row in found.standings],
            "pairs": [_entry(row, "edge") for row in found.pairs],
            "seats": [_entry(row, "mean") for row in found.seats],
            "cycles": [list(cycle) for cycle in found.cycles],
            "equilibrium": [
                {"strategy": row.strategy, "share": row.share, "ci": [row.low, row.high]}
                for row in found.equilibrium
            ],
            "notices": list(self.notices),
        }

    def _pair_frame(self, pairs: Iterable[Pair]) -> pd.DataFrame:
        columns = "a b edge low high significant win_edge win_low win_high win_significant rounds"
        if self.by_matches:
            return _frame(f"{columns} matches_to_tell tell_low tell_high", pairs)
        return _frame(columns, (pair[:-1] for pair in pairs))

    def _summary(self) -> Summary:
        from lab.tournaments.summary import summarise

        return summarise(self)

    def __repr__(self) -> str:
        return self._summary().to_text()

    def _repr_html_(self) -> str:
        return self._summary().to_html()


def _frame(columns: str, rows: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
    import pandas as pd

    flat = [
        [part for cell in row for part in (cell[:3] if isinstance(cell, Estimate) else [cell])]
        for row in rows
    ]
    return pd.DataFrame(flat, columns=columns.split())


def _entry(row: Any, main: str) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    for name, cell in row._asdict().items():
        if isinstance(cell, Estimate):
            entry |= cell.to_json(name, "ci" if name == main else "")
        else:
            entry[name] = cell
    return entry
