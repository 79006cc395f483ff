"""CSV that a spreadsheet opens without running anybody's text as a formula."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# Some spreadsheets also accept the full-width forms of = + - @.
_FORMULA_STARTS = (*"=+-@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def safe_cell(value: Any) -> Any:
    """Put an apostrophe before text that could start a formula. Numbers stay numbers."""
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    ):
        return "'" + value
    return value


def to_csv(frame: "pd.DataFrame") -> str:
    """CSV without the index. Text is quoted, so that no separator inside it starts a new cell."""
    import csv

    safe = frame.astype(object).map(safe_cell).rename(columns=safe_cell)
    return safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
