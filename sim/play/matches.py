"""Many matches, stepped from Python a block of rounds at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.core.moves import NOBODY
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome, next_seats
from sim.rules import Rules
from sim.strategies.strategy import Player

GONE = -1


class Sitting(NamedTuple):
    """A freshly dealt round of each of some matches, all with the same strategies in the same seats."""

    block: OpenBlock
    seats: list[Player]
    matches: NDArray[np.intp]
    """By lane, the match's place among all."""
    players: NDArray[np.intp]
    """By lane and seat, that player's place at the `table`."""


class Matches:
    """The matches with these `numbers`, as a `Schedule` with this `seed` and `rotation` plays them.

    Players are known by their places at the `table`, and arrays are by match and player. Matches may go on
    from a `standing` after some `rounds_played`; then `stays_in` says who is left after the last of those
    rounds, in which they sat as at the `table`, and `knockers` who ended it.
    A mix keeps its member, which `members` may give.
    """

    def __init__(
        self,
        rules: Rules,
        table: Sequence[Player],
        seed: int,
        numbers: ArrayLike,
        *,
        rotation: int = 0,
        rounds_played: int = 0,
        standing: ArrayLike | None = None,
        stays_in: NDArray[np.bool_] | None = None,
        knockers: ArrayLike = NOBODY,
        members: NDArray[np.uint8] | None = None,
    ) -> None:
        self.rules, self.table, self.numbers = rules, list(table), np.asarray(numbers)
        self.rounds_played, self._seed, self._rotation = rounds_played, seed, rotation
        shape = len(self.numbers), len(table)
        self.standing = np.full(shape, rules.starting_standing if standing is None else standing, np.int16)
        self.won = np.zeros(shape, np.bool_)
        self._members = self._drawn_members() if members is None else members
        self._seated = np.tile(np.arange(len(table)), (len(self.numbers), 1))
        """By match and seat in its next round. Seats that are empty, or whose match is over, are GONE."""
        if stays_in is not None:
            decided = stays_in.sum(axis=1, keepdims=True) == 1
            self._move_on(np.arange(len(self.numbers)), self._seated, stays_in, stays_in & decided, knockers)

    def sittings(self) -> Iterator[Sitting]:
        """Until every match is over. Give each one's outcome to `count` before asking for the next."""
        while (self._seated[:, 0] != GONE).any():
            yield from self.next_round()

    def next_round(self) -> Iterator[Sitting]:
        """The sittings of one round of every match that goes on. They may be played side by side."""
        kinds = np.array([*map(self.table.index, self.table), GONE])
        going = np.flatnonzero(self._seated[:, 0] != GONE)
        keys = (kinds[self._seated[going]] + 1) @ len(kinds) ** np.arange(len(self.table))
        for key in np.unique(keys):
            alike = going[keys == key]
            yield from map(self._deal, np.array_split(alike, -(-len(alike) // LANES)))
        self.rounds_played += 1

    def count(self, sitting: Sitting, outcome: Outcome) -> None:
        self.standing[sitting.matches[:, None], sitting.players] = outcome.standing_after
        self._move_on(
            sitting.matches, sitting.players, outcome.stays_in, outcome.wins_match, outcome.knockers
        )

    def play_out(self, while_in: int | None = None) -> NDArray[np.bool_]:
        """Who `won`, once every match has been played to its end, or until the player `while_in` is out."""
        for sitting in self.sittings():
            self.count(sitting, sitting.block.play_out(sitting.seats))
            if while_in is not None:
                self._seated[sitting.matches[(self._seated[sitting.matches] != while_in).all(axis=1)]] = GONE
        return self.won

    def _drawn_members(self) -> NDArray[np.uint8]:
        members = np.zeros(self.won.shape, np.uint8)
        mixes = {seat: player for seat, player in enumerate(self.table) if len(player.members) > 1}
        for first in range(0, len(members) * bool(mixes), LANES):
            numbers = self.numbers[first : first + LANES]
            block = OpenBlock(self.rules, len(self.table), self._seed, numbers, rotation=self._rotation)
            for seat, mix in mixes.items():
                members[first : first + LANES, seat] = block.members(seat, mix)
        return members

    def _deal(self, matches: NDArray[np.intp]) -> Sitting:
        players = self._seated[matches][:, self._seated[matches[0]] != GONE]
        block = OpenBlock(
            self.rules,
            players.shape[1],
            self._seed,
            self.numbers[matches],
            standing=self.standing[matches[:, None], players],
            rounds_left=self.rules.rounds_after(self.rounds_played),
            number=self.rounds_played,
            rotation=self._rotation,
        )
        seats = [self.table[player] for player in players[0]]
        for seat, player in enumerate(seats):
            if len(player.members) > 1:
                block.members(seat, player)[:] = self._members[matches, players[:, seat]]
        return Sitting(block, seats, matches, players)

    def _move_on(
        self,
        matches: NDArray[np.intp],
        players: NDArray[np.intp],
        stays_in: NDArray[np.bool_],
        wins: NDArray[np.bool_],
        knockers: ArrayLike,
    ) -> None:
        self.won[matches[:, None], players] = wins
        staying = np.where(stays_in & ~wins.any(axis=1, keepdims=True), players, GONE)
        order = next_seats(stays_in, knockers if self.rules.finisher_leads else NOBODY)
        self._seated[matches, : players.shape[1]] = np.take_along_axis(staying, order, axis=1)
