"""What keeping to one number costs: matches won at each threshold, beside the card. It recommends none."""

import math

from lab.charts.knocking import one_number_chart
from lab.dashboard import jobs, roster
from lab.dashboard.chart_display import named, show_chart
from lab.dashboard.command_line import show_command
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.sweep_request import SIZE, SweepRequest, usual_count
from lab.rule_cards.card import RuleCard
from lab.rule_cards.trials import pace_of
from lab.sweeps.result import SweepResult
from lab.sweeps.surveys import play_beside
from lab.tournaments.intervals import Estimate

Found = tuple[SweepResult, Estimate]


def render(settings: Settings, card: RuleCard) -> None:
    rules = settings.rules
    # A match takes longer with every further player, and far longer among experts.
    effort = SIZE.read() * 2 / settings.players * max(pace_of(settings.rivals), 1 / 4)
    request = SweepRequest(
        settings, "threshold", "limit", "matches", round(effort * usual_count(rules, "matches"))
    )

    def play(job: Job[Found]) -> Found:
        swept = request.answer(job)
        return swept, play_beside(swept.plan, roster.find(rules, "expert", settings.players), job.report)

    if (found := jobs.result_of("curve", request, play, "Trying every single number")) is None:
        return
    swept, expert = found
    own = Estimate(card.match_share, *card.match_share_ci, math.nan)
    beside = {"The lab's card (card)": own, "Expert player (expert)": expert}
    chart = one_number_chart(named(swept.curve, rules), beside, card.words.verb)
    show_chart(chart, swept.curve, "threshold-curve", verdict(swept.confirmed, own, expert))
    show_command(request.command())


def verdict(number: Estimate, card: Estimate, expert: Estimate) -> str:
    """`number` is the best of the single numbers, played again on fresh deals."""
    said = (
        f"Of 100 matches the lab's card wins {_in_100(card)} and the expert {_in_100(expert)}. No "
        f"fixed number wins more than {_in_100(number)}"
    )
    if number.high < card.low:
        cost = round(100 * card.value) - round(100 * number.value)
        return f"{said}, so even the best one costs you about {cost} matches in 100."
    return f"{said}, so against these rivals the best fixed number may do as well as the card."


def _in_100(share: Estimate) -> str:
    margin = max(round(50 * (share.high - share.low)), 1)
    return f"{100 * share.value:.0f}\u00a0±\u00a0{margin}"
