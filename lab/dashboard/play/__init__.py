"""The Play tab: carries messages between the card table in the browser and `lab.play`."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from lab.dashboard import address, card_component, roster, warm_up
from lab.dashboard.guard import log, show_failure
from lab.dashboard.settings import Settings
from lab.play.background import Assistant, Background
from lab.play.server.club import Club
from lab.play.server.lobby import Lobby
from lab.play.server.store import Store, usual_path
from lab.play.server.visit import Visit
from lab.play.tables.opponents import Opponents, strategy_name

_TABLE, _VISIT = "card-table", "card-table-visit"
_FILES = (
    *sorted(card_component.TABLE.glob("*.js")),
    *(card_component.TABLE / f"{name}.css" for name in ("page", "cards", "table", "lobby", "review")),
)
_OPPONENTS = Opponents(
    roster.offered, lambda rules, name, players: roster.find(rules, roster.usable(rules, name), players)
)


def render(settings: Settings) -> None:
    warm_up.hints_first(settings.rules, strategy_name("medium"), settings.players)
    _show_table(Lobby(settings.rules, settings.players, _OPPONENTS))


@st.cache_resource(show_spinner=False)
def _club(path: Path) -> Club:
    return Club(Store(path))


@cache
def _background() -> Background:
    return Background(Assistant().do, ahead=warm_up.wanted())


@st.fragment
@address.followed()
def _show_table(lobby: Lobby) -> None:
    try:
        club = _club(usual_path())
        card_component.show(_TABLE, _FILES, lambda message: _answer(club, lobby, message))
    except Exception as error:
        log.exception("Failure at the card table")
        show_failure("the card table", error)
        st.button("Retry", key="retry-card-table")


def _answer(club: Club, lobby: Lobby, message: dict[str, Any]) -> dict[str, Any]:
    if _VISIT not in st.session_state:
        st.session_state[_VISIT] = Visit(club, _background())
    visit: Visit = st.session_state[_VISIT]
    reply = visit.answer(message, lobby, address.parameters().get("room"))
    if visit.room:
        address.parameters()["room"] = visit.room
    else:
        address.forget("room")
    return reply
