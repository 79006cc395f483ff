"""One round, played a move at a time through the engine's own steps. It never waits for a compile."""

import copy
import random
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any

from sim.core.cards import JOKER, card_name, check_cards, parse_cards
from sim.core.errors import IllegalMove, InputError, quoted
from sim.core.moves import DRAW, ENDINGS, MOST_MOVES, NO_CARD, NOBODY, OVER, PLACE, TAKE
from sim.engine.dealing import restock, stock_of
from sim.engine.members import member_of
from sim.engine.state import LONGEST_SCRIPT, State
from sim.games.game import View
from sim.games.registry import game_of
from sim.jit.structs import Memory
from sim.play.notation import record_of, result_of
from sim.play.pictures import round_html
from sim.play.seen import Seen
from sim.play.story import story_of
from sim.rules import Rules, RulesSpec, load_rules


def score(rules: RulesSpec, cards: str | Iterable[str]) -> float:
    """What a Scat hand or a Golf layout scores. It is an int but for Scat's 30.5."""
    rules = load_rules(rules)
    hand = check_cards(parse_cards(cards), rules.jokers, rules.decks)
    if len(hand) != rules.hand_size:
        raise InputError(f"A hand in {rules.preset} has {rules.hand_size} cards, not {len(hand)}.")
    return rules.score(hand)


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


