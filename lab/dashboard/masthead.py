"""The top of the page, where the settings are chosen."""

import re

import streamlit as st

from lab.dashboard import address, rules_panel, seats, seats_panel
from lab.dashboard.guard import plain
from lab.dashboard.settings import DEFAULT_SEED, Settings
from lab.house_rules import in_words
from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS
from sim.rules import PRESETS, Rules

SEED = address.whole_number("seed", DEFAULT_SEED, 0, 2**64 - 1)


def choose_settings(room: Rules | None = None) -> Settings:
    """Draw the masthead, and return what the address says. In a `room`, its rules replace the controls."""
    rules = rules_panel.read_rules()
    sizes = range(MIN_PLAYERS, rules.most_players + 1)
    with st.container(horizontal=True, vertical_alignment="center", key="masthead"):
        st.title("Knock Lab", anchor=False, width="content")
        if room:
            st.caption(plain(f"In this room: {in_words(room)}"), width="content")
        else:
            _show_controls(rules, sizes)
    with st.container():  # always there, so that the tabs below keep their place and are not drawn anew
        rules_panel.show_lost_rules(rules)
    players = address.one_of("players", sizes).read()
    return Settings(rules, players, SEED.read(), seats.as_given(seats.read(rules, players)))


def _show_controls(rules: Rules, sizes: range) -> None:
    presets = list(PRESETS)
    st.selectbox(
        "Game",
        presets,
        format_func=lambda name: PRESETS[name].title + game_of(PRESETS[name]).also_called,
        label_visibility="collapsed",
        filter_mode=None,
        width=200,
        **address.tie(
            "setting-rules", rules.preset, rules_panel.change_preset, index=presets.index(rules.preset)
        ),
    )
    players = address.one_of("players", sizes).select(
        "Players",
        sizes,
        format_func="{} players".format,
        label_visibility="collapsed",
        filter_mode=None,
        width=120,
    )
    seats_panel.show_button(rules, players)
    if (panel := st.popover("House rules", key=rules_panel.PANEL, on_change="rerun")).open:
        with panel, st.container(width=460):
            rules_panel.show_panel(rules, players)
    if (panel := st.popover(f"Seed {SEED.read()}", key="seed-panel", on_change="rerun")).open:
        with panel:
            _seed_form()
    rules_panel.show_rules_in_force(rules, players)


def _seed_form() -> None:
    # A text box, because a browser's numbers cannot hold every 64-bit seed.
    def changed(typed: str) -> None:
        if re.fullmatch("[0-9]{1,20}", typed.strip()) and int(typed) < 2**64:
            SEED.write(int(typed))
        else:
            st.toast("A seed is a whole number of up to 19 digits.")

    seed = str(SEED.read())
    st.text_input("Seed", **address.tie("typed-seed", seed, changed, value=seed))
    st.caption(
        "The seed decides every shuffle in the analysis, so the same link always shows the same figures. "
        "Games in the Play tab are shuffled afresh."
    )
