"""A rule card as data: for each of its game's lists, some cases, and in each case some conditions."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.core.errors import InputError, quoted, unknown
from sim.formats import parsing
from sim.games.card_language import CardLanguage, CaseList, Fact
from sim.games.card_sheet import MOST_CASES, MOST_CONDITIONS, MOST_RANKED_CASES
from sim.games.registry import GAMES, PRESETS
from sim.games.rules import Rules

FORMAT = 1
PREFER = "prefer"

_NUMBER = r"(-?[0-9]{1,6}(?:\.[0-9])?)"
_BETWEEN = re.compile(rf"{_NUMBER} ?(?:[-–—]|to|\.\.) ?{_NUMBER}")
_FROM = re.compile(rf"{_NUMBER} ?(?:\+|or more)|>= ?{_NUMBER}")
_UP_TO = re.compile(rf"{_NUMBER} ?or (?:less|fewer)|<= ?{_NUMBER}")


class CardError(InputError):
    """A mistake in a card. `place` leads to it: the list, and then any case's index and condition."""

    place: tuple[str | int, ...] = ()


@contextmanager
def _within(step: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        placed = CardError(str(error))
        placed.place = (step, *getattr(error, "place", ()))
        raise placed from None


class Span(NamedTuple):
    """The values that a condition allows, with both ends."""

    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


class Case(NamedTuple):
    """It fits if all its conditions hold. They are in the order of the language's `fact_names`."""

    conditions: tuple[tuple[str, Span], ...]
    prefer: str | None = None

    def fits(self, facts: Mapping[str, float]) -> bool:
        return all(span.holds(facts[name]) for name, span in self.conditions)


def _ends(value: object) -> tuple[float, float] | None:
    if isinstance(value, Span):
        return value
    if (exactly := parsing.number(value)) is not None:
        return exactly, exactly
    text = parsing.word(value.replace("½", ".5")) if isinstance(value, str) else ""
    if found := _BETWEEN.fullmatch(text):
        return float(found[1]), float(found[2])
    if found := _FROM.fullmatch(text):
        return float(found[1] or found[2]), math.inf
    if found := _UP_TO.fullmatch(text):
        return -math.inf, float(found[1] or found[2])
    return (float(text), float(text)) if re.fullmatch(_NUMBER, text) else None


def read_span(name: str, value: object, fact: Fact) -> Span:
    """A condition as a file spells it, cut down to the values that the fact can have."""
    if fact.is_truth and not isinstance(value, Span):
        return Span(*[int(parsing.true_or_false(value, name))] * 2)
    if not (ends := _ends(value)):
        raise InputError(
            f'{name} must be a number or a range, such as 5, "2-8", "5+" or "5 or less", not {quoted(value)}.'
        )
    if ends[0] > ends[1]:
        raise InputError(f"The range {quoted(value)} of {name} is empty. Put the lower number first.")
    low, high = max(ends[0], fact.low), min(ends[1], fact.high)
    if low > high:
        raise InputError(f"{name} is always from {fact.low} to {fact.high}, so it is never {quoted(value)}.")
    if low * fact.parts % 1 or high * fact.parts % 1:
        raise InputError(
            f"{name} goes in {'whole numbers' if fact.parts == 1 else 'halves'}, unlike {quoted(value)}."
        )
    return Span(*(end if end % 1 else int(end) for end in (low, high)))


def spelled(span: Span, fact: Fact) -> bool | float | str:
    """A condition as a file spells it."""
    if span.low == span.high:
        return bool(span.low) if fact.is_truth else span.low
    if span.high == fact.high:
        return f"{span.low}+"
    if span.low == fact.low < 0:
        return f"{span.high} or less"
    return f"{span.low}{' to ' if span.low < 0 else '-'}{span.high}"


def _read_case(given: object, kind: CaseList, language: CardLanguage) -> Case:
    conditions, preferences = {}, list(kind.preferences or ())
    prefer = preferences[0] if preferences else None
    for name, value in parsing.mapping(given, "A case").items():
        with _within(name):
            if name == PREFER and preferences:
                if (prefer := parsing.key_name(value).replace("_", " ")) not in preferences:
                    raise unknown("preference", value, preferences)
            elif name not in kind.sources:
                raise unknown("condition", name, [*kind.sources, *[PREFER] * bool(preferences)])
            else:
                fact = kind.sources[name].fact
                if (span := read_span(name, value, fact)) != (fact.low, fact.high):
                    conditions[name] = span
    return Case(tuple((name, conditions[name]) for name in language.fact_names if name in conditions), prefer)


def _read_cases(given: object, name: str, language: CardLanguage) -> tuple[Case, ...]:
    kind, cases = language.lists[name], []
    given = [given] if isinstance(given, Mapping) else given
    if not isinstance(given, list | tuple):
        raise InputError(
            f"{name} must be a list of cases, such as [{{ turn = 1 }}] or [], not {quoted(given)}."
        )
    if len(given) > (most := MOST_RANKED_CASES if kind.preferences else MOST_CASES):
        raise InputError(f"{name} may have at most {most} cases, not {len(given)}.")
    for index, case in enumerate(given):
        with _within(index):
            cases.append(case if isinstance(case, Case) else _read_case(case, kind, language))
    return tuple(cases)


def language_of(game: str) -> CardLanguage:
    if not (language := GAMES[game].card_language):
        raise InputError(f"There is no rule card for {GAMES[game].rules.game_title}.")
    return language


@dataclass(frozen=True)
class Card:
    """A list that it leaves out is played as `threshold` plays it."""

    game: str
    lists: tuple[tuple[str, tuple[Case, ...]], ...] = ()

    def __post_init__(self) -> None:
        cases = [case for _, own in self.lists for case in own]
        if len(cases) > MOST_CASES or sum(len(case.conditions) for case in cases) > MOST_CONDITIONS:
            raise InputError(f"A card may have at most {MOST_CASES} cases and {MOST_CONDITIONS} conditions.")

    @classmethod
    def from_json(cls, stored: object) -> "Card":
        """From the keys of a card file."""
        given = parsing.mapping(stored, "A card")
        with _within("format"):
            parsing.check_format(given.pop("format", FORMAT), FORMAT, "card")
        if "game" not in given:
            raise InputError('A card must name its game. Begin it with a line such as game = "scat".')
        with _within("game"):
            if (name := parsing.word(game := given.pop("game"))) not in PRESETS:
                raise unknown("game", game, GAMES)
        return cls(PRESETS[name].game).with_lists(given)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "game": self.game, **{name: self.cases(name) for name, _ in self.lists}}

    @property
    def language(self) -> CardLanguage:
        return language_of(self.game)

    def __getitem__(self, name: str) -> tuple[Case, ...]:
        return dict(self.lists).get(name, ())

    def cases(self, name: str) -> list[dict[str, Any]]:
        """One list's cases, as a file spells them."""
        kind = self.language.lists[name]
        usual = next(iter(kind.preferences or ()), None)
        return [
            {fact: spelled(span, kind.sources[fact].fact) for fact, span in case.conditions}
            | ({PREFER: case.prefer} if case.prefer != usual else {})
            for case in self[name]
        ]

    def with_cases(self, name: str, cases: Sequence[Mapping[str, Any] | Case]) -> "Card":
        return self.with_lists({name: cases})

    def with_lists(self, given: Mapping[str, object]) -> "Card":
        language, lists = self.language, dict(self.lists)
        for name, cases in given.items():
            with _within(name):
                if name not in language.lists:
                    raise unknown("list", name, language.lists)
                lists[name] = _read_cases(cases, name, language)
        return Card(self.game, tuple((name, lists[name]) for name in language.lists if name in lists))

    def filled(self, rules: Rules) -> "Card":
        """With every list that it leaves out, as it plays under these rules."""
        if rules.game != self.game:
            raise InputError(f"This card is for {self.game}, not {rules.game}.")
        usual, own = self.language.as_threshold(rules), dict(self.lists)
        return self.with_lists({name: usual.get(name, []) for name in self.language.lists if name not in own})
