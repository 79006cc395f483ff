"""How a game's features lie in a column, and how a network's outputs score its choices.

A column starts with the choices. Each is the move that it makes, or NO_OUTPUT where that is not legal, and
then any traits. The network's inputs follow. Without traits, a head has an output for each choice, which is
its score. With them, a head gives a weight for each trait, and a choice scores the weighted sum of its own.
So what is learned of one slot of a wide layout holds for all the others.
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from sim.core.moves import FLIP

VALUE = -1
"""The output after the heads: the value of the position, which only training reads."""
TRAIT_ONE = 2
"""What stands for 1 in a trait."""


class Wiring(NamedTuple):
    """Its methods take columns by lane."""

    choices: int
    traits: int

    @property
    def head_size(self) -> int:
        return self.traits or self.choices

    def head(self, decision: int) -> slice:
        """A decision's outputs. With traits, a card on the pile is weighed by the head that will place it."""
        number = int(decision == FLIP) if self.traits else decision
        return slice(number * self.head_size, (number + 1) * self.head_size)

    @property
    def outputs(self) -> int:
        return int(self.head(FLIP).stop) + 1

    @property
    def first_input(self) -> int:
        return self.choices * (1 + self.traits)

    def moves_in(self, columns: NDArray[Any]) -> NDArray[Any]:
        return columns[:, : self.first_input : 1 + self.traits]

    def traits_in(self, columns: NDArray[Any]) -> NDArray[Any]:
        """By lane, choice and trait."""
        return columns[:, : self.first_input].reshape(len(columns), self.choices, 1 + self.traits)[:, :, 1:]

    def inputs_in(self, columns: NDArray[Any]) -> NDArray[Any]:
        return columns[:, self.first_input :]
