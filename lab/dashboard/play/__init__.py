"""The Play tab: carries messages between the card table in the browser and `lab.play`."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from lab.dashboard import address, roster, warm_up
from lab.dashboard.guard import log, show_failure
from lab.dashboard.settings import Settings
from lab.play.background import Assistant, Background
from lab.play.club import Club
from lab.play.lobby import Lobby
from lab.play.opponents import Opponents, strategy_name
from lab.play.store import Store, usual_path
from lab.play.visit import Visit

_FOLDER = Path(__file__).parent
_TABLE, _VISIT = "card-table", "card-table-visit"
_STYLES = ("page", "cards", "table", "lobby", "review")  # In this order, as later rules refine earlier ones.
_OPPONENTS = Opponents(
    roster.offered, lambda rules, name, players: roster.find(rules, roster.usable(rules, name), players)
)
_mount = st.components.v2.component("card_table", js=(_FOLDER / "loader.js").read_text(encoding="utf-8"))


def render(settings: Settings) -> None:
    warm_up.hints_first(settings.rules, strategy_name("medium"), settings.players)
    _show_table(Lobby(settings.rules, settings.players, _OPPONENTS))


@cache
def _table_files() -> dict[str, str]:
    paths = [*(_FOLDER / "table").glob("*.js"), *(_FOLDER / "table" / f"{name}.css" for name in _STYLES)]
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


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
        data = _answer(lobby)
    except Exception as error:
        log.exception("Failure at the card table")
        show_failure("the card table", error)
        st.button("Retry", key="retry-card-table")
    else:
        _mount(key=_TABLE, data=data, on_outbox_change=lambda: None)


def _answer(lobby: Lobby) -> dict[str, Any]:
    club = _club(usual_path())
    message = st.session_state.get(_TABLE, {}).get("outbox")
    if not isinstance(message, dict) or "page" not in message:
        # The loader asks with a new value each time; sending that back makes the data new to it as well.
        return {"files": _table_files(), "asked": message}
    if _VISIT not in st.session_state:
        st.session_state[_VISIT] = Visit(club, _background())
    visit: Visit = st.session_state[_VISIT]
    reply = visit.answer(message, lobby, address.parameters().get("room"))
    if not visit.in_room:
        address.forget("room")
    elif visit.at:
        address.parameters()["room"] = visit.at
    return {"reply": reply}
