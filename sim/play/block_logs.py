"""The cards and moves of a block's rounds so far, which the engine's state does not keep."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.state import SEATS
from sim.games.game import View
from sim.games.kernels import step_kernel
from sim.games.registry import game_of
from sim.jit.lanes import ROW
from sim.jit.structs import Memory
from sim.play.log import Log, Standing, step_of
from sim.rules import Rules
from sim.strategies.users.views import one_by_one

Lanes = NDArray[np.intp]


class _Page(NamedTuple):
    """One decision. By lane, `rows` has the phase, whether a stock is left, the move and what it drew."""

    seat: int
    decision: int
    rows: NDArray[np.int8]
    lanes: Lanes | None
    """By origin, where each round was, if a compaction had moved them."""


def _moment(state: Memory) -> tuple[int, ...]:
    return int(state["turn"]), int(state["seat"]), int(state["decision"]), int(state["flips_left"])


class BlockLogs:
    """Writing copies a few rows. They are made into logs only for the rounds that somebody reads."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._game = rules, game_of(rules)
        self._advance = step_kernel(self._game, "advance")
        self._dealt: NDArray[np.int8] = np.empty(0, np.int8)
        self._pages: list[_Page | list[Lanes]] = []
        """Where lanes were selected, a list says by seat which earlier lane each one goes on from."""
        self._reached: tuple[int, ...] = ()
        self._width = 0
        self._lanes: Lanes | None = None

    def _follow(self, state: Memory) -> None:
        """A state that is not where the last move left it has been dealt afresh."""
        if _moment(state) != self._reached:
            hands = state["hand"][: state["players"], : self._rules.hand_size]
            self._dealt = np.concatenate([*hands.swapaxes(0, 1), state["top"][None]])
            self._pages, self._reached = [], _moment(state)
            self._width, self._lanes = int(state["width"]), None

    def advance(self, state: Memory) -> None:
        """Make the state's moves, and note them unless they are refused."""
        self._follow(state)
        seat, decision, rows = int(state["seat"]), int(state["decision"]), np.empty((4, ROW), np.int8)
        rows[0], rows[1] = state["phase"], state["stock_size"] != 0
        self._advance(state)
        if not state["illegal"]:
            rows[2], rows[3] = state["move"], state["drawn"]
            if (width := int(state["width"])) != self._width:
                self._width, self._lanes = width, np.argsort(state["origin"][: state["count"]], kind="stable")
            self._pages.append(_Page(seat, decision, rows, self._lanes))
            self._reached = _moment(state)

    def select(self, lanes: Lanes | None = None, donors: tuple[int, Lanes] | None = None) -> "BlockLogs":
        """The logs of a block of these lanes, or of a copy."""
        twin = object.__new__(BlockLogs)
        vars(twin).update(vars(self), _pages=list(self._pages))
        if lanes is not None:
            twin._pages.append(
                [donors[1] if donors and donors[0] == seat else lanes for seat in range(SEATS)]
            )
            twin._width = len(lanes)
        return twin

    def read(self, state: Memory, lanes: Lanes) -> Iterator[Log]:
        """The log of each of these lanes."""
        self._follow(state)
        origins, pages = [state["origin"][lanes]] * int(state["players"]), list[_Page]()
        for page in reversed(self._pages):
            if isinstance(page, _Page):
                own = origins[page.seat]
                rows = page.rows[:, own if page.lanes is None else page.lanes[own]]
                pages.insert(0, page._replace(rows=rows))
            else:
                origins = [earlier[own] for earlier, own in zip(page, origins, strict=False)]
        noted = np.array([page.rows for page in pages], np.int8).reshape(len(pages), 4, len(lanes))
        decisions, left = np.array([page.decision for page in pages]), state["rounds_left"][lanes].tolist()
        standings = state["standing"][: state["players"], lanes].T.tolist()
        dealt = [cards[origins[place % len(origins)]] for place, cards in enumerate(self._dealt)]
        for row, cards in enumerate(np.transpose(dealt).tolist()):
            made = np.flatnonzero(noted[:, 0, row] == decisions).tolist()
            steps = (
                step_of(self._rules, pages[place].seat, pages[place].decision, move, stock_size, drawn)
                for place, (stock_size, move, drawn) in zip(made, noted[made, 1:, row].tolist(), strict=True)
            )
            standing = Standing(tuple(standings[row]), left[row]) if state["in_match"] else None
            yield Log.of_deal(self._rules, cards, standing).after(filter(None, steps))

    def seen(self, state: Memory, lanes: Lanes, views: View, legal: NDArray[Any]) -> Iterator[Any]:
        """The parts of a `Seen` for each of these lanes, which have those views and legal moves."""
        seat, decision = int(state["seat"]), int(state["decision"])
        for log, view, allowed in zip(self.read(state, lanes), one_by_one(views), legal, strict=True):
            yield view, np.flatnonzero(allowed).tolist(), log.as_seen_by(seat), decision
