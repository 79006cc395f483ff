"""Settings kept in the page's address, so that a link reproduces a view.

The session holds the address, and the browser's copy is read only on arrival and after Back or Forward:
a quick second click still carries the address from before the first. The browser is told once, at the end of
a run, so that one action is one step of its history.
"""

import base64
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Value = TypeVar("Value")
LONGEST_VALUE = 60_000  # a table of learned mixes, written out
_LONGEST_UNPACKED, _PACKED = 1000, "~~"
_following = ContextVar("following", default=False)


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
        text = parameters().get(self.name)
        if text is None:
            return self.default
        try:
            return self.parse(_unpacked(text).strip())
        except (ValueError, zlib.error):
            forget(self.name)
            st.session_state.setdefault("rejected-settings", []).append(self.name)
            return self.default

    def write(self, value: Value) -> None:
        if value == self.default and not self.spell_default:
            forget(self.name)
        else:
            parameters()[self.name] = _packed(self.spell(value))

    def widget(self, then: Callable[[], None] | None = None, **default: Any) -> dict[str, Any]:
        """The keyword arguments that `tie` a widget to this setting; `then` runs after each change."""

        def changed(value: Value) -> None:
            leave_the_link()
            self.write(value)
            if then:
                then()

        return tie(f"setting-{self.name}", self.read(), changed, **default)

    def select(
        self, label: str, choices: Sequence[Value], then: Callable[[], None] | None = None, **looks: Any
    ) -> Value:
        """Draw a list to choose this setting from."""
        st.selectbox(label, choices, **looks, **self.widget(then, index=choices.index(self.read())))
        return self.read()


def _packed(text: str) -> str:
    """Proxies refuse an address of more than a few thousand characters."""
    if len(text) <= _LONGEST_UNPACKED:
        return text
    return _PACKED + base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def _unpacked(text: str) -> str:
    if text.startswith(_PACKED):
        data = base64.urlsafe_b64decode(text.removeprefix(_PACKED) + "==")
        unpacking = zlib.decompressobj()
        text = unpacking.decompress(data, LONGEST_VALUE).decode()
        if not unpacking.eof:
            raise ValueError("cut short, or too long")
    if len(text) > LONGEST_VALUE:
        raise ValueError("too long")
    return text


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


def tie(key: str, value: Any, changed: Callable[[Any], object], /, **default: Any) -> dict[str, Any]:
    """The keyword arguments for a widget that shows `value` and passes the visitor's changes to `changed`.

    `default` is `value` as the widget takes it, such as `index=3`. With it the value need not be sent on
    every run, which could undo a choice that is on its way from the browser.
    """
    state, ties = st.session_state, st.session_state.setdefault("ties", {})
    if not default or key not in state or state[key] != value:
        hold(key, value)
        default = {}
    ties[key] = value, changed
    return {"key": key, "on_change": catch_up, **default}


def catch_up() -> None:
    """Pass on every change to a tied widget, also one whose own run was cut short by the next click."""
    state, ties = st.session_state, st.session_state.get("ties", {})
    for key, (shown, changed) in list(ties.items()):
        if (value := state.get(key, shown)) != shown:
            changed(value)
            ties[key] = value, changed


def parameters() -> dict[str, str]:
    """The address as this visitor last set it."""
    held: dict[str, str] = st.session_state.setdefault("address", st.query_params.to_dict())
    return held


@contextmanager
def followed() -> Iterator[None]:
    """Go round the page, and round each fragment that changes the address, as that reruns by itself."""
    run = get_script_run_ctx()
    if run is None or _following.get():
        yield
        return
    catch_up()
    if run.is_history_navigation:
        go_to(st.query_params.to_dict())
    outside = _following.set(True)
    try:
        yield
    finally:
        _following.reset(outside)
    if st.query_params.to_dict() != parameters():
        st.query_params.from_dict(parameters())


def go_to(address: dict[str, str]) -> None:
    st.session_state["address"] = dict(address)


def forget(*names: str) -> None:
    for name in names:
        parameters().pop(name, None)


def leave_the_link() -> None:
    """Note that the visitor has changed a setting."""
    st.session_state["left-the-link"] = True


def rejected() -> list[str]:
    """The parameters dropped from the visitor's link, until they change a setting.

    After that, a value that no longer fits, such as a seat at a table made smaller, goes without a word.
    """
    if "left-the-link" in st.session_state:
        return []
    return list(dict.fromkeys(st.session_state.get("rejected-settings", [])))
