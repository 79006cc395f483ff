"""One round, played a move at a time through the engine's own steps. It never waits for a compile."""

import copy
import random
from collections.abc import Iterable, Sequence
from typing import Any

from sim.cards import JOKER, card_name, check_cards, parse_cards
from sim.dealing import CARDS_A_ROW, bit_of
from sim.engine.cards import rank_of
from sim.engine.table import LONGEST_SCRIPT, Table
from sim.errors import IllegalMove, InputError, quoted
from sim.games import GAMES, View, starting_standing
from sim.golf.scoring import UNKNOWN, layout_score, pair_rules
from sim.moves import DRAW, ENDINGS, MOST_MOVES, NO_CARD, NOBODY, OVER, PLACE, TAKE
from sim.notation import from_halves, move_words, result_of
from sim.records import RECORD_FORMAT
from sim.rules import Rules, RulesSpec, ScatRules, load_rules
from sim.scat.scoring import hand_halves


def score(rules: RulesSpec, cards: str | Iterable[str]) -> float:
    """What a Scat hand or a Golf layout scores. It is an int but for Scat's 30.5."""
    rules = load_rules(rules)
    hand = check_cards(parse_cards(cards), rules.jokers)
    if len(hand) != rules.hand_size:
        raise InputError(f"A hand in {rules.preset} has {rules.hand_size} cards, not {len(hand)}.")
    if isinstance(rules, ScatRules):
        return from_halves(hand_halves(hand[0], hand[1], hand[2], int(2 * rules.three_of_a_kind)))
    ranks = tuple(map(rank_of, hand))
    return layout_score(ranks, tuple(rules.points[rank] for rank in ranks), pair_rules(rules))


def check_seed(seed: int, name: str = "seed") -> int:
    if isinstance(seed, bool) or not hasattr(seed, "__index__") or not 0 <= seed < 2**64:
        raise InputError(f"A {name} is a whole number from 0 to {2**64 - 1}, not {quoted(seed)}.")
    return int(seed)


def check_standing(rules: Rules, players: int, standing: Sequence[int]) -> None:
    if len(standing) != players:
        raise InputError(f"Give lives or totals for each of the {players} players, not for {len(standing)}.")
    low, high = (int(not rules.county), 9) if isinstance(rules, ScatRules) else (-5000, 5000)
    if wrong := [value for value in standing if not low <= value <= high]:
        what = "Lives" if isinstance(rules, ScatRules) else "Totals"
        raise InputError(f"{what} run from {low} to {high} under these rules, so {wrong[0]} cannot be.")


