"""The Tournament tab."""

import pandas as pd
import streamlit as st

from lab import charts
from lab.charts.standings import COSTS
from lab.dashboard import stored_runs
from lab.dashboard.chart_display import explain_intervals, show_chart
from lab.dashboard.guard import guard, plain
from lab.dashboard.settings import Settings
from lab.dashboard.tournament import result_source
from lab.dashboard.tournament.form import show_form
from lab.dashboard.tournament.watch_a_round import watch_a_round
from lab.tournaments.result import TournamentResult
from lab.tournaments.summary import cautions, figure


def render(settings: Settings) -> None:
    # The form is filled in second, as a run that was stopped changes the address that it shows.
    form = st.container()
    shown = None
    with st.container(), guard("the tournament"):
        shown = result_source.show_source(settings)
        if shown:
            _show_result(shown)
    with form:
        show_form(settings)
    if shown:
        watch_a_round(shown.result)


def rehearse() -> None:
    """Load what the first screen needs, so that the first visitor does not wait for it."""
    result = stored_runs.load(stored_runs.SHIPPED)
    charts.standings_chart(result.standings, result.cost_unit).to_json()


def headline(result: TournamentResult) -> str:
    """Who came first, and whether that can be trusted."""
    first, second = result.comparisons.standings[:2]
    if result.by_matches:
        deed = f"winning {figure(first.win_rate, scale=100, unit='%')} of its matches"
    else:
        verb = "losing" if result.cost_unit == "lives" else "scoring"
        deed = f"{verb} {figure(first.mean, digits=3)} {result.cost_unit} a round"
    if first.tied_with_next:
        return f"{first.strategy} is ahead, {deed}, but its lead over {second.strategy} could be luck."
    return f"{first.strategy} comes first, {deed}. Its lead over {second.strategy} is too large to be luck."


def _show_result(shown: result_source.Shown) -> None:
    result = shown.result
    unit, by_matches = result.cost_unit, result.by_matches
    st.markdown(f"#### {plain(headline(result))}", anchors=False)
    result_source.describe(shown)
    for caution in cautions(result):
        st.info(plain(caution))
    left, right = st.columns(2, gap="medium")
    with left:
        show_chart(charts.standings_chart(result.standings, unit, by_matches), result.standings, "standings")
    with right:
        chart = charts.head_to_head_chart(
            result.head_to_head, unit, by_matches, list(result.standings["strategy"])
        )
        show_chart(chart, result.head_to_head, "head-to-head")
    st.table(_standings_table(result), border="horizontal", hide_index=True)
    for cycle in result.cycles[:3]:
        st.caption(plain(f"A cycle: {' beats '.join([*cycle, cycle[0]])}."))
    explain_intervals()
    left, right = st.columns(2, gap="medium")
    with left:
        show_chart(charts.seat_chart(result.seats, unit, by_matches), result.seats, "seats")
    with right:
        show_chart(charts.endings_chart(result.endings), result.endings, "endings")
    if shown.request:
        st.caption("The same figures from the command line:")
        st.code(shown.request.command(result.sets * result.players), language=None, wrap_lines=True)


def _standings_table(result: TournamentResult) -> pd.DataFrame:
    rows = [
        {
            "Strategy": f"{row.rank}.\u00a0{row.strategy}"
            + " (too close to call with the next)" * row.tied_with_next,
            f"{COSTS[result.cost_unit]} a round": figure(row.mean, digits=3),
            "Matches won" if result.by_matches else "Rounds won": figure(row.win_rate, scale=100, unit="%"),
            "Elo rating" if result.by_matches else "Edge over the average entrant": figure(
                row.rating, sign="" if result.by_matches else "+"
            ),
        }
        for row in result.comparisons.standings
    ]
    return pd.DataFrame(rows).map(lambda cell: plain(cell.replace("± ", "±\u00a0")))
