"""What a strategy is made of: a plain function of one seat's view for each decision, and their parameters."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from sim.core.errors import InputError
from sim.core.moves import DRAW, FLIP, PLACE
from sim.jit.marks import inlined

Decide = Callable[..., int]
LARGEST_ARGUMENT = 2**15 - 1


@dataclass(frozen=True)
class Parameter:
    """A whole number that a strategy takes, from `low` to `high`."""

    default: int
    low: int
    high: int
    name: str = ""
    habit: bool = False
    """Whether it is one of `casual`'s, which come last, are off at 0, and are mentioned only when on."""

    def __post_init__(self) -> None:
        if not all(isinstance(value, int) for value in (self.default, self.low, self.high)):
            raise InputError("A parameter's default, low and high must be whole numbers.")
        if not -LARGEST_ARGUMENT <= self.low <= self.default <= self.high <= LARGEST_ARGUMENT:
            raise InputError(
                f"A parameter needs low <= default <= high, all within {LARGEST_ARGUMENT} of zero, "
                f"not low {self.low}, default {self.default} and high {self.high}."
            )


class Decisions:
    """Those that it has no function for are made by the game's defaults."""

    def __init__(self, draw: Decide, parameters: Sequence[Parameter] = (), name: str = "") -> None:
        self.name, self.parameters = name or draw.__name__, tuple(parameters)
        self.description = " ".join((inspect.getdoc(draw) or "").split())
        self.functions: dict[int, Decide] = {DRAW: draw}
        self.tuned: Mapping[str, Sequence[int]] = {}
        """Default arguments for the presets that have their own."""
        self.people: dict[str, Mapping[str, Sequence[int]]] = {}
        """By game and parameter, the values of the people in `stranger`, each as common as the next."""
        self.rare_moves = False
        """Whether chance makes some moves so seldom that it takes many tosses of the coin to see them."""

    @property
    def main_parameters(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if not parameter.habit)

    @property
    def draw(self) -> Decide:
        return self.functions[DRAW]

    def _decides(self, decision: int, function: Decide, word: str) -> Decide:
        self.functions[decision] = inlined(function)
        return function

    def discard(self, function: Decide) -> Decide:
        """Decorates the function that returns the slot to discard in Scat, or DRAWN."""
        return self._decides(PLACE, function, "discard")

    def swap(self, function: Decide) -> Decide:
        """Decorates the function that returns the slot to swap into in Golf, or `view.toss`."""
        return self._decides(PLACE, function, "swap")

    def flip(self, function: Decide) -> Decide:
        """Decorates the function that returns the slot to turn up, where cards lie face up."""
        return self._decides(FLIP, function, "flip")


def built_in(*, name: str = "", **parameters: Parameter) -> Callable[[Decide], Decisions]:
    """Decorates a built-in strategy's function that returns STOCK, TAKE or KNOCK. Users have `sim.plays`.

    Every function of the strategy takes the view, and then the parameters in this order.
    """

    def declare(draw: Decide) -> Decisions:
        draw.__qualname__ += ".draw"  # where pickle will find it, now that its name is taken
        return Decisions(inlined(draw), [replace(each, name=key) for key, each in parameters.items()], name)

    return declare
