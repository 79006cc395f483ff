"""The head of the When to knock tab: the knock map and the rule card."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from lab.advice.advisor import PLAYS_ON
from lab.advice.card_page import PLAYING, card_page, card_words
from lab.advice.maps import KnockMap, clues_of, knock_map, measures_of
from lab.advice.rule_cards import shipped_card
from lab.charts.advice import knock_map_chart
from lab.charts.theme import seat_name
from lab.dashboard import address, jobs, roster
from lab.dashboard.advisor import ready_rival
from lab.dashboard.commands import command_line
from lab.dashboard.display import show_chart
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from sim.rules import ScatRules

ANY = "any"
_EFFORTS = {1: "Quick", 5: "Finer", 25: "Finest"}


@dataclass(frozen=True)
class Question:
    settings: Settings
    against: str
    lives: tuple[int, ...] | None
    effort: int
    edition: tuple[str | None, ...]

    def answer(self, job: Job[KnockMap]) -> KnockMap:
        settings = self.settings
        return knock_map(
            settings.rules,
            ready_rival(settings, self.against, job),
            players=settings.players,
            lives=self.lives,
            effort=self.effort,
            seed=settings.seed,
            progress=job.report,
        )

    def command(self, filters: dict[str, Any]) -> str:
        lives = self.lives and ",".join(map(str, self.lives))
        flags: dict[str, Any] = {"against": self.against, "lives": lives, **filters, "effort": self.effort}
        return command_line("map", self.settings, [], **{k: v for k, v in flags.items() if v is not None})


def render(settings: Settings) -> None:
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        against = pick_in_address("Rival", "map_against", PLAYS_ON, settings)
        filters, lives = _filters(settings), _lives(settings)
        effort = st.selectbox(
            "Detail",
            list(_EFFORTS),
            format_func=_EFFORTS.__getitem__,
            width=110,
            **address.one_of("map_effort", list(_EFFORTS)).widget(),
        )
    question = Question(settings, against, lives, effort, roster.edition())
    chart, card = st.columns([3, 2], gap="large")
    with card:
        _show_card(settings)
    with chart:
        found = jobs.result_of("knock-map", question, question.answer, "Trying both choices in each position")
        if found is None:
            return
        if found.notice:
            st.info(plain(found.notice))
        cells = found.cells(**filters)
        if cells.empty:
            st.info("Too few positions pass these filters. Loosen them, or choose more detail.")
            return
        answer.markdown(f"#### {plain(found.sentence(**filters))}", anchors=False)
        show_chart(
            knock_map_chart(cells, found.break_even(**filters), found.unit, settings.rules.game),
            cells,
            "knock-map",
        )
        st.caption(f"{cells['positions'].sum():,} positions, with expert playing on for you.")
        st.code(question.command(filters), language="bash", wrap_lines=True)


def _choice(
    label: str, name: str, names: dict[int, str], unfiltered: str = "Any", usual: int | None = None
) -> int | None:
    """A list to choose from, headed by an entry for no choice."""
    options: dict[int | str, str] = dict([(ANY, unfiltered), *names.items()])
    setting = address.one_of(name, list(options), usual)
    chosen = st.selectbox(
        label, list(options), format_func=options.__getitem__, width=150, **setting.widget()
    )
    return chosen if isinstance(chosen, int) else None


def _filters(settings: Settings) -> dict[str, Any]:
    rules, players = settings.rules, settings.players
    clues = clues_of(rules)
    counts = {
        clue: f"{clue} card{'s' * (clue != 1)}" if clue < clues[-1] else f"{clue} or more" for clue in clues
    }
    six_cards = rules.game == "golf6"
    filters: dict[str, Any] = {
        "seat": _choice("Your seat", "map_seat", {seat: seat_name(seat, players) for seat in range(players)}),
        "clue": _choice(
            "Rival has face down" if six_cards else "Rival has picked up",
            "map_down" if six_cards else "map_picked",
            counts,
            # What a Scat rival has picked up matters so much that a map of all cases is a blur.
            usual=0 if rules.game == "scat" else None,
        ),
    }
    if six_cards:
        by = address.one_of("map_by", measures_of(rules))
        filters["by"] = st.selectbox("By your", measures_of(rules), width=110, **by.widget())
    return filters


def _lives(settings: Settings) -> tuple[int, ...] | None:
    rules = settings.rules
    if not isinstance(rules, ScatRules):
        return None
    counts = {
        lives: str(lives) if lives else "On the county" for lives in range(rules.lives, -rules.county, -1)
    }
    own = _choice("Your lives", "map_lives", counts, "A single round")
    if own is None:
        return None
    setting = address.one_of("map_rival_lives", list(counts))
    theirs = st.selectbox(
        "Rival's lives", list(counts), format_func=counts.__getitem__, width=150, **setting.widget()
    )
    return (own, *[theirs] * (settings.players - 1))


def _show_card(settings: Settings) -> None:
    card = shipped_card(settings.rules.preset)
    words = card_words(card)
    with st.container(border=True):
        st.markdown("##### The rule card", anchors=False)
        turns, bars = zip(*words.bars, strict=True)
        if len(bars) == 1:
            st.metric(words.heading, bars[0])
        else:
            st.markdown(f"**{words.heading}**")
            st.table(pd.DataFrame([bars], index=pd.Index(["Bar"], name="Your turn"), columns=list(turns)))
        st.markdown("\n".join(f"- {plain(rule)}" for rule in words.knocking))
        with st.expander(PLAYING):
            st.markdown("\n".join(f"- {plain(rule)}" for rule in words.playing))
        st.caption(plain(f"{words.cost} It is the strategy named card."))
        if settings.rules.changes() or settings.players != 2:
            st.caption(plain(f"This card was made for two players and the usual rules of {card.rules}."))
        st.download_button(
            "Download to print",
            card_page(card),
            file_name=f"{card.rules.preset}-rule-card.html",
            mime="text/html",
            on_click="ignore",
            icon=":material/print:",
        )
