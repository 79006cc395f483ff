"""Puts a page made of the card table's parts in a tab, and carries its messages."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

TABLE = Path(__file__).parent / "play" / "table"
_mount = st.components.v2.component("card_table", js=(TABLE.parent / "loader.js").read_text(encoding="utf-8"))

Message = dict[str, Any]


def message(key: str) -> Message | None:
    """The latest from the page, once that has started."""
    sent = st.session_state.get(key, {}).get("outbox")
    return sent if isinstance(sent, dict) and "page" in sent else None


def show(
    key: str,
    files: tuple[Path, ...],
    answer: Callable[[Message], Message],
    arrived: Callable[[], None] = lambda: None,
) -> None:
    """`files` are a `main.js`, the scripts that it imports, and style sheets, of which later ones win."""
    if sent := message(key):
        data = {"reply": answer(sent)}
    else:
        # The loader asks with a new value each time; sending that back makes the data new to it as well.
        data = {"files": _read(files), "asked": st.session_state.get(key, {}).get("outbox")}
    _mount(key=key, data=data, on_outbox_change=arrived)


@cache
def _read(files: tuple[Path, ...]) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in files}
