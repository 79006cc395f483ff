"""Knock or draw? One position after another, and those that were missed come back."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from lab.play.drill.puzzles import Puzzle, position_after
from lab.play.review.grading import ending_mistakes
from lab.play.screen.puzzle_screen import puzzle_screen
from lab.play.screen.words import named_card, table_terms
from lab.play.seats import Sitter, seat_computers
from lab.play.tables.table import PageEvent, Stage, Table, Visitor, check_move
from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.play.round import Round
from sim.rules import Rules, rules_from_json

RETURNS_AFTER = 4
"""Other positions, before a missed one comes back."""


def _answers(rules: Rules) -> tuple[str, str]:
    game = game_of(rules)
    return game.end_verb, "draw" if "knock" in game.verbs else "play on"


def drill_title(rules: Rules) -> str:
    return " or ".join(_answers(rules)).capitalize() + "?"


def _setting(position: Round) -> str:
    """Going out, unlike a knock, has to be told how it is done."""
    own_turn = (position.turn - 1) // position.players + 1
    said = [f"It is turn {position.turn} of the round, and turn {own_turn} of your own."]
    if position.drawn:
        said.append(f"You {'took' if position.taken else 'drew'} {named_card(position.drawn)}.")
    ways = [move for move in position.legal_moves() if move != "knock" and position.ends_round(move)]
    if ways:
        orders = ", or ".join(position.words_for(move).order for move in ways)
        said.append(f"To {game_of(position.rules).end_verb}, {orders}.")
    return " ".join(said)


def score_key(rules: Rules, players: int) -> str:
    """What a browser keeps its score under."""
    return " ".join([rules.preset, *rules.settings(), str(players)])


class DrillTable(Table):
    """`puzzle` is None while a new one is awaited. `answer` is whether the player chose to end the round."""

    kind = "drill"

    def __init__(self, holder: str, rules: Rules, players: int) -> None:
        super().__init__()
        self.holder, self.terms = holder, (rules, players)
        self.asked = 0
        self.misses: list[tuple[int, Puzzle]] = []  # each with the value of `asked` at which it is due
        self._set(None)

    def _set(self, puzzle: Puzzle | None, *, again: bool = False) -> None:
        self.puzzle, self.again = puzzle, again
        self.answer: bool | None = None
        if puzzle:
            self.position = position_after(*self.terms, puzzle.cards, puzzle.moves)

    @property
    def holders(self) -> list[str]:
        return [self.holder]

    @property
    def heading(self) -> tuple[str, str]:
        rules, players = self.terms
        return drill_title(rules), f"{rules.title} · {table_terms(rules, players)}"

    @property
    def stage(self) -> Stage:
        return "playing" if self.misses else "spare"

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("holder", "asked", "again", "answer")} | {
            "rules": self.terms[0].to_json(),
            "players": self.terms[1],
            "puzzle": self.puzzle and asdict(self.puzzle),
            "misses": [[due, asdict(puzzle)] for due, puzzle in self.misses],
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "DrillTable":
        table = cls(saved["holder"], rules_from_json(saved["rules"]), saved["players"])
        table._set(saved["puzzle"] and Puzzle(**saved["puzzle"]), again=saved["again"])
        table.step, table.asked, table.answer = saved["step"], saved["asked"], saved["answer"]
        table.misses = [(due, Puzzle(**puzzle)) for due, puzzle in saved["misses"]]
        return table

    def actions(self) -> Mapping[str, Callable[[Visitor, PageEvent], None]]:
        return {"move": self._move, "next_puzzle": self._next_puzzle, "deal": self._deal}

    def _move(self, visitor: Visitor, event: PageEvent) -> None:
        """`knock` and `stock` stand for the two answers, whatever the game calls them."""
        self.check_fresh(event)
        if self.puzzle is None or self.answer is not None:
            raise InputError("You have answered. Go on to the next position.")
        if (move := event.get("move")) in ("knock", "stock", "take"):
            self.answer = move == "knock"
        else:
            self.answer = self.position.ends_round(check_move(self.position, event))
        self.asked += 1
        self.step += 1
        self.misses = [miss for miss in self.misses if miss[1] != self.puzzle]
        if self.answer != self.puzzle.ends:
            self.misses.append((self.asked + RETURNS_AFTER, self.puzzle))

    def _next_puzzle(self, visitor: Visitor, event: PageEvent) -> None:
        self.check_fresh(event)
        if self.answer is None:
            raise InputError("Answer this one first.")
        self._set(None)
        self._deal(visitor, event)

    def _deal(self, visitor: Visitor, event: PageEvent) -> None:
        if self.puzzle is None:
            due = [puzzle for when, puzzle in self.misses if when <= self.asked]
            rules, players = self.terms
            rivals = visitor.opponents.company(rules).filled(players - 1)
            self._set(due[0] if due else visitor.fresh_puzzle(rules, rivals), again=bool(due))
            self.step += 1

    def screen(self, visitor: Visitor) -> dict[str, Any]:
        position, answered = self.position, self.answer is not None
        rules, (title, subtitle) = position.rules, self.heading
        sitters = [Sitter("You"), *(Sitter() for _ in range(position.players - 1))]
        seat_computers(sitters)
        names = [sitters[seat - position.seat].name for seat in range(position.players)]
        screen = puzzle_screen(position, names, answered=answered)
        legal = screen["board"]["legal"]
        screen["board"]["legal"] = [
            move for move in legal if move in ("stock", "take") or position.ends_round(move)
        ]
        return screen | {
            "kind": self.kind,
            "step": self.step,
            "deal": self.asked - answered,
            "title": title,
            "subtitle": subtitle,
            "setting": "You missed this one before. " * self.again + _setting(position),
            "prompt": "" if answered else title,
            "next": {"event": "next_puzzle", "label": "Next position"} if answered else None,
            "verdict": self._verdict(position) if answered else None,
            "drill": {
                "key": score_key(*self.terms),
                "answers": [answer.capitalize() for answer in _answers(rules)],
                "mistakes": dict(zip(("early", "missed"), ending_mistakes(game_of(rules)), strict=True)),
                "unit": rules.cost_unit,
                "rivals": self.puzzle and self.puzzle.rivals,
                "waiting": len(self.misses),
            },
        }

    def _verdict(self, position: Round) -> dict[str, Any]:
        assert self.puzzle
        puzzle, game = self.puzzle, game_of(position.rules)
        right = self.answer == puzzle.ends
        wrong = "playing on" if puzzle.ends else game.end_gerund
        # The question is only whether to end the round, so the move that was made may not be the best.
        opening = f"Right{'' if puzzle.ends else ' not'} to {game.end_verb}." if right else "No."
        best = "" if right and puzzle.best == game.end_verb else f" The best move is to {puzzle.best}."
        return {
            "right": right,
            "headline": opening + best,
            "lines": [
                puzzle.reason,
                f"So {wrong} leaves you {puzzle.cost_words} worse off.",
            ],
            "link": puzzle.link,
            "mistake": None if right else "missed" if puzzle.ends else "early",
            "cost": puzzle.cost,
        }
