"""Views as learning libraries like them, and a block's views one at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.games.kernels import VIEW_TYPES


def features(views: Any, *, every_field: bool = False) -> NDArray[np.float32]:
    """A view's numbers in a row, in the order of its fields and up to `random`. A block gives a matrix.

    Those columns never change, so that trained models keep working. `every_field` adds the later fields.
    """
    lanes, later = np.shape(views.turn), () if every_field else views._field_defaults
    named = views._asdict().items()
    fields = [np.asarray(field, np.float32) for name, field in named if name not in ("random", *later)]
    widths = [int(np.prod(field.shape[len(lanes) :])) for field in fields]
    return np.concatenate(
        [field.reshape(*lanes, width) for field, width in zip(fields, widths, strict=True)], -1
    )


def as_block(view: Any) -> Any:
    """One view as a block of one, with the types that the engine gives."""
    return type(view)(*(field.astype(VIEW_TYPES[field.dtype.kind])[None] for field in map(np.asarray, view)))


def _rows(field: NDArray[Any]) -> Any:
    if field.ndim == 1:
        return field.tolist()
    return zip(*map(_rows, field.swapaxes(0, 1)), strict=True)


def one_by_one(views: Any) -> Iterator[Any]:
    """The views of a block, each with plain numbers and tuples."""
    return map(views._make, zip(*map(_rows, views), strict=True))
