"""Many rounds in lockstep, stepped from Python, with the hidden cards open to read and to change."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.core.errors import InputError
from sim.core.moves import MOST_MOVES, NO_CARD, OVER
from sim.engine.dealing import SECOND_DECK
from sim.engine.driver import finisher
from sim.engine.state import DEAL_NAMES, DECK_ROWS, LONGEST_SCRIPT
from sim.engine.turns import next_leader
from sim.games.kernels import legal_kernel, legal_of, step_kernel, view_kernel, views_of
from sim.games.registry import game_of
from sim.jit.kernels import Kernel
from sim.jit.lanes import LANES, ROW
from sim.play.lineup import Lineup, kernels_of, refusal
from sim.play.round import Round, check_seed
from sim.rules import Rules
from sim.strategies.strategy import Player


@dataclass(frozen=True)
class Outcome:
    """How a block's rounds ended. Arrays are by lane, then by seat."""

    scores: NDArray[np.float64]
    costs: NDArray[np.int16]
    endings: NDArray[np.int8]
    """Positions in `sim.core.moves.ENDINGS`."""
    turns: NDArray[np.uint8]
    knockers: NDArray[np.int8]
    standing_after: NDArray[np.int16]
    """This and the next two mean something only in a match."""
    stays_in: NDArray[np.bool_]
    wins_match: NDArray[np.bool_]

    @classmethod
    def joined(cls, parts: Sequence["Outcome"]) -> "Outcome":
        """The lanes of several outcomes, one after another."""
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def edges(self, seat: int) -> NDArray[np.float64]:
        """The rivals' mean cost less this seat's."""
        own = self.costs[:, seat].astype(np.float64)
        return np.asarray((self.costs.sum(axis=1) - own) / (self.costs.shape[1] - 1) - own)


