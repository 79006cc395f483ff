"""The fold of the When to knock tab: any sweep, with best replies and trends. It plays only when open."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from lab import charts
from lab.charts.standings import edge_meaning
from lab.charts.theme import wrapped
from lab.dashboard import address, jobs, roster
from lab.dashboard.chart_display import explain_intervals, named, show_chart
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from lab.house_rules import questions
from lab.strategy_names import full_name, kind_name, parameter_name
from lab.sweeps.replies import Replies
from lab.sweeps.result import SweepResult
from lab.sweeps.surveys import surveyable
from lab.sweeps.sweep import sweep, usual_rounds
from sim.games.registry import game_of
from sim.rules import Rules

Part = TypeVar("Part")

ROUNDS_TO_A_MATCH = 10
SCALES = [0.1, 1, 10]
SIZE = address.one_of("sweep_size", SCALES, 1)
_IN_THE_FOLD = {"tune", "over", "against", "measure", "across"}


def usual_count(rules: Rules, unit: str) -> int:
    return usual_rounds(rules) // (ROUNDS_TO_A_MATCH if unit == "matches" else 1)


@dataclass(frozen=True)
class Question:
    settings: Settings
    strategy: str
    parameter: str
    against: str
    unit: str
    count: int

    def answer(self, job: Job[Any]) -> SweepResult:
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

    def command(self) -> str:
        flags = {"over": self.parameter, "against": self.against, self.unit: self.count}
        return command_line("sweep", self.settings, [self.strategy], **flags)


def render(settings: Settings, rival: str) -> None:
    # A link that sets something in the fold opens it.
    linked = bool(_IN_THE_FOLD & address.parameters().keys())
    opened = replace(address.one_of("more", [False, True], linked), spell_default=True)
    fold = st.expander(
        "More about fixed numbers: best replies, other rivals, other tables", **opened.widget()
    )
    if fold.open:
        with fold:
            _show_sweep(_ask(settings, rival))
    else:
        jobs.stop("sweep")


def _show_sweep(question: Question) -> None:
    rules = question.settings.rules
    found = jobs.result_of("sweep", question, question.answer, "Trying every number")
    if found is None:
        return
    for notice in found.notices:
        st.info(plain(notice))
    chart = charts.sweep_chart(named(found.curve, rules), found.unit, found.confirmed)
    if found.tuning.title(question.parameter) != "threshold":
        words = parameter_name(rules, roster.name_in(rules, question.strategy), question.parameter)
        chart.update_xaxes(title=words).layout.meta |= {
            "title": f"How it does with each setting of “{words}”"
        }
    verdict = f"The best of these is {full_name(rules, found.winner)}: on fresh deals it {found.outcome}. "
    show_chart(chart, found.curve, "sweep", verdict + edge_meaning(found.unit) * (question.unit == "rounds"))
    st.caption(plain(found.verdict_naming(partial(full_name, rules))))
    explain_intervals()
    _show_further(question, found)


def _ask(settings: Settings, rival: str) -> Question:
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
        against = pick_in_address("Against", "against", rival, settings)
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
    return Question(
        settings, roster.usable(rules, strategy), parameter, against, str(unit), round(scale * usual)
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
        format_func=lambda name: asked[name].question,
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
    show_command(f"{question.command()} --replies --knocks --across players --across {house_rule}")


def _show_replies(replies: Replies, found: SweepResult) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show_chart(charts.replies_chart(replies.grid, found.unit, replies.parameter), replies.grid, "replies")
    with right:
        if not replies.equilibrium.empty:
            chart = charts.mix_chart(replies.equilibrium, replies.parameter)
            show_chart(chart, replies.equilibrium, "equilibrium")
            return
        st.markdown("##### Does any number hold when everyone plays it?", anchors=False)
        st.markdown(plain(replies.sentence))
        st.caption(
            "Here you play against a table of rivals who all play alike. A mix is solved for two "
            "players only."
        )
