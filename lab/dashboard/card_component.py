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


def acknowledgement(key: str) -> Message:
    """What a reply must hold, so that the page stops sending its event again."""
    found: Message = st.session_state.get(f"{key}-acknowledged", {"page": None, "acknowledged": 0})
    return found


def new_event(key: str) -> Message:
    """The page's latest event the first time that it is asked for, and otherwise an empty one."""
    if not (sent := message(key)):
        return {}
    event, before = sent.get("event"), acknowledgement(key)
    number = before["acknowledged"] if before["page"] == sent["page"] else 0
    if not (isinstance(event, dict) and isinstance(event.get("number"), int) and event["number"] > number):
        event = {}
    st.session_state[f"{key}-acknowledged"] = {
        "page": sent["page"],
        "acknowledged": event.get("number", number),
    }
    return dict(event)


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
