"""Where the result on show comes from: a stored run, the shipped run, or play in the background."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lab.charts.standings import narrowing_chart, standings_chart
from lab.dashboard import address, jobs, roster, stored_runs
from lab.dashboard.address import Setting
from lab.dashboard.chart_display import named, show_chart
from lab.dashboard.guard import guard, plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.tournament.request import Request, read_request, usual_request
from lab.house_rules import in_words
from lab.tournaments.result import TournamentResult
from lab.tournaments.runner import play_schedule
from lab.tournaments.setup import sets_for
from sim.play.schedule import Schedule
from sim.play.tally import Tally
from sim.rules import PRESETS

NEW = "A new tournament"
SHIPPED_REQUEST = usual_request(Settings(PRESETS["scat"]))
# The live chart gets a point each time the rounds played have grown by this much.
_HISTORY_GROWTH = 1.15


@dataclass(frozen=True)
class Played:
    """A result, and its `head_to_head` at earlier sizes."""

    result: TournamentResult
    history: tuple[pd.DataFrame, ...] = ()


@dataclass(frozen=True)
class Shown:
    """`request` is None for a stored run. `origin` tells the visitor what they are looking at."""

    result: TournamentResult
    request: Request | None
    origin: str


class _SharedSchedule(Schedule):
    def play(self, *arguments: Any, **more: Any) -> Tally:
        return jobs.in_turn(partial(super().play, *arguments, **more))


def run_setting() -> Setting[str]:
    names = [NEW, *stored_runs.named()]

    def parse(text: str) -> str:
        if text not in names:
            raise ValueError("not a run that was named at launch")
        return text

    return Setting("run", NEW, parse)


def play(request: Request, job: Job[Played]) -> Played:
    settings = request.settings
    entrants = [roster.find(settings.rules, spec, settings.players) for spec in request.strategies]
    schedule = _SharedSchedule(
        settings.rules, entrants, settings.players, settings.seed, request.unit == "matches"
    )
    history: list[pd.DataFrame] = []

    def progress(result: TournamentResult) -> None:
        if not history or result.rounds >= _HISTORY_GROWTH * history[-1]["played"].iloc[0]:
            history.append(result.head_to_head.assign(played=result.rounds))
        job.fraction, job.so_far = result.fraction, Played(result, tuple(history))

    sets = sets_for(request.count, settings.players)
    return Played(
        play_schedule(schedule, sets, threads=jobs.fair_threads(), progress=progress, stop=job.stop)
    )


def start(request: Request) -> None:
    """Play a request now, even if its result is known, and put it in the address."""
    request.write()
    address.forget("run")
    st.session_state["has-run"] = True
    if not request.refusal:
        jobs.job_for("tournament", request, partial(play, request), afresh=True)


def show_source(settings: Settings) -> Shown | None:
    """The result to show. Until there is one, this draws the progress, or the reason why there is none."""
    if (name := run_setting().read()) != NEW:
        result = stored_runs.load(stored_runs.named()[name])
        origin = (
            f"The stored run {name} has its own table, whatever is chosen above: {result.players} players at "
        )
        origin += in_words(result.rules)
        return Shown(result, None, origin)
    plan = read_request(settings)
    request = replace(plan, count=plan.stopped_at.read() or plan.count)
    if request.refusal:
        st.warning(f"{request.refusal} This command has no such limit:")
        st.code(request.command(), language=None, wrap_lines=True)
        return None
    if request == SHIPPED_REQUEST and "has-run" not in st.session_state:
        origin = "A sample run shipped with Knock Lab; press Run in the Tournament tab to play your own."
        return Shown(stored_runs.load(stored_runs.SHIPPED), request, origin)
    job = jobs.job_for("tournament", request, partial(play, request))
    if not job.done.is_set():
        seconds = jobs.redraw_seconds()
        st.fragment(_watch, run_every=seconds)(job, seconds)
        return None
    if job.result is None:
        jobs.explain_no_result("tournament", job)
        return None
    result = job.result.result
    origin = (
        f"Played in {max(result.seconds, 0.01):,.2f} s, at {result.rounds_per_second:,.0f} rounds a second."
    )
    if result.partial:
        request = replace(request, count=result.sets * result.players)
        jobs.keep_as("tournament", request, job)
    # With this in the address, a reload or a link shows what was played and plays no more.
    plan.stopped_at.write(request.count if request.count < plan.count else 0)
    if request.count < plan.count:
        cause = f"Stopped at the limit of {jobs.MOST_SECONDS // 60} minutes" if job.timed_out else "Stopped"
        part = f"{request.count:,} of the {plan.count:,} {plan.unit} planned for each table"
        origin = f"{cause} after {part}; what was played is kept. {origin}"
    return Shown(result, request, origin)


def describe(shown: Shown) -> None:
    result = shown.result
    size = f"{result.matches:,} matches, " * result.by_matches + f"{result.rounds:,} rounds"
    unfinished = " It is unfinished." * (result.partial and shown.request is None)
    st.caption(plain(f"{shown.origin}{unfinished} {size}, seed {result.seed}."))


@guard("the tournament")
def _watch(job: Job[Played], seconds: float) -> None:
    if job.done.is_set() or seconds != jobs.redraw_seconds():
        st.rerun()
    so_far = job.so_far
    text = f"{job.note or 'Dealing'}…"
    if so_far:
        text = f"{so_far.result.rounds:,} rounds played, {so_far.result.rounds_per_second:,.0f} a second"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.fraction, text=text)
        st.button("Stop", icon=":material/stop:", on_click=job.stop.set, help="Keeps what has been played.")
    if so_far:
        result = so_far.result
        first, second = result.standings["strategy"][:2]
        history = pd.concat(so_far.history)
        leaders = history[(history["a"] == first) & (history["b"] == second)]
        left, right = st.columns(2, gap="medium")
        with left:
            chart = standings_chart(
                named(result.standings, result.rules), result.cost_unit, result.by_matches
            )
            show_chart(chart, result.standings, "standings-so-far")
        with right:
            chart = narrowing_chart(named(leaders, result.rules), result.cost_unit, result.by_matches)
            show_chart(chart, leaders, "narrowing")
