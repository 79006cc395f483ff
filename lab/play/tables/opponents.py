"""The strategies that the computer can play, three of them as levels."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lab.play.review.rivals import Company, find_built_in
from lab.strategy_names import description, is_written_out, kind_name
from sim.core.errors import unknown
from sim.rules import Rules
from sim.strategies.rivals import USUAL_RIVAL
from sim.strategies.roster import built_in
from sim.strategies.strategy import Player, Strategy

LEVELS = {
    "easy": ("threshold", "Remembers nothing: it goes by its own cards and the top discard."),
    "medium": ("lookahead", "Counts the cards it has seen, watches what you pick up, and weighs each draw."),
    "hard": ("expert", "Trained by playing itself. It also knows the score, and plays to win the match."),
}


@dataclass(frozen=True)
class Opponents:
    """A browser names a level or one of `offered`, or writes out a card or mix. None leads to a file."""

    offered: Callable[[Rules], Mapping[str, Strategy]] = built_in
    find: Callable[[Rules, str, int], Player] = find_built_in
    edition: Callable[[], Hashable] = tuple
    """Changes when an offered strategy's file does."""
    seated: tuple[str, tuple[str, ...]] = ("", ())
    """A game, and who the visitor says sits in its seats, from their left."""
    own: tuple[str, ...] = ()
    """The visitor's cards and mixes for that game."""

    def company(self, rules: Rules) -> Company:
        """What the visitor's rivals are taken for, if they are people."""
        game, specs = self.seated
        return Company(specs if game == rules.game else (USUAL_RIVAL,), self.find, self.edition())

    def choices(self, rules: Rules) -> list[dict[str, Any]]:
        return self._choices(rules, self.edition())

    @lru_cache(maxsize=64)  # noqa: B019  Every screen has them.
    def _choices(self, rules: Rules, edition: Hashable) -> list[dict[str, Any]]:
        offered = self.offered(rules)
        levels = [
            {"key": level, "label": level.title(), "level": True, "description": description}
            for level, (name, description) in LEVELS.items()
            if name in offered
        ]
        own = [
            {"key": spec, "label": kind_name(spec), "level": False, "description": "One of your own players."}
            for spec in (self.own if self.seated[0] == rules.game else ())
        ]
        return (
            levels
            + own
            + [
                {
                    "key": name,
                    "label": kind_name(name),
                    "level": False,
                    "description": _first_paragraph(description(rules, name, each)),
                }
                for name, each in offered.items()
                if name not in LEVELS
            ]
        )

    def checked(self, rules: Rules, key: object) -> str:
        if isinstance(key, str) and is_written_out(key):
            return self.find(rules, key, 2).label
        keys = [choice["key"] for choice in self.choices(rules)]
        if not isinstance(key, str) or key not in keys:
            raise unknown(f"opponent for {rules.preset}", key, keys)
        return key

    def player(self, rules: Rules, key: str, players: int) -> Player:
        return self.find(rules, strategy_name(self.checked(rules, key)), players)


def strategy_name(key: str) -> str:
    return LEVELS[key][0] if key in LEVELS else key


def computer_name(strategy: str) -> str:
    """Such as "Easy computer" for `threshold`."""
    levels = {name: level for level, (name, _) in LEVELS.items()}
    if strategy in levels:
        return f"{levels[strategy].title()} computer"
    return f"Computer as {kind_name(strategy, plainly=True)}"


def _first_paragraph(text: str) -> str:
    return " ".join(text.split("\n\n")[0].split())
