"""The table's house rules beside the usual rules, above whichever tab is open."""

from dataclasses import replace

import streamlit as st

from lab.charts.questions import comparison_chart
from lab.dashboard import address, jobs
from lab.dashboard.chart_display import show_chart, show_table
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import guard, plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.when_to_knock.card_display import card_for, show_knock_table
from lab.questions.batches import USUAL_PLAYER, Table
from lab.questions.comparing import compare_tables
from lab.questions.comparison import Comparison
from sim.rules import PRESETS

_SLOT = "compare"
_LABELS = ("Usual rules", "Your rules")
_OPEN, _CARDS = (address.one_of(name, [False, True]) for name in ("compare", "compare_cards"))


def render(settings: Settings) -> None:
    if not (settings.rules.changes() and st.toggle("Compare with the usual rules", **_OPEN.widget())):
        jobs.stop(_SLOT)
        return
    both = (replace(settings, rules=PRESETS[settings.rules.preset]), settings)

    def work(job: Job[Comparison]) -> Comparison:
        tables = [Table.find(each.rules, each.players, USUAL_PLAYER, each.rivals) for each in both]
        return replace(compare_tables(tables, None, settings.seed, job.report), labels=_LABELS)

    with st.container(border=True, key="comparison"), guard("the comparison"):
        if found := jobs.result_of(_SLOT, settings, work, "Playing matches by both sets of rules"):
            _show_figures(found)
            _show_cards(both)
            show_command(command_line("compare", settings, [], usual=True, against=settings.against))


def _show_figures(found: Comparison) -> None:
    st.markdown(f"**{plain(found.sentence)}**")
    left, right = st.columns(2, gap="medium")
    with left:
        listing = found.listing()
        show_table(listing.header, listing.rows, "comparison")
        st.caption(plain(" ".join([found.legend, *found.notices])))
    with right:
        frame = found.to_frame()
        show_chart(comparison_chart(frame), frame, "comparison")


def _show_cards(both: tuple[Settings, Settings]) -> None:
    if not st.toggle("Show how the advice changes", **_CARDS.widget()):
        jobs.stop(f"{_SLOT}-card")
        return
    for place, (column, settings) in enumerate(zip(st.columns(2, gap="medium"), both, strict=True)):
        with column:
            st.markdown(f"##### {_LABELS[place]}", anchors=False)
            if card := card_for(settings, f"{_SLOT}-card-{place}"):
                show_knock_table(card, f"bars-{place}")
    st.caption("The When to knock tab has the whole card for your rules, with its exceptions.")
