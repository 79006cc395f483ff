"""The House rules panel, and the rules as the address holds them."""

from contextlib import suppress
from functools import partial
from typing import Any, get_args

import streamlit as st

from lab import house_rules
from lab.dashboard import address, seats
from lab.dashboard.address import Setting
from lab.dashboard.download import offer_download
from lab.dashboard.guard import plain
from lab.dashboard.settings import OWN_CARD
from lab.dashboard.upload import ask_for_file
from lab.house_rules.rule_file import read_rule_file, write_rule_file
from lab.strategy_names import rivals_in_words
from sim.core.amounts import signed
from sim.core.cards import RANK_NAMES
from sim.core.errors import InputError
from sim.games.options import Group, Option
from sim.games.registry import game_of
from sim.rules import PRESETS, Rules, load_rules

PRESET = address.one_of("rules", list(PRESETS))
PANEL = "house-rules"
# The rest of the address means something else in another game, so a change of game drops it.
_OF_ANY_GAME = {"tab", "players", "seed", "room", "view", "split", "unit", "measure", "show", seats.PARAMETER}
_MOST_RADIO_BUTTONS, _LONGEST_LIST = 4, 50


def _setting(usual: Rules, name: str) -> Setting[Any]:
    option, default = usual.options[name], getattr(usual, name)

    def spell(value: Any) -> str:
        if option.kind == "points":
            ranks = zip(RANK_NAMES, value, default, strict=True)
            return ",".join(f"{rank}:{now}" for rank, now, before in ranks if now != before)
        return "off" if value is None else str(value).lower()

    def parse(text: str) -> Any:
        value = option.read(text, default)
        return "off" if value is None else value

    return Setting(name, "off" if default is None else default, parse, spell)


def read_rules() -> Rules:
    usual = PRESETS[PRESET.read()]
    answers = {name: _setting(usual, name).read() for name in usual.options}
    for name in house_rules.ruled_out(usual, answers):
        option = usual.options[name]
        dropped = option.answers[answers[name]].rule
        st.toast(f"This house rule cannot hold with the others: {dropped}.", duration="long")
        answers[name] = option.default
        _setting(usual, name).write(option.default)
    return load_rules(usual, answers)


def change_preset(preset: str) -> None:
    """Take along every house rule that the other game has, too."""
    kept = {}
    for name in PRESETS[PRESET.read()].options.keys() & PRESETS[preset].options.keys():
        with suppress(KeyError, InputError):
            _setting(PRESETS[preset], name).parse(address.parameters()[name])
            kept[name] = address.parameters()[name]
    _replace_rules(preset, kept)


def _replace_rules(preset: str, options: dict[str, str]) -> None:
    address.leave_the_link()
    before, old = dict(address.parameters()), read_rules()
    kept = _OF_ANY_GAME | ({OWN_CARD} if PRESETS[preset].game == old.game else set())
    address.forget(*(old.options if preset == old.preset else before.keys() - kept))
    address.parameters().update(options)
    PRESET.write(preset)
    _fit_the_table()
    new = read_rules()
    lost = [clause for clause in house_rules.house_clauses(old) if clause not in house_rules.clauses(new)]
    these = "This house rule no longer holds" if len(lost) == 1 else "These house rules no longer hold"
    notice = [f"{these}: {'; '.join(lost)}."] if lost else []
    if gone := seats.leave_game(old, new):
        notice.append(f"A stranger takes the seat of {rivals_in_words(old, gone)}, from {old.title}.")
    if OWN_CARD in before.keys() - kept:
        notice.append(f"Your own card was for {old.title}, and is set aside.")
    st.session_state["lost-rules"] = (new, notice, before) if notice else None


def _fit_the_table() -> None:
    """Another game, or a smaller deck, may seat fewer players."""
    if int(address.parameters().get("players", 0)) > (most := read_rules().most_players):
        address.parameters()["players"] = str(most)


def show_rules_in_force(rules: Rules, players: int) -> None:
    advice = [option.advice(rules, players) for option in house_rules.questions(rules).values()]
    advice = [f"{each} You can choose that under House rules." for each in advice if each]
    rivals = f"You face {rivals_in_words(rules, seats.read(rules, players))}."
    st.caption(plain(" ".join([house_rules.in_words(rules), *advice, rivals])), width="content")


