"""Try your own rule: edit a card, and see what it wins beside the lab's.

All the quick input is in one component, as Streamlit loses a click that comes before a rerun has ended.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from pydantic import ValidationError

from lab.dashboard import address, card_component, jobs, seats
from lab.dashboard.address import Setting
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import guard
from lab.dashboard.jobs import Job
from lab.dashboard.settings import OWN_CARD, Settings
from lab.dashboard.tournament.request import USUAL_COUNT, Request
from lab.dashboard.upload import ask_for_file
from lab.dashboard.when_to_knock import knock_map
from lab.dashboard.when_to_knock.card_display import offer_card_files, show_card
from lab.dashboard.when_to_knock.own_card.draft import Draft, Sheet, usual_limit
from lab.rule_cards.card import RuleCard
from lab.rule_cards.editing import blank_card, threshold_card
from lab.rule_cards.trying import Tried, try_card
from lab.strategy_names import named
from sim.core.errors import InputError
from sim.play.words import capital
from sim.strategies.cards.card import Card
from sim.strategies.cards.files import parse_card
from sim.strategies.cards.names import PREFIX, card_named, name_of

OWN_NAME, LABS_NAME = "Your own card", "The lab's card"
_EDITOR, _HELD = "card-editor", "card-editor-draft"
_FILES = (
    *(card_component.TABLE / name for name in ("dom.js", "link.js", "memory.js", "page.css")),
    *sorted(Path(__file__).parent.glob("*.*s")),
)
# A card that is changed again this soon is not searched for its best change.
_SETTLE_SECONDS = 0.1


@dataclass
class _Held:
    """The browser's draft, and the `card` that it makes. `revision` goes up when the server replaces it."""

    draft: Draft
    card: Card
    table: object
    revision: int
    problem: str = ""


def _setting(lab: RuleCard) -> Setting[Card]:
    def parse(text: str) -> Card:
        return card_named(text).filled(lab.rule_set)

    def spell(card: Card) -> str:
        return name_of(card).removeprefix(PREFIX)

    # Spelled even if it is the lab's, so that it stays the visitor's when the table changes.
    return Setting(OWN_CARD, lab.words.card, parse, spell, spell_default=True)


def _held(lab: RuleCard) -> _Held:
    """It starts again from the address after Back, an upload or a change of table."""
    card, held = _setting(lab).read(), st.session_state.get(_HELD)
    if held is None or (held.card, held.table) != (card, lab):
        held = st.session_state[_HELD] = _Held(
            Draft(base=name_of(card)), card, lab, held.revision + 1 if held else 0
        )
    found: _Held = held
    return found


def _table_name(lab: RuleCard) -> str:
    """A draft numbers its columns by the lab's card, and so means something else at another table."""
    return f"{lab.made_for} {lab.strategy}"


def _take_draft(lab: RuleCard) -> None:
    event, held = card_component.new_event(_EDITOR), _held(lab)
    if "draft" not in event or event.get("table") != _table_name(lab):
        return
    try:
        draft = Draft.model_validate(event["draft"])
        held.card, held.draft, held.problem = Sheet(draft.base, lab.words).card_with(draft), draft, ""
    except (InputError, ValidationError) as error:
        cause = error if isinstance(error, InputError) else "It did not arrive whole."
        held.problem, held.revision = f"That change was not made. {cause}", held.revision + 1
    else:
        address.leave_the_link()
        _setting(lab).write(held.card)


@st.fragment
@address.followed()
@guard("your own card")
def render(settings: Settings, lab: RuleCard) -> None:
    if address.parameters().get("tab") == "tournament":
        st.rerun()  # A fragment cannot open another tab by itself.
    _take_draft(lab)
    held = _held(lab)
    own = _at_labs_table(lab, held.card)
    spec = seats.offer(settings.rules, OWN_NAME, own.words.player)
    job = _trial(lab, held.card)
    screen = _screen(settings, lab, held, job)
    editing, reading = st.columns([6, 5], gap="large")
    with editing:
        reply = card_component.acknowledgement(_EDITOR) | {"screen": screen}
        # As a callback too, which also runs if the next click has already opened another tab.
        card_component.show(_EDITOR, _FILES, lambda _: reply, lambda: _take_draft(lab))
    with reading:
        with st.container(border=True, key="rule-card"):
            show_card(OWN_NAME, own)
            tried = job.result or job.so_far
            with st.container(horizontal=True, vertical_alignment="center", key="card-files"):
                offer_card_files(own, tried.sentence if tried else "", "own-card")
                _offer_link()
                flags = {"try": own.strategy, "against": settings.against}
                show_command(command_line("card", replace(settings, seed=lab.seed), [], **flags))
            entrants = settings, spec, named(LABS_NAME, lab.strategy)
            st.button("Enter it in the tournament", icon=":material/trophy:", on_click=_enter, args=entrants)
        _ask_for_card(lab)
        if job.done.is_set() and job.result is None:
            jobs.explain_no_result("own-card", job)


@lru_cache(maxsize=32)
def _at_labs_table(lab: RuleCard, card: Card) -> RuleCard:
    """For its words, which are then made only once. The figures stay the lab's."""
    return replace(lab, card=card)


def _trial(lab: RuleCard, card: Card) -> Job[Tried]:
    def play(job: Job[Tried]) -> Tried:
        job.so_far = tried = try_card(lab, card)
        job.stop.wait(_SETTLE_SECONDS)
        job.report(0.5)
        _ = tried.best_change
        return tried

    return jobs.job_for("own-card", (lab, card), play)


def _screen(settings: Settings, lab: RuleCard, held: _Held, job: Job[Tried]) -> dict[str, Any]:
    found, waiting = knock_map.job_or_map(settings, lab), not job.done.is_set()
    if isinstance(found, Job):
        waiting |= not found.done.is_set()
    limit, tried = usual_limit(lab.words), job.result or job.so_far
    starts = {
        LABS_NAME: lab.words.card,
        capital(f"always {lab.words.threshold(limit)}"): threshold_card(lab.rule_set, limit),
        "Nothing": blank_card(lab.rule_set),
    }
    return {
        "table": _table_name(lab),
        "revision": held.revision,
        "draft": held.draft.model_dump(),
        "name": name_of(held.card),
        "is_labs": held.card == lab.words.card,
        "problem": held.problem,
        "sheet": Sheet(held.draft.base, lab.words).screen(found.result if isinstance(found, Job) else found),
        "starts": [(label, name_of(card)) for label, card in starts.items()],
        "result": tried
        and tried.comparison._asdict() | {"share": tried.match_share, "share_ci": tried.match_share_ci},
        "change": job.result and job.result.best_change.to_json(),
        "doing": job.note,
        "waiting": waiting,
    }


def _offer_link() -> None:
    with st.popover("Link to it", type="tertiary", icon=":material/link:"):
        st.caption("The page's address holds the whole card, with your table and your rivals.")
        st.code(f"{st.context.url or ''}?{urlencode(address.parameters())}", language=None, wrap_lines=True)


def _enter(settings: Settings, *cards: str) -> None:
    rivals = seats.read(settings.rules, settings.players)
    Request(settings, (*cards, *rivals), "matches", USUAL_COUNT["matches"]).write()
    address.forget("run")
    address.parameters()["tab"] = "tournament"


def _ask_for_card(lab: RuleCard) -> None:
    def load(name: str, contents: bytes) -> str:
        _setting(lab).write(parse_card(contents).filled(lab.rule_set))
        return f"Loaded {name}."

    ask_for_file("Load a card file", "card", load, _setting(lab).read)
