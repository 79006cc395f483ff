"""The Scores tab: the distributions in the tournament on show, luck, and a lesson on intervals."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from lab.charts.scores import distribution_chart, misses_chart
from lab.charts.standings import edge_meaning
from lab.dashboard import address, jobs, luck, roster
from lab.dashboard.chart_display import named, show_chart
from lab.dashboard.guard import guard, plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from lab.dashboard.tournament import result_source
from lab.exact_scores import with_exact
from lab.interval_lesson import REPEATS, repeat_experiment, usual_pair
from lab.strategy_names import plain_names
from lab.tournaments.result import TournamentResult
from sim.core.amounts import counted

# Shared among the tables, when the tournament on show has no matches of its own.
EXTRA_MATCHES = 30_000
_SPLITS = {"strategy": "Strategy", "seat": "Seat", "knocked": "Who ended it", "none": "Nothing"}


def render(settings: Settings) -> None:
    with st.container(), guard("the distributions"):
        if shown := result_source.show_source(settings):
            _show_distributions(shown)
    st.divider()
    with st.container(), guard("the figures on luck"):
        luck.render(settings)
    st.divider()
    _show_lesson(settings)


def _show_distributions(shown: result_source.Shown) -> None:
    result, rules = shown.result, shown.result.rules
    with st.container(horizontal=True):
        views = ["Histogram", "Cumulative"]
        view = st.segmented_control("View", views, required=True, **address.one_of("view", views).widget())
        split = st.segmented_control(
            "Split final scores by",
            list(_SPLITS),
            format_func=_SPLITS.__getitem__,
            required=True,
            **address.one_of("split", list(_SPLITS)).widget(),
        )
    names = (f"“{name}”" for name in plain_names(result.rules, result.labels).values())
    st.caption(plain(f"From the tournament of {', '.join(names)}."))
    result_source.describe(shown)

    def show(frame: pd.DataFrame, name: str) -> None:
        show_chart(
            distribution_chart(named(frame, result.rules), cumulative=view == "Cumulative"), frame, name
        )

    left, right = st.columns(2, gap="medium")
    with left:
        show(with_exact(result.dealt_scores, result.rules), "dealt-scores")
    with right:
        by = {"none": (), "knocked": "ended"}.get(str(split), str(split))
        show(result.distribution("score", by), "final-scores")
    left, right = st.columns(2, gap="medium")
    with left:
        show(result.lengths, "round-lengths")
    with right:
        if not (matches := _matches(shown)):
            return
        if rules.set_rounds:
            show(matches.match_totals, "match-totals")
            st.caption(f"Every match is {counted(rules.set_rounds, 'round')} long.")
        else:
            show(matches.match_lengths, "match-lengths")
        if matches is not result:
            st.caption(f"From {matches.matches:,} further matches between the same strategies.")
    if rules.target:
        show(matches.match_totals, "match-totals")
        st.caption(f"A match ends once a round takes somebody to {rules.target} or more.")


def _matches(shown: result_source.Shown) -> TournamentResult | None:
    if shown.result.by_matches:
        return shown.result
    if shown.request is None:
        st.caption("This run is of single rounds, so it has nothing to say about matches.")
        return None
    count = min(shown.request.count, EXTRA_MATCHES // shown.request.tables)
    request = replace(shown.request, unit="matches", count=count)
    played = jobs.result_of("matches", request, partial(result_source.play, request), "Playing whole matches")
    return played.result if played else None


def _show_lesson(settings: Settings) -> None:
    rules, players = settings.rules, settings.players
    st.subheader("What does a 95% interval promise?", anchor=False)
    st.markdown(
        f"{edge_meaning(settings.rules.cost_unit)} Below, one small experiment measures it "
        f"{REPEATS} times, on different cards. Each run gives a range, its *95% interval*, and "
        "about 1 in 20 should miss the truth. Both charts use the same number of rounds. With "
        "duplicate deals, each deal is replayed with the players in the other seats, so much of "
        "the luck of the cards cancels."
    )
    with st.container(horizontal=True):
        first = pick_in_address("The edge of", "lesson_a", usual_pair(rules)[0], settings)
        second = pick_in_address("Over", "lesson_b", usual_pair(rules)[1], settings)
        sizes = [100, 400, 1600]
        rounds = st.selectbox(
            "Rounds in a run", sizes, width=140, **address.one_of("lesson_rounds", sizes, 400).widget()
        )

    def work(job: Job[pd.DataFrame]) -> pd.DataFrame:
        own, rival = (roster.find(rules, spec, players) for spec in (first, second))
        return repeat_experiment(rules, own, rival, players, rounds, settings.seed, job.report)

    repeats = jobs.result_of(
        "lesson", (rules, players, settings.seed, first, second, rounds), work, "Repeating the experiment"
    )
    if repeats is None:
        return
    if (repeats[repeats["duplicate"]]["edge"] == 0).mean() > 0.5:
        st.info(
            "These two play nearly every deal alike, so most runs with duplicate deals see no difference. "
            "Such a run's interval must allow for a rare, large one, which makes it wide and seldom wrong."
        )
    unit = settings.rules.cost_unit
    for column, duplicate in zip(st.columns(2, gap="medium"), (False, True), strict=True):
        with column:
            name = "intervals-duplicate" if duplicate else "intervals-plain"
            show_chart(
                misses_chart(repeats, unit, duplicate), repeats[repeats["duplicate"] == duplicate], name
            )
