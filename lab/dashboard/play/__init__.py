"""The Play tab: carries messages between the card table in the browser and `lab.play`."""

import os
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from lab.dashboard import address, card_component, roster, seats, warm_up
from lab.dashboard.guard import log, show_failure
from lab.dashboard.own_computer import is_own_user
from lab.dashboard.seats_panel import seat_words
from lab.dashboard.settings import Settings
from lab.play.background import Background, by_assistant
from lab.play.server.club import Club
from lab.play.server.lobby import Lobby
from lab.play.server.store import Store, usual_path
from lab.play.server.visit import Visit
from lab.play.tables.opponents import Opponents, strategy_name
from lab.play.tables.room import Room
from sim.core.errors import InputError
from sim.rules import Rules

_TABLE, _VISIT = "card-table", "card-table-visit"
_FILES = (
    *sorted(card_component.TABLE.glob("*.js")),
    *(card_component.TABLE / f"{name}.css" for name in ("page", "cards", "table", "lobby", "review")),
)


def render(settings: Settings) -> None:
    rules, players = settings.rules, settings.players
    warm_up.hints_first(rules, strategy_name("medium"), players)
    seated, own = (rules.game, settings.against), tuple(seats.own_players(rules))
    opponents = Opponents(roster.offered, roster.find, roster.edition, seated, own)
    _show_table(Lobby(rules, players, opponents, partial(_seat, rules, players)), _at_top())


def _at_top() -> list[str | None]:
    """What the top of the page tells of and the table may change: a room's rules, and the rivals."""
    return [address.parameters().get(name) for name in ("room", seats.PARAMETER)]


def _seat(rules: Rules, players: int, name: str, spec: str) -> str:
    name = "Your double" if name == "You" else name
    place = seats.seat(rules, players, seats.offer(rules, name, roster.find(rules, spec, players)))
    where = seat_words(place, players).partition(",")[0].lower()
    return f"{name} is now {where}, in every tab. Rivals, at the top of the page, changes that."


def room_rules() -> Rules | None:
    """Those of the room in the page's address. If it cannot be opened, the tab says why."""
    if code := address.parameters().get("room"):
        with suppress(InputError), _club(usual_path()).looking_at(code) as table:
            return table.rules if isinstance(table, Room) else None
    return None


@st.cache_resource(show_spinner=False)
def _club(path: Path) -> Club:
    days = os.environ.get("KNOCKLAB_KEEP_DAYS")
    if days and not (days.isdecimal() and int(days)):
        raise InputError("KNOCKLAB_KEEP_DAYS has to be a whole number of days, at least 1.")
    return Club(Store(path), keep_days=int(days) if days else None)


@cache
def _background() -> Background:
    return Background(by_assistant, ahead=warm_up.wanted())


@st.fragment
@address.followed()
def _show_table(lobby: Lobby, at_top: list[str | None]) -> None:
    try:
        club = _club(usual_path())
        card_component.show(_TABLE, _FILES, lambda message: _answer(club, lobby, message))
    except Exception as error:
        log.exception("Failure at the card table")
        show_failure("the card table", error)
        st.button("Retry", key="retry-card-table")
    if _at_top() != at_top:
        st.rerun()


def _answer(club: Club, lobby: Lobby, message: dict[str, Any]) -> dict[str, Any]:
    if _VISIT not in st.session_state:
        st.session_state[_VISIT] = Visit(club, _background(), own=is_own_user(st.context.headers))
    visit: Visit = st.session_state[_VISIT]
    # Any use of the session can end this run, and an address that lags behind the visit would look like Back.
    parameters = address.parameters()
    reply = visit.answer(message, lobby, parameters.get("room"))
    if visit.room:
        parameters["room"] = visit.room
    else:
        parameters.pop("room", None)
    return reply
