"""What `lab.compare` found: each table's figures, and the differences that are beyond luck."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lab.questions.batches import BATCHES, Figure, Table, Totals
from lab.questions.comparison_words import MEASURES, difference_words, short_labels, table_phrase, titles
from lab.questions.luck import Luck
from lab.rule_cards.page import table_rows
from lab.strategy_names import rivals_in_words
from lab.tournaments.intervals import Estimate, told_apart
from lab.tournaments.summary import TELLING_LEGEND, Listing, Summary, figure
from lab.tournaments.telling import matches_in_words
from sim.core.amounts import listed

if TYPE_CHECKING:
    import pandas as pd

    from lab.rule_cards.card import RuleCard

MOST_COLUMNS = 4  # more tables than this get a row each
EXACT = 1e-9  # stands for an error of 0, as where the length of a match is fixed


@dataclass(frozen=True)
class PlayedTable:
    """A table as the expert found it, and as its people play among themselves."""

    luck: Luck
    among_equals: Totals

    @property
    def table(self) -> Table:
        return self.luck.table

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """What tables are compared by. Those that are not `MEASURES` suit tables of different sizes."""
        totals, rules, players = self.among_equals, self.table.rules, self.table.players
        lengths = (rules.set_rounds or 1, rules.rounds_in_match or math.inf)
        return {
            "rounds_per_match": totals.ratio("rounds", "matches", lengths),
            "turns_per_round": totals.ratio("turns", "rounds", (0, math.inf)),
            "failed_knocks": totals.ratio("failed_knocks", "knocks"),
            "leader_share": totals.ratio("leader_won", "matches"),
            "leader_to_even": totals.figure(
                lambda sums: players * sums["leader_won"] / sums["matches"], (0, players)
            ),
            "expert_share": self.luck.figures["match_share"],
            "matches_to_tell": self.luck.figures["clearness"],
            "deal_share": self.luck.figures["deal_share"],
        }

    def estimate(self, name: str) -> Estimate:
        return self.luck.matches_to_tell if name == "matches_to_tell" else self.figures[name].estimate

    def cell(self, name: str) -> str:
        estimate = self.estimate(name)
        if name == "matches_to_tell":
            return matches_in_words(estimate)
        if math.isnan(estimate.value):
            return "none seen"
        if estimate.low == estimate.high:
            return f"{estimate.value:g}"
        return figure(estimate, scale=100, unit="%") if MEASURES[name].is_share else figure(estimate)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `lab.compare`. `labels`, `tables` and any `cards` have an item for each table."""

    played: tuple[PlayedTable, ...]
    labels: tuple[str, ...]
    cards: tuple[RuleCard, ...] = ()

    @classmethod
    def of(cls, played: Sequence[PlayedTable]) -> Comparison:
        return cls(tuple(played), short_labels([each.table for each in played]))

    @property
    def seed(self) -> int:
        return self.played[0].luck.seed

    @cached_property
    def differences(self) -> list[list[str]]:
        """For each table, the figures in which it differs from the first by more than luck explains."""
        first, gaps = self.played[0], {}
        for place, other in enumerate(self.played[1:], 1):
            resized = other.table.players != first.table.players
            by_size = ("leader_to_even", "matches_to_tell") if resized else ("leader_share", "expert_share")
            for name in ("rounds_per_match", "turns_per_round", "failed_knocks", *by_size, "deal_share"):
                gap, error = other.figures[name].gap_from(first.figures[name])
                if math.isfinite(gap):
                    gaps[place, name] = gap, max(error, EXACT)
        real = told_apart([gap for gap, _ in gaps.values()], [error for _, error in gaps.values()], BATCHES)
        found = [key for key, apart in zip(gaps, real, strict=True) if apart]
        return [[name for at, name in found if at == place] for place in range(len(self.played))]

    @property
    def sentences(self) -> list[str]:
        """One for each table after the first."""
        first, *others = self.played
        if not others:
            return [first.luck.sentence]
        said = []
        for other, names in zip(others, self.differences[1:], strict=True):
            words = [
                difference_words(name, other.table, other.estimate(name), first.estimate(name))
                for name in names
            ]
            changes = listed([each for each in words if each]) or "nothing clearly changes"
            said.append(f"{table_phrase(other.table, first.table)}, {changes}.")
        return said

    @property
    def sentence(self) -> str:
        return " ".join(self.sentences)

    @property
    def tables(self) -> list[dict[str, Any]]:
        found = []
        for place, each in enumerate(self.played):
            entry: dict[str, Any] = {"label": self.labels[place], "rules": each.table.rules.to_json()}
            entry["players"] = each.table.players
            for name in MEASURES:
                entry |= each.estimate(name).to_json(name)
            entry |= {name: each.among_equals[name] for name in ("matches", "rounds", "turn_limit_rounds")}
            entry["differences"] = [name.replace("_to_even", "_share") for name in self.differences[place]]
            found.append(entry | ({"card": self.cards[place].to_json()} if self.cards else {}))
        return found

    @property
    def notices(self) -> list[str]:
        found = [notice for each in self.played for notice in each.table.notices]
        found += [
            f"{label}: {count:,} of {each.among_equals['rounds']:,} rounds were scored at the turn limit."
            for label, each in zip(self.labels, self.played, strict=True)
            if (count := each.among_equals["turn_limit_rounds"])
        ]
        return list(dict.fromkeys(found))

    @property
    def legend(self) -> str:
        """Who played, and how to read the figures."""
        table, counts = self.played[0].table, sorted(each.among_equals["matches"] for each in self.played)
        people = rivals_in_words(table.rules, [*dict.fromkeys(rival.label for rival in table.rivals.given)])
        plays = "plays like" if table.rivals.alike else "is drawn at random from"
        size = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (counts[0] < counts[-1])
        return (
            f"The first four figures come from {size} matches in which everyone {plays} {people}. "
            "For the others, the expert takes one seat. "
            f"{TELLING_LEGEND} Each ± or range is a 95% interval. The seed was {self.seed}."
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each `table` and `measure`, with its `title`, `value`, `low`, `high` and `is_share`."""
        import pandas as pd

        rows = [
            (label, name, title, *each.estimate(name)[:3], MEASURES[name].is_share)
            for label, each in zip(self.labels, self.played, strict=True)
            for name, title in self._titles().items()
        ]
        return pd.DataFrame(rows, columns=["table", "measure", "title", "value", "low", "high", "is_share"])

    def to_json(self) -> dict[str, Any]:
        """What `knocklab compare --json` prints."""
        return {
            "sentence": self.sentence,
            "tables": self.tables,
            "against": self.played[0].table.rivals.to_json(),
            "seed": self.seed,
            "notices": self.notices,
        }

    def listing(self) -> Listing:
        lines = [["Figure", *self.labels]]
        lines += [
            [title, *(each.cell(name) for each in self.played)] for name, title in self._titles().items()
        ]
        if len(self.played) > MOST_COLUMNS:
            lines = [list(line) for line in zip(["Table", *self.labels], *lines[1:], strict=True)]
        return Listing("Side by side", lines[0], lines[1:], names=1)

    def summary(self) -> Summary:
        parts: list[str | Listing] = [*self.sentences[1:], self.listing()]
        for label, card in zip(self.labels, self.cards, strict=False):
            header, *rows = table_rows(card.to_json())
            parts.append(Listing(f"{label}: {card.heading}", header, rows, names=len(header)))
        return Summary(self.sentences[0], [*parts, self.legend, *self.notices])

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()

    def _titles(self) -> dict[str, str]:
        return titles([each.table for each in self.played])
