import pandas as pd
import pytest

import lab
from lab import charts
from lab.charts.theme import UNSURE_CELL, strategy_colours

ENTRANTS = ["threshold:21", "threshold:25", "threshold:25"]


@pytest.fixture(scope="module")
def result():
    return lab.tournament("scat", ENTRANTS, rounds=4000, seed=1)


def every_chart(result, swept):
    unit, matches, replies = result.cost_unit, result.by_matches, swept.replies()
    yield charts.standings_chart(result.standings, unit, matches)
    yield charts.head_to_head_chart(result.head_to_head, unit, matches)
    yield charts.seat_chart(result.seats, unit, matches)
    yield charts.endings_chart(result.endings)
    yield charts.distribution_chart(result.scores, cumulative=True)
    yield charts.distribution_chart(result.distribution("turns", "ending"))
    yield charts.holds_chart(result.knock_outcomes(), result.rules)
    yield charts.sweep_chart(swept.curve, swept.unit, swept.confirmed)
    yield charts.replies_chart(replies.grid, swept.unit)
    yield charts.mix_chart(replies.equilibrium)
    yield charts.trend_chart(swept.across("players", [2, 3]), swept.unit)


@pytest.mark.parametrize(("preset", "size"), [("scat", {"rounds": 2}), ("golf4", {"matches": 40})])
def test_every_chart_has_a_title_axes_and_hover_text_however_little_was_played(preset, size):
    result = lab.tournament(preset, ENTRANTS, seed=1, **size)
    for figure in every_chart(
        result, lab.sweep(preset, against="threshold", over={"limit": "20..22"}, seed=1, **size)
    ):
        layout = figure.layout
        assert all(part.title.text for part in (layout, layout.xaxis, layout.yaxis))
        assert all(trace.hovertemplate or trace.hoverinfo == "skip" for trace in figure.data)


def test_standings_draw_the_intervals(result):
    figure = charts.standings_chart(result.standings, "lives")
    drawn = [(t.y[0], t.x[0] - t.error_x.arrayminus[0], t.x[0] + t.error_x.array[0]) for t in figure.data]
    for (name, low, high), row in zip(drawn, result.standings.itertuples(), strict=True):
        assert (name, low, high) == (row.strategy, pytest.approx(row.low), pytest.approx(row.high))


def test_only_what_is_not_significant_is_grey(result):
    coloured, grey = charts.head_to_head_chart(result.head_to_head, "lives").data

    def cells(layer):
        grid = pd.DataFrame(list(layer.z), index=layer.y, columns=layer.x)
        return grid.stack().dropna().to_dict()

    assert grey.colorscale[0][1] == UNSURE_CELL
    assert set(cells(grey)) == {("threshold:25", "threshold:25#2"), ("threshold:25#2", "threshold:25")}
    assert cells(coloured)["threshold:21", "threshold:25"] == result.pairs["edge"][0] < 0


def test_a_strategy_has_one_colour_in_every_chart(result):
    dots = {t.y[0]: t.marker.color for t in charts.standings_chart(result.standings, "lives").data}
    lines = {t.name: t.line.color for t in charts.distribution_chart(result.scores).data if t.name}
    assert dots == lines
    assert len(set(dots.values())) == 3
    assert (
        strategy_colours(["expert", "a.py:b"])["expert"] == strategy_colours(["rising", "expert"])["expert"]
    )


def test_a_name_never_becomes_markup(result):
    named = result.standings.assign(strategy=["<a href='x'>a</a>", "b", "c"])
    trace = charts.standings_chart(named, "lives").data[0]
    assert "<a" not in trace.y[0] + trace.hovertext


def test_a_cards_frame_has_no_hole_where_a_square_was_seldom_reached_and_30_and_a_half_has_a_row():
    figures = {
        "turn": 1,
        "score": [26, 27, 30, 30.5],
        "value": 0.01,
        "low": 0.005,
        "high": 0.015,
        "positions": 200,
    }
    cells = pd.DataFrame(figures | {"outlined": [0, 1, 1, 1], "verdict": "knock"})
    figure = charts.advice.knock_map_chart(cells, None, "match chance", "scat")
    assert figure.layout.shapes[0].path.count("M") == 2 * 5 + 2  # the sides of five squares in a line
    assert figure.layout.yaxis.ticktext[-1] == "30½"
