"""Choose one strategy and its parameters."""

from collections.abc import Callable

import streamlit as st

from lab.dashboard import address, roster
from lab.dashboard.address import Setting
from lab.dashboard.guard import plain
from lab.dashboard.settings import Settings


def strategy_setting(name: str, default: str, settings: Settings) -> Setting[str]:
    """A strategy in the address, such as `threshold:21`."""
    return Setting(name, default, lambda text: roster.checked(settings.rules, text))


def pick_strategy(label: str, key: str, spec: str, settings: Settings, chosen: Callable[[str], None]) -> None:
    """Show `spec` as a list of names and a box for each parameter, and pass any change to `chosen`."""
    offered = roster.offered(settings.rules)
    name = roster.name_in(settings.rules, spec)
    parameters = offered[name].parameters
    keys = [f"{key}-{name}-{parameter.name}" for parameter in parameters]

    def renumbered() -> None:
        chosen(f"{name}:{','.join(str(st.session_state[each]) for each in keys)}")

    address.hold(key, name)
    st.selectbox(
        label,
        list(offered),
        key=key,
        on_change=lambda: chosen(roster.usable(settings.rules, st.session_state[key])),
        help=plain(offered[name].description),
        width=170,
    )
    arguments = roster.find(settings.rules, spec, settings.players).arguments
    for parameter, value, each in zip(parameters, arguments, keys, strict=True):
        address.hold(each, int(value))
        st.number_input(
            plain(f"Its {parameter.name.replace('_', ' ')}"),
            parameter.low,
            parameter.high,
            key=each,
            on_change=renumbered,
            width=130,
        )


def pick_in_address(label: str, name: str, default: str, settings: Settings) -> str:
    setting = strategy_setting(name, default, settings)
    pick_strategy(label, f"pick-{name}", setting.read(), settings, setting.write)
    return setting.read()
