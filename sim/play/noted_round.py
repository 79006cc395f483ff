"""A round from a record with `?`, such as one that was noted at a real table.

The engine needs every card, so it plays with stand-ins. The log, and all that is read from it, has blanks.
"""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from sim.core.cards import card_name
from sim.core.errors import IllegalMove, InputError
from sim.core.moves import DRAW, PLACE, Move
from sim.engine.dealing import cards_gone, restock, stock_of
from sim.engine.state import State
from sim.play.log import HIDDEN, Log, Step, step_of
from sim.play.round import Round
from sim.rules import Rules


class NotedRound(Round):
    """`cards` may be HIDDEN. `seed` picks the stand-ins, which avoid the cards that the `moves` discard."""

    def __init__(
        self, rules: Rules, players: int, cards: Sequence[int], moves: Sequence[Move], seed: int, **match: Any
    ) -> None:
        self.rules, self._cards, self._seed = rules, cards, seed
        self._discards = {move.card for move in moves}
        dealt = cards[: players * rules.hand_size + 1]
        spare = self._spare(rules.deck.faces, cards[: rules.deck_size])
        names = [card_name(spare.pop() if card == HIDDEN else card) for card in dealt]
        super().__init__(rules, players, cards=names, **match)
        self._log = Log.of_deal(rules, dealt, self._log.standing)

    def _spare(self, stock: Sequence[int], to_come: Sequence[int]) -> list[int]:
        """The cards that may stand in, the safest last."""
        faces = Counter(min(card, self.rules.deck.last_face) for card in stock)
        spare = list((faces - Counter(to_come)).elements())
        random.Random(self._seed).shuffle(spare)
        return sorted(spare, key=lambda card: card not in self._discards)

    def holds_stand_in(self, seat: int) -> bool:
        return HIDDEN in self._log.hands[seat]

    def play(self, move: str | int) -> None:
        state, position = self._state, cards_gone(self._state)
        if self.decision == DRAW and position < len(self._cards):
            stock = stock_of(state) or self._log.pile[:-1]
            card, to_come = self._cards[position], self._cards[position : position + len(stock)]
            state.script[0, position] = (self._spare(stock, to_come) or [0])[-1] if card == HIDDEN else card
            state.scripted = position + 1
        elif self.decision == PLACE and isinstance(move, Move) and move.card is not None:
            self._hand_over(move.card)
        super().play(move)

    def _hand_over(self, card: int) -> None:
        """Put a card that is about to be discarded in the place of a stand-in."""
        state, held = self._state, [*self._log.hands[self.seat], self._log.events[-1].card]
        if card in held or HIDDEN not in held:
            return
        stock, slot = stock_of(state), len(held) - 1 - held[::-1].index(HIDDEN)
        rows: Any
        rows, place = (state.drawn, 0) if slot == len(held) - 1 else (state.hand, (self.seat, slot, 0))
        if card not in (*stock, rows[place]):
            raise IllegalMove(
                f"Seat {self.seat} cannot discard {card_name(card)}, as that card is elsewhere."
            )
        stock.append(rows[place])
        stock.remove(card)
        restock(state, stock)
        rows[place] = card

    def _note(self, number: int, after: State) -> None:
        step = step_of(self.rules, self.seat, self.decision, number, self.stock_size, after.drawn[0])
        if step and step.verb == "stock":
            self._check_draw(step.card)
            step = step._replace(card=self._cards[cards_gone(self._state)])
        elif step and step.verb == "discard":
            step = Step(step.seat, step.verb, None, after.top[0])
        log = self._log.after([step] if step else [])
        if step and step.slot is not None:
            _check_column_is_told(log, step.seat, step.slot)
        self._log = log

    def result(self) -> dict[str, Any]:
        """None stands for each figure that depends on an unseen card."""
        found = super().result()
        unseen = list(map(self.holds_stand_in, range(self.players)))
        # A penalty for a failed knock is part of a Golf score, and depends on the others.
        for seat in range(self.players):
            if unseen[seat] or (any(unseen) and seat == self.knocker and not self._game.cost_name):
                found["scores"][seat] = None
        if self._game.cost_name and self.over and any(unseen):
            found[self._game.cost_name] = [None] * self.players
        return found


def _check_column_is_told(log: Log, seat: int, slot: int) -> None:
    """Refuse a face-up `?` that decides whether the slot's column leaves."""
    cards = list(zip(log.hands[seat], log.seen_by[seat], strict=True))
    for guess in {*log.hands[seat], log.rules.deck.last_face}:
        face_up = [HIDDEN if not seen else guess if card == HIDDEN else card for card, seen in cards]
        if log.rules.slots_leaving(face_up, slot):
            raise InputError(
                f"The column of slot {slot + 1} is now face up, and leaves if its cards match. "
                "Name the cards that the record gives as ?."
            )
