"""The form that sets up a tournament. Nothing is played, and the address stays, until Run is pressed."""

import streamlit as st

from lab.counts import parse_count
from lab.dashboard import address, roster, stored_runs
from lab.dashboard.guard import plain
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_strategy
from lab.dashboard.tournament import source
from lab.dashboard.tournament.request import MOST, USUAL_COUNT, Request, read_request
from lab.tournaments.setup import distinct_labels, unnumbered
from sim.errors import InputError


def show_form(settings: Settings) -> None:
    runs = source.run_setting()
    if len(names := [source.NEW, *stored_runs.named()]) > 1:
        st.selectbox("Show", names, width=360, **runs.widget())
        if runs.read() != source.NEW:
            return
    state = st.session_state
    request = read_request(settings)
    # The draft starts again from the address when that changes, or when the tab has been away.
    origin = (settings.rules.preset, request.listed, request.unit, request.count)
    if state.get("draft-origin") != origin or "draft-strategies" not in state:
        state["draft-origin"] = origin
        state["draft-strategies"] = list(distinct_labels(request.listed))
        state["draft-unit"] = request.unit
        state["draft-count"] = f"{request.count:,}"
        state["draft-addition"] = "threshold"
    for key in ("draft-strategies", "draft-unit", "draft-count"):
        address.hold(key, state[key])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "Strategies",
            list(dict.fromkeys([*state["draft-strategies"], *roster.offered(settings.rules)])),
            key="draft-strategies",
            select_all=False,
            wrap=True,
        )
        if (panel := st.popover("Add one", icon=":material/tune:", key="adding", on_change="rerun")).open:
            with panel:
                _addition_form(settings)
        st.segmented_control(
            "Play",
            ["rounds", "matches"],
            format_func=str.capitalize,
            required=True,
            key="draft-unit",
            on_change=lambda: state.update({"draft-count": f"{USUAL_COUNT[state['draft-unit']]:,}"}),
        )
        unit = state["draft-unit"]
        st.text_input(
            "For each table",
            key="draft-count",
            help="Such as 50000 or 2M. Every combination of the strategies gets a table. The "
            "dashboard plays "
            f"at most {MOST[unit]:,} {unit} in all.",
            width=140,
        )
        st.button("Run", type="primary", icon=":material/play_arrow:", on_click=_run, args=(settings,))
    if problem := state.pop("draft-problem", None):
        st.warning(plain(problem))
    if request.strategies != request.listed:
        st.caption(f"The strategies are taken again in turn to fill {settings.players} seats.")


def _addition_form(settings: Settings) -> None:
    state = st.session_state
    spec = state["draft-addition"]

    def add() -> None:
        state["draft-strategies"] = list(distinct_labels([*_drafted(), state["draft-addition"]]))
        state["adding"] = False

    with st.container(horizontal=True):
        pick_strategy(
            "Strategy", "addition", spec, settings, lambda new: state.update({"draft-addition": new})
        )
    st.caption(plain(roster.offered(settings.rules)[roster.name_in(settings.rules, spec)].description))
    st.button("Add to the tournament", on_click=add)


def _drafted() -> tuple[str, ...]:
    return tuple(map(unnumbered, st.session_state["draft-strategies"]))


def _run(settings: Settings) -> None:
    state = st.session_state
    try:
        if not _drafted():
            raise InputError("Choose at least one strategy.")
        listed = tuple(roster.checked(settings.rules, spec) for spec in _drafted())
        count = parse_count(state["draft-count"], f"The number of {state['draft-unit']}")
    except InputError as error:
        state["draft-problem"] = str(error)
    else:
        source.start(Request(settings, listed, state["draft-unit"], count))
