"""What a rule card must know of a game. Its folder in `lab.games` has the classes `Fit` and `Words`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from lab.per_game import module_for
from sim.play.round import Round
from sim.rules import Rules

Settings = dict[str, int]
"""The parameters of the strategy `card`, by name."""


class Dial(NamedTuple):
    """Parameters that a fit turns together, through these `values`, and `stride` of them at a time."""

    names: tuple[str, ...]
    values: Sequence[int]
    stride: int = 1
    sizes: tuple[int, ...] = ()
    """The sizes of table at which it has an effect, if not all."""

    def turned(self, settings: Settings, strides: int) -> Settings:
        def value(name: str) -> int:
            place = sum(one < settings[name] for one in self.values) + strides * self.stride
            return self.values[min(max(place, 0), len(self.values) - 1)]

        return settings | {name: value(name) for name in self.names}


class Fitting(Protocol):
    """Where a fit starts, and what it may change."""

    round_rules: Rules
    """The rules under which single rounds best stand in for matches."""
    sizes: dict[int, int]
    """The sizes of table that a match passes through, and how much a round at each counts towards it."""
    thresholds: Sequence[int]
    """The limits of `threshold` that a card is tried against."""
    trifle: float
    """An edge that is not worth another word on the card."""

    def start(self) -> Settings:
        """Those that differ from the strategy's own defaults."""

    def any_score(self) -> Settings:
        """Those that put every score in the card's table."""

    def dials(self) -> list[Dial]: ...

    def match_dials(self) -> list[Dial]:
        """The few that are turned again for whole matches, at the full table or the one of their `sizes`."""

    def plainer(self, settings: Settings) -> Iterator[tuple[Settings, tuple[int, ...]]]:
        """Changes that would shorten the card, each with the sizes that it affects.

        The caller updates `settings` with one that it accepts, before it asks for the next.
        """

    def tidied(self, settings: Settings) -> Settings:
        """Of all the settings that play alike, one that asks for nothing that the rules forbid."""
        return settings


class Wording(Protocol):
    """A card's settings in a player's words."""

    heading: str
    clue: str
    """What tells the columns of the table, which are the `steps`, apart."""
    steps: tuple[str, ...]

    def cells(self, turn: int) -> list[str]:
        """The table's row for one of the player's own turns, from 1."""

    def headline(self) -> str: ...

    def rules(self) -> list[str]: ...

    def threshold(self, limit: int) -> str:
        """The rule that `threshold` plays by."""

    def scene(self, position: Round) -> str:
        """What the player to move sees, for an example."""

    def reason(self, position: Round, move: str) -> str:
        """The card's move as an instruction, and the rule behind it."""


def fitting_of(rules: Rules, players: int) -> Fitting:
    found: Fitting = module_for("card_fit", rules, "rule card").Fit(rules, players)
    return found


def wording_of(rules: Rules, players: int, settings: Settings) -> Wording:
    found: Wording = module_for("card_words", rules, "rule card").Words(rules, players, settings)
    return found
