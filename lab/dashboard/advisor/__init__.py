"""The Advisor tab: lay out a position and have every move valued."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from lab.advice import Advice
from lab.advice.advisor import ask, in_match
from lab.dashboard import address, card_component, jobs
from lab.dashboard.address import Setting
from lab.dashboard.advisor.answer import show_advice
from lab.dashboard.advisor.position import Position
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.play.screen.words import with_symbols
from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.play.log import Log

_CARDS = "advisor-cards"
_FILES = (
    *(card_component.TABLE / name for name in ("cards.js", "dom.js", "link.js", "memory.js")),
    *(card_component.TABLE / name for name in ("page.css", "cards.css", "table.css")),
    *sorted(Path(__file__).parent.glob("*.*s")),
)
# A position that is changed again this soon is never valued.
_SETTLE_SECONDS = 0.15


@dataclass(frozen=True)
class _Request:
    log: Log
    settings: Settings
    thorough: bool

    def answer(self, job: Job[Advice | str]) -> Advice | str:
        """The advice, or the reason why no deal leads to the position."""
        job.stop.wait(_SETTLE_SECONDS)
        job.report(0)
        try:
            return ask(self.log, self.settings.rivals, seed=self.settings.seed, thorough=self.thorough)
        except InputError as error:
            return str(error)


def render(settings: Settings) -> None:
    _take_edits(settings)
    position = Position(settings.rules, settings.players)
    asking, answering = st.columns(2, gap="large")
    with asking:
        cards = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            match = _ask_match(settings)
    with answering:
        answer = _answer(position, settings, match)
    reply = card_component.acknowledgement(_CARDS) | {"screen": position.screen() | {"answer": answer}}
    with cards:
        # As a callback too, which also runs if the next click has already opened another tab.
        card_component.show(_CARDS, _FILES, lambda _: reply, lambda: _take_edits(settings))


def _take_edits(settings: Settings) -> None:
    """Put the page's latest event in the address, once. It holds every edit not yet acknowledged."""
    event = card_component.new_event(_CARDS)
    if event.get("game") == settings.rules.game and isinstance(event.get("edits"), dict):
        Position(settings.rules, settings.players).change(event["edits"])


def _ask_match(settings: Settings) -> dict[str, Any]:
    """The lives or totals, if any are given, as `advise` takes them."""
    rules, name = settings.rules, game_of(settings.rules).standing_name
    setting = Setting(f"advice_{name}", "", str)
    example = rules.starting_standing or min(20, rules.standing_range[1])
    standing = st.text_input(
        f"{name.capitalize()}, yours first",
        placeholder="such as " + " ".join([str(example)] * settings.players),
        help="Optional. Go round to your left. It adds each move's chance of winning the match.",
        max_chars=60,
        width=200,
        **setting.widget(value=setting.read()),
    )
    match: dict[str, Any] = {name: standing} if standing else {}
    if standing and (later := range(rules.set_rounds)):
        match["rounds_left"] = address.one_of("rounds_left", later).select(
            "Rounds after this", later, width=150
        )
    return match


def _answer(position: Position, settings: Settings, match: dict[str, Any]) -> dict[str, str]:
    """Show the advice, and return the sentence that stays in view beside the cards."""
    if missing := position.missing():
        return {"kind": "waiting", "text": missing}
    try:
        log = in_match(position.log(), **match)
    except InputError as error:
        return _refuse(str(error))
    # A decision from a review gets the review's own figures.
    request = _Request(log, settings, bool(position.recorded and log.standing))
    found = jobs.result_of("advice", request, request.answer, "Weighing your moves")
    if found is None:
        ended = jobs.job_for("advice", request, request.answer)
        failed = ended.done.is_set() and ended.result is None
        return {"kind": "waiting", "text": "There is no answer yet." if failed else "Weighing your moves…"}
    if isinstance(found, str):
        return _refuse(found)
    show_advice(found, position)
    if not position.recorded:
        flags = {name.replace("_", "-"): value for name, value in (position.described | match).items()}
        rivals = [word for layout in flags.pop("rivals", ()) for word in ("--rival", layout)]
        if flags.pop("knocked", 0):
            flags |= {"knocked": True} if position.knocked == 1 else {"knocked-ago": position.knocked}
        show_command(command_line("advise", settings, rivals, **flags, against=settings.against))
    return {"kind": "advice", "text": found.reason.partition(". ")[0].removesuffix(".") + "."}


def _refuse(reason: str) -> dict[str, str]:
    # A message on how to type a card must keep its examples as they are typed.
    reason = reason if "is not a card" in reason else with_symbols(reason)
    reason = reason[0].upper() + reason[1:]
    st.warning(plain(reason))
    return {"kind": "problem", "text": reason}
