"""Plays candidate cards against a mix of rivals, all candidates on the same deals."""

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lab.tournaments.intervals import Floats
from lab.tournaments.workers import side_by_side
from sim.engine.job import COST, GROUPS, ROUNDS, WINS
from sim.play.schedule import Schedule
from sim.play.tally import Tally
from sim.rules import Rules
from sim.strategies.strategy import Player

PILOT_SETS = 62


class Bout(NamedTuple):
    """The card against a table of one rival, for about this many `turns`. It counts `weight` times."""

    rules: Rules
    rival: Player
    players: int
    by_matches: bool
    turns: float
    weight: float = 1


class Gain(NamedTuple):
    value: float
    error: float


class LoneSchedule(Schedule):
    """The first entrant's rivals are all alike, so one order of seating will do, and it fills the blocks."""

    def _orders(self) -> tuple[tuple[int, ...], ...]:
        return super()._orders()[:1]

    def _pace(self, sets: int, seconds: float) -> None:
        """Each trial is short, and is played in one call."""


def other_seed(seed: int, purpose: object) -> int:
    """For deals that have nothing to do with those for any other purpose."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:6])


def _play(card: Player, bout: Bout, seed: int, sets: int) -> Tally:
    entrants = [card, *[bout.rival] * (bout.players - 1)]
    schedule = LoneSchedule(bout.rules, entrants, bout.players, seed, bout.by_matches)
    schedule._sets_a_call = sets
    return schedule.play(0, sets)


def sets_for(card: Player, bout: Bout, seed: int) -> int:
    """Sizes are in turns, as house rules and rivals can make a match many times longer."""
    lengths = _play(card, bout, seed, PILOT_SETS).lengths.sum(axis=(0, 2))
    turns = max(int(lengths @ np.arange(len(lengths))), 1)
    return GROUPS * max(round(bout.turns * PILOT_SETS / turns / GROUPS), 1)


def _lead_by_group(card: Player, bout: Bout, seed: int, sets: int) -> Floats:
    """The card's edge, or its share of matches beyond an even one."""
    tally, players = _play(card, bout, seed, sets), bout.players
    leads = tally.pair_groups[0, 1:].sum(axis=0)
    if bout.by_matches:
        return np.asarray(leads[WINS] / (tally.group_sets * players**2 * tally.win_unit))
    return np.asarray(leads[COST] / leads[ROUNDS])


def gain_of(by_group: Floats) -> Gain:
    return Gain(float(by_group.mean()), float(by_group.std(ddof=1)) / math.sqrt(len(by_group)))


class Contest:
    """Some bouts on one seed's deals. It remembers what it has played."""

    def __init__(self, card: Player, bouts: Sequence[Bout], seed: int) -> None:
        self.bouts, self.seeds = list(bouts), [other_seed(seed, place) for place in range(len(bouts))]
        places = range(len(bouts))
        self.sets = list(side_by_side(lambda place: sets_for(card, bouts[place], self.seeds[place]), places))
        self._played: dict[tuple[tuple[int, ...], int], Floats] = {}

    def leads(self, cards: Sequence[Player], sizes: Sequence[int] = ()) -> Floats:
        """By card, bout and group of deals. With `sizes`, only the bouts at tables of those are played."""
        places = [place for place, bout in enumerate(self.bouts) if not sizes or bout.players in sizes]
        wanted = {(card.arguments, place): card for card in cards for place in places}
        new = [key for key in wanted if key not in self._played]

        def play(key: tuple[tuple[int, ...], int]) -> Floats:
            place = key[1]
            return _lead_by_group(wanted[key], self.bouts[place], self.seeds[place], self.sets[place])

        self._played |= zip(new, side_by_side(play, new), strict=True)
        return np.array(
            [
                [self.bouts[place].weight * self._played[card.arguments, place] for place in places]
                for card in cards
            ]
        )

    def gains(self, card: Player, others: Sequence[Player], sizes: Sequence[int] = ()) -> list[Gain]:
        """What each of the others gains over the card, in the weighted mean of the bouts."""
        own, *theirs = self.leads([card, *others], sizes).sum(axis=1)
        weight = sum(bout.weight for bout in self.bouts if not sizes or bout.players in sizes)
        return [gain_of((lead - own) / weight) for lead in theirs]
