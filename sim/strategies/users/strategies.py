"""A user's strategy, which reads a view, a block of views or all that its seat has seen; and its player."""

import copy
import hashlib
import inspect
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from types import FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.amounts import listed
from sim.core.errors import IllegalMove, InputError, quoted, unknown
from sim.core.moves import DRAW
from sim.games.decisions import LARGEST_ARGUMENT, Decide, Parameter
from sim.games.game import Game
from sim.games.registry import GAMES, game_of, games_called
from sim.games.rules import Rules
from sim.jit import users
from sim.jit.kernels import Kernel
from sim.strategies.strategy import Player, Position, Strategy
from sim.strategies.users.callbacks import Blame, PythonKernel
from sim.strategies.users.compiling import StandIn, UsersKernel
from sim.strategies.users.identity import Identity
from sim.strategies.users.layouts import check_layout
from sim.strategies.users.messages import raised
from sim.strategies.users.snapshot import Snapshot, parts_of, plain_function
from sim.strategies.users.views import as_block, one_by_one


class UsersStrategy(Strategy):
    """Each function takes the view, the views and their legal moves, or `seen`; then any parameters by name.

    `games` may name families. Unless they are compiled, the functions may be any callables. `seen_as`
    makes `seen` of what a block recalls.
    """

    def __init__(
        self,
        draw: Decide,
        games: Sequence[str] = (),
        declared: Mapping[str, Parameter] | None = None,
        name: str = "",
        *,
        compiled: bool = True,
        in_blocks: bool = False,
        seen_as: Callable[..., Any] | None = None,
    ) -> None:
        self.in_blocks, self.needs_history, self._seen_as = in_blocks, bool(seen_as), seen_as
        self.compiled = compiled and not (in_blocks or seen_as or users.is_switched_off())
        self._named = tuple(games)
        self.source_hash: str | None = None
        self.as_loaded: str | None = None
        """The digest of its `Identity` when its file had just been run."""
        self._settled = False
        self._kernels: dict[Game, UsersKernel | PythonKernel] = {}
        self._notice: str | None = None
        draw, declared = self._checked(draw), dict(declared or {})
        for key, parameter in declared.items():
            if not isinstance(parameter, Parameter):
                raise InputError(
                    f"Declare it as {key}=Parameter(default, low, high), not {quoted(parameter)}."
                )
        given = self._after_view(draw)
        found = {key: declared.get(key) or _undeclared(given[key]) for key in given} | declared
        super().__init__(
            draw,
            [game for game in GAMES if any(game in games_called(one) for one in games)] or _games_read(draw),
            [replace(found[key], name=key) for key in found],
            name or _name_of(draw),
        )
        self.required = tuple(
            key for key in given if key not in declared and given[key].default is given[key].empty
        )

    def _checked(self, function: Any) -> Decide:
        plain: Decide = plain_function(function)
        if isinstance(plain, type) or not callable(plain):
            raise InputError(
                f"A strategy's decision must be a function or a callable object, not {quoted(function)}."
            )
        if self.compiled and not isinstance(plain, FunctionType):
            raise InputError(
                f"A compiled decision must be a function, written with def, not {quoted(function)}. "
                "For an object or a method, use sim.plays_blocks(game)(model) or "
                "sim.plays(game, compiled=False)(model)."
            )
        return plain

    def _after_view(self, function: Decide) -> dict[str, inspect.Parameter]:
        arguments, first = list(inspect.signature(function).parameters.values()), 1 + self.in_blocks
        named = [each for each in arguments if each.kind <= each.POSITIONAL_OR_KEYWORD]
        if isinstance(function, FunctionType):
            fits = first <= len(named) == len(arguments)
        else:  # A library's model passes on whatever it is given, and a partial has settled its keywords.
            fits = first <= len(named) or any(each.kind == each.VAR_POSITIONAL for each in arguments)
        if not fits:
            form = "views, legal" if self.in_blocks else "seen" if self.needs_history else "view"
            raise InputError(
                f"Write {_name_of(function)}({form}), with any parameters after that and no stars."
            )
        return {each.name: each for each in named[first:]}

    def _decides(self, decision: int, function: Decide, word: str) -> Decide:
        if not any(word in GAMES[game].decisions.values() for game in self.games):
            raise InputError(f"{self.name} plays {listed(self.games)}, where there is no {word}.")
        checked, names = self._checked(function), [parameter.name for parameter in self.parameters]
        for key in self._after_view(checked):
            if key not in names:
                raise InputError(f"{_name_of(checked)}: {unknown(f'parameter of {self.name}', key, names)}")
        self.functions[decision] = checked
        self._kernels.clear()
        self.as_loaded = None
        return function

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.functions[DRAW](*arguments, **named)

    @property
    def identity(self) -> str:
        """A hash of its code and of the data that this reads. A model in a notebook may learn at any time."""
        read = self.as_loaded or Identity(self.in_order).digest
        facts = self.source_hash if self.as_loaded else None, read, sorted(self.functions)
        return hashlib.sha256(repr((facts, [each.name for each in self.parameters])).encode()).hexdigest()

    @property
    def in_order(self) -> list[Decide]:
        return [self.functions[decision] for decision in sorted(self.functions)]

    def for_rules(self, rules: Rules) -> Strategy:
        suited = super().for_rules(rules)
        check_layout(self, rules, is_named=rules.game in self._named)
        return suited

    def uncompiled(self) -> "UsersStrategy":
        twin = copy.copy(self)
        twin.compiled, twin._kernels = False, {}
        return twin

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> "Player":
        settled = self if self._settled else self._as_it_is_now()
        notice = settled._notice and f"{label} {settled._notice}"
        return UsersPlayer(label, settled, tuple(arguments), game_of(rules), notice, settled.source_hash)

    def _as_it_is_now(self) -> "UsersStrategy":
        """A twin that later changes to a notebook's names cannot reach. Plain Python keeps the real ones."""
        twin, snapshot = copy.copy(self), Snapshot()
        copies = {
            decision: snapshot(parts_of(function)) for decision, function in sorted(self.functions.items())
        }
        twin.functions = copies if self.compiled else dict(self.functions)
        twin._kernels, twin._settled, twin.source_hash = {}, True, self.source_hash or snapshot.digest
        if snapshot.rolls_own_dice:
            twin._notice = (
                "draws its own random numbers, so the seed cannot repeat its play. Use view.random."
            )
        return twin

    def _takes(self, decision: int) -> list[int]:
        """Which of the parameters the function for a decision takes."""
        if decision not in self.functions:
            return []
        function, names = self.functions[decision], [parameter.name for parameter in self.parameters]
        if not isinstance(function, FunctionType):
            return list(map(names.index, self._after_view(function)))
        code = function.__code__
        return [names.index(key) for key in code.co_varnames[1 + self.in_blocks : code.co_argcount]]

    def kernel(self, game: Game) -> UsersKernel | PythonKernel:
        if game not in self._kernels:
            plain = game, self.answer, set(self.functions), len(self.parameters)
            if self.compiled:
                takes: dict[int, Sequence[int]] = {one: self._takes(one) for one in game.decisions}
                stand_in = StandIn(self.name, *plain)
                made: UsersKernel | PythonKernel = UsersKernel(
                    game, self.name, self.functions_for(game), takes, stand_in
                )
            else:
                made = PythonKernel(*plain)
            self._kernels.setdefault(game, made)
        return self._kernels[game]

    def answer(
        self, decision: int, views: Any, legal: NDArray[np.bool_], arguments: list[int]
    ) -> NDArray[Any]:
        """The moves for a block of views, or for each `seen`, found in plain Python."""
        function, given = self.functions[decision], [arguments[index] for index in self._takes(decision)]
        if self.in_blocks:
            return _checked_moves(function(views, legal, *given), len(legal))
        moves: list[int] = []
        try:
            for view in starmap(self._seen_as, views) if self._seen_as else one_by_one(views):
                move = _checked_move(function(view, *given), legal.shape[1])
                if not legal[len(moves), move]:
                    raise _NotAMove(f"chose move {move}, which is not legal.")
                moves.append(move)
        except Exception as error:
            raise Blame(len(moves)) from error
        return np.array(moves)

    def __copy__(self) -> "UsersStrategy":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce_ex__(self, protocol: Any) -> Any:
        # By value, with its helpers, tables and models: another process may have neither file nor notebook.
        try:
            return _unpacked, (users.pickled_by_value(vars(self) | {"_kernels": {}}),)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"{self.name} cannot be sent to another process ({error}).") from None