def show_lost_rules(rules: Rules) -> None:
    """Say what did not outlast a change of game, an upload or a reset, until the next change."""
    after, notice, before = st.session_state.get("lost-rules") or (None, [], {})
    if after != rules:
        st.session_state["lost-rules"] = None
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(plain(" ".join(notice)))
        st.button("Undo", key="undo-rules", icon=":material/undo:", on_click=address.go_to, args=(before,))


def show_panel(rules: Rules, players: int) -> None:
    asked = house_rules.questions(rules)
    groups = [group for group in get_args(Group) if any(each.group == group for each in asked.values())]
    titles = [game_of(rules).end_gerund.capitalize() if group == "Knocking" else group for group in groups]
    tabs = dict(zip(groups, st.tabs(titles), strict=True))
    for name, option in asked.items():
        with tabs[option.group].container(key=f"question-{name}", gap="xsmall"):
            _ask(option, _setting(PRESETS[rules.preset], name), rules)
            if advice := option.advice(rules, players):
                st.info(plain(advice))
    with st.container(border=True, gap="xsmall"):
        _offer_files(rules)


def _ask(option: Option, setting: Setting[Any], rules: Rules) -> None:
    values, label = list(option.answers), plain(option.question)

    def reply(value: Any) -> str:
        return option.answers[value].reply

    if option.kind == "points":
        st.markdown(f":small[{label}]")
        _ask_points(setting, rules)
    elif len(values) <= _MOST_RADIO_BUTTONS:
        tied = setting.widget(_fit_the_table, index=values.index(setting.read()))
        st.radio(label, values, format_func=reply, horizontal=len("".join(map(reply, values))) < 32, **tied)
    elif len(values) <= _LONGEST_LIST:
        setting.select(label, values, _fit_the_table, format_func=reply, filter_mode=None)
    else:
        _ask_number(option, setting)


def _ask_number(option: Option, setting: Setting[int]) -> None:
    """An empty box stands for the lowest value, which turns the rule off.

    The box takes any number, as a browser would keep quiet about one that it refused.
    """
    off, least, *_, most = option.answers
    allowed = f"Give a number from {least} to {most}, or leave it empty."

    def changed(typed: int | None) -> None:
        if (typed or off) in option.answers:
            address.leave_the_link()
            setting.write(typed or off)
        else:
            st.toast(allowed)

    tied = address.tie(f"number-{setting.name}", setting.read() or None, changed, value=None)
    tied["value"] = None  # Only then may the box be emptied.
    st.number_input(plain(option.question), step=10, placeholder=option.answers[off].reply, **tied)
    st.caption(allowed)


def _ask_points(setting: Setting[Any], rules: Rules) -> None:
    option = rules.options[setting.name]
    amounts = range(option.low, option.high + 1)

    def changed(rank: str, amount: int) -> None:
        setting.write(option.read({rank: amount}, setting.read()))

    with st.container(horizontal=True, gap="xsmall"):
        for rank in house_rules.ranks_in_deck(rules):
            now = rules.spelled(setting.name)[rank]
            tied = address.tie(f"points-{rank}", now, partial(changed, rank), index=amounts.index(now))
            label = house_rules.RANK_WORDS[rank].capitalize()
            st.selectbox(label, amounts, format_func=signed, filter_mode=None, width=72, **tied)


def _offer_files(rules: Rules) -> None:
    def load(name: str, contents: bytes) -> str:
        loaded = read_rule_file(contents)
        usual = PRESETS[loaded.preset]
        spelled = {each: _setting(usual, each).spell(getattr(loaded, each)) for each in loaded.changes()}
        _replace_rules(loaded.preset, spelled)
        return f"Loaded {name}."

    def reset() -> None:
        _replace_rules(rules.preset, {})
        st.session_state[PANEL] = False  # On a phone it would cover the offer to undo.

    with st.container(horizontal=True, vertical_alignment="center"):
        offer_download("Download these rules", write_rule_file(rules), f"{rules.preset}-house-rules.toml")
        st.button("Back to the usual rules", on_click=reset)
    ask_for_file("Load a rule file", "rules", load, read_rules)
