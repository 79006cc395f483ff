"""What the advisor is asked about a match: each decision, and the chances before each deal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from lab.advice.advisor import PLAYS_ON, ask, ready
from lab.advice.estimates import Chance
from lab.advice.links import advisor_link
from lab.advice.result import Advice
from lab.advice.valuing import chance_at_deal
from lab.play.review.grading import Judgement, judge
from sim.core.errors import InputError
from sim.play.log import Standing
from sim.play.round import Round
from sim.rules import Rules
from sim.strategies.roster import find_strategy

PEOPLE = "casual"


@lru_cache(maxsize=256)
def expected_of(rules: Rules, strategy: str) -> str:
    """A built-in strategy is expected to play as it does, and any other like the expert."""
    try:
        # The name may come from a stranger's record, so it must not lead to a file.
        if re.fullmatch(r"[a-z]+(:[-\d,]+)?", strategy) and find_strategy(rules, strategy):
            return strategy
    except InputError:
        pass
    return PLAYS_ON


@lru_cache(maxsize=256)
def compile_for(rules: Rules, rival: str, players: int) -> None:
    ready(rules, rival, players)


@dataclass(frozen=True)
class Valued:
    """The advice on a decision, a judgement of each move, and the position as its seat saw it."""

    advice: Advice
    judgements: dict[str, Judgement]
    link: str
    turn: int
    cards: list[str | None]
    offered: str | None
    """The card just drawn or taken, or else the top discard."""
    source: str
    """`drew`, `took` or `top`."""
    knocker: int | None


@dataclass(frozen=True)
class Decision:
    """A round of a match, up to the moment at which a seat has to choose."""

    rules: Rules
    cards: tuple[str, ...]
    moves: tuple[str, ...]
    standing: Standing
    rival: str
    seed: int

    @classmethod
    def of(cls, played: Round, count: int, rival: str, seed: int) -> "Decision":
        """The one that followed the first `count` moves."""
        return cls.each_of(played, [count], rival, seed)[0]

    @classmethod
    def each_of(cls, played: Round, counts: Sequence[int], rival: str, seed: int) -> list["Decision"]:
        cards, moves = tuple(played.cards), tuple(played.moves)
        standing = Standing(tuple(played.standing or ()), played.rounds_left)
        return [
            cls(
                played.rules,
                cards[: len(cards) - moves[count:].count("stock")],
                moves[:count],
                standing,
                rival,
                seed,
            )
            for count in counts
        ]

    def compile(self) -> None:
        compile_for(self.rules, self.rival, len(self.standing.by_seat))

    def work(self) -> Valued:
        by_seat, rounds_left = self.standing
        position = Round(
            self.rules, len(by_seat), cards=self.cards, standing=by_seat, rounds_left=rounds_left
        )
        for move in self.moves:
            position.play(move)
        advice = ask(position.log.as_seen_by(position.seat), self.rival, seed=self.seed, thorough=True)
        hand = zip(position.hands[position.seat], position.known[position.seat], strict=True)
        return Valued(
            advice,
            {entry.move: judge(position, advice, entry) for entry in advice.moves},
            advisor_link(position, [self.rival], self.seed),
            own_turn(position),
            [card if known else None for card, known in hand],
            position.drawn or position.top,
            "took" if position.taken else "drew" if position.drawn else "top",
            position.knocker,
        )


@dataclass(frozen=True)
class Prospect:
    """A seat's chance of winning the match, before a round is dealt."""

    rules: Rules
    standing: Standing
    seat: int
    rival: str
    seed: int

    def compile(self) -> None:
        compile_for(self.rules, self.rival, len(self.standing.by_seat))

    def work(self) -> Chance:
        own, rivals = ready(self.rules, self.rival, len(self.standing.by_seat))
        return chance_at_deal(self.rules, self.standing, self.seat, rivals.around(self.seat, own), self.seed)


def own_turn(position: Round) -> int:
    """Of the seat to move, from 1."""
    return (position.turns + (position.phase == "draw") - 1) // position.players + 1
