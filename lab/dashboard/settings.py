"""The choices that hold for every tab: the game, its house rules, the table's size and the seed."""

import re
from dataclasses import dataclass
from typing import Any

import streamlit as st

from lab.dashboard import address
from lab.dashboard.address import Setting
from lab.dashboard.guard import plain
from sim.core.cards import RANK_NAMES
from sim.games.options import Option
from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS
from sim.rules import PRESETS, Rules, load_rules

DEFAULT_SEED = 31
SEED = address.whole_number("seed", DEFAULT_SEED, 0, 2**64 - 1)
_OPTION_NAMES = {name for rules in PRESETS.values() for name in rules.options}
# The rest of the address means something else in another game, so a change of game drops it.
_OF_ANY_GAME = {"tab", "rules", "players", "seed", "room", "view", "split", "unit", "measure"}


@dataclass(frozen=True)
class Settings:
    """`seed` is for analysis only; games in the Play tab draw their own."""

    rules: Rules
    players: int = 2
    seed: int = DEFAULT_SEED


def choose_settings() -> Settings:
    """Draw the masthead with its controls, and return what the address says."""
    preset = address.one_of("rules", list(PRESETS))
    usual = PRESETS[preset.read()]
    players = address.one_of("players", range(MIN_PLAYERS, usual.max_players + 1))
    house_rules = {option: _option_setting(usual, option) for option in usual.options.values()}
    rules = load_rules(usual, {option.name: setting.read() for option, setting in house_rules.items()})

    def game_changed() -> None:
        address.forget(*set(address.parameters()) - _OF_ANY_GAME)
        players.write(min(players.read(), PRESETS[preset.read()].max_players))

    with st.container(horizontal=True, vertical_alignment="center", key="masthead"):
        st.title("Knock Lab", anchor=False, width="content")
        preset.select(
            "Game",
            list(PRESETS),
            format_func=lambda name: PRESETS[name].title + game_of(PRESETS[name]).also_called,
            label_visibility="collapsed",
            filter_mode=None,
            width=200,
            then=game_changed,
        )
        players.select(
            "Players",
            range(MIN_PLAYERS, usual.max_players + 1),
            format_func="{} players".format,
            label_visibility="collapsed",
            filter_mode=None,
            width=120,
        )
        if (panel := st.popover("House rules", key="house-rules", on_change="rerun")).open:
            with panel:
                _house_rules_form(usual, house_rules)
        if (panel := st.popover(f"Seed {SEED.read()}", key="seed-panel", on_change="rerun")).open:
            with panel:
                _seed_form()
        if rules.changes():
            st.caption(plain(f"House rules in force: {rules}"), width="content")
    return Settings(rules, players.read(), SEED.read())


def _option_setting(usual: Rules, option: Option) -> Setting[Any]:
    default = getattr(usual, option.name)

    def spell(value: Any) -> str:
        if option.kind == "points":
            ranks = zip(RANK_NAMES, value, default, strict=True)
            return ",".join(f"{rank}:{now}" for rank, now, before in ranks if now != before)
        return str(value).lower()

    def parse(text: str) -> Any:
        value = option.read(text, default)
        return "off" if value is None else value

    return Setting(option.name, "off" if default is None else default, parse, spell)


def _house_rules_form(usual: Rules, house_rules: dict[Option, Setting[Any]]) -> None:
    st.caption(plain(usual.description))
    for option, setting in house_rules.items():
        numbers = list(range(option.low, option.high + 1))
        if option.kind == "switch":
            st.toggle(option.meaning, **setting.widget())
        elif option.kind == "points":
            _points_form(option, setting)
        else:
            choices = {"choice": option.choices, "number": numbers, "number_or_off": ["off", *numbers]}
            st.selectbox(
                option.meaning,
                choices[option.kind],
                format_func=lambda choice: str(choice).replace("_", " "),
                **setting.widget(),
            )
    st.button("Back to the usual rules", on_click=address.forget, args=tuple(_OPTION_NAMES))


def _points_form(option: Option, setting: Setting[Any]) -> None:
    keys = [f"points-{rank}" for rank in RANK_NAMES]

    def changed() -> None:
        setting.write(tuple(st.session_state[key] for key in keys))

    st.caption(option.meaning)
    with st.container(horizontal=True, width=420):
        for rank, key, points in zip(RANK_NAMES, keys, setting.read(), strict=True):
            address.hold(key, points)
            label = "Joker" if rank == "JK" else rank
            st.number_input(label, option.low, option.high, key=key, on_change=changed, width=64)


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
