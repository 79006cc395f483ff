"""Plays cards at one table, all on the same deals: in rounds to tell them apart, and in whole matches."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.advice.standings import Stage, Standings, standings_of
from lab.sweeps.trials import Trial
from lab.tournaments.intervals import Floats
from lab.tournaments.runner import play_schedule
from lab.tournaments.workers import side_by_side
from sim.engine.job import GROUPS
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from sim.rules import Rules
from sim.strategies.cards.card import Card
from sim.strategies.cards.player import card_player
from sim.strategies.expert.player import PolicyPlayer
from sim.strategies.rivals import Rivals
from sim.strategies.strategy import Player

# What a rival's turn costs, where that of a built-in one costs 1 and the rest of the work 3.
NETWORK_COST, PYTHON_COST, OTHER_COST = 12, 1000, 3
FEWEST_LANES = 64


class Gain(NamedTuple):
    """In the share of matches won, with its standard error."""

    value: float
    error: float


def small_amount(players: int) -> float:
    """A change in the chance of the match that is not worth a word: a hundredth of an even share."""
    return 0.01 / players


def _cost(player: Player) -> int:
    return (
        PYTHON_COST
        if not player.strategy.compiled
        else NETWORK_COST
        if isinstance(player, PolicyPlayer)
        else 1
    )


def pace_of(rivals: Rivals) -> float:
    """Slower rivals play only this share of the turns. It is not timed, so that a seed decides a card."""
    cost = (
        sum(_cost(player) * weight for seat in rivals.seats for player, weight in seat.members) / rivals.count
    )
    return (OTHER_COST + 1) / (OTHER_COST + cost)


def match_standings(rules: Rules, card: Card, rivals: Rivals, seed: int) -> Standings:
    lanes = max(min(round(8 * pace_of(rivals) * LANES), LANES), FEWEST_LANES)
    return standings_of(rules, card_player(card, rules), rivals, seed, lanes)


class Deal(NamedTuple):
    """A block of rounds from the middle of matches. Each lane stands for `weight` rounds of one match."""

    stage: Stage
    seat: int
    seed: int
    lanes: int
    standing: NDArray[np.int64] | None
    members: NDArray[np.int64] | None
    weight: float

    def block(self, rules: Rules) -> OpenBlock:
        block = OpenBlock(rules, self.stage.players, self.seed, self.lanes, standing=self.standing)
        if self.members is not None:
            for after, rival in enumerate(self.stage.rivals.seats, 1):
                seat = (self.seat + after) % block.players
                block.members(seat, rival)[:] = self.members[:, seat]
        return block

    def chances(self, standings: Standings, block: OpenBlock, own: Player) -> Floats:
        """Of the match, by lane, if `own` plays on from this block of its rounds."""
        outcome = block.play_out(self.stage.rivals.around(self.seat, own))
        return standings.chances(outcome, self.seat, block.row("member"))


def deals_for(standings: Standings, rounds: float, seed: int, every_seat: bool = False) -> list[Deal]:
    """About so many rounds, shared among the stages of a match. The short duel at its end counts double."""
    random, found = np.random.default_rng(seed), []
    shares = np.array([math.sqrt(stage.rounds) / stage.players for stage in standings.stages])
    for stage, share in zip(standings.stages, shares / shares.sum(), strict=True):
        step = stage.players if every_seat else 1
        blocks = step * max(round(rounds * share / LANES / step), 1)
        lanes = min(max(round(rounds * share / blocks), FEWEST_LANES), LANES)
        for seat in ((np.arange(blocks) + random.integers(stage.players)) % stage.players).tolist():
            standing, members = (
                None if part is None else np.roll(part, seat, axis=1)
                for part in standings.sample(stage.players, lanes, random)
            )
            deal_seed, weight = int(random.integers(2**63)), stage.rounds / blocks / lanes
            found.append(Deal(stage, seat, deal_seed, lanes, standing, members, weight))
    return found


def rounds_in(standings: Standings, turns: float) -> float:
    """Sizes are given in turns, as house rules and rivals can make a round many times longer."""
    full = standings.stages[0]
    return turns * pace_of(full.rivals) / max(float(np.mean([stage.turns for stage in standings.stages])), 4)


class Rounds:
    """Each round counts for what it does to the chance of the match. It remembers what it has played."""

    def __init__(self, rules: Rules, standings: Standings, turns: float, seed: int) -> None:
        self.rules, self.standings = rules, standings
        self.deals = deals_for(standings, rounds_in(standings, turns), seed)
        self._played: dict[Card, NDArray[np.float32]] = {}

    def _play(self, task: tuple[Player, Deal]) -> NDArray[np.float32]:
        own, deal = task
        return (deal.weight * deal.chances(self.standings, deal.block(self.rules), own)).astype(np.float32)

    def gains(self, card: Card, others: Sequence[Card]) -> list[Gain]:
        """What each of the others gains over the card."""
        new = [one for one in dict.fromkeys([card, *others]) if one not in self._played]
        players = [card_player(one, self.rules) for one in new]
        blocks = list(side_by_side(self._play, [(own, deal) for own in players for deal in self.deals]))
        for place, one in enumerate(new):
            self._played[one] = np.concatenate(blocks[place * len(self.deals) :][: len(self.deals)])
        differences = (self._played[other] - self._played[card] for other in others)
        return [Gain(float(each.sum()), float(each.std()) * math.sqrt(len(each))) for each in differences]


def schedule_of(rules: Rules, card: Card, rivals: Rivals, seed: int, by_matches: bool) -> Schedule:
    entrants = rivals.around(0, card_player(card, rules))
    return Schedule(rules, entrants, len(entrants), seed, by_matches, in_order=True)


class Matches:
    """Whole matches, with every card in every seat of the same deals. `card` sets how many `turns` hold."""

    def __init__(
        self, rules: Rules, rivals: Rivals, card: Card, turns: float, seed: int, by_matches: bool = True
    ) -> None:
        self.rules, self.rivals, self.seed, self.by_matches = rules, rivals, seed, by_matches
        pilot = GROUPS if pace_of(rivals) > 1 / NETWORK_COST else 2
        lengths = self._schedule(card).play(0, pilot).lengths.sum(axis=(0, 2))
        turns_a_set = max(int(lengths @ np.arange(len(lengths))), 1) / pilot
        self.sets = GROUPS * max(round(turns * pace_of(rivals) / turns_a_set / GROUPS), 1)

    @property
    def count(self) -> int:
        return self.sets * (self.rivals.count + 1)

    def _schedule(self, card: Card) -> Schedule:
        return schedule_of(self.rules, card, self.rivals, self.seed, self.by_matches)

    def play(self, card: Card) -> Trial:
        result = play_schedule(self._schedule(card), self.sets)
        if result.partial:
            raise KeyboardInterrupt
        return Trial.of(result)
