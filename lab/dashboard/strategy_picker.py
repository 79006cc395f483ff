"""Choose one strategy and its parameters."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from lab.dashboard import address, roster, seats
from lab.dashboard.address import Setting
from lab.dashboard.guard import plain
from lab.dashboard.settings import Settings
from lab.strategy_names import description, is_written_out, kind_name, parameter_name, plain_names
from sim.core.errors import InputError
from sim.rules import Rules

_PEOPLE_FIRST = ("stranger", "hasty", "patient", "casual", "lookahead", "expert")


def about(rules: Rules, spec: str) -> str:
    """How the strategy plays, in a sentence."""
    if is_written_out(spec):
        return "One of your own, which the link to this page holds while it is in use."
    name = roster.name_in(rules, spec)
    return description(rules, name, roster.offered(rules)[name])


def pick_strategy(
    label: str,
    key: str,
    spec: str,
    rules: Rules,
    players: int,
    chosen: Callable[[str], None],
    *,
    plainly: bool = False,
) -> None:
    """Show `spec` as a list of names and a box for each parameter, and pass any change to `chosen`.

    The boxes take any number, as a browser would keep quiet about one that it refused. `chosen` checks it.
    `plainly` is for a rival: people come first, and there are no code names or habits that are not in use.
    """
    offered = roster.offered(rules)
    name = spec if is_written_out(spec) else roster.name_in(rules, spec)
    first = [each for each in _PEOPLE_FIRST if plainly and each in offered]
    names = list(dict.fromkeys([*first, *seats.own_players(rules), *offered, name]))
    own = plain_names(rules, filter(is_written_out, names))

    def renamed(new: str) -> None:
        chosen(roster.usable(rules, new))

    st.selectbox(
        label,
        names,
        format_func=lambda each: own.get(each) or kind_name(each, plainly=plainly),
        help=plain(about(rules, spec)),
        width=280,
        **address.tie(key, name, renamed, index=names.index(name)),
    )
    if name not in offered or not (parameters := offered[name].parameters):
        return
    try:
        numbers = [int(each) for each in roster.find(rules, spec, players).arguments]
    except InputError:
        numbers = [int(each) for each in spec.rpartition(":")[2].split(",")]
    held = {f"{key}-{name}-{each.name}": number for each, number in zip(parameters, numbers, strict=True)}

    def renumbered(_: int) -> None:
        chosen(f"{name}:{','.join(str(st.session_state.get(box, number)) for box, number in held.items())}")

    for parameter, (box, number) in zip(parameters, held.items(), strict=True):
        if not (plainly and parameter.habit and number == parameter.default):
            st.number_input(
                plain(parameter_name(rules, name, parameter.name)),
                step=1,
                help=f"From {parameter.low} to {parameter.high}.",
                width=160,
                **address.tie(box, number, renumbered, value=number),
            )


def pick_in_address(label: str, name: str, default: str, settings: Settings) -> str:
    rules, players = settings.rules, settings.players
    setting = Setting(name, default, partial(roster.checked, rules))

    def chosen(spec: str) -> None:
        try:
            setting.write(roster.checked(rules, spec))
        except InputError as error:
            st.toast(plain(error), duration="long")

    pick_strategy(label, f"pick-{name}", setting.read(), rules, players, chosen)
    return setting.read()
