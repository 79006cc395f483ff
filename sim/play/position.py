"""Where one round stands, with no memory of how it got there. It moves by the engine's steps, uncompiled."""

import copy
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

from sim.core.cards import card_name
from sim.core.errors import IllegalMove, InputError, quoted
from sim.core.moves import DRAW, ENDINGS, NO_CARD, NOBODY, OVER, PLACE, Move
from sim.engine.members import member_of
from sim.engine.state import State
from sim.engine.turns import next_leader
from sim.games.game import View
from sim.games.registry import game_of
from sim.jit.structs import Memory
from sim.play.log import HIDDEN, Event
from sim.play.notation import names_of, result_of
from sim.play.words import Phrase, phrase
from sim.rules import Rules


def check_seed(seed: int, name: str = "seed") -> int:
    if isinstance(seed, bool) or not hasattr(seed, "__index__") or not 0 <= seed < 2**64:
        raise InputError(f"A {name} is a whole number from 0 to {2**64 - 1}, not {quoted(seed)}.")
    return int(seed)


def check_standing(rules: Rules, players: int, standing: Sequence[int]) -> None:
    if len(standing) != players:
        raise InputError(f"Give lives or totals for each of the {players} players, not for {len(standing)}.")
    low, high = rules.standing_range
    if wrong := [value for value in standing if not low <= value <= high]:
        what = game_of(rules).standing_name.capitalize()
        raise InputError(f"{what} run from {low} to {high} under these rules, so {wrong[0]} cannot be.")


