"""Turns a user's functions into the same kind of vector loop as a built-in strategy's."""

import hashlib
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np

from sim.compiling import Decide, choosing_loop
from sim.engine.kernels import Kernel, pointer_to
from sim.games import Game
from sim.own.division import VectorDivision
from sim.own.messages import cannot_compile
from sim.own.reach import Reach
from sim.own.views import VIEWS

_KEPT_KERNELS = 256
_kernels: dict[str, Kernel] = {}
_finding = threading.Lock()


def _jitted(function: Decide) -> Any:
    """A bad index or a division by zero fails as it does in Python, and never reads stray memory."""
    checked = {"boundscheck": True, "error_model": "python"}
    return numba.njit(forceinline=True, no_cpython_wrapper=True, pipeline_class=VectorDivision, **checked)(
        function
    )


class OwnKernel(Kernel):
    """`takes` has, for each decision, which of the parameters its function takes."""

    def __init__(
        self, game: Game, name: str, functions: dict[int, Decide], takes: dict[int, Sequence[int]]
    ) -> None:
        self._strategy, self._game, self._reach = name, game, Reach(_jitted)
        prepared = {decision: self._reach(function) for decision, function in functions.items()}
        reach = self._reach
        key = hashlib.sha256(repr((reach.digest, list(functions), takes)).encode()).hexdigest()[:24]
        sources = [__name__, *sorted(module for module in reach.modules if module.startswith("sim."))]

        def make() -> Callable[..., None]:
            return choosing_loop(game, prepared, takes)

        arguments = [game.layout.dtype, pointer_to(np.int64)]
        kept = reach.portable and not reach.rolls_own_dice
        super().__init__(f"{game.name}-own-{key}", make, arguments, sources if kept else None)
        self.shared = reach.portable

    def compile(self) -> Any:
        try:
            with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
                return super().compile()
        except Exception as error:  # numba lets all kinds through for code that it cannot handle
            fields = VIEWS[self._game.name]._fields
            raise cannot_compile(self._strategy, error, self._reach.functions, fields) from None


def own_kernel(
    game: Game, name: str, functions: dict[int, Decide], takes: dict[int, Sequence[int]]
) -> Kernel:
    """The loop for these functions as they are now, shared with any player made from the same code."""
    made = OwnKernel(game, name, functions, takes)
    with _finding:
        known = _kernels.get(made.name)
        if made.shared and not (known and known.ready):  # one that failed may hold old line numbers
            _kernels[made.name] = made
            if len(_kernels) > _KEPT_KERNELS:
                del _kernels[next(iter(_kernels))]
        return _kernels.get(made.name, made)
