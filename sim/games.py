"""The three games behind one shape, which is all that the rest of the engine knows of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sim.cards import JOKER
from sim.engine.table import Layout, Table
from sim.golf import layout as golf_layout
from sim.golf import step as golf_step
from sim.golf import view as golf_view
from sim.moves import DRAW, FLIP, PLACE
from sim.rules import Rules, ScatRules
from sim.scat import step as scat_step
from sim.scat import view as scat_view

View = scat_view.ScatView | golf_view.GolfView


@dataclass(frozen=True, eq=False)
class Game:
    """Every function here runs on a one-lane table as it is, and on a full one once compiled."""

    name: str
    layout: Layout
    decisions: dict[int, str]
    rule_numbers: Callable[[Any], dict[str, Any]]
    deal: Callable[[Table], None]
    advance: Callable[[Table], None]
    showdown: Callable[[Table], None]
    look_again: Callable[[Table], None]
    moment: Callable[[Table], Any]
    is_legal: Callable[[Table, Any, int, int, int], bool]
    see: Callable[[Table, Any, int, int], View]

    def numbers(self, rules: Rules, players: int, seed: int) -> dict[str, Any]:
        """What a new table for these rules starts with."""
        shared = {"players": players, "hand_size": rules.hand_size, "deck_size": JOKER + rules.jokers}
        return shared | {"seed": seed} | self.rule_numbers(rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)


def _golf(name: str, hand_size: int, decisions: dict[int, str]) -> Game:
    return Game(
        name,
        golf_layout.layout_for(hand_size),
        decisions,
        golf_layout.rule_numbers,
        golf_step.deal,
        golf_step.advance,
        golf_step.showdown,
        golf_step.look_again,
        golf_layout.moment,
        golf_step.is_legal,
        golf_view.see,
    )


GAMES = {
    "scat": Game(
        "scat",
        scat_step.LAYOUT,
        {DRAW: "draw", PLACE: "discard"},
        scat_step.rule_numbers,
        scat_step.deal,
        scat_step.advance,
        scat_step.showdown,
        scat_step.look_again,
        scat_step.moment,
        scat_step.is_legal,
        scat_view.see,
    ),
    "golf4": _golf("golf4", 4, {DRAW: "draw", PLACE: "swap"}),
    "golf6": _golf("golf6", 6, {DRAW: "draw", PLACE: "swap", FLIP: "flip"}),
}


def _named(name: str) -> Game:
    return GAMES[name]


def starting_standing(rules: Rules) -> int:
    """Each player's lives, or total, at the start of a match."""
    return rules.lives if isinstance(rules, ScatRules) else 0


def rounds_in_match(rules: Rules) -> int:
    """How many rounds a match has; 0 where it goes on until one player is left."""
    return 0 if isinstance(rules, ScatRules) else rules.rounds
