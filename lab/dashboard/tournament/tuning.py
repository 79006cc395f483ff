"""The fold of the Tournament tab: any sweep, with best replies and trends. It plays only when open."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import streamlit as st

from lab import charts
from lab.charts.standings import edge_meaning
from lab.charts.theme import wrapped
from lab.dashboard import address, jobs, roster
from lab.dashboard.chart_display import explain_intervals, named, show_chart
from lab.dashboard.command_line import show_command
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.sweep_request import SCALES, SIZE, SweepRequest, usual_count
from lab.house_rules import questions
from lab.strategy_names import full_name, kind_name, parameter_name
from lab.sweeps.replies import Replies
from lab.sweeps.result import SweepResult
from lab.sweeps.surveys import surveyable
from sim.games.registry import game_of

Part = TypeVar("Part")

_IN_THE_FOLD = {"tune", "over", "measure", "across"}


def render(settings: Settings) -> None:
    # A link that sets something in the fold opens it.
    linked = bool(_IN_THE_FOLD & address.parameters().keys())
    opened = replace(address.one_of("more", [False, True], linked), spell_default=True)
    fold = st.expander("Tune a strategy's numbers against your rivals", **opened.widget())
    if fold.open:
        with fold:
            _show_sweep(_ask(settings))
    else:
        jobs.stop("sweep")


def _show_sweep(request: SweepRequest) -> None:
    rules = request.settings.rules
    found = jobs.result_of("sweep", request, request.answer, "Trying every number")
    if found is None:
        return
    for notice in found.notices:
        st.info(plain(notice))
    chart = charts.sweep_chart(named(found.curve, rules), found.unit, found.confirmed)
    if found.tuning.title(request.parameter) != "threshold":
        words = parameter_name(rules, roster.name_in(rules, request.strategy), request.parameter)
        chart.update_xaxes(title=words).layout.meta |= {
            "title": f"How it does with each setting of “{words}”"
        }
    verdict = f"The best of these is {full_name(rules, found.winner)}: on fresh deals it {found.outcome}. "
    show_chart(chart, found.curve, "sweep", verdict + edge_meaning(found.unit) * (request.unit == "rounds"))
    st.caption(plain(found.verdict_naming(partial(full_name, rules))))
    explain_intervals()
    _show_further(request, found)


def _ask(settings: Settings) -> SweepRequest:
    rules = settings.rules
    tunable = {name: each for name, each in roster.offered(rules).items() if each.parameters}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tune = address.one_of("tune", list(tunable), "threshold")
        strategy = tune.select(
            "Tune", list(tunable), lambda: address.forget("over"), format_func=kind_name, width=260
        )
        parameters = [parameter.name for parameter in tunable[strategy].parameters]
        parameter = parameters[0]
        if len(parameters) > 1:
            in_words = partial(parameter_name, rules, strategy)
            parameter = address.one_of("over", parameters).select(
                "Setting", parameters, format_func=in_words, width=220
            )
        measures = {"rounds": "Edge", "matches": "Matches won"}
        unit = st.segmented_control(
            "Judged by",
            list(measures),
            format_func=measures.__getitem__,
            required=True,
            **address.one_of("measure", list(measures)).widget(),
        )
        usual = usual_count(rules, str(unit))
        scale = SIZE.select(
            f"{str(unit).capitalize()} for each",
            SCALES,
            format_func=lambda scale: f"{round(scale * usual):,}",
            width=150,
        )
    return SweepRequest(settings, roster.usable(rules, strategy), parameter, str(unit), round(scale * usual))


def _show_further(request: SweepRequest, found: SweepResult) -> None:
    """Each part starts when the one above is done, so the page fills from the top."""

    def part(name: str, doing: str, work: Callable[[Job[Part]], Part], detail: str = "") -> Part | None:
        return jobs.result_of(f"sweep-{name}", (request, detail), work, doing)

    if len(found.curve) > 1:
        replies = part("replies", "Playing them against each other", lambda job: found.replies(job.report))
        if replies is None:
            return
        _show_replies(replies, found)
    knocks = part("knocks", "Counting the knocks that held", lambda job: found.knocks(job.report))
    if knocks is None:
        return
    if knocks.empty:
        st.caption("None of the candidates ever knocked or went out.")
    else:
        show_chart(charts.holds_chart(knocks, found.rules), knocks, "knocks-held")
    asked = questions(found.rules)
    options = [name for name in surveyable(found.rules, found.plan.by_matches) if name in asked]
    house_rule = address.one_of("across", options, game_of(found.rules).penalty_option).select(
        "House rule to vary",
        options,
        format_func=lambda name: asked[name].question,
        width=620,
    )
    # Rivals who were named seat by seat fit only a table of this size.
    varied = {"players": "players"} if len(request.settings.against) == 1 else {}
    varied["rule"] = house_rule
    for column, (slot, what) in zip(st.columns(2, gap="medium"), varied.items(), strict=False):
        with column:
            doing = (
                "Sweeping each size of table" if what == "players" else "Sweeping each setting of the rule"
            )
            trend = part(slot, doing, lambda job, what=what: found.across(what, progress=job.report), what)  # type: ignore[misc]
            if trend is None:
                return
            chart = charts.trend_chart(trend, found.unit)
            if what != "players":
                replies_to = {
                    str(value).lower().replace("_", " "): answer.reply
                    for value, answer in asked[what].answers.items()
                }
                chart.update_xaxes(
                    title="The house rule",
                    tickvals=list(replies_to),
                    ticktext=[wrapped(reply) for reply in replies_to.values()],
                )
            show_chart(chart, trend, f"best-by-{slot}")
    across = "".join(f" --across {what}" for what in varied.values())
    show_command(f"{request.command()} --replies --knocks{across}")


def _show_replies(replies: Replies, found: SweepResult) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show_chart(charts.replies_chart(replies.grid, found.unit, replies.parameter), replies.grid, "replies")
    with right:
        if not replies.equilibrium.empty:
            chart = charts.mix_chart(replies.equilibrium, replies.parameter)
            show_chart(chart, replies.equilibrium, "equilibrium")
            return
        st.markdown("##### If everyone plays the same number, can you do better with another?", anchors=False)
        st.markdown(plain(replies.sentence))
        st.caption(
            "Here you play against a table of rivals who all play alike. The best mix of numbers "
            "is worked out only for two players."
        )
