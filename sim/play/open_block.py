"""Many rounds in lockstep, stepped from Python, with the hidden cards open to read and to change."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.core.cards import JOKER
from sim.core.errors import InputError
from sim.core.moves import DRAW, EMPTY, NO_CARD, NOBODY, OVER
from sim.engine.compaction import compact_if_sparse
from sim.engine.driver import finisher
from sim.engine.members import BY_HAND
from sim.engine.state import DEAL_NAMES, DECK_ROWS, LONGEST_SCRIPT, State
from sim.engine.turns import next_leader
from sim.games.kernels import legal_kernel, legal_of, step_kernel, view_kernel, view_numbers, views_from
from sim.games.registry import game_of
from sim.games.rule_numbers import packed
from sim.jit.kernels import Kernel
from sim.jit.lanes import LANES, ROW
from sim.play.block_logs import BlockLogs
from sim.play.lineup import Lineup, bind, kernels_of, refusal
from sim.play.position import Position, check_seed
from sim.rules import Rules
from sim.strategies.mixes.choosing import drawing_blend, mix_kernel, tossed_moves
from sim.strategies.mixes.mix import MixPlayer
from sim.strategies.strategy import Player

# A block's arrays take a megabyte or two each. glibc hands so much back to the system at each free, and to
# fault it in again takes longer than to play. Once it has freed a larger piece, it keeps that much.
np.empty(16_000_000, np.uint8)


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
        return edges_of(self.costs, seat)


def edges_of(costs: NDArray[Any], seat: int) -> NDArray[np.float64]:
    own = costs[:, seat].astype(np.float64)
    return np.asarray(sum(costs.T, -own) / (costs.shape[1] - 1) - own)  # far sooner than along a short axis


def _compaction() -> Any:
    def compact(state: State) -> None:
        compact_if_sparse(state)

    return compact


@cache
def compactor() -> Kernel:
    return Kernel("the engine", [State], _compaction)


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
        shared |= {"in_match": standing is not None}
        state = self.state = self.game.state.all_lanes(shared | {"rotation": rotation})
        state["deal"][: self.lanes], state["round_number"] = numbers, number
        state["rounds_left"] = rules.rounds_after(number) if rules.target else rounds_left
        before = np.asarray(rules.starting_standing if standing is None else standing)
        self.row("standing")[:] = before
        if cards is not None:
            script = np.atleast_2d(cards)[:, :LONGEST_SCRIPT]
            state["scripted"] = script.shape[1]
            state["script"][: self.lanes, : script.shape[1]] = script
        step_kernel(self.game, "deal")(state)
        self.logs = BlockLogs(rules)

    @staticmethod
    def kernels(rules: Rules, seats: Sequence[Player] = (), *, views: bool = True) -> list[Kernel]:
        """All that blocks may compile with these players, seat by seat; see `sim.jit.kernels.prepare`."""
        game = game_of(rules)
        return [finisher(), legal_kernel(game), *[view_kernel(game)] * views, *kernels_of(game, seats)]

    def row(self, name: str) -> NDArray[Any]:
        """One of the state's fields (see `sim.engine.state`), lanes first. It holds hidden cards too."""
        rows: NDArray[Any] = self.state[name][..., : self.lanes]
        rows = rows.transpose(-1, *range(rows.ndim - 1))  # as np.moveaxis would, but far sooner
        return rows[:, : self.players] if self.game.state.lane_fields()[name].by_seat else rows

    @property
    def cards_gone(self) -> NDArray[np.int64]:
        """By lane, how many have left the deck."""
        return np.asarray(self.row("draws") + self.state["cards_dealt"], np.int64)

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
        moving: NDArray[np.bool_] = self.state["phase"][: self.lanes] == int(self.state["decision"])
        return moving

    @property
    def finished(self) -> NDArray[np.bool_]:
        return np.asarray(self.state["phase"][: self.lanes] == OVER)

    @property
    def over(self) -> bool:
        return bool(self.finished.all())

    def views(self) -> Any:
        """The view with an array in each field, with a row for each lane that is `moving`."""
        return views_from(self.game, view_numbers(self.game, self.state))

    def legal(self) -> NDArray[np.bool_]:
        return legal_of(self.game, self.state)

    def position(self, lane: int) -> Position:
        return Position.in_lane(self.rules, self.state, lane)

    def members(self, seat: int, player: Player) -> NDArray[np.uint8]:
        """By lane, which of `player.members` plays this seat: the row itself, to read or to overwrite.

        The seed draws them at first. From this call on, any mix that plays the seat obeys the row.
        """
        state, mover = self.state, self.seat
        state["seat"] = seat
        mix_kernel()(state, drawing_blend(player.bounds if isinstance(player, MixPlayer) else []))
        state["seat"], state["drawn_for"][seat] = mover, BY_HAND
        return self.row("member")[:, seat]

    def choose(self, player: Player, *, may_knock: bool = True) -> NDArray[np.int8]:
        """The player's move in each lane; it means nothing where a lane is not `moving`."""
        self.state["knocks_barred"] = not may_knock
        bound = bind(player.suited_to(self.game, self.players), self.logs)
        bound.kernel(self.state, bound.arguments)
        self.state["knocks_barred"] = False
        return self.row("move").copy()

    def choices(self, player: Player, tosses: int) -> NDArray[np.int8]:
        """By toss and lane, the player's move with so many independent coins. The first is its own."""
        player, state = player.suited_to(self.game, self.players), self.state
        bound, chosen = bind(player, self.logs), self.row("move")
        if isinstance(player, MixPlayer):
            return tossed_moves(bound, state, tosses)[:, : self.lanes].copy()
        moves, rotation = np.empty((tosses, self.lanes), np.int8), int(state["rotation"])
        for toss in range(tosses):
            state["rotation"] = rotation + toss  # It changes the coins and leaves the cards.
            bound.kernel(state, bound.arguments)
            moves[toss] = chosen
        state["rotation"] = rotation
        return moves

    def play(self, moves: ArrayLike | Player) -> NDArray[np.int8]:
        """Make and return these moves, or the player's, in the `moving` lanes: all of them or none."""
        state = self.state
        row: NDArray[np.int8] = state["move"][: self.lanes]
        player = moves if isinstance(moves, Player) else None
        if isinstance(moves, Player):
            self.choose(moves)
        elif isinstance(moves, int):
            row.fill(min(max(moves, -1), self.game.move_count))
        else:
            row[:] = np.minimum(np.maximum(moves, -1), self.game.move_count)
        self.logs.advance(state)
        if state["illegal"]:
            state["illegal"] = 0
            raise refusal(self.rules, state, player)
        while state["live"] and not np.count_nonzero(self.moving):
            self.logs.advance(state)
        return row.copy()

    def compact(self) -> None:
        """Between turns, move the rounds still in play to the first lanes, in order, if few are left.

        From then on a lane's `origin` says which round it holds, and lanes cannot be selected.
        """
        if self.decision == DRAW:
            compactor()(self.state)

    def stack_next(self, cards: ArrayLike) -> None:
        """Put a card of each lane's stock on top of it. NO_CARD leaves the draw to the seed."""
        dealt, state = self.cards_gone, self.state
        length = max(int(state["scripted"]), int(dealt.max()) + 1)
        state["script"][: self.lanes, state["scripted"] : length] = NO_CARD
        state["script"][np.arange(self.lanes), dealt] = cards
        state["scripted"] = length

    def exchange(self, lanes: NDArray[np.intp], given: NDArray[np.int8], wanted: NDArray[np.int8]) -> Any:
        """Put the `given` cards in these lanes' stocks, and take out and return the `wanted` ones.

        Both are by card and lane. The stocks must then hold those wanted, where any joker serves for another.
        """
        stock, second = self.state["stock"].ravel(), DECK_ROWS * ROW * (self.rules.decks > 1)

        def move(cards: NDArray[np.int8], out: bool) -> None:
            places, bits = (cards >> 3) * np.intp(ROW) + lanes, (1 << (cards & 7)).view(np.uint8)
            if second:
                places += second * ((stock[places] & bits != 0) != out)
            stock[places] ^= bits

        for cards in given:
            move(cards, out=False)
        taken = wanted.copy()
        for cards in taken:
            if len(jokers := np.flatnonzero(cards >= JOKER)):
                held = stock[JOKER // 8 * ROW + lanes[jokers]] >> JOKER % 8
                cards[jokers] = JOKER + np.bitwise_count((held & -held) - 1)
            move(cards, out=True)
        return taken

    def play_by(self, rules: Rules) -> None:
        """Change the options that the steps heed, for some that this state has room for."""
        self.state["rule_numbers"] = packed(rules)

    def empty_slots(self, slots: NDArray[np.bool_]) -> None:
        """Take the face-up cards of these slots, by seat, off the table."""
        for name in ("hand", "known") if slots.any() else ():
            self.row(name)[:, slots] = EMPTY

    def skip_turns(self, turns: int) -> None:
        """Count turns that left no trace, which must be a whole number for each player."""
        self.state["turn"] += turns

    def select(self, lanes: ArrayLike, donors: tuple[int, NDArray[np.intp]] | None = None) -> "OpenBlock":
        """A new block of these lanes, which may repeat. Copies of a lane draw alike until `reseed`.

        `donors` names a seat that comes from other lanes, between turns. Its cards must be free to be had.
        """
        chosen, kind, source = np.asarray(lanes, np.intp), self.game.state, self.state
        twin = object.__new__(OpenBlock)
        vars(twin).update(vars(self), lanes=check_lanes(len(chosen)), logs=self.logs.select(chosen, donors))
        sizes = dict.fromkeys(("count", "width", "live"), twin.lanes)
        state = twin.state = kind.all_lanes({name: source[name] for name in kind.number_names()} | sizes)
        for name, field in kind.lane_fields().items():
            part, whole = (
                one[name][: self.players] if field.by_seat else one[name] for one in (state, source)
            )
            part[..., : twin.lanes] = whole.take(chosen, axis=-1)
            if donors and field.by_seat and field.carried:
                part[donors[0], ..., : twin.lanes] = whole[donors[0]].take(donors[1], axis=-1)
        if donors:
            hand, before = twin.row("hand")[:, donors[0]].T, self.row("hand")[:, donors[0]].T
            hand[:] = twin.exchange(np.arange(twin.lanes), before.take(chosen, axis=1), hand)
        state["phase"][twin.lanes :], state["origin"] = OVER, np.arange(ROW)
        for name in DEAL_NAMES:
            state[name][: twin.lanes] = source[name][chosen]
        state["script"][: twin.lanes, : source["scripted"]] = source["script"][chosen, : source["scripted"]]
        return twin

    def copy(self) -> "OpenBlock":
        twin = object.__new__(OpenBlock)
        vars(twin).update(vars(self), state=self.game.state.allocate(), logs=self.logs.select())
        # The script is half of the state, and mostly unused.
        kind, start = self.state.dtype.fields["script"][:2]  # type: ignore[index]
        source, target = (one.reshape(1).view(np.uint8) for one in (self.state, twin.state))
        end = start if self.state["scripted"] else start + kind.itemsize
        target[:start], target[end:] = source[:start], source[end:]
        return twin

    def reseed(self, seed: int | Sequence[int], streams: ArrayLike | None = None) -> None:
        """Drop any script, and give the lanes a fresh stock order and coin flips.

        Lanes with the same number in `streams` share them. By default every lane has its own. A mix keeps
        the members that it has drawn, and any that it has yet to draw are fresh too.
        """
        numbers = np.arange(self.lanes) if streams is None else np.asarray(streams)
        keys = np.random.PCG64(seed).random_raw(int(numbers.max()) + 1)[numbers]
        self.row("key_low")[:], self.row("key_high")[:] = keys & 0xFFFF_FFFF, keys >> 32
        self.state["scripted"], self.state["deal"][self.row("origin")] = 0, keys

    def outcome(self) -> Outcome:
        """The showdown of every lane; those that are not `finished` are scored as they stand."""
        return self.shown_down()._read_outcome()

    def shown_down(self) -> "OpenBlock":
        step_kernel(self.game, "showdown")(self.state)
        return self

    def play_out(self, seats: Sequence[Player]) -> Outcome:
        """The outcome if these players, by seat, play on from here. The block itself stays as it is."""
        return self.played_out(seats)._read_outcome()

    def played_out(self, seats: Sequence[Player]) -> "OpenBlock":
        """A copy after its showdown. Playing out compacts the lanes, so read it `by_origin`."""
        twin = self.copy()
        lineup = Lineup(self.game, seats, twin.logs)
        lineup.job["entrant"][: self.players] = np.arange(self.players)
        finisher()(twin.state, lineup.job)
        lineup.check(self.rules, twin.state)
        return twin

    def by_origin(self, *names: str) -> list[NDArray[Any]]:
        """Copies of these rows, with the lanes as they were dealt."""
        order = np.empty(self.lanes, np.intp)
        order[self.row("origin")] = np.arange(self.lanes)
        return [self.row(name).take(order, axis=0) for name in names]

    def _read_outcome(self) -> Outcome:
        names = ("score", "cost", "ending", "turns", "knocker", "standing_after", "stays_in", "wins_match")
        scores, costs, endings, turns, knockers, after, stays_in, wins = self.by_origin(*names)
        scores = scores * float(self.game.score_step)
        return Outcome(scores, costs, endings, turns, knockers, after, stays_in != 0, wins != 0)


def next_seats(stays_in: NDArray[np.bool_], finishers: ArrayLike) -> NDArray[np.intp]:
    """The seats, along the last axis, in their order for the next round of a match. Those out come last.

    `finishers` have earned the lead. Where one is NOBODY, it passes to the left.
    """
    players = stays_in.shape[-1]
    staying = stays_in @ (1 << np.arange(players))
    leaders = np.zeros(1 << players, np.intp)
    for each in np.unique(staying).tolist():
        leaders[each] = next_leader(each, players)
    leading = np.where(np.equal(finishers, NOBODY), leaders[staying], finishers)
    distance = (np.arange(players) - leading[..., None]) % players
    return np.argsort(np.where(stays_in, distance, players), axis=-1)


def check_lanes(lanes: int) -> int:
    if not 1 <= lanes <= LANES:
        raise InputError(f"A block has 1 to {LANES} lanes, not {lanes}.")
    return lanes