def _unpacked(packed: bytes) -> UsersStrategy:
    found = object.__new__(UsersStrategy)
    vars(found).update(pickle.loads(packed))
    return found


def _name_of(function: Any) -> str:
    function = function.func if isinstance(function, partial) else function
    return str(getattr(function, "__name__", type(function).__name__))


def _undeclared(argument: inspect.Parameter) -> Parameter:
    default = 0 if argument.default is argument.empty else argument.default
    if not isinstance(default, int):
        raise InputError(
            f"Parameters are whole numbers, so {argument.name} cannot be {quoted(default)}. "
            "Count in tenths, say, or make it a constant."
        )
    return Parameter(int(default), -LARGEST_ARGUMENT, LARGEST_ARGUMENT)


def _games_read(draw: Decide) -> list[str]:
    """The games whose view has all the fields that a bare function reads."""
    snapshot = Snapshot.of(parts_of(draw))
    fields = {name: set(game.sample_view._fields) for name, game in GAMES.items()}
    read = snapshot.names & set().union(*fields.values())
    return [name for name in fields if read <= fields[name]] or list(GAMES)


class _NotAMove(Exception):
    """The message completes a sentence that starts with the player's name."""


def _checked_move(move: Any, move_count: int) -> int:
    if isinstance(move, bool) or not isinstance(move, int | np.integer) or not 0 <= move < move_count:
        raise _NotAMove(f"returned {move!r:.60}, which is not a move such as STOCK or a slot's number.")
    return int(move)


