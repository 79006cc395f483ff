"""numba's two contexts, for types and for code, with a memory for what they have looked up."""

from functools import cache
from typing import Any

from numba.core import callconv, cpu, typing
from numba.core.registry import cpu_target


class _Typing(typing.Context):  # type: ignore[misc]
    def init(self) -> None:
        self._calls: dict[tuple[Any, ...], Any] = {}

    def resolve_function_type(self, function: Any, kinds: Any, named: Any) -> Any:
        if named or isinstance(function, str):  # a string stands for a constant index, which may have no hash
            return super().resolve_function_type(function, kinds, named)
        if (call := (function, *kinds)) not in self._calls:
            self._calls[call] = super().resolve_function_type(function, kinds, named)
        return self._calls[call]


class _NoErrors(callconv.CPUCallConv):  # type: ignore[misc]
    """A kernel has nobody to raise an error to. Where numba would raise one, the function returns 0."""

    def return_user_exc(self, builder: Any, *error: Any, **place: Any) -> None:
        builder.ret(builder.function.ftype.return_type(None))

    return_status_propagate = return_user_exc


class _Target(cpu.CPUContext):  # type: ignore[misc]
    call_conv = property(_NoErrors)

    def init(self) -> None:
        # It shares numba's tables, in which numba lists whatever it compiles for itself or for a user.
        self.__dict__.update(vars(cpu_target.target_context), typing_context=self.typing_context)
        self.cached_internal_func: dict[Any, Any] = {}
        self.error_model = callconv.create_error_model("numpy", self)  # it has no branch for a division by 0
        self._code: dict[tuple[Any, Any], Any] = {}

    def get_function(self, function: Any, called: Any, _firstcall: bool = False) -> Any:
        if (function, called) not in self._code:
            self._code[function, called] = super().get_function(function, called, _firstcall=False)
        return self._code[function, called]

    def post_lowering(self, module: Any, library: Any) -> None:
        """numba would link its allocator to every function."""


@cache
def target() -> Any:
    """The context for code. Its `typing_context` is that for types."""
    return _Target(_Typing())
