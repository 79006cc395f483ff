"""Charts of a tournament. `unit` is the result's `cost_unit`: lives or points."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lab.charts import theme
from lab.charts.cells import add_cells
from lab.charts.theme import as_text, error_bars, new_figure, with_interval, wrapped
from lab.strategy_names import shortened
from lab.tournaments.setup import seat_name

ENDING_NAMES = {
    "knock": "Someone knocked",
    "thirty_one": "Someone made 31",
    "stock": "The stock ran out",
    "all_up": "Someone went out",
    "turn_limit": "Turn limit reached",
}
COSTS = {"lives": "Lives lost", "points": "Points scored"}
_HOVER = "%{hovertext}<extra></extra>"


def edge_meaning(unit: str, by_matches: bool = False) -> str:
    if by_matches:
        return "The edge is how many more matches in 100 a player wins than the rival."
    verb = "loses" if unit == "lives" else "scores"
    return f"The edge is how many fewer {unit} a player {verb} than the rival in an average round."


def _measure(unit: str, by_matches: bool) -> tuple[list[str], str]:
    """The columns that rank a tournament, and their axis title."""
    if by_matches:
        return ["win_rate", "win_low", "win_high"], "Share of matches won (higher is better)"
    return ["mean", "low", "high"], f"{COSTS[unit]} a round (lower is better)"


def _height(labels: Collection[str]) -> int:
    """Room for a row for each strategy, however long its name."""
    more_lines = max(wrapped(label).count("<br>") for label in labels)
    return max(280, 110 + 38 * len(labels)) + 12 * more_lines * (len(labels) + 1)


def standings_chart(standings: pd.DataFrame, unit: str, by_matches: bool = False) -> go.Figure:
    """A result's `standings`, best at the top."""
    columns, axis = _measure(unit, by_matches)
    figure = new_figure(
        "Standings: " + ("matches won" if by_matches else f"{COSTS[unit].lower()} a round"),
        note="The best is at the top. A ± and the whiskers, which may be smaller than the dot, show "
        "how far luck could have moved each figure (95% interval).",
        x=axis,
        y="Strategy",
        height=_height(standings["strategy"]),
    )
    value, low, high = (standings[name] for name in columns)
    hovers = with_interval(value, low, high, percent=by_matches)
    colours = theme.strategy_colours(standings["strategy"])
    for row, label in enumerate(standings["strategy"]):
        one = slice(row, row + 1)
        figure.add_scatter(
            x=list(value[one]),
            y=[wrapped(label)],
            mode="markers",
            marker={"color": colours[label], "size": 11},
            error_x=error_bars(value[one], low[one], high[one], colours[label]) | {"width": 9},
            hovertext=f"{as_text(label)}<br>{hovers[row]}<br>{standings['rounds'].iloc[row]:,} rounds",
            hovertemplate=_HOVER,
            showlegend=False,
        )
    figure.update_xaxes(tickformat="~%" if by_matches else None, showgrid=True)
    figure.update_yaxes(type="category", range=[len(standings) - 0.5, -0.5])
    return figure


def narrowing_chart(history: pd.DataFrame, unit: str, by_matches: bool = False) -> go.Figure:
    """One pair's row of `head_to_head` at several moments, with the rounds so far as `played`."""
    value, low, high, measure = _edges(history, unit, by_matches)
    first, second = shortened(history[side].iloc[0] for side in "ab").values()
    figure = new_figure(
        f"The edge of {first} over {second} settles",
        note=f"{edge_meaning(unit, by_matches)} The band shows how far luck could have moved it "
        "(95% interval). Stopping because you like what you see makes it less trustworthy.",
        x="Rounds played (logarithmic scale)",
        y=f"Edge ({measure})",
        height=280,
    )
    theme.add_band(figure, history["played"], low, high, theme.NEUTRAL)
    figure.add_scatter(
        x=history["played"],
        y=value,
        mode="lines+markers",
        line={"color": theme.NEUTRAL},
        marker={"size": 4},
        showlegend=False,
        hovertext=with_interval(value, low, high, sign="+"),
        hovertemplate="After %{x:,} rounds<br>%{hovertext}<extra></extra>",
    )
    figure.update_xaxes(type="log", dtick="D2", tickformat="~s")
    return figure


def _edges(pairs: pd.DataFrame, unit: str, by_matches: bool) -> tuple[Any, Any, Any, str]:
    if by_matches:
        return (
            100 * pairs["win_edge"],
            100 * pairs["win_low"],
            100 * pairs["win_high"],
            "percentage points of wins",
        )
    return pairs["edge"], pairs["low"], pairs["high"], f"{unit} a round"


