"""The options that change a preset: what each means and which values it takes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sim import parsing
from sim.cards import RANK_NAMES, parse_rank
from sim.errors import InputError, quoted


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
            if parsing.word(value) in ("off", "false", "none", "null"):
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


def _by_name(*options: Option) -> dict[str, Option]:
    return {option.name: option for option in options}


def _golf(pairs: tuple[str, ...], *own: Option) -> dict[str, Option]:
    return _by_name(
        Option("rounds", "number", "Rounds in a match", 1, 18),
        Option("jokers", "number", "Jokers in the deck", 0, 4),
        Option("points", "points", "What a card of each rank scores", -10, 25),
        Option("pairs", "choice", "Where two cards of a rank cancel out", choices=pairs),
        Option("negative_pairs", "choice", "What paired cards below zero score", choices=("zero", "kept")),
        Option("failed_knock_points", "number", "Penalty for ending the round and being beaten", 0, 25),
        Option("toss_taken", "switch", "A card taken from the pile may be tossed"),
        *own,
    )


OPTIONS: dict[str, dict[str, Option]] = {
    "scat": _by_name(
        Option("lives", "number", "Lives at the start of a match", 1, 9),
        Option("county", "switch", "A player with no lives left plays on until the next loss"),
        Option(
            "three_of_a_kind",
            "choice",
            "Score of three cards of a rank; 0 is no bonus",
            choices=(0, 30, 30.5),
        ),
        Option("failed_knock_lives", "number", "Lives lost by a knocker who is lowest alone", 1, 2),
        Option("tied_knocker", "choice", "Fate of a knocker who ties for lowest", choices=("safe", "loses")),
        Option("min_knock", "number", "Lowest score that may knock", 0, 30),
        Option("first_turn_knock", "switch", "Players may knock on their own first turn"),
        Option(
            "empty_stock", "choice", "What follows when the stock runs out", choices=("showdown", "reshuffle")
        ),
    ),
    "golf4": _golf(
        ("rows_and_columns", "columns", "none"),
        Option("four_alike", "number_or_off", "Score of a layout whose four cards share a rank", -20, 0),
    ),
    "golf6": _golf(
        ("columns", "none"),
        Option("opening_flips", "number", "Cards each player turns up before play", 0, 3),
        Option("flip_after_toss", "switch", "A toss is followed by turning up a card"),
        Option("last_turn", "switch", "The others get one more turn after someone goes out"),
    ),
}
"""The options of each game, by name."""
