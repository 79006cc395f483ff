"""Classes whose fields lie at fixed offsets, so that compiled code needs only one pointer to reach them."""

import inspect
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex, TypeAlias, overload

from sim.jit.lanes import WIDEST_VECTOR

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Memory: TypeAlias = "NDArray[np.void]"
"""A struct as Python holds it for compiled code: an array with no dimensions, read by a field's name."""


class Row(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: SupportsIndex, /) -> int: ...
    def __setitem__(self, index: SupportsIndex, value: int, /) -> None: ...


class Rows(Protocol):
    @overload
    def __getitem__(self, index: int, /) -> Row: ...
    @overload
    def __getitem__(self, index: tuple[int, int], /) -> int: ...
    def __setitem__(self, index: tuple[int, int], value: int, /) -> None: ...


class NestedRows(Protocol):
    def __getitem__(self, index: tuple[int, int, int], /) -> int: ...
    def __setitem__(self, index: tuple[int, int, int], value: int, /) -> None: ...


@dataclass(frozen=True)
class Field:
    kind: str
    shape: tuple[int, ...]


def array(kind: str, *shape: int) -> Any:
    """Declares a field of numpy's type `kind`."""
    return Field(kind, shape)


class Struct:
    """Its fields are those declared with `array`, and those annotated `int`, which have 64 bits.

    A subclass's new fields come last, so code compiled for a class can be handed any of its subclasses.
    """

    @classmethod
    @cache
    def fields(cls) -> dict[str, Field]:
        found: dict[str, Field] = {}
        for base in reversed(cls.__mro__):
            found |= {name: value for name, value in vars(base).items() if isinstance(value, Field)}
            numbers = [name for name, kind in inspect.get_annotations(base).items() if kind is int]
            found = found | {name: Field("i8", ()) for name in numbers if name not in found}
        return found

    @classmethod
    @cache
    def dtype(cls) -> "np.dtype[np.void]":
        """Each array starts where a vector does."""
        import numpy as np  # here and below, so that playing in plain Python does not wait for it

        formats, offsets, end = [], [], 0
        for field in cls.fields().values():
            formats.append(np.dtype((field.kind, field.shape)))
            offsets.append(end + -end % (WIDEST_VECTOR if field.shape else formats[-1].itemsize))
            end = offsets[-1] + formats[-1].itemsize
        layout = {"names": list(cls.fields()), "formats": formats, "offsets": offsets}
        return np.dtype(layout, align=True)  # type: ignore[call-overload, no-any-return]

    @classmethod
    def allocate(cls) -> Memory:
        from sim.jit.memory import aligned_zeros

        return aligned_zeros(cls.dtype().itemsize).view(cls.dtype()).reshape(())
