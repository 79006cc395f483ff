"""An option that changes a preset: its values, its question and the sentence for each answer."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sim.core.amounts import counted
from sim.core.cards import RANK_NAMES, parse_rank
from sim.core.errors import InputError, quoted
from sim.formats import parsing

Kind = Literal["number", "number_or_off", "switch", "choice", "points"]
Group = Literal["Cards", "Scoring", "Knocking", "The match"]
_OFF = ("off", "false", "no", "none", "null")


class Answer(NamedTuple):
    """`reply` follows its question. `rule` says the same by itself, as a clause in a list of rules."""

    reply: str
    rule: str
    games: tuple[str, ...] = ()
    """Those that take this answer, if not all that have the option."""


@dataclass(frozen=True)
class Option:
    """One house rule. A game declares it with `option`, as a field of its rules.

    The keys of `answers` are its values. A `number` is whole, `number_or_off` also takes None, which is
    spelled "off", a `switch` is a bool or one of its further words,
    and `points` takes one of its numbers for each rank.
    """

    kind: Kind
    default: Any
    """The value with which the game was played before it had this option. A preset may change it."""
    group: Group
    question: str
    answers: Mapping[Any, Answer]
    applies: Callable[[Any], bool] = lambda rules: True
    """Whether the answer matters under some rules."""
    advice: Callable[[Any, int], str] = lambda rules, players: ""
    """For some rules and number of players."""
    games: tuple[str, ...] = ()
    """Those that have it, if not all that share the class of rules."""
    costly: bool = False
    """Whether only a game's full state heeds it, so that it slows no table that keeps the default."""
    name: str = ""

    @property
    def of_match(self) -> bool:
        """Whether it leaves a single round as it is."""
        return self.group == "The match"

    @cached_property
    def low(self) -> int:
        return min(value for value in self.answers if isinstance(value, int))

    @cached_property
    def high(self) -> int:
        return max(value for value in self.answers if isinstance(value, int))

    @cached_property
    def _words(self) -> list[str]:
        return [value for value in self.answers if isinstance(value, str)]

    def numbers(self, value: Any) -> dict[str, Any]:
        """The value as a kernel takes it. A choice of words is a flag for each word but the default."""
        flags = {f"{self.name}_{word}": value == word for word in self._words if word != self.default}
        if self.kind == "switch":
            return {self.name: bool(value)} | flags
        if isinstance(self.default, str):
            return flags
        return {self.name: self.high + 1 if value is None else value}

    @property
    def allowed(self) -> str:
        """The values it takes, in words."""
        if self.kind in ("switch", "choice"):
            return ", ".join(map(str, self.answers)).lower()
        if self.low + 1 not in self.answers:
            return f"{self.low}, or {sorted(self.answers)[1]} to {self.high}"
        more = {"number": "", "number_or_off": ", or off", "points": " for each rank"}[self.kind]
        return f"{self.low} to {self.high}{more}"

    def read(self, value: object, current: Any) -> Any:
        """Check a value from a file or a flag. `current` supplies the ranks that `points` does not name."""
        if self.kind == "switch":
            return self._read_switch(value)
        if self.kind == "choice":
            return self._read_choice(value)
        if self.kind == "points":
            return self._read_points(value, current)
        if self.kind == "number_or_off":
            if parsing.word(value) in _OFF:
                return None
            return parsing.whole_number(value, f"{self.name}, unless it is off,", self.low, self.high)
        if self.low + 1 not in self.answers:  # Its lowest value turns it off.
            return self.low if parsing.word(value) in _OFF else self._read_choice(value)
        return parsing.whole_number(value, self.name, self.low, self.high)

    def _read_switch(self, value: object) -> Any:
        try:
            return parsing.true_or_false(value, self.name)
        except InputError:
            if not self._words:
                raise
        return self._read_choice(value)

    def _read_choice(self, value: object) -> Any:
        spelled = parsing.key_name(value), parsing.number(value)
        for choice in self.answers:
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


def option(
    kind: Kind, default: Any, group: Group, question: str, answers: Mapping[Any, Answer], **more: Any
) -> Any:
    """Declares an `Option` as a field of a game's rules."""
    return Option(kind, default, group, question, answers, **more)


def yes_or_no(yes: str, no: str) -> dict[Any, Answer]:
    return {True: Answer("Yes", yes), False: Answer("No", no)}


def amounts(numbers: Iterable[int], rule: str, one: str, many: str = "") -> dict[Any, Answer]:
    """Answers such as "3 lives", which take the place of `{}` in `rule`."""
    replies = {number: counted(number, one, many) for number in numbers}
    return {number: Answer(reply, rule.format(reply)) for number, reply in replies.items()}
