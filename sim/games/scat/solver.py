"""Exact search of two-player Scat with both hands and the order of the stock in view.

The question is always the same: can the player end the round within so many of their own turns, losing
no life while the computer loses one or more, whatever the computer does? The search is plain Python, so
it never waits for a compile. It covers the `scat` preset, away from the turn limit.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import NamedTuple

from sim.core.moves import BY_KNOCK, BY_STOCK, BY_THIRTY_ONE, Move, Verb
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import hand_halves, lives_lost

_RULES = SimpleNamespace(**ScatRules.of_preset("scat").numbers())
Hand = tuple[int, ...]
Exchanges = tuple[tuple[int, Hand, int], ...]


class Turn(NamedTuple):
    """A whole turn: `knock`, `end`, or `stock` or `take` with the card that goes."""

    action: Verb
    discard: int | None = None

    @property
    def moves(self) -> list[Move]:
        return [Move(self.action), *([] if self.discard is None else [Move("discard", card=self.discard)])]


class OpenTable(NamedTuple):
    """The cards between two turns. Hands are sorted, and `drawn` counts the stock cards that have gone."""

    player: Hand
    computer: Hand
    top: int
    drawn: int = 0
    players_turn: bool = True
    last_turn: bool = False


class Showdown(NamedTuple):
    """The end of a round: the lives that each side loses."""

    player_loses: int
    computer_loses: int

    @property
    def won(self) -> bool:
        return self.player_loses == 0 and self.computer_loses > 0


Line = list[tuple[OpenTable, Turn]]


@cache
def points(hand: Hand) -> int:
    """The score of a hand."""
    first, second, third = hand
    return int(hand_halves(first, second, third, 0)) // 2


@cache
def _showdown(player: int, computer: int, knocker: int) -> Showdown:
    """The engine's verdict on two scores. `knocker` is 0 for the player, 1 for the computer, else -1."""
    ending = BY_THIRTY_ONE if 31 in (player, computer) else BY_STOCK if knocker < 0 else BY_KNOCK
    lowest, shared = 2 * min(player, computer), player == computer
    return Showdown(
        *(
            int(lives_lost(2 * score, lowest, shared, side == knocker, ending, _RULES))
            for side, score in enumerate((player, computer))
        )
    )


@lru_cache(maxsize=1 << 14)
def _exchanges(hand: Hand, card: int) -> Exchanges:
    """Each way to keep `card`, as (discard, new hand, its score)."""
    hands = [tuple(sorted((*hand[:slot], card, *hand[slot + 1 :]))) for slot in range(len(hand))]
    return tuple((gone, kept, points(kept)) for gone, kept in zip(hand, hands, strict=True))