class Round:
    """A round in progress.

    `cards` leave the deck first, in order, and then those of deal number `deal` of the `seed`. Within a
    match, `standing` has each seat's lives or total, `number` counts its rounds from 0, and `rounds_left`
    is how many follow this one in Golf.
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
    ) -> None:
        self.rules = load_rules(rules)
        self.players = self.rules.check_players(players)
        self.standing = None if standing is None else list(standing)
        self.rounds_left = rounds_left
        self.moves: list[str] = []
        self.movers: list[int] = []
        self._game = GAMES[self.rules.game]
        self._seeded = seed is not None
        self._script = parse_cards(cards or [])[:LONGEST_SCRIPT]
        dealt = self.players * self.rules.hand_size + 1
        # Until a reshuffle no card can come twice.
        check_cards(self._script[: JOKER + self.rules.jokers], self.rules.jokers)
        if not self._seeded and len(self._script) < dealt:
            raise InputError(f"The deal needs {dealt} cards, but only {len(self._script)} are given.")

        numbers = self._game.numbers(self.rules, self.players, check_seed(seed or 0))
        numbers |= {"in_match": standing is not None, "rounds_left": rounds_left}
        table = self._table = self._game.layout.one_lane(numbers | {"scripted": len(self._script)})
        table.deal[0], table.round_number[0] = check_seed(deal, "deal's number"), number
        table.script[0, : len(self._script)] = self._script
        if standing is not None:
            check_standing(self.rules, self.players, standing)
        table.standing[: self.players, 0] = self.standing or starting_standing(self.rules)
        self._game.deal(table)
        hands = table.hand[: self.players, : self.rules.hand_size, 0]
        self._cards = [*hands.T.flat, table.top[0]]
        self._pile = [table.top[0]]
        self._settle()

    @property
    def over(self) -> bool:
        return bool(self._table.phase[0] == OVER)

    @property
    def phase(self) -> str:
        """`draw`, `discard`, `swap`, `flip` or `over`."""
        return "over" if self.over else self._game.decisions[self._table.decision]

    @property
    def seat(self) -> int:
        """The seat to move."""
        return int(self._table.seat)

    @property
    def turns(self) -> int:
        """The turns begun so far."""
        return int(self._table.turns[0])

    @property
    def cards(self) -> list[str]:
        """The cards that have left the deck, in order."""
        return [card_name(card) for card in self._cards]

    @property
    def hands(self) -> list[list[str]]:
        """Every seat's cards, hidden ones too."""
        hands = self._table.hand[: self.players, : self.rules.hand_size, 0]
        return [[card_name(card) for card in hand] for hand in hands]

    @property
    def known(self) -> list[list[bool]]:
        """By seat and slot, whether the owner has seen the card."""
        if isinstance(self.rules, ScatRules):
            return [[True] * self.rules.hand_size for _ in range(self.players)]
        return [[rank != UNKNOWN for rank in ranks] for ranks in self._table.known[: self.players, :, 0]]

    @property
    def shown(self) -> list[list[bool]]:
        """By seat and slot, whether everyone has seen the card: it is face up or came from the pile."""
        if self.rules.game == "golf6":
            return self.known
        slots = range(self.rules.hand_size)
        return [
            [bool(bits >> slot & 1) for slot in slots] for bits in self._table.picked_up[: self.players, 0]
        ]

    @property
    def drawn(self) -> str | None:
        """The card that the mover has drawn or taken and not yet placed."""
        return card_name(self._table.drawn[0]) if self._table.phase[0] == PLACE else None

    @property
    def taken(self) -> bool:
        """Whether `drawn` came from the pile."""
        return self.drawn is not None and bool(self._table.taken[0])

    @property
    def pile(self) -> list[str]:
        """The discards, the top one last."""
        return [card_name(card) for card in self._pile]

    @property
    def top(self) -> str | None:
        return card_name(self._pile[-1]) if self._pile else None

    @property
    def stock_size(self) -> int:
        return int(self._table.stock_size[0])

    @property
    def knocker(self) -> int | None:
        """The seat that knocked or went out."""
        return None if self._table.knocker[0] == NOBODY else int(self._table.knocker[0])

    def view(self) -> View:
        """What the seat to move knows."""
        table = self._table
        return self._game.see(table, self._game.moment(table), table.decision, 0)

    def numbered_moves(self) -> dict[int, str]:
        """The legal moves, by the numbers that strategies return."""
        if self.over:
            return {}
        table, now = self._table, self._game.moment(self._table)
        legal = [
            move for move in range(MOST_MOVES) if self._game.is_legal(table, now, table.decision, move, 0)
        ]
        hand = [*table.hand[table.seat, : self.rules.hand_size, 0], table.drawn[0]]
        return {move: move_words(self.rules, table.decision, move, hand, self.stock_size) for move in legal}

    def legal_moves(self) -> list[str]:
        return list(self.numbered_moves().values())

    def play(self, move: str) -> None:
        """Make a move, in the words of a record. A refused one changes nothing."""
        numbers = {words: number for number, words in self.numbered_moves().items()}
        if move not in numbers:
            legal = f"Seat {self.seat} may play: {', '.join(numbers)}." if numbers else "The round is over."
            raise IllegalMove(f"{quoted(move)} is not legal here. {legal}")
        table, seat, decision = _copied(self._table), self.seat, self._table.decision
        table.move[0] = numbers[move]
        self._game.advance(table)
        if table.dealt[0] > len(self._cards):
            self._note_draw(table.drawn[0])
        elif decision == DRAW and numbers[move] == TAKE:
            self._pile.pop()
        elif decision == PLACE:
            self._pile.append(table.top[0])
        self._table = table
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
        table = self._table
        while table.phase[0] not in (table.decision, OVER):
            self._game.advance(table)
        if self.over:
            self._game.showdown(table)

    def result(self) -> dict[str, Any]:
        """A record's `result`. Before the end it has the hands' scores as they stand, and no ending."""
        table = self._table
        if not self.over:
            scores = [score(self.rules, hand) for hand in self.hands]
            lives = {"lives_lost": [0] * self.players} if isinstance(self.rules, ScatRules) else {}
            return {"scores": scores, **lives, "ending": None, "turns": self.turns}
        final, costs = (list(rows[: self.players, 0]) for rows in (table.score, table.cost))
        return result_of(self.rules, final, costs, ENDINGS[table.ending[0]], self.turns)

    def record(self) -> dict[str, Any]:
        rules = self.rules.to_json()
        head = {"format": RECORD_FORMAT, "rules": rules, "players": self.players}
        return head | {"cards": self.cards, "moves": list(self.moves), "result": self.result()}

    def copy(self) -> "Round":
        twin = copy.copy(self)
        twin._table = _copied(self._table)
        twin.moves, twin.movers = list(self.moves), list(self.movers)
        twin._cards, twin._pile = list(self._cards), list(self._pile)
        return twin

    def redeal(self, seat: int, seed: int) -> "Round":
        """A copy in which the cards that `seat` cannot place have changed places at random.

        It is for looking ahead and for testing that nothing leaks; its record does not replay.
        """
        twin, shown, known = self.copy(), self.shown, self.known
        table = twin._table
        places: list[tuple[Any, tuple[int, ...]]] = [
            (table.hand, (owner, slot, 0))
            for owner in range(self.players)
            for slot in range(self.rules.hand_size)
            if not (known if owner == seat else shown)[owner][slot]
        ]
        if self.drawn and not self.taken and seat != self.seat:
            places.append((table.drawn, (0,)))
        deck = range(table.deck_size)
        pool = [card for card in deck if table.stock[card // CARDS_A_ROW, 0] & bit_of(card)]
        pool += [rows[place] for rows, place in places]
        random.Random(seed).shuffle(pool)
        for rows, place in places:
            rows[place] = pool.pop()
        table.stock[:, 0] = 0
        for card in pool:
            table.stock[card // CARDS_A_ROW, 0] |= bit_of(card)
        table.scripted, twin._script, twin._seeded = 0, [], True
        self._game.look_again(table)
        return twin

    def position(self) -> str:
        """Where the mover stands, for a message."""
        table, known = self._table, self.known[self.seat]
        hand = " ".join(
            card if seen else "??" for card, seen in zip(self.hands[self.seat], known, strict=True)
        )
        drawn = f", has {'taken' if self.taken else 'drawn'} {self.drawn}" if self.drawn else ""
        top = "" if self.taken else f", the top discard is {self.top}"
        legal = ", ".join(f"{words} ({number})" for number, words in self.numbered_moves().items())
        return f"On turn {table.turn} seat {self.seat} holds {hand}{drawn}{top}. Legal: {legal}."

    @classmethod
    def from_lane(cls, rules: Rules, table: Table, lane: int) -> "Round":
        """The position in one lane of a compiled table. It has no history, so its record does not replay."""
        found = cls(rules, int(table["players"]), seed=0)
        alone = found._table = found._game.layout.lane_of(table, lane)
        found._cards = [JOKER] * alone.dealt[0]
        found._pile = [] if alone.top[0] == NO_CARD else [alone.top[0]]
        return found

    def __repr__(self) -> str:
        state = f"over, {self.result()}" if self.over else f"seat {self.seat} to {self.phase}"
        return f"<Round of {self.rules} after {self.turns} turns: {state}>"


def _copied(table: Table) -> Table:
    twin = copy.copy(table)
    for name, value in vars(table).items():
        if hasattr(value, "copy") and name != "script":
            setattr(twin, name, value.copy())
    return twin
