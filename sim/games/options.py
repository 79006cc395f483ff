"""An option that changes a preset: what it means and which values it takes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sim.core.cards import RANK_NAMES, parse_rank
from sim.core.errors import InputError, quoted
from sim.formats import parsing


@dataclass(frozen=True)
class Option:
    """One house rule. `kind` tells a form which control to draw.

    `number` is a whole number from `low` to `high`, `number_or_off` also takes None, `switch` is a bool,
    `choice` is one of `choices`, and `points` is a number from `low` to `high` for each rank.
    """

    name: str
    kind: Literal["number", "number_or_off", "switch", "choice", "points"]
    meaning: str
    low: int = 0
    high: int = 0
    choices: tuple[str | float, ...] = ()
    of_match: bool = False
    """Whether it leaves a single round as it is."""

    @property
    def allowed(self) -> str:
        """The values it takes, in words."""
        span = f"{self.low} to {self.high}"
        return {
            "number": span,
            "number_or_off": f"{span}, or off",
            "switch": "true, false",
            "choice": ", ".join(map(str, self.choices)),
            "points": f"{span} for each rank",
        }[self.kind]

    def read(self, value: object, current: Any) -> Any:
        """Check a value from a file or a flag. `current` supplies the ranks that `points` does not name."""
        if self.kind == "switch":
            return parsing.true_or_false(value, self.name)
        if self.kind == "choice":
            return self._read_choice(value)
        if self.kind == "points":
            return self._read_points(value, current)
        if self.kind == "number_or_off":
            if parsing.word(value) in ("off", "false", "no", "none", "null"):
                return None
            return parsing.whole_number(value, f"{self.name}, unless it is off,", self.low, self.high)
        return parsing.whole_number(value, self.name, self.low, self.high)

    def _read_choice(self, value: object) -> str | float:
        spelled = parsing.key_name(value), parsing.number(value)
        for choice in self.choices:
            if choice in spelled:
                return choice
        raise InputError(f"{self.name} cannot be {quoted(value)} in this game. Choose from: {self.allowed}.")

    def _read_points(self, value: object, current: tuple[int, ...]) -> tuple[int, ...]:
        points = list(current)
        named = set()
        for name, amount in _ranks_and_points(value):
            rank = parse_rank(name)
            if rank in named:
                raise InputError(f"points names the rank {RANK_NAMES[rank]} twice. Remove one of them.")
            named.add(rank)
            points[rank] = parsing.whole_number(amount, f"points.{RANK_NAMES[rank]}", self.low, self.high)
        return tuple(points)


def _ranks_and_points(value: object) -> list[tuple[object, object]]:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, tuple) and len(value) == len(RANK_NAMES):
        return list(zip(RANK_NAMES, value, strict=True))
    if isinstance(value, str):
        pairs = [re.split("[=:]", part) for part in re.sub("[{}\"']", "", value).split(",")]
        if all(len(pair) == 2 for pair in pairs):
            return [(rank, amount.strip()) for rank, amount in pairs]
    raise InputError(
        f"points must name ranks, not {quoted(value)}. "
        "Write points = { J = 10, Q = 10 } in a file, or --set points.J=10."
    )


def by_name(*options: Option) -> dict[str, Option]:
    return {option.name: option for option in options}
