"""What a tournament plays, apart from how much of it: rules, entrants, tables and seed."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from sim.formats.parsing import whole_number

if TYPE_CHECKING:
    from sim.rules import Rules


@dataclass(frozen=True)
class Setup:
    """Everything besides the tally that is needed to read a tournament's result."""

    rules: Rules
    labels: tuple[str, ...]
    players: int
    seed: int
    by_matches: bool
    tables: tuple[tuple[int, ...], ...]
    notices: tuple[str, ...]
    sources: tuple[str | None, ...]
    """The hash of each entrant's code, or None if it is built in. Two functions can share a name."""

    @cached_property
    def meetings(self) -> dict[tuple[int, int], int]:
        """For i <= j, the number of tables that seat both."""
        counts: dict[tuple[int, int], int] = {}
        for table in self.tables:
            for pair in ((i, j) for i in table for j in table if i <= j):
                counts[pair] = counts.get(pair, 0) + 1
        return dict(sorted(counts.items()))

    def games_per_set(self, first: int, second: int) -> int:
        """Rounds, or matches, that two entrants play together in a set; name one twice for all its own."""
        return self.players * self.meetings.get((first, second), 0)

    def alike(self, entrants: Iterable[int]) -> bool:
        """Whether these entrants are copies of one strategy."""
        return len({(unnumbered(self.labels[each]), self.sources[each]) for each in entrants}) == 1


def distinct_labels(names: Iterable[str]) -> tuple[str, ...]:
    """The names, with repeats numbered: lookahead, lookahead#2, lookahead#3."""
    labels: list[str] = []
    for name in names:
        label, copy = name, 1
        while label in labels:
            copy += 1
            label = f"{name}#{copy}"
        labels.append(label)
    return tuple(labels)


def unnumbered(label: str) -> str:
    """The name that `distinct_labels` made this label of."""
    return re.sub(r"#\d+$", "", label)


def seat_name(seat: int, players: int) -> str:
    return f"Seat {seat}" + " (leads)" * (seat == 0) + " (deals)" * (seat == players - 1)


def sets_for(count: int, players: int) -> int:
    """The whole sets of seatings that give each table at least `count` rounds or matches."""
    return -(-count // players)


def seed_or_fresh(seed: object) -> int:
    """The seed as an int. For None, a fresh one short enough to type and to survive a spreadsheet."""
    return secrets.randbits(32) if seed is None else whole_number(seed, "seed", 0, 2**64 - 1)
