"""Any deal of a tournament, with any seating, one move at a time."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING

import streamlit as st

from lab.dashboard import address, roster
from lab.dashboard.guard import guard, plain
from lab.dashboard.tournament.drawing import draw_table, tell_move, tell_result
from lab.tournaments.result import TournamentResult
from lab.tournaments.setup import seat_name, unnumbered
from sim.core.errors import InputError
from sim.rules import Rules

if TYPE_CHECKING:
    from sim.play.round import Round

_LAST_DEAL = 10**15


@lru_cache(maxsize=32)
def moments(
    rules: Rules, specs: tuple[str, ...], seed: int, deal: int, edition: object = None
) -> "tuple[Round, ...]":
    """The round at the deal and after each move. `edition` only keeps the cache honest."""
    from sim.play.round import Round

    players = [roster.find(rules, spec, len(specs)) for spec in specs]
    now = Round(rules, len(specs), seed=seed, deal=deal)
    seen = [now.copy()]
    while not now.over:
        now.play(players[now.seat].move(now))
        seen.append(now.copy())
    return tuple(seen)


@st.fragment
@address.followed()
@guard("the example round")
def show_example(result: TournamentResult) -> None:
    st.markdown("##### Watch a round", anchors=False)
    labels = [label for label in result.labels if _is_offered(result.rules, label)]
    if not labels:
        st.caption("This run's strategies are not loaded. Name their file with `knocklab app --strategies`.")
        return
    with st.container(horizontal=True):
        deal = st.number_input(
            "Deal",
            0,
            _LAST_DEAL,
            help="The seed numbers its deals from 0, and a tournament of rounds plays them in that order.",
            width=130,
            **address.whole_number("deal", 0, 0, _LAST_DEAL).widget(),
        )
        names = [_choose_seat(seat, labels, result.players) for seat in range(result.players)]
    specs = tuple(map(unnumbered, names))
    asked = (result.rules, specs, result.seed, deal, roster.edition())
    steps = moments(*asked)
    step = _choose_step(len(steps) - 1, asked)
    told = (
        f"Move {step} of {len(steps) - 1}: {tell_move(steps[step - 1], steps[step], names)}" if step else ""
    )
    if steps[step].over:
        told += f" The round is over. {tell_result(steps[step])}"
    st.markdown(plain(told or "The deal. The yellow frame marks the player to move."))
    st.html(draw_table(steps[step], names))
    if result.rules.game != "scat":
        st.caption(
            "You see every card and the true scores. A striped card is one that its owner has not seen."
        )
    record = steps[-1].record() | {"context": {"strategies": names, "seed": result.seed, "deal": deal}}
    st.download_button(
        "Download the record",
        json.dumps(record),
        file_name=f"deal-{deal}.json",
        mime="application/json",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _is_offered(rules: Rules, label: str) -> bool:
    try:
        roster.checked(rules, unnumbered(label))
    except InputError:
        return False
    return True


def _choose_seat(seat: int, labels: list[str], players: int) -> str:
    # The address holds a place in the list, which stays valid when the strategies change.
    setting = address.whole_number(f"seat{seat}", seat, 0, 999)
    shown = labels[setting.read() % len(labels)]
    tied = address.tie(f"example-seat-{seat}", shown, lambda label: setting.write(labels.index(label)))
    return str(st.selectbox(seat_name(seat, players), labels, width=170, **tied))


def _choose_step(last: int, round_shown: object) -> int:
    state = st.session_state
    if state.get("example-round") != round_shown or "example-step" not in state:
        state["example-round"], state["example-step"] = round_shown, 0
    if last == 0:
        return 0

    def move(by: int) -> None:
        state["example-step"] = min(max(state["example-step"] + by, 0), last)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", on_click=move, args=(-1,), disabled=state["example-step"] == 0)
        st.button("Next move", on_click=move, args=(1,), disabled=state["example-step"] == last)
        return st.slider("Move", 0, last, key="example-step", label_visibility="collapsed")
