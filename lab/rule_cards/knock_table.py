"""The cases of a card's `knock` list that make up its table, as squares: by column, turn and score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from sim.games.card_language import CardLanguage
from sim.strategies.cards.card import Card, Case, Span

Column = tuple[tuple[str, Span], ...]
"""The conditions that tell it from the table's other columns."""
Squares = NDArray[np.bool_]
Ranges = Mapping[str, Span]
"""The values that facts can have at some table. Those left out can have any."""


def _runs(alike: Sequence[object]) -> Iterator[tuple[int, int]]:
    """The first and last index of each run of equal items."""
    start = 0
    for _, run in groupby(alike):
        yield start, (start := start + len(list(run))) - 1


def in_table(case: Case, language: CardLanguage) -> bool:
    return all(name in ("turn", language.score_name, *language.column_names) for name, _ in case.conditions)


@dataclass(frozen=True, eq=False)
class KnockTable:
    """`squares` has an axis for each fact that may tell columns apart, then for the turn and the score."""

    language: CardLanguage
    values: Mapping[str, NDArray[np.float64]]
    """Along each axis."""
    squares: Squares

    @classmethod
    def of(cls, card: Card, ranges: Ranges | None = None) -> "KnockTable":
        language, values = card.language, {}
        for name in (*language.column_names, "turn", language.score_name):
            fact = language.lists["knock"].sources[name].fact
            # Only a score of 30 can have a half.
            every = np.array(sorted([*range(fact.low, fact.high + 1), *[fact.high - 0.5] * (fact.parts > 1)]))
            low, high = (ranges or {}).get(name, (fact.low, fact.high))
            values[name] = every[(every >= low) & (every <= high)].astype(float)
        table = cls(language, values, np.zeros([len(each) for each in values.values()], bool))
        for case in card["knock"]:
            if in_table(case, language):
                table.squares[table.place_of(case.conditions)] = True
        return table

    def place_of(self, conditions: Column) -> tuple[slice, ...]:
        spans = dict(conditions)
        return tuple(
            slice(
                np.searchsorted(values, spans[name].low), np.searchsorted(values, spans[name].high, "right")
            )
            if name in spans
            else slice(None)
            for name, values in self.values.items()
        )

    def _span(self, name: str, first: int, last: int) -> Span:
        """One that reaches an end of its axis goes on to the fact's own end."""
        fact, values = self.language.lists["knock"].sources[name].fact, self.values[name]
        low, high = (
            values[first] if first else fact.low,
            values[last] if last < len(values) - 1 else fact.high,
        )
        return Span(*(float(end) if end % 1 else int(end) for end in (low, high)))

    def _split(self, squares: Squares, names: Sequence[str]) -> Iterator[tuple[Column, Squares]]:
        if not names:
            yield (), squares
            return
        runs = list(_runs([part.tobytes() for part in squares]))
        # A match starts with the most players, lives and face-down cards, and with none picked up.
        for first, last in runs if names[0] == "rival_took" else runs[::-1]:
            own = ((names[0], self._span(names[0], first, last)),) if len(runs) > 1 else ()
            for rest, grid in self._split(squares[first], names[1:]):
                yield (*own, *rest), grid

    def columns(self) -> dict[Column, Squares]:
        """As few as will do, each with its squares by turn and score. Every position is in just one."""
        return dict(self._split(self.squares, self.language.column_names))

    def bands(self, row: Squares) -> tuple[Span, ...]:
        """The scores that one turn's squares knock on."""
        runs = _runs(row.tolist())
        return tuple(self._span(self.language.score_name, first, last) for first, last in runs if row[first])

    def rows(self, grids: Sequence[Squares]) -> dict[Span, list[tuple[Span, ...]]]:
        """For each run of turns on which these columns stay the same, the bands of each."""
        runs = _runs([b"".join(grid[turn].tobytes() for grid in grids) for turn in range(len(grids[0]))])
        return {
            self._span("turn", first, last): [self.bands(grid[first]) for grid in grids]
            for first, last in runs
        }

    def put_in(self, card: Card) -> Card:
        """The card with this table, and with those of its `knock` cases that no table can hold."""
        cases = [
            {"turn": turns, self.language.score_name: band, **dict(column)}
            for column, grid in self.columns().items()
            for turns, (bands,) in self.rows([grid]).items()
            for band in bands
        ]
        others = [case for case in card["knock"] if not in_table(case, self.language)]
        return card.with_cases("knock", [*cases, *others])
