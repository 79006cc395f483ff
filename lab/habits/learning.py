"""`lab.learn`: the mix that explains a player's moves, and their habits in words."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any

import numpy as np

from lab.habits import words
from lab.habits.counting import Counts
from lab.tournaments.summary import Summary
from sim.core.amounts import counted, listed
from sim.core.errors import InputError
from sim.formats.text import located
from sim.play.belief.kinds import judged_by, support
from sim.play.log import Log
from sim.play.records import replay
from sim.play.whose import Records, load_records, seats_of
from sim.strategies.mixes.mix import MixPlayer, mix_of
from sim.strategies.mixes.notation import write_mix
from sim.strategies.rivals import USUAL_RIVAL
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player

ENOUGH_TURNS = 30
MOST_ROUNDS = 500  # The latest count. More would change nothing but the wait.
LEAST_SHARE = 0.02  # A member with less is left to `stranger`, which keeps the file short.

Progress = Callable[[float], object]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Learned(MixPlayer):
    """A mix that plays as somebody was seen to. It goes wherever a strategy does."""

    rounds: int
    habits: list[str]
    is_enough: bool
    """Whether there was enough to go on."""

    @property
    def mix(self) -> dict[str, float]:
        """The weights by name."""
        return {player.spec: weight for player, weight in self.strategy.entries}

    @property
    def title(self) -> str:
        game = self.game.rules.game_title
        return f"How {self.label} plays {game}, from {counted(self.rounds, 'round')}"

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a mix file, with the habits as its comments."""
        write_mix(self, path, [f"{self.title}.", *self.habits])

    def to_json(self) -> dict[str, Any]:
        """What `knocklab learn --json` prints."""
        about = {"name": self.label, "game": self.game.name, "rounds": self.rounds, "enough": self.is_enough}
        return about | {"habits": self.habits, "mix": self.mix, "strategy": self.spec}

    def __repr__(self) -> str:
        return "\n".join([f"{self.title}:", *self.habits])

    def _repr_html_(self) -> str:
        return Summary(self.title, self.habits).to_html()


def learn(
    records: Records, name: str | None = None, *, seat: int | None = None, progress: Progress | None = None
) -> Learned:
    """The mix that explains one player's moves in a file of records, or a list of records or rounds.

    The player is the one called `name`, or the one in `seat`. Cards may be `?`. `progress` is told the
    fraction done.
    """
    places, loaded = zip(*load_records(records), strict=True)
    rounds = []
    for place, record, own in zip(places, loaded, seats_of(loaded, name, seat), strict=True):
        if own is not None:
            with located(place):
                rounds.append((replay(record).log, own))
    return learn_from(rounds, name or f"seat {seat}", progress)


def learn_from(rounds: Iterable[tuple[Log, int]], name: str, progress: Progress | None = None) -> Learned:
    """From each round's log, and the player's seat in it. It reads only the cards that the logs name."""
    latest = [(replace(log, earlier=()), seat) for log, seat in rounds][-MOST_ROUNDS:]
    if len(games := sorted({log.rules.game for log, _ in latest})) != 1:
        cause = f"played {listed(games)} here. Give the rounds of one game" if games else "has no rounds"
        raise InputError(f"{name} {cause}.")
    moved = [(log, seat) for log, seat in latest if any(event.seat == seat for event in log.events)]
    evidence, report = [], progress or (lambda _: None)
    for done, (log, seat) in enumerate(moved):
        evidence.append(support(log, {seat: _stranger_at(log)})[seat])
        report(done / len(moved) / 2)
    stranger = _stranger_at(latest[-1][0])
    counts = Counts(np.array([weight for _, weight in stranger.members]))
    judged = cache(lambda at_table: judged_by(at_table, evidence))
    for done, (log, seat) in enumerate(moved, len(moved) + 1):
        counts.add_round(log, seat, judged(_stranger_at(log)))
        report(done / len(moved) / 2)
    mix, turns = _shortened(judged(stranger), stranger), counts.of["ends"].chances
    is_enough = turns >= ENOUGH_TURNS
    habits = words.habits(counts, mix) if is_enough else [words.too_little(turns, ENOUGH_TURNS)]
    as_mix: dict[str, Any] = {field.name: getattr(mix, field.name) for field in fields(mix)} | {
        "label": name,
        "notice": None,
    }
    return Learned(**as_mix, rounds=len(latest), habits=habits, is_enough=is_enough)


def _stranger_at(log: Log) -> Player:
    return find_strategy(log.rules, USUAL_RIVAL, log.players)


def _shortened(judged: Player, stranger: Player) -> MixPlayer:
    """The members that have clearly gained, the likeliest first, and `stranger` for all the rest."""
    pairs = list(zip(judged.members, stranger.members, strict=True))
    kept = min(after.weight / before.weight for after, before in pairs)
    gains = [(after.player, round(after.weight - kept * before.weight, 3)) for after, before in pairs]
    clear = sorted((each for each in gains if each[1] >= LEAST_SHARE), key=lambda each: -each[1])
    return mix_of([*clear, (stranger, max(1 - sum(share for _, share in clear), LEAST_SHARE))])
