"""A strategy is a plain function of one seat's view for each decision. A player adds its arguments."""

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim.compiling import Decide, strategy_kernel
from sim.engine.kernels import Kernel
from sim.errors import IllegalMove, InputError
from sim.games import GAMES, Game
from sim.golf import defaults as golf_defaults
from sim.moves import DRAW, FLIP, PLACE
from sim.rules import Rules
from sim.scat import defaults as scat_defaults

if TYPE_CHECKING:
    from sim.round import Round

LARGEST_ARGUMENT = 2**15 - 1
FAMILIES = {"scat": ("scat",), "golf": ("golf4", "golf6"), "golf4": ("golf4",), "golf6": ("golf6",)}


@dataclass(frozen=True)
class Parameter:
    """A whole number that a strategy takes, from `low` to `high`."""

    default: int
    low: int
    high: int
    name: str = ""

    def __post_init__(self) -> None:
        if not all(isinstance(value, int) for value in (self.default, self.low, self.high)):
            raise InputError("A parameter's default, low and high must be whole numbers.")
        if not -LARGEST_ARGUMENT <= self.low <= self.default <= self.high <= LARGEST_ARGUMENT:
            raise InputError(
                f"A parameter needs low <= default <= high, all within {LARGEST_ARGUMENT} of zero, "
                f"not low {self.low}, default {self.default} and high {self.high}."
            )


def default_functions(game: Game) -> Mapping[int, Decide]:
    return scat_defaults.FUNCTIONS if game.name == "scat" else golf_defaults.FUNCTIONS


class Strategy:
    """A way to play. Decisions that it has no function for are made by the game's defaults."""

    required: tuple[str, ...] = ()
    """The parameters that have no default of their own."""

    def __init__(
        self, draw: Decide, games: Sequence[str], parameters: Sequence[Parameter] = (), name: str = ""
    ) -> None:
        self.name = name or draw.__name__
        self.description = " ".join((inspect.getdoc(draw) or "").split())
        self.games, self.parameters = tuple(games), tuple(parameters)
        self.functions: dict[int, Decide] = {DRAW: draw}
        self.tuned: Mapping[str, Sequence[int]] = {}
        """Default arguments for the presets that have their own."""
        self._kernels: dict[str, Kernel] = {}

    def _decides(self, decision: int, function: Decide, word: str) -> Decide:
        if not any(word in GAMES[game].decisions.values() for game in self.games):
            raise InputError(f"{self.name} plays {' and '.join(self.games)}, where there is no {word}.")
        self.functions[decision] = function
        self._kernels.clear()
        return function

    def discard(self, function: Decide) -> Decide:
        """Decorates the function that returns the slot to discard in Scat, or DRAWN."""
        return self._decides(PLACE, function, "discard")

    def swap(self, function: Decide) -> Decide:
        """Decorates the function that returns the slot to swap into in Golf, or TOSS."""
        return self._decides(PLACE, function, "swap")

    def flip(self, function: Decide) -> Decide:
        """Decorates the function that returns the slot to turn up in Six-card Golf."""
        return self._decides(FLIP, function, "flip")

    def functions_for(self, game: Game) -> dict[int, Decide]:
        defaults = default_functions(game)
        return {decision: self.functions.get(decision) or defaults[decision] for decision in game.decisions}

    def for_rules(self, rules: Rules) -> "Strategy":
        """This strategy with the defaults that suit these rules."""
        if rules.game not in self.games:
            raise InputError(f"{self.name} plays {' and '.join(self.games)}, not {rules.game}.")
        suited = copy.copy(self)
        if rules.preset in self.tuned:
            pairs = zip(self.parameters, self.tuned[rules.preset], strict=True)
            suited.parameters = tuple(replace(parameter, default=value) for parameter, value in pairs)
        return suited

    def uncompiled(self) -> "Strategy":
        """This strategy as plain Python, if it is a user's. Built-in ones always compile."""
        return self

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> "Player":
        return Player(label, self, tuple(arguments), GAMES[rules.game])

    def kernel(self, game: Game) -> Kernel:
        if game.name not in self._kernels:
            functions = self.functions_for(game)
            modules = sorted({function.__module__ for function in functions.values()})
            # Only the sources of `sim` are hashed.
            kept = modules if all(module.startswith("sim.") for module in modules) else None
            made = strategy_kernel(game, self.name, functions, len(self.parameters), kept)
            self._kernels.setdefault(game.name, made)
        return self._kernels[game.name]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kernels": {}}

    def __reduce_ex__(self, protocol: Any) -> Any:
        # The decorator took the name of the draw function, so pickle could not find that by name.
        draw = self.functions[DRAW]
        if draw.__module__.startswith("sim."):
            return _built_in, (draw.__module__, draw.__name__, self.parameters)
        return super().__reduce_ex__(protocol)

    def __copy__(self) -> "Strategy":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __repr__(self) -> str:
        return f"<Strategy {self.name} for {', '.join(self.games)}>"


def _built_in(module: str, name: str, parameters: tuple[Parameter, ...]) -> Strategy:
    found: Strategy = copy.copy(getattr(import_module(module), name))
    found.parameters = parameters
    return found


def strategy(game: str, *, name: str = "", **parameters: Parameter) -> Callable[[Decide], Strategy]:
    """Decorates a built-in strategy's function that returns STOCK, TAKE or KNOCK. Users have `sim.plays`.

    Every function of the strategy takes the view, and then the parameters in this order.
    """
    named = [replace(parameter, name=key) for key, parameter in parameters.items()]
    return lambda draw: Strategy(draw, FAMILIES[game], named, name)


@dataclass(frozen=True, eq=False)
class Player:
    """A strategy with its arguments, for one game."""

    label: str
    strategy: Strategy
    arguments: tuple[int, ...]
    game: Game
    notice: str | None = None
    """Something that whoever chose this player should be told."""
    source_hash: str | None = None
    """Of the file or the code that it came from, if it is not built in."""

    def choose(self, played: "Round") -> int:
        """The number of its move in a round, found without compiling."""
        function = self.strategy.functions_for(self.game)[played._table.decision]
        return function(played.view(), *self.arguments[: function.__code__.co_argcount - 1])

    def move(self, played: "Round") -> str:
        """Its move in a round, in the words of a record."""
        legal = played.numbered_moves()
        if not legal:
            raise IllegalMove("The round is over.")
        chosen = self.choose(played)
        if chosen not in legal:
            raise IllegalMove(f"{self.label} chose move {chosen!r}, which is not legal. {played.position()}")
        return legal[chosen]

    def with_arguments(self, arguments: Sequence[int]) -> "Player":
        """The same strategy with other arguments, and a label that shows them."""
        name = self.label.rpartition(":")[0] if self.label.endswith(f":{self._listed}") else self.label
        changed = replace(self, arguments=tuple(map(int, arguments)))
        return replace(changed, label=f"{name}:{changed._listed}")

    @property
    def _listed(self) -> str:
        return ",".join(map(str, self.arguments))

    def kernel(self) -> Kernel:
        """Fills a table's `move` row, given the table and `kernel_arguments`."""
        return self.strategy.kernel(self.game)

    def kernels(self) -> list[Kernel]:
        """Its kernel, and any that that one calls."""
        return [self.kernel()]

    def kernel_arguments(self) -> NDArray[Any]:
        return np.array([*self.arguments, 0], np.int64)

    def explain_refusal(self, played: "Round") -> None:
        """Raise the error behind a move that the engine refused in this position."""
        self.move(played)

    def __repr__(self) -> str:
        return f"<Player {self.label} of {self.game.name}>"
