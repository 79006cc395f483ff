"""One agent's episodes among rivals, a row for each, played side by side on blocks."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.zoo.observations import DECISION_FLAGS, observation_space
from sim.core.moves import STOCK
from sim.games.kernels import view_numbers
from sim.jit.lanes import LANES
from sim.play.matches import Matches
from sim.play.open_block import OpenBlock, edges_of
from sim.rules import Rules
from sim.strategies.rivals import Rivals
from sim.strategies.strategy import Player
from sim.strategies.users.views import feature_fields

# Rows whose episodes have ended are dealt again once they are this share of all. With a smaller share fewer
# rows wait, but more blocks are in play at once, and each has a cost of its own.
DEALT_TOGETHER = 2 / 3

Rows = NDArray[np.intp]
Play = Iterator[bool]
"""Plays on, and pauses wherever the agent is to move."""


class Step(NamedTuple):
    rewards: NDArray[np.float64]
    ended: NDArray[np.bool_]
    replaced: NDArray[np.bool_]
    """Whether the row's move was not legal, so that its first legal one was made."""


class Episodes:
    """Episode number n is that deal or match of the seed, with the agent in seat n modulo the players.

    The rounds of a block are all at one decision, so a row that is not `moving` waits for the others. It
    keeps its observation with no decision flagged, and has STOCK as its only move.
    """

    def __init__(self, rules: Rules, rivals: Rivals, matches: bool, count: int, seed: int) -> None:
        self._rules, self._rivals, self._matches, self._seed = rules, rivals, matches, seed
        self._agent = replace(rivals.seats[0].members[0].player)  # It holds a seat, and is never asked.
        self._next_numbers = np.arange(rivals.count + 1)
        """By seat."""
        self.observations = np.zeros((count, *observation_space(rules).shape), np.float32)
        self.legal = np.zeros((count, rules.move_count), np.int8)
        self.moving, self._ended = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
        self._free = np.ones(count, np.bool_)
        self._moves, self._rewards = np.zeros(count, np.int8), np.zeros(count)
        self._in_play: list[Play] = []
        self._make_all_wait()
        self._deal()

    def step(self, moves: NDArray[np.integer]) -> Step:
        """Make a move in every row. An episode that ends leaves its row free from the next step on."""
        legal = self.legal[np.arange(len(moves)), moves] != 0
        self._moves[:] = moves
        replaced = self.moving & ~legal
        self._moves[replaced] = self.legal[replaced].argmax(axis=1)
        self._make_all_wait()
        self._in_play = [play for play in self._in_play if next(play, False)]
        step = Step(self._rewards, self._ended, replaced)
        # An episode that is over before the agent can move, as after a dealt 31, ends at the next step.
        self._rewards, self._ended = np.zeros_like(step.rewards), np.zeros_like(step.ended)
        self._deal()
        self._free |= step.ended
        return step

    def next_episode(self) -> None:
        """For a single row: leave its episode, over or not, and deal the next."""
        self._in_play, self._free[0], self._ended[0], self._rewards[0] = [], True, False, 0
        self._make_all_wait()
        self._deal()

    def _make_all_wait(self) -> None:
        self.observations[:, -len(DECISION_FLAGS) :] = 0
        self.legal.fill(0)
        self.legal[:, STOCK], self.moving[:] = 1, False

    def _deal(self) -> None:
        free, count, players = np.flatnonzero(self._free), len(self._free), len(self._next_numbers)
        if len(free) < DEALT_TOGETHER * count:
            return
        self._free[free], self.observations[free] = False, 0
        # All the rows of a block have the agent in one seat, so the first deal takes a block for each.
        blocks = max(math.ceil(len(free) / LANES), 1 if self._in_play else min(players, len(free)))
        for rows in np.array_split(free, blocks):
            seat = int(self._next_numbers.argmin())
            numbers = self._next_numbers[seat] + players * np.arange(len(rows))
            self._next_numbers[seat] += players * len(rows)
            table = self._rivals.around(seat, self._agent)
            if self._matches:
                play = self._play_matches(Matches(self._rules, table, self._seed, numbers), rows)
            else:
                play = self._play_rounds(OpenBlock(self._rules, players, self._seed, numbers), table, rows)
            if next(play, False):
                self._in_play.append(play)

    def _play_matches(self, matches: Matches, rows: Rows) -> Play:
        while sittings := list(matches.next_round()):
            rounds = [self._play_rounds(one.block, one.seats, rows[one.matches]) for one in sittings]
            yield from map(any, zip_longest(*rounds))
            for sitting in sittings:
                outcome, seat = sitting.block.outcome(), sitting.seats.index(self._agent)
                with_agent = outcome.stays_in & outcome.stays_in[:, [seat]]
                matches.count(sitting, replace(outcome, stays_in=with_agent))

    def _play_rounds(self, block: OpenBlock, seats: list[Player], rows: Rows) -> Play:
        seat, counted = seats.index(self._agent), np.zeros(block.lanes, np.bool_)
        fields = feature_fields(block.game.sample_view, every_field=False)
        while True:
            while len(lanes := block.moving.nonzero()[0]) and block.seat != seat:
                block.play(seats[block.seat])
                block.compact()
            origins = block.row("origin").astype(np.intp)
            if len(finished := (block.finished & ~counted[origins]).nonzero()[0]):
                counted[origins[finished]] = True
                self._reward(block.shown_down(), seat, finished, rows[origins[finished]])
            if not len(lanes):
                return
            asked = rows[origins[lanes]]
            self.observations[asked, : -len(DECISION_FLAGS)] = view_numbers(block.game, block.state, fields)
            self.observations[asked, block.decision - len(DECISION_FLAGS)] = 1
            self.legal[asked], self.moving[asked] = block.legal()[lanes], True
            yield True
            block.play(self._moves[rows[origins]])
            block.compact()

    def _reward(self, block: OpenBlock, seat: int, lanes: Rows, rows: Rows) -> None:
        """For finished rounds: the agent's edge, or its share of the win if its match is over."""
        if not self._matches:
            self._rewards[rows], self._ended[rows] = edges_of(block.row("cost")[lanes], seat), True
            return
        wins = block.row("wins_match")[lanes]
        winners = wins.sum(axis=1)
        self._rewards[rows] = wins[:, seat] / np.maximum(winners, 1)
        self._ended[rows] = (winners > 0) | (block.row("stays_in")[lanes, seat] == 0)
