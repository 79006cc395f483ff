"""The command line that does what the page does."""

import shlex
from collections.abc import Iterable

import streamlit as st

from lab.dashboard.settings import Settings
from lab.strategy_names import name_and_spec


def command_line(command: str, settings: Settings, strategies: Iterable[str], **flags: object) -> str:
    """A flag whose value is a tuple is given once for each item."""
    preset, *house_rules = settings.rules.arguments()
    words = ["knocklab", command, preset, *strategies, *house_rules]
    if settings.players != 2:
        flags["players"] = settings.players
    for name, value in (flags | {"seed": settings.seed}).items():
        for each in value if isinstance(value, tuple) else [value]:
            words += [f"--{name}"] if each is True else [f"--{name}", str(each)]
    return shlex.join(name_and_spec(word)[1] for word in words)


def show_command(command: str) -> None:
    """Out of a card player's way. A closed popover also spares the browser its code for showing code."""
    with st.popover("The same from the command line", type="tertiary", icon=":material/terminal:"):
        st.code(command, language=None, wrap_lines=True)
