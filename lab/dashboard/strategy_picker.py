"""Choose one strategy and its parameters."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from lab.dashboard import address, roster
from lab.dashboard.address import Setting
from lab.dashboard.guard import plain
from lab.dashboard.settings import Settings
from lab.strategy_names import description, kind_name, parameter_name
from sim.core.errors import InputError


def strategy_setting(name: str, default: str, settings: Settings) -> Setting[str]:
    """A strategy in the address, such as `threshold:21`."""
    return Setting(name, default, lambda text: roster.checked(settings.rules, text))


def pick_strategy(label: str, key: str, spec: str, settings: Settings, chosen: Callable[[str], None]) -> None:
    """Show `spec` as a list of names and a box for each parameter, and pass any change to `chosen`.

    The boxes take any number, as a browser would keep quiet about one that it refused. `chosen` checks it.
    """
    offered = roster.offered(settings.rules)
    name = roster.name_in(settings.rules, spec)
    parameters = offered[name].parameters
    keys = [f"{key}-{name}-{parameter.name}" for parameter in parameters]

    def renamed(new: str) -> None:
        chosen(roster.usable(settings.rules, new))

    def renumbered(_: int) -> None:
        chosen(f"{name}:{','.join(str(st.session_state[each]) for each in keys)}")

    tied = address.tie(key, name, renamed, index=list(offered).index(name))
    about = plain(description(settings.rules, name, offered[name]))
    st.selectbox(label, list(offered), format_func=kind_name, help=about, width=260, **tied)
    if name == "card":  # Its numbers are worked out together, and mean little one by one.
        return
    try:
        numbers = [int(each) for each in roster.find(settings.rules, spec, settings.players).arguments]
    except InputError:
        numbers = [int(each) for each in spec.rpartition(":")[2].split(",")]
    for parameter, number, each in zip(parameters, numbers, keys, strict=True):
        st.number_input(
            plain(parameter_name(settings.rules, name, parameter.name)),
            step=1,
            help=f"From {parameter.low} to {parameter.high}.",
            width=170,
            **address.tie(each, number, renumbered, value=number),
        )


def pick_in_address(
    label: str, name: str, default: str, settings: Settings, *, spell_default: bool = False
) -> str:
    setting = replace(strategy_setting(name, default, settings), spell_default=spell_default)

    def chosen(spec: str) -> None:
        try:
            setting.write(roster.checked(settings.rules, spec))
        except InputError as error:
            st.toast(plain(error), duration="long")

    pick_strategy(label, f"pick-{name}", setting.read(), settings, chosen)
    return setting.read()
