"""Plays ranges of sets in the vector engine, and tallies them."""

import math
import threading
import time
from collections.abc import Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from sim.core.errors import InputError
from sim.engine.driver import driver
from sim.engine.job import MEASURES
from sim.engine.matches import NO_MATCH, SEATING_KEYS
from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS
from sim.jit.kernels import Kernel, prepare
from sim.jit.lanes import LANES, ROW
from sim.jit.structs import Memory
from sim.play.block_logs import BlockLogs
from sim.play.gathering import play_together
from sim.play.lineup import Lineup, kernels_of
from sim.play.open_block import check_lanes
from sim.play.position import check_seed
from sim.play.seating import orders
from sim.play.tally import Tally
from sim.rules import Rules
from sim.strategies.strategy import Player
from sim.strategies.users.callbacks import Relay

MOST_ENTRANTS = 64
MOST_TABLES = 2500
ROUNDS_IN_AN_OPEN_MATCH = 8  # roughly, where it lasts until one player is left or reaches a target
SECONDS_A_CALL = 0.1  # how long a request to stop may go unheard
FIRST_CALL_ROUNDS = 2048
# The blocks' worth of sets in play at once for a model. Rounds thin out as they go, and it needs many rows.
BLOCKS_TOGETHER = 3


class Schedule:
    """Who plays whom. Set `d` is deal `d`, or match `d`, at every table in every rotation of the seats.

    The order around a table changes from set to set, unless the entrants are to sit `in_order`.
    """

    sets_together = BLOCKS_TOGETHER * LANES
    """With fewer in a call of `play`, a model gets fewer rows at a time."""

    def __init__(
        self,
        rules: Rules,
        entrants: Sequence[Player],
        players: int,
        seed: int,
        matches: bool = False,
        tables: Sequence[Sequence[int]] | None = None,
        *,
        in_order: bool = False,
    ) -> None:
        self.rules, self.entrants, self.matches = rules, list(entrants), bool(matches)
        self.players, self.seed = rules.check_players(players), check_seed(seed)
        self.tables = _checked_tables(len(self.entrants), self.players, tables)
        self.orders = orders(self.players)[: 1 if in_order else None]
        self._game = game_of(rules)
        self._sets_a_call = max(FIRST_CALL_ROUNDS // self.rounds_a_set, 1)
        self._local = threading.local()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_local"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())

    @property
    def rounds_a_set(self) -> int:
        fixed = 0 if self.rules.target else self.rules.rounds_in_match
        length = (fixed or ROUNDS_IN_AN_OPEN_MATCH) if self.matches else 1
        return len(self.tables) * self.players * length

    def seating(self, table: int, number: int, rotation: int) -> tuple[int, ...]:
        """The entrant in each seat at one of `tables`, in one rotation of set `number`."""
        order = self.orders[number % len(self.orders)]
        return tuple(self.tables[table][chair] for chair in order[rotation:] + order[:rotation])

    @property
    def _sizes(self) -> Sequence[int]:
        """The largest table and the smallest, as players may drop out of a match."""
        return self.players, MIN_PLAYERS if self.matches and not self.rules.rounds_in_match else self.players

    def kernels(self) -> list[Kernel]:
        return [driver(self.matches), *kernels_of(self._game, self.entrants, self._sizes)]

    def prepare(self) -> None:
        """Compile or load everything, so that `play` only plays."""
        prepare(self.kernels())

    def empty_tally(self) -> Tally:
        return Tally.empty(self.rules, len(self.entrants), self.players, self.matches)

    def play(
        self, first_set: int, sets: int, stop: threading.Event | None = None, lanes: int = LANES
    ) -> Tally:
        """The tally of these sets. Once `stop` is set, it has only the first of them."""
        check_lanes(lanes)
        if any(entrant.strategy.in_blocks for entrant in self.entrants):
            return self._play_together(first_set, sets, stop, lanes)
        lineup, state, dealt = vars(self._local).pop("bench", None) or self._set_up()
        job, tally, end = lineup.job, self.empty_tally(), first_set + sets
        self._aim(lineup, tally)
        job["lanes"], job["first_set"] = lanes, first_set
        while job["first_set"] < end and not (stop and stop.is_set()):
            job["sets"] = count = min(self._sets_a_call, end - int(job["first_set"]))
            started = time.perf_counter()
            driver(self.matches)(state, dealt, job)
            lineup.check(self.rules, state)
            self._pace(count, time.perf_counter() - started)
            job["first_set"] += count
        tally.knocks[0, 0, 0, 0] = 0  # the rounds in which nobody knocked
        self._local.bench = lineup, state, dealt
        return tally

    def _play_together(self, first_set: int, sets: int, stop: threading.Event | None, lanes: int) -> Tally:
        """A block has one order of seating, so those of all orders are played side by side."""
        total, step = self.empty_tally(), len(self.orders)
        parts = max(sets // (BLOCKS_TOGETHER * lanes), 1)
        for first, end in pairwise(first_set + sets * part // parts for part in range(parts + 1)):
            tally = self.empty_tally()
            blocks = [
                partial(self._play_block, tally, start, min(run + step * lanes, end) - start)
                for run in range(first, end, step * lanes)
                for start in range(run, min(run + step, end))
            ]
            if not play_together(blocks, stop):
                break
            total += tally
        total.knocks[0, 0, 0, 0] = 0
        return total

    def _play_block(self, tally: Tally, first_set: int, sets: int, relay: Relay) -> None:
        """Of these sets, those that are seated as the first is."""
        lineup, state, dealt = self._set_up(relay)
        self._aim(lineup, tally)
        job = lineup.job
        job["lanes"], job["first_set"], job["sets"], job["orders_played"] = LANES, first_set, sets, 1
        driver(self.matches)(state, dealt, job)
        lineup.check(self.rules, state)

    def _pace(self, sets: int, seconds: float) -> None:
        """Size the next call of the driver. The results are the same for any size."""
        if sets >= self._sets_a_call or seconds > SECONDS_A_CALL:
            fitting = max(int(sets * min(SECONDS_A_CALL / max(seconds, 1e-6), 64)), 1)
            blocks = LANES * len(self.orders)
            self._sets_a_call = fitting // blocks * blocks or fitting

    def _set_up(self, relay: Relay | None = None) -> tuple[Lineup, Memory, Memory]:
        self.prepare()
        entrants, numbers = len(self.entrants), self._game.numbers(self.rules, self.players, self.seed)
        numbers["in_match"] = self.matches
        numbers["bare"] = all(player.suited_to(self._game).can_play_bare() for player in self.entrants)
        lineup = Lineup(self._game, self.entrants, BlockLogs(self.rules), relay, self._sizes)
        pairs = 1 if self.players == 2 else math.comb(entrants, 2)
        lineup.point("tables", np.array(self.tables, np.int64))
        lineup.point("orders", np.array(self.orders, np.int64))
        lineup.point("entrant_rows", np.zeros((MEASURES * entrants, ROW), np.int32))
        lineup.point("pair_rows", np.zeros((MEASURES * pairs, ROW), np.int32))
        lineup.point("queues", np.full(SEATING_KEYS, NO_MATCH, np.int16))
        job = lineup.job
        job["entrants"], job["players"] = entrants, self.players
        job["table_count"] = len(self.tables)
        job["order_count"] = job["orders_played"] = len(self.orders)
        job["rounds_in_match"], job["finisher_leads"] = self.rules.rounds_in_match, self.rules.finisher_leads
        job["starting_standing"] = self.rules.starting_standing
        return lineup, self._game.state.all_lanes(numbers), self._game.state.all_lanes(numbers)

    @staticmethod
    def _aim(lineup: Lineup, tally: Tally) -> None:
        job = lineup.job
        for name, array in tally.counts().items():
            lineup.point(name, array)
        job["win_unit"], job["lowest_total"] = tally.win_unit, tally.lowest_total
        job["lowest_score"], job["lowest_knock"] = (
            round(tally.lowest_score / tally.score_step),
            tally.lowest_score,
        )
        job["score_cells"], job["knock_cells"] = tally.dealt.shape[1], tally.knocks.shape[2]
        job["total_cells"] = tally.match_totals.shape[1]


def _checked_tables(
    entrants: int, players: int, tables: Sequence[Sequence[int]] | None
) -> list[tuple[int, ...]]:
    if entrants < players:
        raise InputError(
            f"A table of {players} needs at least {players} strategies, but has {entrants}. "
            "A strategy may be listed more than once."
        )
    if entrants > MOST_ENTRANTS:
        raise InputError(f"A tournament has at most {MOST_ENTRANTS} strategies, not {entrants}.")
    count = math.comb(entrants, players) if tables is None else len(tables)
    if not 0 < count <= MOST_TABLES:
        raise InputError(
            f"This makes {count:,} tables, and a tournament has 1 to {MOST_TABLES:,}. List fewer."
        )
    chosen = [tuple(sorted(table)) for table in tables or combinations(range(entrants), players)]
    sound = all(len(table) == len(set(table) & set(range(entrants))) == players for table in chosen)
    if not sound or len(set(chosen)) < len(chosen):
        raise InputError(f"Each table must be a different choice of {players} of the {entrants} strategies.")
    return chosen
