"""`card`: the shipped rule card for the table, or the card whose numbers follow the name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS, Rules
from sim.games.shipped_cards import shipped_card
from sim.strategies.strategy import BuiltIn, Player, Strategy


class Card(BuiltIn):
    """Its earlier form has fewer parameters and other names for them, which tells the two apart."""

    earlier: Strategy

    def for_rules(self, rules: Rules) -> Strategy:
        return super().for_rules(rules).meant_by("", rules, MIN_PLAYERS)

    def meant_by(self, text: str, rules: Rules, players: int) -> Strategy:
        parts = text.split(",") if text.strip() else []
        names = {part.rpartition("=")[0].strip().lower() for part in parts}
        named = any(parameter.name in names for parameter in self.parameters)
        if 0 < len(parts) <= len(self.earlier.parameters) and not named:
            return self.earlier.for_rules(rules)
        shipped = shipped_card(rules.preset, players)
        return self.with_defaults((shipped and shipped["arguments"]) or None)

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        notice = None
        if label == self.name and rules.changes():
            # A fitted card would take seconds, and one from the cache would make results depend on it.
            notice = "The card was made for the usual rules, so one made for these rules may play better."
        return CardPlayer(label, self, tuple(arguments), game_of(rules), notice)


@dataclass(frozen=True, eq=False, repr=False)
class CardPlayer(Player):
    strategy: Card

    def with_arguments(self, arguments: Sequence[int]) -> Player:
        changed, earlier = replace(super().with_arguments(arguments), notice=None), self.strategy.earlier
        if len(arguments) > len(earlier.parameters):
            return changed
        return Player(changed.label, earlier, changed.arguments, self.game)