class Position:
    def __init__(self, rules: Rules, state: State) -> None:
        self.rules, self.players, self._game, self._state = rules, int(state.players), game_of(rules), state
        """The last view and its state. With a large layout one takes long to work out in plain Python."""

    @staticmethod
    def in_lane(rules: Rules, state: Memory, lane: int) -> "Position":
        return Position(rules, game_of(rules).state.lane_of(state, lane))

    def _hand(self, seat: int) -> list[int]:
        return [self._state.hand[seat, slot, 0] for slot in range(self.rules.hand_size)]

    @property
    def over(self) -> bool:
        return bool(self._state.phase[0] == OVER)

    @property
    def decision(self) -> int:
        """DRAW, PLACE or FLIP."""
        return self._state.decision

    @property
    def phase(self) -> str:
        """`draw`, `discard`, `swap`, `flip` or `over`."""
        return "over" if self.over else self._game.decisions[self.decision]

    @property
    def seat(self) -> int:
        """The seat to move."""
        return int(self._state.seat)

    @property
    def turns(self) -> int:
        """The turns begun so far."""
        return int(self._state.turns[0])

    @property
    def turn(self) -> int:
        """The one in play. It counts everyone's turns from 1, and is 0 during the opening flips."""
        return int(self._state.turn)

    @property
    def hands(self) -> list[list[str]]:
        """Every seat's cards, hidden ones too. A slot whose column has left has `x`."""
        return [names_of(self._hand(seat)) for seat in range(self.players)]

    @property
    def known(self) -> list[list[bool]]:
        """By seat and slot, whether the owner has seen the card."""
        seats, slots = range(self.players), range(self.rules.hand_size)
        return [[self._game.is_known(self._state, seat, slot) for slot in slots] for seat in seats]

    @property
    def drawn(self) -> str | None:
        """The card that the mover has drawn or taken and not yet placed."""
        return card_name(self._state.drawn[0]) if self._state.phase[0] == PLACE else None

    @property
    def taken(self) -> bool:
        """Whether `drawn` came from the pile."""
        return self.drawn is not None and bool(self._state.taken[0])

    @property
    def top(self) -> str | None:
        return None if self._state.top[0] == NO_CARD else card_name(self._state.top[0])

    @property
    def stock_size(self) -> int:
        return int(self._state.stock_size[0])

    @property
    def knocker(self) -> int | None:
        """The seat that knocked or went out."""
        return None if self._state.knocker[0] == NOBODY else int(self._state.knocker[0])

    def view(self) -> View:
        """What the seat to move knows."""
        return self._game.view(self._state)

    def member(self, bounds: Sequence[int]) -> int:
        """Which member of a mix the seat to move has drawn."""
        return member_of(self._state, bounds)

    def seen(self) -> Any:
        raise InputError("This position was not played from its deal, so it has no history.")

    def numbered_moves(self) -> dict[int, Move]:
        """The legal moves, by the numbers that strategies return. One may be only `begun` by its number."""
        if self.over:
            return {}
        state, game, now = self._state, self._game, self._game.moment(self._state)
        legal = [
            move for move in range(game.move_count) if game.is_legal(state, now, state.decision, move, 0)
        ]
        cards = [*self._hand(self.seat), state.drawn[0]]
        return {
            move: game.move_of(self.rules, state.decision, move, cards, self.stock_size) for move in legal
        }

    def begun(self, move: Move) -> Self | None:
        """For a flip that is a whole turn: a copy with the slot still to choose."""
        if not move.lacks_slot:
            return None
        twin = self.copy()
        twin.play(move)
        return twin

    def whole_moves(self) -> dict[Move, tuple[int, ...]]:
        """The legal moves, each with the numbers of its decisions."""
        moves: dict[Move, tuple[int, ...]] = {}
        for number, move in self.numbered_moves().items():
            rests = begun.whole_moves() if (begun := self.begun(move)) else {move: ()}
            moves |= {whole: (number, *rest) for whole, rest in rests.items()}
        return moves

    def legal_moves(self) -> list[Move]:
        return list(self.whole_moves())

    def play(self, move: str | int) -> None:
        """Make a move: the words of a record, or a number such as STOCK. A refused one changes nothing."""
        for number in self._numbers_of(move):
            after = self._state.copy()
            after.move[0] = number
            self._game.advance(after)
            self._note(number, after)
            self._state = after
            self._settle()

    def _numbers_of(self, move: object) -> Sequence[int]:
        legal = self.numbered_moves()
        if not isinstance(move, str):
            if isinstance(move, Integral) and not isinstance(move, bool) and int(move) in legal:
                return [int(move)]
            where = self.position() if legal else "The round is over."
            raise IllegalMove(f"Move {move!s:.60} is not legal. {where}")
        if numbers := [number for number, words in legal.items() if words == move]:
            return numbers
        whole: dict[Any, tuple[int, ...]] = self.whole_moves()
        if move not in whole:
            allowed = f"Seat {self.seat} may play: {', '.join(whole)}." if whole else "The round is over."
            raise IllegalMove(f"{quoted(move)} is not legal here. {allowed}")
        return whole[move]

    def _note(self, number: int, after: State) -> None:
        """Called with each move and the state that it leads to, in time to refuse it."""

    def _settle(self) -> None:
        """Pass over the decisions that other lanes of a block would have had."""
        state = self._state
        while state.phase[0] not in (state.decision, OVER):
            self._game.advance(state)
        if self.over:
            self._game.showdown(state)

    def ends_round(self, move: Move) -> bool:
        """Whether a move knocks or goes out, if only by the flip that has to follow it."""
        if self.knocker is not None or move.verb in ("stock", "take"):
            return False
        after = self.copy()
        after.play(move)
        if after.phase == "flip" and len(forced := after.legal_moves()) == 1:
            after.play(forced[0])
        return after.knocker == self.seat

    def words_for(self, move: Move) -> Phrase:
        """A move of the seat to move, with the cards that it concerns as far as that seat knows them."""
        state, seat, slot = self._state, self.seat, move.slot
        held = state.drawn[0] if self.decision == PLACE else HIDDEN
        card = state.top[0] if move.verb == "take" else held
        thrown = held if move.card is None else move.card
        if slot is not None:
            thrown = state.hand[seat, slot, 0] if self._game.is_known(state, seat, slot) else HIDDEN
        reshuffled = self.decision == DRAW and not self.stock_size
        event = Event(seat, self.decision, move.verb, slot, card, thrown=thrown, reshuffled=reshuffled)
        return phrase(event, knocked=self.knocker is not None)

    def result(self) -> dict[str, Any]:
        """A record's `result`. Before the end it has the hands' scores as they stand, and no ending."""
        state, seats = self._state, range(self.players)
        if not self.over:
            scores = [self.rules.score(self._hand(seat)) for seat in seats]
            return result_of(self.rules, scores, [0] * self.players, None, self.turns)
        scores = [state.score[seat, 0] * self._game.score_step for seat in seats]
        return result_of(self.rules, scores, self.costs, ENDINGS[state.ending[0]], self.turns)

    @property
    def costs(self) -> list[int]:
        """By seat, the lives lost or the points scored, once the round is over."""
        return [int(self._state.cost[seat, 0]) for seat in range(self.players)]

    def match_after(self) -> list[tuple[int, bool, bool]]:
        """By seat, once a round of a match is over: the standing, who stays in, and who has won."""
        state = self._state
        return [
            (state.standing_after[seat, 0], bool(state.stays_in[seat, 0]), bool(state.wins_match[seat, 0]))
            for seat in range(self.players)
        ]

    def next_seats(self) -> list[int]:
        """The seats of those who play the match's next round, in its order. It is empty if there is none."""
        _, stays_in, wins = zip(*self.match_after(), strict=True)
        if not self.over or any(wins):
            return []
        staying = [seat for seat in range(self.players) if stays_in[seat]]
        leader = self.knocker if self.rules.finisher_leads else None
        if leader is None:
            leader = staying.index(next_leader(sum(1 << seat for seat in staying), self.players))
        return staying[leader:] + staying[:leader]

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._state = self._state.copy()
        return twin

    def position(self) -> str:
        """Where the mover stands, for a message."""
        cards = zip(self.hands[self.seat], self.known[self.seat], strict=True)
        hand = " ".join(card if seen else "??" for card, seen in cards)
        drawn = f", has {'taken' if self.taken else 'drawn'} {self.drawn}" if self.drawn else ""
        top = "" if self.taken else f", the top discard is {self.top}"
        legal = ", ".join(f"{words} ({number})" for number, words in self.numbered_moves().items())
        return f"On turn {self.turn} seat {self.seat} holds {hand}{drawn}{top}. Legal: {legal}."
