"""Charts: a DataFrame in, a plotly Figure out. The dashboard, the notebooks and reports all draw these."""

from lab.charts import advice
from lab.charts.knocking import holds_chart, mix_chart, replies_chart, sweep_chart, trend_chart
from lab.charts.questions import comparison_chart, luck_chart, starting_hands_chart
from lab.charts.scores import distribution_chart
from lab.charts.standings import endings_chart, head_to_head_chart, seat_chart, standings_chart

__all__ = [
    "advice",
    "comparison_chart",
    "distribution_chart",
    "endings_chart",
    "head_to_head_chart",
    "holds_chart",
    "luck_chart",
    "mix_chart",
    "replies_chart",
    "seat_chart",
    "standings_chart",
    "starting_hands_chart",
    "sweep_chart",
    "trend_chart",
]
