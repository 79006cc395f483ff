"""The cards and moves of a block's rounds so far, which the engine's state does not keep."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import DRAW, PLACE
from sim.games.game import View
from sim.games.kernels import step_kernel
from sim.games.registry import game_of
from sim.jit.lanes import ROW
from sim.jit.structs import Memory
from sim.play.seen import Seen
from sim.play.story import tell_story
from sim.rules import Rules
from sim.strategies.users.views import one_by_one

Lanes = NDArray[np.intp]


class _Page(NamedTuple):
    """One decision. By lane, `rows` has the phase and the stock's size, then the move and what it drew."""

    seat: int
    decision: int
    rows: NDArray[np.int8]
    lanes: Lanes | None
    """By origin, where each round was, if a compaction had moved them."""


def _moment(state: Memory) -> tuple[int, ...]:
    return int(state["turn"]), int(state["seat"]), int(state["decision"]), int(state["flips_left"])


class Diary:
    """Writing copies a few rows. They are put into words only for the rounds that somebody reads."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._game = rules, game_of(rules)
        self._advance = step_kernel(self._game, "advance")
        self._dealt: NDArray[np.int8] = np.empty(0, np.int8)
        self._pages: list[_Page | Lanes] = []
        """Where lanes were selected, an array says which earlier lane each one goes on from."""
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
        rows[0], rows[1] = state["phase"], state["stock_size"]
        self._advance(state)
        if not state["illegal"]:
            rows[2], rows[3] = state["move"], state["drawn"]
            if (width := int(state["width"])) != self._width:
                self._width, self._lanes = width, np.argsort(state["origin"][: state["count"]], kind="stable")
            self._pages.append(_Page(seat, decision, rows, self._lanes))
            self._reached = _moment(state)

    def select(self, lanes: Lanes | None = None) -> "Diary":
        """The diary of a block of these lanes, or of a copy."""
        twin = object.__new__(Diary)
        vars(twin).update(vars(self), _pages=list(self._pages))
        if lanes is not None:
            twin._pages.append(lanes)
            twin._width = len(lanes)
        return twin

    def read(self, state: Memory, lanes: Lanes) -> Iterator[tuple[list[int], list[tuple[int, str]]]]:
        """For each lane, the cards in the order they left the deck, and each move's seat and words."""
        self._follow(state)
        origins, pages = state["origin"][lanes], list[_Page]()
        for page in reversed(self._pages):
            if isinstance(page, _Page):
                rows = page.rows[:, origins if page.lanes is None else page.lanes[origins]]
                pages.insert(0, page._replace(rows=rows))
            else:
                origins = page[origins]
        noted = np.array([page.rows for page in pages], np.int8).reshape(len(pages), 4, len(lanes))
        decisions = np.array([page.decision for page in pages])
        for row, cards in enumerate(self._dealt[:, origins].T.tolist()):
            own = np.flatnonzero(noted[:, 0, row] == decisions).tolist()
            yield self._in_words(cards, [pages[place] for place in own], noted[own, 1:, row].tolist())

    def _in_words(
        self, cards: list[int], pages: list[_Page], noted: list[list[int]]
    ) -> tuple[list[int], list[tuple[int, str]]]:
        players = len(cards) // self._rules.hand_size
        hands, moves, held = [cards[seat:-1:players] for seat in range(players)], [], 0
        for (seat, decision, *_), (stock_size, move, drawn) in zip(pages, noted, strict=True):
            held = drawn if decision == DRAW else held
            words = self._game.move_words(self._rules, decision, move, [*hands[seat], held], stock_size)
            if words == "stock":
                cards.append(drawn)
            elif decision == PLACE and move < len(hands[seat]):
                hands[seat][move] = held
            if not self._game.verbs.get(words):  # A verb that lacks its slot is written with the next move.
                moves.append((seat, words))
        return cards, moves

    def seen(self, state: Memory, lanes: Lanes, views: View, legal: NDArray[Any]) -> Iterator[Seen]:
        """What the seat to move has seen in each of these lanes, which have those views and legal moves."""
        players, seat, decision = int(state["players"]), int(state["seat"]), int(state["decision"])
        standings = (
            state["standing"][:players, lanes].T.tolist() if state["in_match"] else [None] * len(lanes)
        )
        rounds = zip(self.read(state, lanes), one_by_one(views), legal, standings, strict=True)
        for (cards, moves), view, allowed, standing in rounds:
            story, numbers = tell_story(self._rules, players, seat, cards, moves), np.flatnonzero(allowed)
            yield Seen(view, numbers.tolist(), story, decision, standing, int(state["rounds_left"]))
