"""The Tournament tab."""

from itertools import pairwise

import streamlit as st

from lab import charts
from lab.charts.standings import COSTS
from lab.dashboard import stored_runs
from lab.dashboard.chart_display import explain_intervals, named, show_chart, show_table
from lab.dashboard.command_line import show_command
from lab.dashboard.guard import guard, plain
from lab.dashboard.settings import Settings
from lab.dashboard.tournament import result_source, tuning
from lab.dashboard.tournament.form import show_form
from lab.dashboard.tournament.watch_a_round import watch_a_round
from lab.strategy_names import full_name, plain_names
from lab.tournaments.result import TournamentResult
from lab.tournaments.setup import unnumbered
from lab.tournaments.summary import TELLING_LEGEND, cautions, figure, why_ranked_so
from lab.tournaments.telling import matches_in_words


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
    tuning.render(settings)


def rehearse() -> None:
    """Load what the first screen needs, so that the first visitor does not wait for it."""
    result = stored_runs.load(stored_runs.SHIPPED)
    charts.standings_chart(result.standings, result.cost_unit).to_json()


def headline(result: TournamentResult) -> str:
    """Who came first, and whether its lead over the best other strategy can be trusted."""
    standings, names = result.comparisons.standings, plain_names(result.rules, result.labels)
    first = standings[0]
    winner = names.get(unnumbered(first.strategy), names[first.strategy])
    if result.by_matches:
        deed = f"winning {figure(first.win_rate, scale=100, unit='%')} of its matches"
    else:
        verb = "losing" if result.cost_unit == "lives" else "scoring"
        deed = f"{verb} {figure(first.mean, digits=3)} {result.cost_unit} a round"
    for above, row in pairwise(standings):
        if not _are_copies(result, first.strategy, row.strategy):
            lead = f"lead over “{names.get(unnumbered(row.strategy), names[row.strategy])}”"
            if above.tied_with_next:
                return f"“{winner}” is ahead, {deed}, but its {lead} could be luck."
            return f"“{winner}” comes first, {deed}. Its {lead} is too large to be luck."
    return f"“{winner}” sits in every seat, {deed}. Add another strategy to compare it with."


def _are_copies(result: TournamentResult, *labels: str) -> bool:
    return result.setup.alike(map(result.labels.index, labels))


def _show_result(shown: result_source.Shown) -> None:
    result = shown.result
    unit, by_matches = result.cost_unit, result.by_matches
    st.markdown(f"#### {plain(headline(result))}", anchors=False)
    result_source.describe(shown)
    for caution in cautions(result):
        st.info(plain(caution))
    standings, pairs = (named(frame, result.rules) for frame in (result.standings, result.head_to_head))
    left, right = st.columns(2, gap="medium")
    with left:
        show_chart(charts.standings_chart(standings, unit, by_matches), result.standings, "standings")
    with right:
        chart = charts.head_to_head_chart(pairs, unit, by_matches, list(standings["strategy"]))
        show_chart(chart, result.head_to_head, "head-to-head")
    _show_standings(result)
    names = {label: f"“{name}”" for label, name in plain_names(result.rules, result.labels).items()}
    for reason in why_ranked_so(result, names.__getitem__):
        st.caption(plain(reason))
    for cycle in result.cycles[:3]:
        circle = " beats ".join(names[label] for label in (*cycle, cycle[0]))
        st.caption(plain(f"These beat each other in a circle: {circle}."))
    if by_matches:
        _show_matches_to_tell(result)
    explain_intervals()
    left, right = st.columns(2, gap="medium")
    with left:
        show_chart(charts.seat_chart(result.seats, unit, by_matches), result.seats, "seats")
    with right:
        show_chart(charts.endings_chart(result.endings), result.endings, "endings")
    if shown.request:
        show_command(shown.request.command(result.sets * result.players))


def _show_matches_to_tell(result: TournamentResult) -> None:
    names, rows = plain_names(result.rules, result.labels), []
    for listed in sorted(result.comparisons.pairs, key=lambda pair: pair.matches_to_tell.value):
        pair = listed.other_way_round() if listed.win_edge.value < 0 else listed
        if not _are_copies(result, pair.a, pair.b):
            rows.append([names[pair.a], names[pair.b], matches_in_words(pair.matches_to_tell)])
    if rows:
        st.markdown("##### How many matches does it take to tell who is better?", anchors=False)
        show_table(["Ahead", "Behind", "Matches to tell"], rows, "matches-to-tell")
        st.caption(TELLING_LEGEND)


def _show_standings(result: TournamentResult) -> None:
    headings = [
        "Strategy",
        f"{COSTS[result.cost_unit]} a round",
        *(["Matches won", "Elo rating"] if result.by_matches else ["Rounds won", "Edge over the average"]),
    ]
    standings = result.comparisons.standings
    close_calls = {
        row.strategy
        for row, below in pairwise(standings)
        if row.tied_with_next and not _are_copies(result, row.strategy, below.strategy)
    }
    rows = [
        [
            f"{row.rank}.\u00a0{full_name(result.rules, row.strategy)}"
            + ", too close to call with the next" * (row.strategy in close_calls),
            figure(row.mean, digits=3),
            figure(row.win_rate, scale=100, unit="%"),
            figure(row.rating, sign="" if result.by_matches else "+"),
        ]
        for row in standings
    ]
    show_table(headings, [[cell.replace("± ", "±\u00a0") for cell in row] for row in rows], "standings")
    if result.by_matches:
        st.caption(
            "An Elo rating works as in chess. Of two players, one who is rated 100 points higher "
            "wins about 64 matches in 100."
        )
