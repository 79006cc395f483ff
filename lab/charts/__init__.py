"""Charts: a DataFrame in, a plotly Figure out. The dashboard, the notebooks and reports all draw these."""

import lazy_loader as _lazy

from lab.charts.knocking import holds_chart, mix_chart, replies_chart, sweep_chart, trend_chart
from lab.charts.scores import distribution_chart
from lab.charts.standings import endings_chart, head_to_head_chart, seat_chart, standings_chart

# The charts of advice wait until they are used, as they import the advisor.
__getattr__ = _lazy.attach(__name__, ["advice"])[0]

__all__ = [
    "distribution_chart",
    "endings_chart",
    "head_to_head_chart",
    "holds_chart",
    "mix_chart",
    "replies_chart",
    "seat_chart",
    "standings_chart",
    "sweep_chart",
    "trend_chart",
]
