"""Ask a visitor for a file. Only its contents are used, and its name is never a path."""

from collections.abc import Callable

import streamlit as st

from lab.dashboard.guard import plain
from sim.core.errors import InputError


def ask_for_file(
    label: str, name: str, load: Callable[[str, bytes], str], held: Callable[[], object]
) -> None:
    """`load` gets a file's name and contents, and says what it did. That shows until `held()` changes."""
    state = st.session_state
    # A new box for each file, or the same file could not be loaded twice.
    key = f"upload-{name}-{state.setdefault('uploads', 0)}"

    def arrived() -> None:
        file = state[key]
        try:
            outcome = st.success, load(file.name, file.getvalue())
        except InputError as error:
            outcome = st.warning, f"{file.name}: {error}"
        state[f"uploaded-{name}"] = held(), *outcome
        state["uploads"] += 1

    st.file_uploader(label, key=key, on_change=arrived)
    after, show, outcome = state.get(f"uploaded-{name}", (None, None, ""))
    if show and after == held():
        show(plain(outcome))
