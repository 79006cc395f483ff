"""The When to knock tab: the knock map, then sweeps of a fixed threshold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from lab import charts
from lab.dashboard import address, jobs, knock_map, roster
from lab.dashboard.chart_display import explain_intervals, show_chart
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import guard, plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from lab.house_rules import questions
from lab.sweeps.replies import Replies
from lab.sweeps.result import SweepResult
from lab.sweeps.surveys import surveyable
from lab.sweeps.sweep import USUAL_RIVAL, sweep, usual_rounds
from sim.games.registry import game_of

Part = TypeVar("Part")

ROUNDS_TO_A_MATCH = 10


@dataclass(frozen=True)
class Question:
    settings: Settings
    strategy: str
    parameter: str
    against: str
    unit: str
    count: int

    def answer(self, job: Job[SweepResult]) -> SweepResult:
        rules, players, matches = self.settings.rules, self.settings.players, self.unit == "matches"
        own, rival = (roster.find(rules, spec, players) for spec in (self.strategy, self.against))
        return sweep(
            rules,
            own,
            against=rival,
            over={self.parameter: None},
            players=players,
            rounds=None if matches else self.count,
            matches=self.count if matches else None,
            seed=self.settings.seed,
            progress=job.report,
        )

    def command(self, house_rule: str) -> str:
        flags = {"over": self.parameter, "against": self.against, self.unit: self.count}
        line = command_line("sweep", self.settings, [self.strategy], **flags)
        return f"{line} --replies --knocks --across players --across {house_rule}"


def render(settings: Settings) -> None:
    with st.container(), guard("the knock map"):
        knock_map.render(settings)
    st.divider()
    st.subheader(f"A fixed threshold for {game_of(settings.rules).end_gerund}", anchor=False)
    st.caption(
        "Suppose that you keep to one number, whatever the turn and whatever your rival shows, and draw as "
        "simply as can be. The best such number need not be the map's."
    )
    question = _ask(settings)
    found = jobs.result_of("sweep", question, question.answer, "Trying every threshold")
    if found is None:
        return
    st.markdown(f"#### {plain(found.sentence)}", anchors=False)
    for notice in found.notices:
        st.info(plain(notice))
    show_chart(charts.sweep_chart(found.curve, found.unit, found.confirmed), found.curve, "sweep")
    st.caption(plain(found.verdict))
    explain_intervals()
    _show_further(question, found)


def _ask(settings: Settings) -> Question:
    tunable = {name: each for name, each in roster.offered(settings.rules).items() if each.parameters}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tune = address.one_of("tune", list(tunable), "threshold")
        strategy = tune.select("Tune", list(tunable), lambda: address.forget("over"), width=150)
        parameters = [parameter.name for parameter in tunable[strategy].parameters]
        parameter = parameters[0]
        if len(parameters) > 1:
            parameter = address.one_of("over", parameters).select("Parameter", parameters, width=150)
        against = pick_in_address("Against", "against", USUAL_RIVAL, settings)
        measures = {"rounds": "Edge", "matches": "Matches won"}
        unit = st.segmented_control(
            "Judged by",
            list(measures),
            format_func=measures.__getitem__,
            required=True,
            **address.one_of("measure", list(measures)).widget(),
        )
        usual = usual_rounds(settings.rules) // (ROUNDS_TO_A_MATCH if unit == "matches" else 1)
        scales = [0.1, 1, 10]
        scale = address.one_of("sweep_size", scales, 1).select(
            f"{str(unit).capitalize()} for each",
            scales,
            format_func=lambda scale: f"{round(scale * usual):,}",
            width=150,
        )
    return Question(
        settings, roster.usable(settings.rules, strategy), parameter, against, str(unit), round(scale * usual)
    )


def _show_further(question: Question, found: SweepResult) -> None:
    """Each part starts when the one above is done, so the page fills from the top."""

    def part(name: str, doing: str, work: Callable[[Job[Part]], Part], detail: str = "") -> Part | None:
        return jobs.result_of(f"sweep-{name}", (question, detail), work, doing)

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
        format_func=lambda name: asked[name].text,
        width=620,
    )
    for column, slot, what in zip(
        st.columns(2, gap="medium"), ("players", "rule"), ("players", house_rule), strict=True
    ):
        with column:
            doing = (
                "Sweeping each size of table" if what == "players" else "Sweeping each setting of the rule"
            )
            trend = part(slot, doing, lambda job, what=what: found.across(what, progress=job.report), what)  # type: ignore[misc]
            if trend is None:
                return
            chart = charts.trend_chart(trend, found.unit)
            if what != "players":
                chart.update_xaxes(title=found.rules.options[what].meaning)
            show_chart(chart, trend, f"best-by-{slot}")
    show_command(question.command(house_rule))


def _show_replies(replies: Replies, found: SweepResult) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show_chart(charts.replies_chart(replies.grid, found.unit, replies.parameter), replies.grid, "replies")
    with right:
        if not replies.equilibrium.empty:
            chart = charts.mix_chart(replies.equilibrium, replies.parameter)
            show_chart(chart, replies.equilibrium, "equilibrium")
            return
        st.markdown("##### The equilibrium", anchors=False)
        st.markdown(plain(replies.sentence))
        st.caption(
            "Here you play against a table of rivals who all play alike. A mix is solved for two "
            "players only."
        )
