"""What a game's rule cards can say: their lists of cases, and the facts that a case may ask about."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, get_type_hints

from sim.games.rules import Rules

LARGEST = 126  # of any fact, which is held in a byte


class Fact(NamedTuple):
    """Something that a person can see at the table. It annotates a field of a game's named tuple of facts."""

    meaning: str
    low: int = 0
    high: int = 1
    parts: int = 1
    """The kernel counts it in this many parts of a point."""

    @property
    def is_truth(self) -> bool:
        return (self.low, self.high) == (0, 1)


class Group(NamedTuple):
    """The sheet's rows for a named tuple of facts, from `start` on and once for each of the `options`."""

    names: tuple[str, ...]
    facts: tuple[Fact, ...]
    start: int
    options: int

    @property
    def end(self) -> int:
        return self.start + self.options * len(self.names)

    def row(self, name: str) -> int:
        return self.start + self.names.index(name)


def group_of(kind: type, start: int = 0, options: int = 1) -> Group:
    hints = get_type_hints(kind, include_extras=True)
    return Group(tuple(hints), tuple(hint.__metadata__[0] for hint in hints.values()), start, options)


class Source(NamedTuple):
    """Where a fact is on the sheet: in `row` for the first option, and `stride` further on for each other."""

    fact: Fact
    row: int
    stride: int


@dataclass(frozen=True)
class CaseList:
    """One of a card's lists. Its cases may ask about the facts of these `groups`, but for those `without`."""

    meaning: str
    groups: Sequence[Group]
    without: Sequence[str] = ()
    preferences: Mapping[str, str] | None = None
    """The ways in which a case may choose among the slots that it fits. The first is the usual one."""

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {
            name: Source(fact, group.row(name), len(group.names) * (group.options > 1))
            for group in self.groups
            for name, fact in zip(group.names, group.facts, strict=True)
            if name not in self.without
        }


@dataclass(frozen=True, eq=False)
class CardLanguage:
    """A decision takes three steps, which run on one lane as they are, and on a block once compiled.

    A card's name holds the places of its lists and facts, so new ones go at the end.
    """

    lists: Mapping[str, CaseList]
    """`knock` and `wait` come first."""
    fact_names: Sequence[str]
    note: Callable[[Any, Any, int, int], None]
    """Of (view, sheet, decision, lane). Writes the facts on the sheet."""
    judge: Callable[[Any, int, tuple[int, ...], int], None]
    """Of (sheet, decision, slots, lanes). Finds the cases that fit."""
    choose: Callable[[Any, Any, int, int], int]
    """Of (view, sheet, decision, lane). Returns the move."""
    as_threshold: Callable[[Rules], Mapping[str, list[dict[str, Any]]]]
    """The cases of each list that a card may leave out and that is not then empty."""
    score_name: str
    """The fact that tells the rows of the knock table's squares apart, beside `turn`."""
    column_names: Sequence[str]
    """The facts that may tell its columns apart."""
    notes_alike: bool = False
    """Whether `note` does the same work at every decision, so that one compiled loop serves them all."""
