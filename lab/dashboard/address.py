"""Settings kept in the page's address, so that a link reproduces a view.

The address is the one copy: each run reads it, and a widget writes to it when it is changed.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

Value = TypeVar("Value")
LONGEST_VALUE = 600


@dataclass(frozen=True)
class Setting(Generic[Value]):
    """One parameter of the address. `parse` raises ValueError for text that it does not accept."""

    name: str
    default: Value
    parse: Callable[[str], Value]
    spell: Callable[[Value], str] = str
    spell_default: bool = False

    def read(self) -> Value:
        """The value in the address. A bad one is dropped, with a notice that does not repeat it."""
        text = st.query_params.get(self.name)
        if text is None:
            return self.default
        try:
            if len(text) > LONGEST_VALUE:
                raise ValueError("too long")
            return self.parse(text.strip())
        except ValueError:
            del st.query_params[self.name]
            st.session_state.setdefault("rejected-settings", []).append(self.name)
            return self.default

    def write(self, value: Value) -> None:
        if value == self.default and not self.spell_default:
            forget(self.name)
        elif st.query_params.get(self.name) != self.spell(value):
            st.query_params[self.name] = self.spell(value)

    def widget(self, then: Callable[[], None] | None = None) -> dict[str, Any]:
        """The keyword arguments that tie a widget to this setting; `then` runs after each change."""
        key = f"setting-{self.name}"
        hold(key, self.read())

        def changed() -> None:
            st.session_state["left-the-link"] = True
            self.write(st.session_state[key])
            if then:
                then()

        return {"key": key, "on_change": changed}


def one_of(name: str, choices: Sequence[Value], default: Value | None = None) -> Setting[Value]:
    """A setting that is one of `choices`, by default the first."""
    spelled = {_slug(choice): choice for choice in choices}

    def parse(text: str) -> Value:
        if _slug(text) not in spelled:
            raise ValueError("not a choice")
        return spelled[_slug(text)]

    return Setting(name, choices[0] if default is None else default, parse, _slug)


def _slug(choice: object) -> str:
    return str(choice).lower().replace(" ", "-")


def whole_number(name: str, default: int, low: int, high: int) -> Setting[int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,20}", text) or not low <= int(text) <= high:
            raise ValueError("out of range")
        return int(text)

    return Setting(name, default, parse)


def hold(key: str, value: object) -> None:
    """Give a widget this value, on every run: a browser still fetching the widget's code misses the first."""
    st.session_state[key] = value


def forget(*names: str) -> None:
    for name in names:
        if name in st.query_params:
            del st.query_params[name]


def rejected() -> list[str]:
    """The parameters dropped from the visitor's link, until they change a setting.

    After that, a value that no longer fits, such as a seat at a table made smaller, goes without a word.
    """
    if "left-the-link" in st.session_state:
        return []
    return list(dict.fromkeys(st.session_state.get("rejected-settings", [])))
