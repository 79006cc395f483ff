"""A stored run's decisions as arrays, for a model to learn from."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from sim.core.errors import InputError, quoted, unknown
from sim.games.registry import GAMES
from sim.strategies.users.views import feature_fields

_HOW = 'Store them with lab.tournament(..., out=FOLDER, rows=["decisions"]).'


class DecisionArrays(NamedTuple):
    """A row for each decision, as a `sim.Block` has them. `sim.feature_names` names the features."""

    features: NDArray[np.float32]
    moves: NDArray[np.int64]
    legal: NDArray[np.bool_]


def decision_arrays(
    rows: str | os.PathLike[str] | pd.DataFrame,
    *,
    strategy: str | None = None,
    decision: str | None = None,
    every_field: bool = False,
) -> DecisionArrays:
    """The features, moves and masks of a stored run's decisions, given its folder or a DataFrame of them.

    `strategy` keeps the rows of one label, and `decision` those of `draw`, `discard`, `swap` or `flip`.
    """
    table = _read(rows)
    for name, wanted in (("strategy", strategy), ("decision", decision)):
        if wanted is not None:
            column = _column(table, name).cast(pa.string())
            if wanted not in (present := pc.unique(column).to_pylist()):
                raise unknown(f"{name} in these rows", wanted, present)
            table = table.filter(pc.equal(column, wanted))
    if not len(table):
        raise InputError("There are no rows to turn into arrays.")
    names = [name for name in table.column_names if name.startswith("view_")]
    stored = {name.removeprefix("view_"): _matrix(table.slice(0, 1), name).size for name in names}
    view = max(
        (game.sample_view for game in GAMES.values()),
        key=lambda one: sum(stored.get(name) == np.size(value) for name, value in one._asdict().items()),
    )
    # Rows from before an option existed lack its field, and were played with its default.
    for name, default in view._field_defaults.items():
        if name not in stored:
            table = table.append_column(f"view_{name}", pa.repeat(default, len(table)))
    fields = [_matrix(table, f"view_{name}") for name in feature_fields(view, every_field)]
    moves, legal = _matrix(table, "move")[:, 0].astype(np.int64), _matrix(table, "legal").astype(np.bool_)
    return DecisionArrays(np.concatenate(fields, axis=1, dtype=np.float32), moves, legal)


def _read(rows: object) -> Any:
    if not isinstance(rows, pd.DataFrame | str | os.PathLike):
        raise InputError(f"Give a stored run's folder or a DataFrame of its decisions, not {quoted(rows)}.")
    try:
        if isinstance(rows, pd.DataFrame):
            return pa.Table.from_pandas(rows, preserve_index=False)
        path = Path(rows).expanduser()
        parts = (
            [path]
            if path.is_file()
            else sorted([*path.glob("decisions/part-*.parquet"), *path.glob("part-*.parquet")])
        )
        if parts:
            return pq.read_table(parts, page_checksum_verification=True, partitioning=None)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"These rows cannot be read ({str(error).splitlines()[0]}).") from None
    raise InputError(f"{path} has no rows of decisions. {_HOW}")


def _column(table: Any, name: str) -> Any:
    if name not in table.column_names:
        raise InputError(f"These rows have no column {name}, so they are not whole decisions. {_HOW}")
    return table[name]


def _matrix(table: Any, name: str) -> NDArray[Any]:
    """A column, with any lists in it laid flat."""
    column = _column(table, name)
    while pa.types.is_nested(column.type) and not column.null_count:
        column = pc.list_flatten(column)
    numbers: NDArray[Any] = column.to_numpy()
    if column.null_count or numbers.dtype.kind not in "biuf" or len(numbers) % len(table):
        raise InputError(
            f"The column {name} has gaps or text in it. Read the rows from Parquet, not from CSV."
        )
    return numbers.reshape(len(table), -1)
