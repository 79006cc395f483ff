"""A rule card, and the files that hold cards."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.games.shipped_cards import FORMAT, shipped_cards
from sim.rules import Rules, load_rules


@dataclass(frozen=True)
class RuleCard:
    """The `arguments` of the strategy `card`, and the edge of `expert` over it in two-player rounds."""

    rules: Rules
    arguments: tuple[int, ...]
    gives_up: float
    ci: tuple[float, float]
    rounds: int
    seed: int

    @property
    def strategy(self) -> str:
        return spec_of(self.arguments)

    @property
    def settings(self) -> dict[str, int]:
        card = next(strategy for strategy in game_of(self.rules).strategies if strategy.name == "card")
        return {
            parameter.name: value for parameter, value in zip(card.parameters, self.arguments, strict=True)
        }


def shipped_card(preset: str) -> RuleCard:
    if (stored := shipped_cards().get(preset)) is None:
        raise InputError(f"There is no rule card for {preset}.")
    pairs: dict[str, Any] = {name: tuple(stored[name]) for name in ("arguments", "ci")}
    return RuleCard(load_rules(preset), **stored | pairs)


def store_card(card: RuleCard, path: Path) -> None:
    """Put a preset's card in a file of cards, keeping the others."""
    if card.rules.changes():
        raise InputError("A file of rule cards holds presets only. Leave out the house rules, or --store.")
    try:
        cards = json.loads(path.read_text(encoding="utf-8"))["cards"] if path.exists() else {}
        cards[card.rules.preset] = {name: value for name, value in asdict(card).items() if name != "rules"}
        lines = ",\n".join(f"{json.dumps(preset)}: {json.dumps(cards[preset])}" for preset in sorted(cards))
        path.write_text(f'{{"format": {FORMAT}, "cards": {{\n{lines}\n}}}}\n', encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a file of rule cards, so it was left as it is.") from None


def spec_of(arguments: tuple[int, ...]) -> str:
    return "card:" + ",".join(map(str, arguments))
