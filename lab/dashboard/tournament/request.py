"""The tournament that the address asks for, and the limits on its size."""

import math
import zlib
from dataclasses import dataclass, replace
from itertools import cycle, islice

from lab.counts import parse_count
from lab.dashboard import address, roster, seats
from lab.dashboard.address import Setting
from lab.dashboard.command_line import command_line
from lab.dashboard.settings import Settings
from lab.strategy_names import plain_name
from sim.games.registry import game_of

MOST = {"rounds": 200_000_000, "matches": 10_000_000}
MOST_ENTRANTS = 12
MOST_TABLES = 100
USUAL_COUNT = {"rounds": 100_000, "matches": 10_000}
UNIT = address.one_of("unit", ["rounds", "matches"])


@dataclass(frozen=True)
class Request:
    """`count` is of `unit`, rounds or matches, for each table."""

    settings: Settings
    listed: tuple[str, ...]
    unit: str
    count: int

    def __post_init__(self) -> None:
        # The rivals play only if they are listed, so a change of seats is no new tournament.
        object.__setattr__(self, "settings", replace(self.settings, against=Settings.against))

    @property
    def strategies(self) -> tuple[str, ...]:
        """Those listed, taken again in turn if they do not fill a table."""
        return tuple(islice(cycle(self.listed), max(len(self.listed), self.settings.players)))

    @property
    def tables(self) -> int:
        return math.comb(len(self.strategies), self.settings.players)

    @property
    def refusal(self) -> str | None:
        """Why the dashboard will not play this."""
        if len(self.listed) > MOST_ENTRANTS:
            return f"That is {len(self.listed)} strategies, and the dashboard takes at most {MOST_ENTRANTS}."
        if self.tables > MOST_TABLES:
            return f"That is {self.tables:,} different tables, and the dashboard plays at most {MOST_TABLES}."
        if self.tables * self.count > MOST[self.unit]:
            return (
                f"That is {self.tables * self.count:,} {self.unit} in all, and the dashboard plays at most "
                f"{MOST[self.unit]:,}."
            )
        return None

    def command(self, count: int | None = None) -> str:
        return command_line("tournament", self.settings, self.strategies, **{self.unit: count or self.count})

    def write(self) -> None:
        _strategies(self.settings).write(self.listed)
        UNIT.write(self.unit)
        _count(self.unit).write(self.count)
        self.stopped_at.write(0)

    @property
    def stopped_at(self) -> Setting[int]:
        """The count at which a visitor stopped this very tournament, or 0. Another's does not hold for it."""
        mark = f"{zlib.crc32(self.command().encode()):08x}"

        def parse(text: str) -> int:
            count, _, of = text.partition("-")
            return min(parse_count(count), self.count) if of == mark else 0

        return Setting("stopped", 0, parse, lambda count: f"{count}-{mark}")


def _usual_entrants(settings: Settings) -> tuple[str, ...]:
    """One of each name, as a house rule can make two of them play alike."""
    specs = game_of(settings.rules).usual_entrants
    return tuple({plain_name(settings.rules, spec): spec for spec in specs}.values())


def usual_request(settings: Settings) -> Request:
    return Request(settings, _usual_entrants(settings), "rounds", USUAL_COUNT["rounds"])


def read_request(settings: Settings) -> Request:
    return Request(settings, _strategies(settings).read(), UNIT.read(), _count(UNIT.read()).read())


def _strategies(settings: Settings) -> Setting[tuple[str, ...]]:
    rules = settings.rules

    def parse(text: str) -> tuple[str, ...]:
        if not text:
            raise ValueError("no strategies")
        return tuple(seats.remember(rules, roster.checked(rules, spec)) for spec in text.split())

    return Setting("strategies", _usual_entrants(settings), parse, " ".join)


def _count(unit: str) -> Setting[int]:
    return Setting("count", USUAL_COUNT[unit], parse_count)
