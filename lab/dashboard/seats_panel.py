"""The Rivals panel: a choice of player for each seat, and the visitor's own cards and mixes."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from lab.dashboard import roster, seats
from lab.dashboard.download import offer_download
from lab.dashboard.guard import plain
from lab.dashboard.strategy_picker import pick_strategy
from lab.dashboard.upload import ask_for_file
from lab.strategy_names import is_written_out, plain_name
from sim.core.errors import InputError
from sim.rules import Rules


def show_button(rules: Rules, players: int) -> None:
    specs = seats.read(rules, players)
    if (panel := st.popover("Rivals", key="rivals", on_change="rerun")).open:
        with panel, st.container(width=460):
            _show_seats(rules, players, specs)
            _offer_files(rules, players, specs)


def seat_words(place: int, players: int) -> str:
    if players == 2:
        return "Your rival"
    if place == 0:
        return "On your left, who plays after you"
    if place == players - 2:
        return "On your right, who plays before you"
    return f"{place + 1} seats to your left"


def _show_seats(rules: Rules, players: int, specs: tuple[str, ...]) -> None:
    def chosen(place: int, spec: str) -> None:
        try:
            seats.seat(rules, players, roster.checked(rules, spec), place)
        except InputError as error:
            st.toast(plain(error), duration="long")

    st.caption("The rule card, the advice and the hints are all worked out against these rivals.")
    for place, spec in enumerate(specs):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            label = seat_words(place, players)
            pick_strategy(label, f"rival-{place}", spec, rules, players, partial(chosen, place), plainly=True)
    if len(set(specs)) > 1:
        first = plain(plain_name(rules, specs[0]))
        st.button(f"Give every seat to “{first}”", on_click=seats.write, args=(rules, specs[:1] * len(specs)))


def _offer_files(rules: Rules, players: int, specs: tuple[str, ...]) -> None:
    def load(name: str, contents: bytes) -> str:
        spec = seats.offer(rules, PurePath(name).stem, roster.from_file(rules, contents))
        where = seat_words(seats.seat(rules, players, spec), players).partition(",")[0].lower()
        return f"“{plain_name(rules, spec)}” is now {where}."

    with st.container(border=True, gap="xsmall"):
        ask_for_file("Seat a card or a mix from a file", "rival", load, lambda: seats.read(rules, players))
        st.caption("The Play tab can also learn a player from your saved games, and seat them here.")
        for spec in filter(is_written_out, dict.fromkeys(specs)):
            name = plain_name(rules, spec)
            offer_download(f"Save “{name}”", roster.file_of(rules, spec), f"{name}.toml")
