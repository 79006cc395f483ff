"""The card's map, as its reason: the same measure, against the same rivals."""

from dataclasses import dataclass
from functools import lru_cache

import streamlit as st

from lab.charts.advice import knock_map_chart
from lab.dashboard import address, jobs
from lab.dashboard.chart_display import show_chart
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import DEFAULT_SEED, Settings
from lab.rule_cards.card import RuleCard
from lab.rule_cards.maps import CardMap, card_map, shipped_map

_SLOT = "knock-map"
SHIPPED_EFFORT = 6
_EFFORTS = {2: "Quick", SHIPPED_EFFORT: "Finer", 25: "Finest"}


@dataclass(frozen=True)
class MapRequest:
    settings: Settings
    card: RuleCard
    effort: int

    def answer(self, job: Job[CardMap]) -> CardMap:
        return card_map(self.card, effort=self.effort, seed=self.settings.seed, progress=job.report)


@lru_cache(maxsize=8)
def _shipped(settings: Settings, card: RuleCard) -> CardMap | None:
    return shipped_map(card) if settings.seed == DEFAULT_SEED else None


def _effort() -> address.Setting[int]:
    return address.one_of("map_effort", list(_EFFORTS))


def job_or_map(settings: Settings, card: RuleCard) -> Job[CardMap] | CardMap:
    """For a page that can do without the map for a while."""
    request = MapRequest(settings, card, _effort().read())
    return _shipped(settings, card) or jobs.job_for(_SLOT, request, request.answer)


def render(settings: Settings, card: RuleCard) -> None:
    shipped, columns = _shipped(settings, card), range(len(card.steps))
    column = address.one_of("map_column", columns)
    if len(columns) > 1:
        st.segmented_control(
            plain(card.clue or "The card's column"),
            columns,
            format_func=lambda place: plain(card.steps[place]),
            required=True,
            wrap=True,
            label_visibility="visible" if card.clue else "collapsed",
            **column.widget(),
        )
    drawn, effort = st.container(), SHIPPED_EFFORT
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not shipped:
            effort = _effort().select("Detail", list(_EFFORTS), format_func=_EFFORTS.get, width=110)
        show_command(command_line("map", settings, [], against=settings.against, effort=effort))
    with drawn:
        request = MapRequest(settings, card, effort)
        doing = "Trying both choices in each position"
        if found := shipped or jobs.result_of(_SLOT, request, request.answer, doing):
            _show_map(settings, found, column.read())


def _show_map(settings: Settings, found: CardMap, column: int) -> None:
    if found.notice:
        st.info(plain(found.notice))
    cells, verb = found.cells(column=column), found.words.verb
    if cells.empty:
        st.info("Too few positions are like this. Choose more detail below.")
        return
    chart = knock_map_chart(cells, None, found.unit, found.rules.game)
    framed = (cells["outlined"] > 0).any()
    frame = (
        f"The frame is where the card says to {verb}." if framed else f"The card never says to {verb} here."
    )
    note = f"{chart.layout.meta['note']} {frame}"
    chart.layout.meta |= {"title": f"Why: {verb}, or play on by the card?", "note": note}
    turns = range(found.words.first_turn, found.last_turn + 1)
    chart.update_xaxes(
        tickvals=list(turns), ticktext=[*map(str, turns[:-1]), f"{found.last_turn}+"], tickangle=0
    )
    chart.update_yaxes(title=f"Your {found.words.language.score_name}")
    show_chart(chart, cells, "knock-map")
    source = (
        f"The map comes from {found.positions:,} positions in matches against "
        f"{settings.rivals_in_words}. It leaves out those that one of the card's other rules "
        "decides."
    )
    st.caption(plain(f"{found.note} {source}"))
