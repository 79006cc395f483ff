"""Any deal of a tournament, with any seating, one move at a time."""

import json
from functools import lru_cache, partial

import streamlit as st

from lab.dashboard import address, roster
from lab.dashboard.download import offer_download
from lab.dashboard.guard import guard, plain
from lab.play.screen.showdown import showdown
from lab.play.screen.words import figure
from lab.strategy_names import full_name, plain_names
from lab.tournaments.result import TournamentResult
from lab.tournaments.setup import seat_name, unnumbered
from sim.core.errors import InputError
from sim.play.pictures import picture
from sim.play.round import Round
from sim.play.words import phrase
from sim.rules import Rules

_LAST_DEAL = 10**15


@lru_cache(maxsize=32)
def played_out(rules: Rules, specs: tuple[str, ...], seed: int, deal: int, edition: object = None) -> Round:
    """`edition` changes with users' strategy files, so that an edited one plays the round again."""
    players = [roster.find(rules, spec, len(specs)) for spec in specs]
    played = Round(rules, len(specs), seed=seed, deal=deal)
    while not played.over:
        played.play(players[played.seat].move(played))
    return played


def commentary(shown: Round, length: int, names: list[str]) -> list[str]:
    """The last move of `shown`, which is one of `length`, and then any showdown."""
    lines = ["The deal. The yellow frame marks the player to move."]
    if events := shown.log.events:
        seat, words = events[-1].seat, phrase(events[-1], knocked=shown.log.knocked)
        told = f"Seat {seat} ({names[seat]}) {words.past}."
        lines = [f"Move {len(events)} of {length}: {told}"]
    if shown.over:
        end = showdown(shown, [f"Seat {seat}" for seat in range(len(names))])
        lines.append(f"The round is over. {end['reason']} {end['headline']}")
        lines += [f"{row['name']} has {figure(row['score'])} {row['why']}" for row in end["rows"]]
    return lines


@st.fragment
@address.followed()
@guard("the example round")
def watch_a_round(result: TournamentResult) -> None:
    st.markdown("##### Watch a round", anchors=False)
    labels = [label for label in result.labels if _is_offered(result.rules, label)]
    if not labels:
        st.caption(
            "This run's strategies are not loaded. Their file must be named when Knock Lab is started."
        )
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
        seated = [_choose_seat(seat, labels, result) for seat in range(result.players)]
    specs, names = (
        tuple(map(unnumbered, seated)),
        [plain_names(result.rules, labels)[label] for label in seated],
    )
    asked = (result.rules, specs, result.seed, deal, roster.edition())
    whole = played_out(*asked)
    shown = whole.before(_choose_step(len(whole.moves), asked))
    st.markdown("  \n".join(map(plain, commentary(shown, len(whole.moves), names))))
    st.html(picture(shown, names))
    if not all(map(all, shown.known)):
        st.caption(
            "You see every card and the true scores. A striped card is one that its owner has not seen."
        )
    record = whole.record() | {"context": {"strategies": seated, "seed": result.seed, "deal": deal}}
    offer_download("Download the record", json.dumps(record), f"deal-{deal}.json")


def _is_offered(rules: Rules, label: str) -> bool:
    try:
        roster.checked(rules, unnumbered(label))
    except InputError:
        return False
    return True


def _choose_seat(seat: int, labels: list[str], result: TournamentResult) -> str:
    # The address holds a place in the list, which stays valid when the strategies change.
    setting = address.whole_number(f"seat{seat}", seat, 0, 999)
    shown = labels[setting.read() % len(labels)]
    tied = address.tie(f"example-seat-{seat}", shown, lambda label: setting.write(labels.index(label)))
    return str(
        st.selectbox(
            seat_name(seat, result.players),
            labels,
            format_func=partial(full_name, result.rules),
            width=260,
            **tied,
        )
    )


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
