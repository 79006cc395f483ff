"""Views as learning libraries like them, and a block's views one at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.games.kernels import VIEW_TYPES, view_fields
from sim.games.registry import game_of
from sim.rules import RulesSpec, load_rules


def feature_fields(view: Any, every_field: bool) -> tuple[str, ...]:
    left_out = {"random", *(getattr(view, "not_features", ()) if every_field else view._field_defaults)}
    return tuple([name for name in view._fields if name not in left_out])


def features(views: Any, *, every_field: bool = False) -> NDArray[np.float32]:
    """A view's numbers in a row, in the order of its fields and up to `random`. A block gives a matrix.

    Those columns never change, so that trained models keep working. `every_field` adds the later fields.
    """
    lanes = np.shape(views.turn)
    fields = [np.asarray(getattr(views, name), np.float32) for name in feature_fields(views, every_field)]
    widths = [int(np.prod(field.shape[len(lanes) :])) for field in fields]
    return np.concatenate(
        [field.reshape(*lanes, width) for field, width in zip(fields, widths, strict=True)], -1
    )


def feature_names(rules: RulesSpec, *, every_field: bool = False) -> list[str]:
    """A name for each column of `features`: its field, then any places in it, as in `rival_cards_0_2`."""
    game = game_of(load_rules(rules))
    return [
        "_".join([name, *map(str, place)])
        for name in feature_fields(game.sample_view, every_field)
        for place in np.ndindex(view_fields(game)[name][1])
    ]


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
