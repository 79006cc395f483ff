"""What a single number costs: matches won at each threshold, beside the card and the expert."""

import math

from lab import charts
from lab.dashboard import jobs, roster
from lab.dashboard.chart_display import named, show_chart
from lab.dashboard.command_line import show_command
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.when_to_knock.further_sweeps import SIZE, Question, usual_count
from lab.rule_cards.card import RuleCard
from lab.strategy_names import plain_name
from lab.sweeps.result import SweepResult
from lab.sweeps.surveys import play_beside
from lab.tournaments.intervals import Estimate
from sim.games.registry import game_of

EXPERT = "expert"


def render(settings: Settings, card: RuleCard) -> None:
    rules, verb = settings.rules, game_of(settings.rules).end_verb
    # A match takes longer with every further player, and far longer among experts.
    effort = SIZE.read() * 2 / settings.players / (4 if card.against == EXPERT else 1)
    count = round(effort * usual_count(rules, "matches"))
    question = Question(settings, "threshold", "limit", card.against, "matches", count)

    def play(job: Job[tuple[SweepResult, Estimate]]) -> tuple[SweepResult, Estimate]:
        swept = question.answer(job)
        return swept, play_beside(swept.plan, roster.find(rules, EXPERT, settings.players), job.report)

    if (found := jobs.result_of("curve", question, play, "Trying every single number")) is None:
        return
    swept, expert = found
    own = Estimate(card.match_share, *card.match_share_ci, math.nan)
    lines = {"Your rule card (card)": own, "Expert player (expert)": expert}
    chart = charts.sweep_chart(named(swept.curve, rules), swept.unit, swept.confirmed, beside=lines)
    chart.layout.meta |= {
        "title": "What a single number costs",
        "note": f"Suppose that you ignore the card, and {verb} as soon as your hand is as good as one fixed "
        "number, its threshold. Each dot is a number tried against your rivals. The shading and the ± show "
        "how far luck could have moved a figure (95% interval).",
    }
    best = f"“{plain_name(rules, swept.winner)}”"
    verdict = (
        f"Of 100 matches the card wins {_in_100(own)} and the expert {_in_100(expert)}. "
        f"The best single number, {best}, wins {_in_100(swept.confirmed)}."
    )
    if swept.confirmed.value > own.value:
        verdict += " That number suits only these very rivals, while the card must hold against others too."
    show_chart(chart, swept.curve, "threshold-curve", verdict)
    show_command(question.command())


def _in_100(share: Estimate) -> str:
    margin = max(round(50 * (share.high - share.low)), 1)
    return f"{100 * share.value:.0f}\u00a0±\u00a0{margin}"
