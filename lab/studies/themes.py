"""Titles and lessons, each with the test that a position must pass to carry them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sim.games.scat.scoring import card_points
from sim.games.scat.solver import Hand, Line, OpenTable, Solver, Turn, points


@dataclass(frozen=True)
class Candidate:
    """A position that exactly one first turn wins within the budget, and no turn wins sooner."""

    solver: Solver
    position: OpenTable
    budget: int
    key: Turn

    @cached_property
    def line(self) -> Line:
        return self.solver.main_line(self.position, self.budget)

    @cached_property
    def decisions(self) -> int:
        return self.solver.decisions(self.position, self.budget)

    @property
    def lead(self) -> int:
        return points(self.position.player) - points(self.position.computer)

    def gain(self, turn: Turn) -> int:
        """What a first turn adds to the player's score."""
        return points(self.solver.hand_after(self.position, turn)) - points(self.position.player)

    def others(self, action: str) -> list[Turn]:
        """The losing first turns that begin with `action`."""
        return [
            turn for turn, _ in self.solver.turns(self.position) if turn.action == action and turn != self.key
        ]

    def helps_computer(self, card: int | None) -> bool:
        """Whether keeping the card would raise the computer's score."""
        hand = self.position.computer
        return card is not None and any(
            points((*hand[:slot], card, *hand[slot + 1 :])) > points(hand) for slot in range(len(hand))
        )

    @property
    def final_hand(self) -> Hand:
        position, turn = [step for step in self.line if step[0].players_turn][-1]
        return self.solver.hand_after(position, turn)


@dataclass(frozen=True)
class Theme:
    title: str
    lesson: str
    holds: Callable[[Candidate], bool]


def _best_suits(hand: Hand) -> set[int]:
    suits = {card % 4 for card in hand}
    totals = {suit: sum(card_points(card) for card in hand if card % 4 == suit) for suit in suits}
    return {suit for suit in suits if totals[suit] == points(hand)}


def _stock_runs_out(candidate: Candidate) -> bool:
    position, turn = candidate.line[-1]
    some_stock = candidate.position.drawn < len(candidate.solver.stock)
    return some_stock and position.players_turn and not position.last_turn and turn.action == "end"


KNOCK_NOW = Theme(
    "Enough is enough",
    "You do not need a big hand to knock, only one that the computer cannot reach with its last card.",
    lambda candidate: candidate.key.action == "knock" and points(candidate.position.player) <= 21,
)
THIRTY_ONE = Theme(
    "Thirty-one",
    "You are behind, but 31 ends the round on the spot and allows no last turn.",
    lambda candidate: candidate.lead < 0 and candidate.budget == 1 and points(candidate.final_hand) == 31,
)
BUILD_FIRST = Theme(
    "Build, then knock",
    "A knock now would fail. Raise your score first, and knock when the computer cannot catch you.",
    lambda candidate: (
        candidate.lead < 0
        and candidate.gain(candidate.key) > 0
        and candidate.line[2:3] != []
        and candidate.line[2][1].action == "knock"
    ),
)
SAFE_DISCARD = Theme(
    "Mind what you throw",
    "Two discards leave you the same score, but one of them hands the computer a card it wants.",
    lambda candidate: (
        candidate.budget > 1
        and not candidate.helps_computer(candidate.key.discard)
        and any(
            candidate.gain(turn) == candidate.gain(candidate.key) and candidate.helps_computer(turn.discard)
            for turn in candidate.others(candidate.key.action)
        )
    ),
)
REFUSE_GIFT = Theme(
    "Leave the bait",
    "The top discard would raise your score more than the next stock card, yet it will not win in time.",
    lambda candidate: (
        candidate.key.action == "stock"
        and max(map(candidate.gain, candidate.others("take")))
        > max(map(candidate.gain, [candidate.key, *candidate.others("stock")]))
    ),
)
WAITING_MOVE = Theme(
    "A waiting move",
    "Taking the discard leaves the stock as it is. That can be worth a turn, even with no points gained.",
    lambda candidate: candidate.key.action == "take" and candidate.gain(candidate.key) == 0,
)
CHANGE_SUIT = Theme(
    "Change of suit",
    "The suit that scores best now is not the suit that you finish with against the best defence.",
    lambda candidate: not _best_suits(candidate.position.player) & _best_suits(candidate.final_hand),
)
LAST_CARDS = Theme(
    "The last cards",
    "Count the stock. Once it is empty you can end the round without giving the computer a last turn.",
    _stock_runs_out,
)
STEP_BACK = Theme(
    "One step back",
    "The only winning start lowers your score. What counts is the hand you finish with.",
    lambda candidate: candidate.gain(candidate.key) < 0,
)
FROM_BEHIND = Theme(
    "The long way home",
    "You start behind, so the computer would love to knock. Have an answer ready at every turn.",
    lambda candidate: candidate.lead < 0 and candidate.budget > 2,
)
ONE_WAY = Theme(
    "One way through",
    "Only one first turn wins in time. Before you move, look at what each draw leaves the computer.",
    lambda candidate: True,
)

# The rarer ideas come first, so that a new study is named after what is special about it.
THEMES = (
    LAST_CARDS,
    STEP_BACK,
    REFUSE_GIFT,
    THIRTY_ONE,
    KNOCK_NOW,
    WAITING_MOVE,
    SAFE_DISCARD,
    CHANGE_SUIT,
    BUILD_FIRST,
    FROM_BEHIND,
    ONE_WAY,
)
