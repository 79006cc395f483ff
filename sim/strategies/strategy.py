"""A strategy is a way to play. A player adds its arguments, and makes moves in one game."""

import copy
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sim.core.amounts import listed
from sim.core.errors import IllegalMove, InputError
from sim.core.moves import Move
from sim.games.decisions import Decide, Decisions, Parameter
from sim.games.game import Game, View
from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS, Rules
from sim.jit.fingerprints import Contents
from sim.jit.kernels import Code, Kernel
from sim.strategies.choosing import built_in_kernel, kernel_for_two, watches_rivals


class Position(Protocol):
    """What a player needs of a `Round`."""

    players: int

    @property
    def decision(self) -> int: ...
    def view(self) -> View: ...
    def seen(self) -> Any: ...
    def numbered_moves(self) -> dict[int, Move]: ...
    def begun(self, move: Move) -> "Position | None": ...
    def position(self) -> str: ...
    def member(self, bounds: Sequence[int]) -> int: ...


class Strategy(Decisions):
    """A way to play the `games` named."""

    required: tuple[str, ...] = ()
    """The parameters that have no default of their own."""
    compiled = True
    in_blocks = False
    """Whether it is plain Python that decides many rounds in one call."""
    needs_history = False
    """Whether it gets all that its seat has seen, and not just the view."""

    def __init__(
        self, draw: Decide, games: Sequence[str], parameters: Sequence[Parameter] = (), name: str = ""
    ) -> None:
        super().__init__(draw, parameters, name)
        self.games = tuple(games)

    def functions_for(self, game: Game) -> dict[int, Decide]:
        return {
            decision: self.functions.get(decision) or game.defaults[decision] for decision in game.decisions
        }

    def for_rules(self, rules: Rules) -> "Strategy":
        """This strategy with the defaults that suit these rules."""
        if rules.game not in self.games:
            raise InputError(f"{self.name} plays {listed(self.games)}, not {rules.game}.")
        return self.with_defaults(self.tuned.get(rules.preset))

    def with_defaults(self, values: Sequence[int] | None) -> "Strategy":
        suited = copy.copy(self)
        if values:
            pairs = zip(self.parameters, values, strict=True)
            suited.parameters = tuple(replace(parameter, default=value) for parameter, value in pairs)
        return suited

    def listed(self, arguments: Sequence[int]) -> str:
        """As they follow its name, such as `-3,4,watch=2`."""
        main = len(self.main_parameters) or len(arguments)
        habits = zip(self.parameters[main:], arguments[main:], strict=False)
        return ",".join(
            [*map(str, arguments[:main]), *(f"{one.name}={value}" for one, value in habits if value)]
        )

    def uncompiled(self) -> "Strategy":
        """This strategy as plain Python, if it is a user's. Built-in ones always compile."""
        return self

    def can_play_bare(self, game: Game) -> bool:
        """Whether it reads no history, and its moves are known to be legal."""
        return False

    def has_kernel_for_two(self, game: Game) -> bool:
        """Whether a table of two gains from a twin of its `kernel`."""
        return False

    def tosses_coins(self, game: Game) -> bool:
        """Whether its moves may depend on the view's `random`."""
        return True

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> "Player":
        return Player(label, self, tuple(arguments), game_of(rules))

    def kernel(self, game: Game) -> Code:
        return built_in_kernel(game, self.name, *self.functions_for(game).values())

    def __repr__(self) -> str:
        return f"<Strategy {self.name} for {', '.join(self.games)}>"


class BuiltIn(Strategy):
    """A strategy that a game declares."""

    def can_play_bare(self, game: Game) -> bool:
        return not self.has_kernel_for_two(game)

    def has_kernel_for_two(self, game: Game) -> bool:
        return watches_rivals(game, *self.functions_for(game).values())

    def tosses_coins(self, game: Game) -> bool:
        return "random" in Contents(*self.functions_for(game).values()).names


class Member(NamedTuple):
    """A player in a mix."""

    player: "Player"
    weight: float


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
    for_two: bool = False
    """Whether its kernels serve only blocks of two players. Otherwise they serve any."""

    @property
    def members(self) -> tuple[Member, ...]:
        """The players that a seat may draw, with weights that add up to 1. Only a mix has any but itself."""
        return (Member(self, 1.0),)

    @property
    def spec(self) -> str:
        """A name that `find_strategy` takes. For a mix or a card it holds all of it, and needs no file."""
        return self.label

    @property
    def settings(self) -> dict[str, int]:
        """Its arguments by name."""
        return {
            each.name: value for each, value in zip(self.strategy.parameters, self.arguments, strict=True)
        }

    @property
    def identity(self) -> str:
        """A hash of all that decides its moves, but not its label. Whatever remembers a result goes by it."""
        facts = self.strategy.name, self.arguments, self.source_hash
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def choose(self, played: Position) -> int:
        """The number of its move in a round, found without compiling."""
        function = self.strategy.functions_for(self.game)[played.decision]
        return function(played.view(), *self.arguments[: function.__code__.co_argcount - 1])

    def move(self, played: Position) -> Move:
        """Its move in a round, in the words of a record."""
        legal = played.numbered_moves()
        if not legal:
            raise IllegalMove("The round is over.")
        chosen = self.choose(played)
        if chosen not in legal:
            raise IllegalMove(f"{self.label} chose move {chosen!r}, which is not legal. {played.position()}")
        begun = played.begun(legal[chosen])
        return self.move(begun) if begun else legal[chosen]

    def suited_to(self, game: Game, players: int | None = None) -> "Player":
        """With the kernels for other rules of this game, and the fastest for so many players."""
        wanted = game, players == MIN_PLAYERS
        return self if wanted == (self.game, self.for_two) else _suited(self, *wanted)

    def suited_kernel(self, kernel: Kernel) -> Kernel:
        """Of one that reads the rivals' fields of the view."""
        return kernel_for_two(kernel) if self.for_two else kernel

    def with_arguments(self, arguments: Sequence[int]) -> "Player":
        """The same strategy with other arguments, and a label that shows them."""
        name = self.label.rpartition(":")[0] if self.label.endswith(f":{self._listed}") else self.label
        habits = [each.default for each in self.strategy.parameters[len(arguments) :] if each.habit]
        changed = replace(self, arguments=(*map(int, arguments), *habits))
        return replace(changed, label=f"{name}:{changed._listed}")

    @property
    def _listed(self) -> str:
        return self.strategy.listed(self.arguments)

    def can_play_bare(self) -> bool:
        return self.strategy.can_play_bare(self.game)

    def kernel(self) -> Code:
        """Fills the `move` row, given a block's state and `kernel_arguments`."""
        kernel: Any = self.strategy.kernel(self.game)
        return self.suited_kernel(kernel) if self.strategy.has_kernel_for_two(self.game) else kernel

    def kernels(self) -> list[Kernel]:
        """All that must be compiled for it to play."""
        return [kernel for kernel in [self.kernel()] if isinstance(kernel, Kernel)]

    def kernel_arguments(self) -> NDArray[Any]:
        return np.array([*self.arguments, 0], np.int64)

    def explain_refusal(self, played: Position) -> None:
        """Raise the error behind a move that the engine refused in this position."""
        self.move(played)

    def __repr__(self) -> str:
        return f"<Player {self.label} of {self.game.name}>"


@lru_cache(maxsize=256)
def _suited(player: Player, game: Game, for_two: bool) -> Player:
    """The same one each time, so that what it has worked out is kept."""
    return replace(player, game=game, for_two=for_two)
