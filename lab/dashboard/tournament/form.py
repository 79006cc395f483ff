"""The form that sets up a tournament. Nothing is played, and the address stays, until Run is pressed."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from lab.counts import parse_count
from lab.dashboard import address, roster, seats, stored_runs
from lab.dashboard.guard import guard, plain
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import about, pick_strategy
from lab.dashboard.tournament import result_source
from lab.dashboard.tournament.request import MOST, USUAL_COUNT, Request, read_request
from lab.strategy_names import full_name
from lab.tournaments.setup import distinct_labels, unnumbered
from sim.core.errors import InputError


@dataclass
class Draft:
    """What the form holds. It outlasts the widgets, whose state goes when another tab is opened."""

    preset: str
    strategies: list[str] = field(default_factory=list)
    unit: str = ""
    count: str = ""
    addition: str = "threshold"
    problem: str = ""
    _followed: dict[str, object] = field(default_factory=dict)

    def follow(self, request: Request) -> None:
        """Take over each part that has changed in the address, as it does with Back."""
        labels = list(distinct_labels(request.listed))
        parts = {"strategies": labels, "unit": request.unit, "count": f"{request.count:,}"}
        vars(self).update({name: now for name, now in parts.items() if self._followed.get(name) != now})
        self._followed = dict(parts)

    def widget(self, name: str, default: str) -> dict[str, Any]:
        """Tie a widget to a part. `default` is that widget's word for its first value."""
        value = getattr(self, name)
        return address.tie(f"draft-{name}", value, partial(self._change, name), **{default: value})

    def _change(self, name: str, value: Any) -> None:
        setattr(self, name, value)
        if name == "unit":
            self.count = f"{USUAL_COUNT[value]:,}"


def show_form(settings: Settings) -> None:
    names = [result_source.NEW, *stored_runs.named()]
    if len(names) > 1 and result_source.run_setting().select("Show", names, width=360) != result_source.NEW:
        return
    if "draft" not in st.session_state or st.session_state["draft"].preset != settings.rules.preset:
        st.session_state["draft"] = Draft(settings.rules.preset)
    draft: Draft = st.session_state["draft"]
    rules, request = settings.rules, read_request(settings)
    draft.follow(request)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "Strategies",
            list(dict.fromkeys([*draft.strategies, *seats.own_players(rules), *roster.offered(rules)])),
            format_func=partial(full_name, rules),
            select_all=False,
            filter_mode=None,
            wrap=True,
            **draft.widget("strategies", "default"),
        )
        if (panel := st.popover("Add one", icon=":material/tune:", key="adding", on_change="rerun")).open:
            with panel:
                _addition_form(draft, settings)
        st.segmented_control(
            "Play", list(MOST), format_func=str.capitalize, required=True, **draft.widget("unit", "default")
        )
        st.text_input(
            "For each table",
            help="Such as 50000 or 2M. Every combination of the strategies gets a table. "
            f"The dashboard plays at most {MOST[draft.unit]:,} {draft.unit} in all.",
            width=140,
            **draft.widget("count", "value"),
        )
        st.button("Run", type="primary", icon=":material/play_arrow:", on_click=_run, args=(draft, settings))
    if draft.problem:
        st.warning(plain(draft.problem))
        draft.problem = ""
    if request.strategies != request.listed:
        st.caption(f"The strategies are taken again in turn to fill {settings.players} seats.")


def _addition_form(draft: Draft, settings: Settings) -> None:
    rules = settings.rules

    def add(*specs: str) -> None:
        address.catch_up()
        with suppress(InputError):  # The panel stays open, and says why.
            added = [roster.checked(rules, spec) for spec in specs or [draft.addition]]
            draft.strategies = list(distinct_labels([*map(unnumbered, draft.strategies), *added]))
            st.session_state["adding"] = False

    with st.container(horizontal=True):
        chosen = partial(setattr, draft, "addition")
        pick_strategy("Strategy", "addition", draft.addition, rules, settings.players, chosen)
    st.caption(plain(about(rules, draft.addition)))
    with st.container(horizontal=True):
        st.button("Add to the tournament", on_click=add)
        if absent := [spec for spec in dict.fromkeys(settings.against) if spec not in draft.strategies]:
            st.button("Add your rivals", on_click=add, args=absent)
    with guard("the strategy"):
        roster.checked(settings.rules, draft.addition)


def _run(draft: Draft, settings: Settings) -> None:
    address.catch_up()
    try:
        if not draft.strategies:
            raise InputError("Choose at least one strategy.")
        listed = tuple(roster.checked(settings.rules, unnumbered(label)) for label in draft.strategies)
        count = parse_count(draft.count, f"The number of {draft.unit}")
    except InputError as error:
        draft.problem = str(error)
    else:
        result_source.start(Request(settings, listed, draft.unit, count))
