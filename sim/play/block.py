"""The public block: a batched environment that shows each seat only what it may know."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.core.errors import IllegalMove, InputError, quoted
from sim.formats.parsing import whole_number
from sim.games.game import View
from sim.games.kernels import view_numbers
from sim.jit.lanes import LANES
from sim.play.move_scores import scores_in_block
from sim.play.open_block import OpenBlock, edges_of
from sim.play.position import check_standing
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.roster import StrategySpec, find_strategy
from sim.strategies.strategy import Player, Strategy
from sim.strategies.users.views import feature_fields


class BlockOutcome:
    """By round and seat, the hands' final `scores` and the `costs`: the lives lost or the points scored.

    Rounds that started from a standing also have `standing_after`, `stays_in` (who plays a next round, unless
    somebody has won) and `wins_match`. For other rounds these are None.
    """

    def __init__(self, shown_down: OpenBlock) -> None:
        scores, costs = shown_down.by_origin("score", "cost")
        self.scores = scores * float(shown_down.game.score_step)
        self.costs = costs.astype(np.int64)  # so that a user's squares and products cannot overflow
        self.standing_after = self.stays_in = self.wins_match = None
        if shown_down.state["in_match"]:
            after, stays_in, wins = shown_down.by_origin("standing_after", "stays_in", "wins_match")
            self.standing_after, self.stays_in, self.wins_match = (
                after.astype(np.int64),
                stays_in != 0,
                wins != 0,
            )

    def edges(self, seat: int) -> NDArray[np.float64]:
        """For each round, the rivals' mean cost less this seat's."""
        return edges_of(self.costs, whole_number(seat, "The seat", 0, self.costs.shape[1] - 1))

    def __repr__(self) -> str:
        means = ", ".join(f"{mean:.3f}" for mean in self.costs.mean(axis=0))
        return f"<Outcome of {len(self.costs):,} rounds, with mean costs by seat of {means}>"


def _checked_standing(rules: Rules, players: int, deals: int, standing: ArrayLike) -> NDArray[np.integer]:
    try:
        given = np.asarray(standing)
    except ValueError:
        raise InputError(
            f"Every row of a standing needs a number for each seat: {quoted(standing)}."
        ) from None
    if given.dtype.kind not in "iu":
        raise InputError(f"Lives and totals are whole numbers, not {quoted(standing)}.")
    if given.shape not in ((), (players,), (deals, players)):
        raise InputError(
            f"Give lives or totals for each of the {players} seats, or a row of them for each of the "
            f"{deals:,} deals, not an array of shape {given.shape}."
        )
    rows = np.broadcast_to(given, (deals, players))
    for extremes in rows.min(axis=0), rows.max(axis=0):
        check_standing(rules, players, extremes.tolist())
    return rows


def _checked_rounds_left(rules: Rules, rounds_left: int, in_match: bool) -> int:
    if rounds_left and (rules.target or not rules.rounds_in_match):
        raise InputError(f"A match of {rules} has no fixed number of rounds, so leave rounds_left out.")
    if rounds_left and not in_match:
        raise InputError("rounds_left is for rounds of a match. Give their standing too.")
    return whole_number(rounds_left, "rounds_left", 0, rules.rounds_after(0))


class Block:
    """The first `deals` rounds of a `seed`, up to 2,048, which are all at the same seat and decision.

    A round that is over, or has no such decision, sits it out. Views, features, masks and moves have a row
    for each round that is `moving`, in order.

    A `standing` makes them rounds of matches. It has the lives or totals by seat, or a row of those for each
    deal. `rounds_left` is how many follow this one in a match of fixed length.
    """

    def __init__(
        self,
        rules: RulesSpec,
        players: int = 2,
        *,
        seed: int,
        deals: int = LANES,
        standing: ArrayLike | None = None,
        rounds_left: int = 0,
    ) -> None:
        rules, count = load_rules(rules), whole_number(deals, "The number of deals in a block", 1, LANES)
        if standing is not None:
            standing = _checked_standing(rules, rules.check_players(players), count, standing)
        rounds_left = _checked_rounds_left(rules, rounds_left, standing is not None)
        self._hold(OpenBlock(rules, players, seed, count, standing=standing, rounds_left=rounds_left), {})

    @staticmethod
    def _around(block: OpenBlock) -> "Block":
        return object.__new__(Block)._hold(block, {})

    def _hold(self, block: OpenBlock, found: dict[object, tuple[StrategySpec, Player]]) -> "Block":
        self._block, self._found, self._lanes = block, found, np.flatnonzero(block.moving)
        self._played_out: BlockOutcome | None = None
        return self

    @property
    def seat(self) -> int:
        """The seat to move."""
        return self._block.seat

    @property
    def decision(self) -> str:
        """`draw`, `discard`, `swap`, `flip` or `over`."""
        return "over" if self.over else self._block.game.decisions[self._block.decision]

    @property
    def moving(self) -> NDArray[np.bool_]:
        """For each round, whether it has this decision to make."""
        return np.asarray(self._block.by_origin("phase")[0] == self._block.decision)

    @property
    def over(self) -> bool:
        """Whether every round is. Until then some round is `moving`."""
        return not len(self._lanes)

    def views(self) -> View:
        """What the seat to move knows, as a view with an array in each field."""
        return self._block.views()

    def features(self, *, every_field: bool = False) -> NDArray[np.float32]:
        """`sim.features` of the views, but sooner."""
        game = self._block.game
        return view_numbers(game, self._block.state, feature_fields(game.sample_view, every_field))

    def legal(self) -> NDArray[np.bool_]:
        """By row and move's number, whether it is allowed."""
        return np.ascontiguousarray(self._block.legal().T.take(self._lanes, axis=1).T)  # turns only these

    def move_scores(self, policy: StrategySpec = "expert") -> NDArray[np.float64]:
        """By row and move's number, a policy's score, or -inf where the move is not legal.

        The policy makes the move with the highest.
        """
        return scores_in_block(self._player(policy), self._block)

    def play(self, moves: ArrayLike | StrategySpec) -> NDArray[np.int64]:
        """Make a move for each row, one move in all, or a strategy's moves. Returns those made.

        If any is not legal, none is made.
        """
        if self.over:
            raise IllegalMove("Every round of this block is over. Its outcome() says how they ended.")
        if isinstance(moves, str | Strategy | Player) or callable(moves):
            made = self._block.play(self._player(moves))
        else:
            made = self._make(moves)
        self._block.compact()
        self._played_out = None
        lanes, self._lanes = self._lanes, self._block.moving.nonzero()[0]
        return made[lanes].astype(np.int64)

    def _make(self, moves: Any) -> NDArray[np.int8]:
        try:
            rows, given = len(self._lanes), np.asarray(moves)
        except ValueError:
            raise InputError(f"Give the moves as a flat list or array, not {quoted(moves)}.") from None
        if given.dtype.kind not in "iu":
            raise InputError(f"Moves are whole numbers, such as sim.STOCK or a slot, not {quoted(moves)}.")
        if given.shape not in ((), (rows,)):
            raise InputError(
                f"Give one move, or one for each of the {rows:,} rounds that are moving, "
                f"not an array of shape {given.shape}."
            )
        by_lane, move_count = np.zeros(self._block.lanes, np.int8), self._block.game.move_count
        by_lane[self._lanes] = np.minimum(given.astype(np.uint64), move_count)  # -1 becomes huge
        with suppress(IllegalMove):
            return self._block.play(by_lane)
        given = np.broadcast_to(given, rows)
        row = int((self.legal() & (given[:, None] == np.arange(move_count))).any(axis=1).argmin())
        position = self._block.position(self._lanes[row]).position()
        raise IllegalMove(f"Move {given[row]} in row {row} is not legal, so no move was made. {position}")

    def _player(self, spec: StrategySpec) -> Player:
        """Found once for a block and its copies, as finding it may run a file."""
        key = spec if isinstance(spec, str) else id(spec)
        if key not in self._found:
            if isinstance(spec, str) and spec.partition(" ")[0] in self._block.game.verbs:
                raise InputError(f"A block takes moves as numbers, such as sim.STOCK, not {quoted(spec)}.")
            self._found[key] = spec, find_strategy(self._block.rules, spec, self._block.players)
        return self._found[key][1]

    def copy(self) -> "Block":
        """The same rounds, with the same cards to come."""
        return object.__new__(Block)._hold(self._block.copy(), self._found)

    def __copy__(self) -> "Block":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Block":
        return self.copy()

    def play_out(self, players: StrategySpec | Sequence[StrategySpec]) -> BlockOutcome:
        """The outcome if a strategy for each seat, or one for all, plays on. The block does not move."""
        seats = self._block.players
        specs: list[Any] = list(players) if isinstance(players, list | tuple) else [players] * seats
        if len(specs) != seats:
            raise InputError(f"Give one strategy, or one for each of the {seats} seats, not {len(specs)}.")
        self._played_out = BlockOutcome(self._block.played_out([self._player(spec) for spec in specs]))
        return self._played_out

    def outcome(self) -> BlockOutcome:
        """How the rounds ended, once all are over or have been played out from here."""
        if self.over:
            return BlockOutcome(self._block.shown_down())
        if self._played_out is None:
            left = (~self._block.finished).sum()
            raise InputError(f"{left:,} rounds are not over. Play on until `over`, or call play_out().")
        return self._played_out

    def __repr__(self) -> str:
        block = self._block
        stage = "over" if self.over else f"seat {self.seat} to {self.decision} in {len(self._lanes):,}"
        return f"<Block of {block.lanes:,} rounds of {block.rules}: {stage}>"
