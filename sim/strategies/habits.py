"""A built-in strategy whose later parameters are habits. While they are all 0, they cost it no speed."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.games.registry import game_of
from sim.games.rules import Rules
from sim.jit.kernels import Code
from sim.strategies.choosing import kernel_without_habits
from sim.strategies.strategy import BuiltIn, Player


class WithHabits(BuiltIn):
    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        return HabitsPlayer(label, self, tuple(arguments), game_of(rules))


@dataclass(frozen=True, eq=False, repr=False)
class HabitsPlayer(Player):
    @property
    def _is_plain(self) -> bool:
        return not any(self.arguments[len(self.strategy.main_parameters) :])

    def can_play_bare(self) -> bool:
        return self._is_plain

    def kernel(self) -> Code:
        if not self._is_plain:
            return super().kernel()
        functions = self.strategy.functions_for(self.game).values()
        return kernel_without_habits(
            self.game, self.strategy.name, len(self.strategy.main_parameters), *functions
        )