class Round:
    """A round in progress.

    `cards` leave the deck first, in order, and then those of deal number `deal` of the `seed`. Within a
    match, `standing` has each seat's lives or total, `number` counts its rounds from 0, and `rounds_left`
    is how many follow this one in Golf. `first_seats` are those that these players had in its first round.
    """

    def __init__(
        self,
        rules: RulesSpec,
        players: int = 2,
        *,
        cards: str | Iterable[str] | None = None,
        seed: int | None = None,
        deal: int = 0,
        standing: Sequence[int] | None = None,
        rounds_left: int = 0,
        number: int = 0,
        first_seats: Sequence[int] = (),
    ) -> None:
        self.rules = load_rules(rules)
        self.players = self.rules.check_players(players)
        self.standing = None if standing is None else list(standing)
        self.rounds_left = rounds_left
        self.moves: list[str] = []
        self.movers: list[int] = []
        self._game = game_of(self.rules)
        if seed is None and cards is None:
            raise InputError(
                f'A round needs a seed or its cards. Try Round("{self.rules.preset}", seed=1), '
                "or give cards= in the order of the deal."
            )
        self._seeded, self._has_history = seed is not None, True
        self._script = parse_cards(cards or [])[:LONGEST_SCRIPT]
        dealt = self.players * self.rules.hand_size + 1
        # Until a reshuffle no card can come twice.
        check_cards(self._script[: self.rules.deck_size], self.rules.jokers, self.rules.decks)
        if not self._seeded and len(self._script) < dealt:
            raise InputError(f"The deal needs {dealt} cards, but only {len(self._script)} are given.")

        numbers = self._game.numbers(self.rules, self.players, check_seed(seed or 0))
        numbers |= {"in_match": standing is not None, "rounds_left": rounds_left}
        if first_seats:
            numbers["to_first_seat"] = [first - seat for seat, first in enumerate(first_seats)]
        state = self._state = self._game.state(numbers | {"scripted": len(self._script)})
        state.deal[0], state.round_number[0] = check_seed(deal, "deal's number"), number
        for position, card in enumerate(self._script):
            state.script[0, position] = card
        if standing is not None:
            check_standing(self.rules, self.players, standing)
        for seat in range(self.players):
            state.standing[seat, 0] = self.standing[seat] if self.standing else self.rules.starting_standing
        self._game.deal(state)
        by_slot = zip(*map(self._hand, range(self.players)), strict=True)
        self._cards = [*(card for cards in by_slot for card in cards), state.top[0]]
        self._pile = [state.top[0]]
        self._settle()

    def _hand(self, seat: int) -> list[int]:
        return [self._state.hand[seat, slot, 0] for slot in range(self.rules.hand_size)]

    def _by_slot(self, test: Callable[[State, int, int], bool]) -> list[list[bool]]:
        slots = range(self.rules.hand_size)
        return [[test(self._state, seat, slot) for slot in slots] for seat in range(self.players)]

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
    def cards(self) -> list[str]:
        """The cards that have left the deck, in order."""
        return [card_name(card) for card in self._cards]

    @property
    def hands(self) -> list[list[str]]:
        """Every seat's cards, hidden ones too."""
        return [list(map(card_name, self._hand(seat))) for seat in range(self.players)]

    @property
    def known(self) -> list[list[bool]]:
        """By seat and slot, whether the owner has seen the card."""
        return self._by_slot(self._game.is_known)

    @property
    def shown(self) -> list[list[bool]]:
        """By seat and slot, whether everyone has seen the card: it is face up or came from the pile."""
        return self._by_slot(self._game.is_shown)

    @property
    def drawn(self) -> str | None:
        """The card that the mover has drawn or taken and not yet placed."""
        return card_name(self._state.drawn[0]) if self._state.phase[0] == PLACE else None

    @property
    def taken(self) -> bool:
        """Whether `drawn` came from the pile."""
        return self.drawn is not None and bool(self._state.taken[0])

    @property
    def pile(self) -> list[str]:
        """The discards, the top one last."""
        return [card_name(card) for card in self._pile]

    @property
    def top(self) -> str | None:
        return card_name(self._pile[-1]) if self._pile else None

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

    def seen(self) -> Seen:
        """All that the seat to move may know, and nothing that leads back to this round."""
        if self.over:
            raise InputError("The round is over, so no seat is to move.")
        if not self._has_history:
            raise InputError("This position was not played from its deal, so it has no history.")
        legal = list(self.numbered_moves())
        return Seen(self.view(), legal, story_of(self), self.decision, self.standing, self.rounds_left)

    def numbered_moves(self) -> dict[int, str]:
        """The legal moves, by the numbers that strategies return. One may be only `begun` by its number."""
        if self.over:
            return {}
        state, now = self._state, self._game.moment(self._state)
        legal = [
            move for move in range(MOST_MOVES) if self._game.is_legal(state, now, state.decision, move, 0)
        ]
        hand = [*self._hand(self.seat), state.drawn[0]]
        return {
            move: self._game.move_words(self.rules, state.decision, move, hand, self.stock_size)
            for move in legal
        }

    def begun(self, move: str) -> "Round | None":
        """For a verb that lacks its slot, such as `flip` as a whole turn: a copy with the slot to choose."""
        if not self._game.verbs.get(move):
            return None
        twin = self.copy()
        twin.play(move)
        return twin

    def legal_moves(self) -> list[str]:
        moves = []
        for move in self.numbered_moves().values():
            begun = self.begun(move)
            moves += begun.legal_moves() if begun else [move]
        return moves

    def _words_for(self, move: object) -> str:
        legal = self.numbered_moves()
        if isinstance(move, Integral) and not isinstance(move, bool) and int(move) in legal:
            return legal[int(move)]
        raise IllegalMove(
            f"Move {move!s:.60} is not legal. {self.position() if legal else 'The round is over.'}"
        )

    def play(self, move: str | int) -> None:
        """Make a move: the words of a record, or a number such as STOCK. A refused one changes nothing."""
        if not isinstance(move, str):
            move = self._words_for(move)
        numbers = {words: number for number, words in self.numbered_moves().items()}
        if move not in numbers:
            if move not in (moves := self.legal_moves()):
                legal = f"Seat {self.seat} may play: {', '.join(moves)}." if moves else "The round is over."
                raise IllegalMove(f"{quoted(move)} is not legal here. {legal}")
            self.play(move.split()[0])
            return self.play(move)
        state, seat, decision = self._state.copy(), self.seat, self._state.decision
        state.move[0] = numbers[move]
        self._game.advance(state)
        if state.dealt[0] > len(self._cards):
            self._note_draw(state.drawn[0])
        elif decision == DRAW and numbers[move] == TAKE:
            self._pile.pop()
        elif decision == PLACE:
            self._pile.append(state.top[0])
        self._state = state
        if not self._game.verbs.get(move):
            self.moves.append(move)
            self.movers.append(seat)
        self._settle()

    def _note_draw(self, card: int) -> None:
        position = len(self._cards)
        if position >= len(self._script) and not self._seeded:
            raise InputError(f"The move draws card {position + 1}, but only {position} cards are given.")
        if position < len(self._script) and self._script[position] != min(card, JOKER):
            name = card_name(self._script[position])
            raise InputError(f"Card {position + 1} cannot be {name}, as the stock does not hold it.")
        if self.stock_size == 0:
            del self._pile[:-1]
        self._cards.append(card)

    def _settle(self) -> None:
        """Pass over the decisions that other lanes of a block would have had."""
        state = self._state
        while state.phase[0] not in (state.decision, OVER):
            self._game.advance(state)
        if self.over:
            self._game.showdown(state)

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

    def record(self) -> dict[str, Any]:
        return record_of(self.rules, self.players, self.cards, list(self.moves), self.result())

    def copy(self) -> "Round":
        twin = copy.copy(self)
        twin._state = self._state.copy()
        twin.moves, twin.movers = list(self.moves), list(self.movers)
        twin._cards, twin._pile = list(self._cards), list(self._pile)
        return twin

    def redeal(self, seat: int, seed: int) -> "Round":
        """A copy in which the cards that `seat` cannot place have changed places, with fresh luck.

        It is for looking ahead and for testing that nothing leaks; its record does not replay.
        """
        twin, shown, known = self.copy(), self.shown, self.known
        state = twin._state
        places: list[tuple[Any, tuple[int, ...]]] = [
            (state.hand, (owner, slot, 0))
            for owner in range(self.players)
            for slot in range(self.rules.hand_size)
            if not (known if owner == seat else shown)[owner][slot]
        ]
        if self.drawn and not self.taken and seat != self.seat:
            places.append((state.drawn, (0,)))
        pool = stock_of(state) + [rows[place] for rows, place in places]
        # Neither the true hands nor the true key may leave a trace: the key would give the true next card.
        chance = random.Random(seed)
        pool = chance.sample(sorted(pool), len(pool))
        state.key_low[0], state.key_high[0] = chance.getrandbits(32), chance.getrandbits(32)
        state.seed, twin._cards, twin._has_history = chance.getrandbits(64), [JOKER] * len(self._cards), False
        for rows, place in places:
            rows[place] = pool.pop()
        restock(state, pool)
        state.scripted, twin._script, twin._seeded = 0, [], True
        self._game.look_again(state)
        return twin

    def position(self) -> str:
        """Where the mover stands, for a message."""
        state, known = self._state, self.known[self.seat]
        hand = " ".join(
            card if seen else "??" for card, seen in zip(self.hands[self.seat], known, strict=True)
        )
        drawn = f", has {'taken' if self.taken else 'drawn'} {self.drawn}" if self.drawn else ""
        top = "" if self.taken else f", the top discard is {self.top}"
        legal = ", ".join(f"{words} ({number})" for number, words in self.numbered_moves().items())
        return f"On turn {state.turn} seat {self.seat} holds {hand}{drawn}{top}. Legal: {legal}."

    @classmethod
    def from_lane(cls, rules: Rules, state: Memory, lane: int) -> "Round":
        """The position in one lane of a block. It has no history, so its record does not replay."""
        found = cls(rules, int(state["players"]), seed=0)
        alone = found._state = found._game.state.lane_of(state, lane)
        found._cards, found._has_history = [JOKER] * alone.dealt[0], False
        found._pile = [] if alone.top[0] == NO_CARD else [alone.top[0]]
        return found

    def __repr__(self) -> str:
        stage = f"over, {self.result()}" if self.over else f"seat {self.seat} to {self.phase}"
        return f"<Round of {self.rules} after {self.turns} turns: {stage}>"

    def _repr_html_(self) -> str:
        return round_html(self)
