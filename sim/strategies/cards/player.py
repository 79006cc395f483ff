"""A rule card as a player. Each game has one kernel, which plays any card."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from numpy.typing import NDArray

from sim.core.moves import DRAW, FLIP, PLACE
from sim.engine.state import State
from sim.games.card_sheet import MOST_LISTS, MOST_RANKED_CASES, PREFERENCES, Sheet
from sim.games.game import Game
from sim.games.registry import game_of, games_called
from sim.games.rules import Rules
from sim.jit.kernels import Kernel
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import byte, pick
from sim.strategies.cards.card import Card, language_of
from sim.strategies.cards.names import name_of
from sim.strategies.cards.shipped import shipped_entry
from sim.strategies.strategy import Player, Position, Strategy

NAME = "card"


def _program(card: Card) -> dict[str, list[Any]]:
    """The fields of a `Sheet` that hold the card."""
    first_case, first_condition, marks, conditions = [0], [0], [], []
    for name, kind in card.language.lists.items():
        for rank, case in enumerate(card[name]):
            if case.prefer:
                preference = list(kind.preferences or ()).index(case.prefer)
                marks.append((MOST_RANKED_CASES - rank) * PREFERENCES + preference)
            else:
                marks.append(1)
            for word, span in case.conditions:
                fact, row, stride = kind.sources[word]
                conditions.append((row, stride, *(int(end * fact.parts) for end in span)))
            first_condition.append(len(conditions))
        first_case.append(len(marks))
    return {
        "first_case": first_case + first_case[-1:] * (MOST_LISTS + 1 - len(first_case)),
        "first_condition": first_condition,
        "case_mark": marks,
        "conditions": conditions,
    }


Pass = Callable[[State, Sheet], None]
"""Over all the lanes of a block."""
ANY_DECISION = -1


def _noting(game: Game, decision: int) -> Pass:
    note, see, moment = language_of(game.name).note, game.see, game.moment

    @inlined
    def note_facts(state: State, now: Any, asked: int, sheet: Sheet, lane: int) -> None:
        own = pick(decision == ANY_DECISION, asked, decision)
        note(see(state, now, own, lane), sheet, own, lane)

    @inlined
    def note_all(state: State, sheet: Sheet) -> None:
        each_lane(note_facts, state.width, state, moment(state), byte(state.decision), sheet)

    return note_all


def _choosing(game: Game, decision: int) -> Pass:
    choose, see, moment = language_of(game.name).choose, game.see, game.moment

    @inlined
    def choose_move(state: State, now: Any, sheet: Sheet, lane: int) -> None:
        state.move[lane] = byte(choose(see(state, now, decision, lane), sheet, decision, lane))

    @inlined
    def choose_all(state: State, sheet: Sheet) -> None:
        each_lane(choose_move, state.width, state, moment(state), sheet)

    return choose_all


@inlined
def _no_decision(state: State, sheet: Sheet) -> None:
    pass


def _by_decision(game: Game, make: Callable[[Game, int], Pass]) -> Pass:
    draw, place, flip = (
        make(game, decision) if decision in game.decisions else _no_decision
        for decision in (DRAW, PLACE, FLIP)
    )

    @inlined
    def for_decision(state: State, sheet: Sheet) -> None:
        if state.decision == DRAW:
            draw(state, sheet)
        elif state.decision == PLACE:
            place(state, sheet)
        else:
            flip(state, sheet)

    return for_decision


def _card_loop(game: Game) -> Pass:
    language, slots = language_of(game.name), tuple(range(game.rules.hand_size))
    note = _noting(game, ANY_DECISION) if language.notes_alike else _by_decision(game, _noting)
    judge, choose = language.judge, _by_decision(game, _choosing)

    def choose_moves(state: State, sheet: Sheet) -> None:
        note(state, sheet)
        judge(sheet, state.decision, slots, state.width)
        choose(state, sheet)

    return choose_moves


@cache
def card_kernel(game: Game) -> Kernel:
    return Kernel(NAME, [game.state, Sheet], _card_loop, game)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CardPlayer(Player):
    card: Card
    """With every list filled in."""

    @property
    def spec(self) -> str:
        return name_of(self.card)

    @cached_property
    def _program(self) -> dict[str, list[Any]]:
        return _program(self.card)

    def judged(self, played: Position) -> tuple[Sheet, int]:
        """The sheet of one lane after a decision, and the number of the move."""
        numbers = {
            (index, column): number
            for index, condition in enumerate(self._program["conditions"])
            for column, number in enumerate(condition)
        }
        sheet, language = Sheet(self._program | {"conditions": numbers}), self.card.language
        view, decision = played.view(), played.decision
        language.note(view, sheet, decision, 0)
        language.judge(sheet, decision, tuple(range(self.game.rules.hand_size)), 1)
        return sheet, language.choose(view, sheet, decision, 0)

    def choose(self, played: Position) -> int:
        return self.judged(played)[1]

    def kernel(self) -> Kernel:
        return self.suited_kernel(card_kernel(self.game))

    def kernel_arguments(self) -> NDArray[Any]:
        sheet = Sheet.allocate()
        for name, numbers in self._program.items():
            if numbers:
                sheet[name][: len(numbers)] = numbers
        return sheet


def _card(view: Any) -> int:
    """Follows a rule card: a table of scores to end the round on, and a few rules for the other moves."""
    raise NotImplementedError("its players choose by their cards")


class CardStrategy(Strategy):
    """Without a `card` of its own, it plays the shipped one for the table."""

    def __init__(self, family: str, card: Card | None = None) -> None:
        super().__init__(_card, games_called(family), name=NAME)
        self.card = card

    def tosses_coins(self, game: Game) -> bool:
        return False

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> CardPlayer:
        card, notice = self.card, None
        if card is None:
            entry = shipped_entry(rules.preset, players)
            card = Card.from_json(entry["card"]) if entry else Card(rules.game)
            # A fitted card would take seconds, and one from the cache would make results depend on it.
            if rules.changes():
                notice = "The card was made for the usual rules, so one made for these rules may play better."
        card = card.filled(rules)
        digest = hashlib.sha256(name_of(card).encode()).hexdigest()
        return CardPlayer(label, self, (), game_of(rules), notice, digest, card=card)


def card_player(card: Card, rules: Rules, label: str = "") -> CardPlayer:
    """By default it is labelled with the name that holds it."""
    return CardStrategy(card.game, card).player(rules, rules.max_players, (), label or name_of(card))