def head_to_head_chart(
    head_to_head: pd.DataFrame, unit: str, by_matches: bool = False, order: Sequence[str] | None = None
) -> go.Figure:
    """A result's `head_to_head`, with the strategies in `order` from the top left."""
    labels = list(head_to_head["a"].unique() if order is None else order)
    names = [wrapped(label) for label in labels]
    value, low, high, measure = _edges(head_to_head, unit, by_matches)
    sure = head_to_head["win_significant" if by_matches else "significant"]
    figure = new_figure(
        f"Head to head: the edge in {measure}",
        note=f"{edge_meaning(unit, by_matches)} A cell is blue if its row's strategy beats its "
        "column's, and orange if it loses. A grey cell in brackets could be luck.",
        x="Against",
        y="Strategy",
        height=_height(labels),
    )
    rows, rivals = head_to_head["a"].map(wrapped), head_to_head["b"].map(wrapped)
    digits = theme.places(low, high, most=3 if unit == "lives" and not by_matches else 2)
    cells = pd.DataFrame({"x": rivals, "y": rows, "value": value, "sure": sure})
    cells["text"] = [
        f"{edge:+z.{digits}f}" if real else f"({edge:+z.{digits}f})"
        for edge, real in zip(value, sure, strict=True)
    ]
    cells["hover"] = rows + " against " + rivals + "<br>" + with_interval(value, low, high, sign="+")
    cells["hover"] += sure.map({True: f"<br>{measure}", False: f"<br>{measure}; could be luck"})
    add_cells(figure, cells, middle=0, reach=float(value.abs().max()) or 1, labelled=True)
    plain = [wrapped(name) for name in shortened(labels).values()]
    figure.update_xaxes(
        type="category",
        categoryorder="array",
        categoryarray=names,
        tickvals=names,
        ticktext=plain,
        autotickangles=[0, 90],
    )
    figure.update_yaxes(type="category", categoryorder="array", categoryarray=names[::-1])
    return figure


def seat_chart(seats: pd.DataFrame, unit: str, by_matches: bool = False) -> go.Figure:
    """A result's `seats`. With a `rules` column, those of several results side by side."""
    game = "match" if by_matches else "round"
    figure = new_figure(
        "What the seat is worth" + ", by seat in the first round" * by_matches,
        note="A seat above zero does better than the other seats on average, whoever sits in it. "
        "Whiskers are 95% intervals.",
        x="Seat",
        y=f"Edge ({unit} a {game})",
        height=300,
    )
    players = int(seats["seat"].max()) + 1
    groups = seats.groupby("rules", sort=False) if "rules" in seats else [("", seats)]
    for place, (name, own) in enumerate(groups):
        value, low, high = own["edge"], own["edge_low"], own["edge_high"]
        figure.add_bar(
            x=[seat_name(seat, players).removeprefix("Seat ") for seat in own["seat"]],
            y=value,
            name=as_text(name),
            marker_color=theme.OTHER_PALETTE[place % len(theme.OTHER_PALETTE)],
            error_y=error_bars(value, low, high),
            hovertext=with_interval(value, low, high, sign="+"),
            hovertemplate=f"Seat %{{x}}<br>%{{hovertext}}<br>{unit} a {game}<extra>{as_text(name)}</extra>",
        )
    figure.update_xaxes(type="category")
    figure.update_yaxes(zeroline=True, zerolinecolor=theme.GREY)
    return figure


def endings_chart(endings: pd.DataFrame) -> go.Figure:
    """A result's `endings`."""
    figure = new_figure(
        "How rounds end",
        note="The share of all rounds played, with 95% intervals. An ending that is not listed never "
        "happened.",
        x="Share of rounds",
        y="Ending",
        height=300,
    )
    ranked = endings.sort_values("share")
    value, low, high = ranked["share"], ranked["low"], ranked["high"]
    figure.add_bar(
        x=value,
        y=[
            f"{ENDING_NAMES[name]}<br>{share:.1%}"
            if share >= 0.001
            else f"{ENDING_NAMES[name]}<br>under 0.1%"
            for name, share in zip(ranked["ending"], value, strict=True)
        ],
        orientation="h",
        width=0.6 if len(ranked) > 1 else 0.3,
        marker_color=theme.NEUTRAL,
        error_x=error_bars(value, low, high),
        customdata=ranked["count"],
        hovertext=with_interval(value, low, high, percent=True),
        hovertemplate="%{customdata:,} rounds<br>%{hovertext}<extra></extra>",
    )
    figure.update_xaxes(tickformat=".0%", range=[0, 1.02], showgrid=True)
    return figure
