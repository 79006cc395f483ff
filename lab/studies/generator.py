"""Finds studies by playing seeded deals and solving the positions that come up."""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from lab.studies import themes
from lab.studies.study import LONGEST_BUDGET, Study
from lab.studies.themes import Candidate, Theme
from sim.core.cards import DECK, card_name
from sim.core.errors import InputError
from sim.core.moves import Move
from sim.games.scat.solver import OpenTable, Solver, points

DEALT = 7
LONGEST_PRELUDE = 70


class Requirement(NamedTuple):
    """What one study of the course must be. Every plan's consequential decisions lie in `decisions`."""

    budget: int
    theme: Theme
    decisions: range


LADDER = (
    Requirement(1, themes.KNOCK_NOW, range(1, 2)),
    Requirement(1, themes.THIRTY_ONE, range(2, 3)),
    Requirement(2, themes.BUILD_FIRST, range(3, 11)),
    Requirement(2, themes.SAFE_DISCARD, range(11, 19)),
    Requirement(3, themes.REFUSE_GIFT, range(19, 33)),
    Requirement(3, themes.WAITING_MOVE, range(34, 48)),
    Requirement(3, themes.LAST_CARDS, range(49, 75)),
    Requirement(4, themes.CHANGE_SUIT, range(76, 110)),
    Requirement(4, themes.FROM_BEHIND, range(112, 160)),
    Requirement(4, themes.STEP_BACK, range(162, 2000)),
)


def new_study(turns: int, seed: int) -> Study:
    """A study whose shortest win takes exactly `turns` turns. The seed decides it completely."""
    if type(turns) is not int or not 1 <= turns <= LONGEST_BUDGET:
        raise InputError(f"A study lasts 1 to {LONGEST_BUDGET} turns, not {turns!r}.")
    candidate, record = next(_candidates(turns, random.Random(f"study {turns} {seed}")))
    return _study(candidate, record, next(theme for theme in themes.THEMES if theme.holds(candidate)))


def course_study(number: int, seed: int) -> Study:
    """Study `number` of the course, counted from 1."""
    budget, theme, decisions = LADDER[number - 1]
    candidates = _candidates(
        budget, random.Random(f"course {number} {seed}"), late=theme is themes.LAST_CARDS
    )
    return next(
        _study(candidate, record, theme)
        for candidate, record in candidates
        if theme.holds(candidate)
        and candidate.decisions in decisions
        and candidate.solver.decisions(candidate.position, budget, max) in decisions
    )


def _study(candidate: Candidate, record: dict[str, Any], theme: Theme) -> Study:
    return Study(theme.title, theme.lesson, candidate.budget, candidate.decisions, record)


def _candidates(
    budget: int, chance: random.Random, late: bool = False
) -> Iterator[tuple[Candidate, dict[str, Any]]]:
    """Endless candidates of one length, from the opening turns or, if `late`, from the end of the stock."""
    while True:
        cards = chance.sample(range(DECK), DECK)
        solver = Solver(cards[DEALT:])
        for position, moves in _prelude(solver, cards, chance, late):
            if not solver.wins(position, budget) or solver.wins(position, budget - 1):
                continue
            keys = solver.winning_turns(position, budget)
            if len(keys) == 1:
                names = [card_name(card) for card in cards]
                record = {
                    "format": 1,
                    "rules": "scat",
                    "players": 2,
                    "cards": names,
                    "moves": list(map(str, moves)),
                }
                yield Candidate(solver, position, budget, keys[0]), record
                break


def _prelude(
    solver: Solver, cards: list[int], chance: random.Random, late: bool
) -> Iterator[tuple[OpenTable, list[Move]]]:
    """Seat 0's positions in a loosely played round without a knock, with the moves that lead to each."""
    position = OpenTable(tuple(sorted(cards[0:6:2])), tuple(sorted(cards[1:6:2])), cards[6])
    if 31 in (points(position.player), points(position.computer)):
        return
    moves: list[Move] = []
    for _ in range(LONGEST_PRELUDE if late else 12):
        if position.players_turn and (not late or len(solver.stock) - position.drawn <= 4):
            yield position, list(moves)
        choices = [
            (turn, after)
            for turn, after in solver.turns(position)
            if isinstance(after, OpenTable) and turn.discard is not None
        ]
        if not choices:
            return
        # Players who always kept their best hand would both hold about 30 long before the stock ran low.
        if not late and chance.random() < 0.7:
            turn, position = max(choices, key=lambda choice: points(solver.hand_after(position, choice[0])))
        else:
            turn, position = chance.choice(choices[-4:])
        moves += turn.moves