class OpenBlock:
    """Up to LANES rounds, dealt from a `seed`, all at the same turn and decision.

    `deals` is how many, or their numbers. `cards[lane]` leave the deck first, where NO_CARD leaves a card to
    the seed; a card that the stock does not hold gives another, so the caller must check them. `standing`
    (by seat, or by lane and seat) makes the rounds part of matches. Moves are numbers, such as STOCK.
    """

    def __init__(
        self,
        rules: Rules,
        players: int,
        seed: int,
        deals: int | ArrayLike,
        *,
        cards: ArrayLike | None = None,
        standing: ArrayLike | None = None,
        rounds_left: int = 0,
        number: int = 0,
        rotation: int = 0,
    ) -> None:
        self.rules, self.players, self.game = rules, rules.check_players(players), game_of(rules)
        numbers = np.arange(deals) if isinstance(deals, int) else np.asarray(deals, np.uint64)
        self.lanes = check_lanes(len(numbers))
        shared = self.game.numbers(rules, self.players, check_seed(seed)) | {"count": self.lanes}
        shared |= {"in_match": standing is not None, "rounds_left": rounds_left}
        state = self.state = self.game.state.all_lanes(shared | {"rotation": rotation})
        state["deal"][: self.lanes], state["round_number"] = numbers, number
        before = np.asarray(rules.starting_standing if standing is None else standing)
        self.row("standing")[:] = before
        if cards is not None:
            script = np.atleast_2d(cards)[:, :LONGEST_SCRIPT]
            state["scripted"] = script.shape[1]
            state["script"][: self.lanes, : script.shape[1]] = script
        step_kernel(self.game, "deal")(state)

    @staticmethod
    def kernels(rules: Rules, players: Sequence[Player] = ()) -> list[Kernel]:
        """All that blocks with these players may compile; see `sim.jit.kernels.prepare`."""
        game = game_of(rules)
        return [finisher(), legal_kernel(game), view_kernel(game), *kernels_of(game, players)]

    def row(self, name: str) -> NDArray[Any]:
        """One of the state's fields (see `sim.engine.state`), lanes first. It holds hidden cards too."""
        rows: NDArray[Any] = self.state[name][..., : self.lanes]
        rows = rows.transpose(-1, *range(rows.ndim - 1))  # as np.moveaxis would, but far sooner
        field = self.game.state.lane_fields()[name]
        rows = rows[:, : self.players] if field.by_seat else rows
        return rows[..., : self.game.state.length(field.used)] if field.used else rows

    @property
    def seat(self) -> int:
        return int(self.state["seat"])

    @property
    def turn(self) -> int:
        return int(self.state["turn"])

    @property
    def decision(self) -> int:
        """DRAW, PLACE or FLIP."""
        return int(self.state["decision"])

    @property
    def moving(self) -> NDArray[np.bool_]:
        """The lanes that have this decision to make."""
        return np.asarray(self.row("phase") == self.decision)

    @property
    def finished(self) -> NDArray[np.bool_]:
        return np.asarray(self.row("phase") == OVER)

    @property
    def over(self) -> bool:
        return bool(self.finished.all())

    def views(self) -> Any:
        """The view with an array in each field, with a row for each lane that is `moving`."""
        return views_of(self.game, self.state, np.flatnonzero(self.moving))

    def legal(self) -> NDArray[np.bool_]:
        return legal_of(self.game, self.state)

    def round(self, lane: int) -> Round:
        """One lane's position, without its history."""
        return Round.from_lane(self.rules, self.state, lane)

    def choose(self, player: Player, *, may_knock: bool = True) -> NDArray[np.int8]:
        """The player's move in each lane; it means nothing where a lane is not `moving`."""
        self.state["knocks_barred"] = not may_knock
        player = player.suited_to(self.game)
        player.kernel()(self.state, player.kernel_arguments())
        self.state["knocks_barred"] = False
        return self.row("move").copy()

    def choices(self, player: Player, tosses: int) -> NDArray[np.int8]:
        """By toss and lane, the player's move with so many independent coins. The first is its own."""
        player, state = player.suited_to(self.game), self.state
        kernel, arguments, chosen = player.kernel(), player.kernel_arguments(), self.row("move")
        moves, rotation = np.empty((tosses, self.lanes), np.int8), int(state["rotation"])
        for toss in range(tosses):
            state["rotation"] = rotation + toss  # It changes the coins and leaves the cards.
            kernel(state, arguments)
            moves[toss] = chosen
        state["rotation"] = rotation
        return moves

    def play(self, moves: ArrayLike | Player) -> NDArray[np.int8]:
        """Make and return these moves, or the player's, in the `moving` lanes: all of them or none."""
        player = moves if isinstance(moves, Player) else None
        self.row("move")[:] = (
            self.choose(moves) if isinstance(moves, Player) else np.clip(moves, -1, MOST_MOVES)
        )
        advance = step_kernel(self.game, "advance")
        advance(self.state)
        if self.state["illegal"]:
            raise refusal(self.rules, self.state, player)
        while not (self.moving.any() or self.over):
            advance(self.state)
        return self.row("move").copy()

    def stack_next(self, cards: ArrayLike) -> None:
        """Put a card of each lane's stock on top of it. NO_CARD leaves the draw to the seed."""
        dealt, state = self.row("dealt"), self.state
        length = max(int(state["scripted"]), int(dealt.max()) + 1)
        state["script"][: self.lanes, state["scripted"] : length] = NO_CARD
        state["script"][np.arange(self.lanes), dealt] = cards
        state["scripted"] = length

    def stock(self) -> NDArray[np.uint8]:
        """By lane and card, how many the stock holds: up to 2 with two decks."""
        rows = self.row("stock").T[:, None] >> np.arange(8, dtype=np.uint8)[:, None] & 1
        return np.asarray(rows.reshape(-1, SECOND_DECK, self.lanes).sum(axis=0, dtype=np.uint8).T)

    def suppose(
        self, hands: Any = None, *, scores: Any = None, drawn: Any = None, top: Any = None, stock: Any = None
    ) -> None:
        """Put other cards in the first lanes, or in all of them if only one lane's are given.

        `stock` has a bit for each card of one deck. `scores` are those of the `hands`, if the game keeps any.
        """
        if stock is not None:
            stock = np.asarray(stock, "<i8").view(np.uint8).reshape(-1, 8)[:, :DECK_ROWS]
        lanes = slice(len(hands) if hands is not None and len(hands) > 1 else None)
        given = [("hand", hands), (self.game.state.scored_from, scores), ("drawn", drawn), ("top", top)]
        for name, values in [*given, ("stock", stock)]:
            if values is not None:
                self.row(name)[lanes] = values

    def skip_turns(self, turns: int) -> None:
        """Count turns that left no trace, which must be a whole number for each player."""
        self.state["turn"] += turns

    def select(self, lanes: ArrayLike) -> "OpenBlock":
        """A new block of these lanes, which may repeat. Copies of a lane draw alike until `reseed`."""
        chosen, kind, source = np.asarray(lanes, np.intp), self.game.state, self.state
        twin = object.__new__(OpenBlock)
        vars(twin).update(vars(self), lanes=check_lanes(len(chosen)))
        sizes = dict.fromkeys(("count", "width", "live"), twin.lanes)
        state = twin.state = kind.all_lanes({name: source[name] for name in kind.number_names()} | sizes)
        for name, field in kind.lane_fields().items():
            part, whole = (
                one[name][: self.players] if field.by_seat else one[name] for one in (state, source)
            )
            part[..., : twin.lanes] = whole.take(chosen, axis=-1)
        state["phase"][twin.lanes :], state["origin"] = OVER, np.arange(ROW)
        for name in DEAL_NAMES:
            state[name][: twin.lanes] = source[name][chosen]
        state["script"][: twin.lanes, : source["scripted"]] = source["script"][chosen, : source["scripted"]]
        return twin

    def copy(self) -> "OpenBlock":
        return self.select(np.arange(self.lanes))

    def reseed(self, seed: int | Sequence[int], streams: ArrayLike | None = None) -> None:
        """Drop any script, and give the lanes a fresh stock order and coin flips.

        Lanes with the same number in `streams` share them. By default every lane has its own.
        """
        numbers = np.arange(self.lanes) if streams is None else np.asarray(streams)
        keys = np.random.PCG64(seed).random_raw(int(numbers.max()) + 1)[numbers]
        self.row("key_low")[:], self.row("key_high")[:] = keys & 0xFFFF_FFFF, keys >> 32
        self.state["scripted"] = 0

    def outcome(self) -> Outcome:
        """The showdown of every lane; those that are not `finished` are scored as they stand."""
        step_kernel(self.game, "showdown")(self.state)
        return self._read_outcome()

    def play_out(self, seats: Sequence[Player]) -> Outcome:
        """The outcome if these players, by seat, play on from here. The block itself stays as it is."""
        twin, lineup = self.copy(), Lineup(self.game, seats)
        lineup.job["entrant"][: self.players] = np.arange(self.players)
        finisher()(twin.state, lineup.job)
        if twin.state["illegal"]:
            raise refusal(self.rules, twin.state, seats[twin.seat])
        return twin._read_outcome()

    def _read_outcome(self) -> Outcome:
        order = np.argsort(self.row("origin"))  # playing out compacts the lanes
        names = ("cost", "ending", "turns", "knocker", "standing_after")
        scores = self.row("score")[order] * float(self.game.score_step)
        flags = (self.row(name)[order] != 0 for name in ("stays_in", "wins_match"))
        return Outcome(scores, *(self.row(name)[order] for name in names), *flags)


def next_seats(stays_in: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The seats, along the last axis, in their order for the next round of a match. Those out come last."""
    players = stays_in.shape[-1]
    staying = stays_in @ (1 << np.arange(players))
    leaders = np.zeros(1 << players, np.intp)
    for each in np.unique(staying).tolist():
        leaders[each] = next_leader(each, players)
    distance = (np.arange(players) - leaders[staying][..., None]) % players
    return np.argsort(np.where(stays_in, distance, players), axis=-1)


def check_lanes(lanes: int) -> int:
    if not 1 <= lanes <= LANES:
        raise InputError(f"A block has 1 to {LANES} lanes, not {lanes}.")
    return lanes
