"""An option as a player would be asked about it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Group = Literal["Cards", "Scoring", "Knocking", "The match"]


class Answer(NamedTuple):
    """`reply` follows its question. `rule` says the same by itself, as a clause in a list of rules."""

    reply: str
    rule: str


@dataclass(frozen=True)
class Question:
    """`answers` go by the option's values; points for each rank have none.

    `applies` says whether the answer matters under some rules. `advice` also gets the number of players.
    """

    group: Group
    text: str
    answers: Mapping[Any, Answer]
    applies: Callable[[Any], bool] = lambda rules: True
    advice: Callable[[Any, int], str] = lambda rules, players: ""


def yes_or_no(yes: str, no: str) -> dict[Any, Answer]:
    return {True: Answer("Yes", yes), False: Answer("No", no)}


def amounts(numbers: Iterable[int], rule: str, one: str, many: str = "") -> dict[Any, Answer]:
    """Answers such as "3 lives", which take the place of `{}` in `rule`."""
    replies = {number: counted(number, one, many) for number in numbers}
    return {number: Answer(reply, rule.format(reply)) for number, reply in replies.items()}


def counted(number: int, one: str, many: str = "") -> str:
    return f"{signed(number)} {one if abs(number) == 1 else many or one + 's'}"


def signed(number: int) -> str:
    return str(number).replace("-", "−")