class Solver:
    """Answers questions about the positions that share one stock, and remembers what it has proved."""

    def __init__(self, stock: Sequence[int]) -> None:
        self.stock = tuple(stock)
        self._proved: dict[tuple[OpenTable, int], bool] = {}

    def turns(self, position: OpenTable) -> Iterator[tuple[Turn, OpenTable | Showdown]]:
        """Every legal turn and what it leads to, in the fixed order that breaks ties."""
        player, computer, top, drawn, players_turn, last_turn = position
        hand, other = (player, computer) if players_turn else (computer, player)
        knocker = int(players_turn) if last_turn else -1

        def showdown(score: int) -> Showdown:
            if players_turn:
                return _showdown(score, points(other), knocker)
            return _showdown(points(other), score, knocker)

        if not last_turn:
            yield Turn("knock"), OpenTable(player, computer, top, drawn, not players_turn, True)
        draws: list[tuple[Verb, int, Exchanges]] = [("take", drawn, _exchanges(hand, top))]
        if drawn < len(self.stock):
            card = self.stock[drawn]
            draws.append(("stock", drawn + 1, (*_exchanges(hand, card), (card, hand, points(hand)))))
        else:
            yield Turn("end"), showdown(points(hand))
        for action, gone, choices in draws:
            for discard, kept, score in choices:
                if last_turn or score == 31:
                    yield Turn(action, discard), showdown(score)
                elif players_turn:
                    yield Turn(action, discard), OpenTable(kept, other, discard, gone, False)
                else:
                    yield Turn(action, discard), OpenTable(other, kept, discard, gone, True)

    def wins(self, position: OpenTable | Showdown, budget: int) -> bool:
        """Whether the player wins against every reply with at most `budget` more turns."""
        if isinstance(position, Showdown):
            return position.won
        if budget == 0 and (position.players_turn or not position.last_turn):
            return False  # The computer can always stall for one turn by taking the discard.
        proved = self._proved.get((position, budget))
        if proved is None:
            if position.players_turn:
                proved = any(self.wins(after, budget - 1) for _, after in self.turns(position))
            else:
                proved = all(self.wins(after, budget) for _, after in self.turns(position))
            self._proved[position, budget] = proved
        return proved

    def shortest(self, position: OpenTable | Showdown, budget: int) -> int | None:
        """The fewest turns in which the player forces the win, or None if that is more than `budget`."""
        return next((turns for turns in range(budget + 1) if self.wins(position, turns)), None)

    def winning_turns(self, position: OpenTable, budget: int) -> list[Turn]:
        """The player's turns that keep a win within `budget`, this turn included."""
        return [turn for turn, after in self.turns(position) if budget > 0 and self.wins(after, budget - 1)]

    def quickest(
        self, position: OpenTable, budget: int, action: str | None = None
    ) -> tuple[Turn, int] | None:
        """The first turn of the player's shortest win and that win's length. `action` fixes the draw."""
        choices = [choice for choice in self.turns(position) if action in (None, choice[0].action)]
        choices.sort(key=lambda choice: (isinstance(choice[1], OpenTable), -self._kept(position, choice[0])))
        for length in range(1, budget + 1):
            for turn, after in choices:
                if self.wins(after, length - 1):
                    return turn, length
        return None

    def reply(self, position: OpenTable, budget: int, action: str | None = None) -> Turn:
        """The computer's turn: one that spoils every plan if there is one, else the one that lasts longest.

        Among equals it ends the round in its favour if it can, never ends it against itself if it need
        not, keeps the highest score, prefers the stock, and then follows the order of `turns`.
        `action` fixes the draw.
        """

        def merit(choice: tuple[Turn, OpenTable | Showdown]) -> tuple[int, int, int, bool]:
            turn, after = choice
            needed = self.shortest(after, budget)
            lives = after.player_loses - after.computer_loses if isinstance(after, Showdown) else 0
            if turn.action == "knock":
                assert isinstance(after, OpenTable)
                lives = min(
                    end.player_loses - end.computer_loses
                    for _, end in self.turns(after)
                    if isinstance(end, Showdown)
                )
            resistance = budget + 1 if needed is None else needed
            return resistance, lives, self._kept(position, turn), turn.action == "stock"

        choices = (choice for choice in self.turns(position) if action in (None, choice[0].action))
        return max(choices, key=merit)[0]

    def main_line(self, position: OpenTable, budget: int) -> Line:
        """The shortest win played out against the exact replies, or nothing if there is no win."""
        line: Line = []
        now: OpenTable | Showdown = position
        while isinstance(now, OpenTable):
            if not now.players_turn:
                turn = self.reply(now, budget)
            elif found := self.quickest(now, budget):
                turn, budget = found[0], budget - 1
            else:
                return []
            line.append((now, turn))
            now = self.after(now, turn)
        return line

    def after(self, position: OpenTable, turn: Turn) -> OpenTable | Showdown:
        """What a legal turn leads to."""
        return dict(self.turns(position))[turn]

    def decisions(
        self, position: OpenTable | Showdown, budget: int, among: Callable[[Iterable[int]], int] = min
    ) -> int:
        """The choices at which some legal move throws the win away, over a whole winning plan.

        A plan answers every reply and wins as soon as it can; `among` picks one of several such plans by
        their counts. A draw and its discard are separate choices.
        """
        if isinstance(position, Showdown):
            return 0
        turns = dict(self.turns(position))
        if not position.players_turn:
            return sum(self.decisions(after, budget, among) for after in turns.values())
        soonest = self.shortest(position, budget)
        if soonest is None:
            return 0
        winning = self.winning_turns(position, budget)
        draw_matters = {turn.action for turn in turns} != {turn.action for turn in winning}
        return draw_matters + among(
            any(turn.action == plan.action and turn not in winning for turn in turns)
            + self.decisions(turns[plan], budget - 1, among)
            for plan in self.winning_turns(position, soonest)
        )

    def hand_after(self, position: OpenTable, turn: Turn) -> Hand:
        """The mover's hand once the turn is played."""
        hand = position.player if position.players_turn else position.computer
        if turn.discard is None:
            return hand
        card = position.top if turn.action == "take" else self.stock[position.drawn]
        return tuple(sorted({*hand, card} - {turn.discard}))

    def _kept(self, position: OpenTable, turn: Turn) -> int:
        return points(self.hand_after(position, turn))