def _checked_moves(returned: Any, count: int) -> NDArray[Any]:
    moves = np.asarray(returned)
    if moves.shape != (count,) or moves.dtype.kind not in "iu":
        raise _NotAMove(
            f"must return a whole number for each view, in shape {(count,)}, "
            f"but returned {moves.dtype} in shape {moves.shape}."
        )
    return moves


@dataclass(frozen=True, eq=False, repr=False)
class UsersPlayer(Player):
    strategy: UsersStrategy

    @property
    def identity(self) -> str:
        return hashlib.sha256(repr((self.strategy.identity, self.arguments)).encode()).hexdigest()

    def choose(self, played: Position) -> int:
        own, decision = self.strategy, played.decision
        if decision not in own.functions:
            return super().choose(played)
        try:
            if own.in_blocks:
                legal = np.isin(np.arange(self.game.move_count), list(played.numbered_moves()))[None]
                return int(own.answer(decision, as_block(played.view()), legal, list(self.arguments))[0])
            given = [self.arguments[index] for index in own._takes(decision)]
            return _checked_move(
                own.functions[decision](played.seen() if own.needs_history else played.view(), *given),
                self.game.move_count,
            )
        except Exception as error:
            raise self._failure(error, played) from error

    def kernels(self) -> list[Kernel]:
        kernel = self.kernel()
        return kernel.needs if isinstance(kernel, PythonKernel) else super().kernels()

    def kernel_arguments(self) -> NDArray[Any]:
        kernel = self.kernel()
        return np.array(
            [*self.arguments, kernel.stand_in.link if isinstance(kernel, UsersKernel) else 0], np.int64
        )

    def explain_refusal(self, played: Position) -> None:
        kernel = self.strategy.kernel(self.game)
        error = (kernel.stand_in if isinstance(kernel, UsersKernel) else kernel).failure()
        if isinstance(error, Exception):
            raise self._failure(error, played) from error
        if error is not None:
            raise error
        super().explain_refusal(played)

    def _failure(self, error: Exception, played: Position) -> IllegalMove:
        snapshot = Snapshot.of(list(map(parts_of, self.strategy.functions.values())))
        files = {function.__code__.co_filename for function in snapshot.functions}
        what = error if isinstance(error, _NotAMove) else raised(error, files)
        return IllegalMove(f"{self.label} {what} {played.position()}")


def games_of(game: str | Sequence[str]) -> Sequence[str]:
    """The names of games or families that a decorator was given, checked."""
    names: list[Any] = list(game) if isinstance(game, list | tuple) else [game]
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError('Name the game in the decorator, as in @plays("scat").')
    for given in names:
        if not games_called(given):
            raise unknown("game", given, [name for one in GAMES.values() for name in (one.family, one.name)])
    return names


def plays(
    game: str | Sequence[str], /, *, name: str = "", compiled: bool = True, **parameters: Parameter
) -> Callable[[Decide], UsersStrategy]:
    """Makes a strategy of a function that returns STOCK, TAKE or KNOCK for one view.

    `game` is one such as scat or golf6, a list of them, or golf for every layout that the strategy fits.
    The strategy's own decorators `discard`, `swap` and `flip` add the other decisions. Each function takes
    the view, and then those of the `parameters` that it names.
    """
    games = games_of(game)
    return lambda draw: UsersStrategy(draw, games, parameters, name, compiled=compiled)


def plays_blocks(
    game: str | Sequence[str], /, *, name: str = "", **parameters: Parameter
) -> Callable[[Any], UsersStrategy]:
    """As `plays`, for plain Python that decides many rounds at once, such as a trained model.

    Each function takes a view whose fields are numpy arrays with a row for each round, and `legal`, a matrix
    of truth values by round and move. It returns an array of moves. A callable object or a bound method
    serves as a function.
    """
    games = games_of(game)
    return lambda draw: UsersStrategy(draw, games, parameters, name, in_blocks=True)
