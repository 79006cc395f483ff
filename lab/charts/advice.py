"""Charts of the advisor's answer and of the knock map."""

import math
from itertools import pairwise

import pandas as pd
import plotly.graph_objects as go

from lab.advice.game_advice import knocks_of, positions_of
from lab.charts.cells import add_cells
from lab.charts.theme import BLUE, CELL_INK, EXACT, NEUTRAL, error_bars, new_figure, with_interval
from sim.games.registry import game_of
from sim.rules import load_rules

# A strategy may wait in many of the positions of a cell in which it knocks, as for a good top discard.
FRAMED = 0.1
_MOST_LABELLED_TURNS = 8  # with more, a square has no room for a word


def moves_chart(moves: pd.DataFrame, unit: str) -> go.Figure:
    """An advice's `to_frame()`."""
    figure = new_figure(
        "What each move is worth",
        note="Your edge is how much less this round costs you than your rivals, on average. The "
        "whiskers are 95% intervals, and a diamond marks an exact figure.",
        x=f"Edge ({unit})",
        y="",
        height=110 + 32 * len(moves),
    )
    value, low, high = moves["value"], moves["low"], moves["high"]
    figure.add_scatter(
        x=value,
        y=moves["move"],
        mode="markers",
        marker={
            "size": 11,
            "color": [BLUE] + [NEUTRAL] * (len(moves) - 1),
            "symbol": ["diamond" if exact else "circle" for exact in moves["exact"]],
        },
        error_x=error_bars(value, low, high),
        hovertext=with_interval(value, low, high, sign="+"),
        hovertemplate="%{y}: %{hovertext}<extra></extra>",
    )
    figure.update_yaxes(autorange="reversed", type="category")
    return figure


def rival_chart(scores: pd.DataFrame, own: float, rivals: int = 1, deciding: str = "lowest") -> go.Figure:
    """An advice's `rival_scores`, beside the player's `own` score or estimate."""
    figure = new_figure(
        "The rival's likely score" if rivals == 1 else f"The {deciding} rival's likely score",
        note="This goes by how the rival has played so far. A last turn could still improve their score.",
        x="Score (points)",
        y="Chance",
        height=280,
    )
    share, low, high = scores["share"], scores["low"], scores["high"]
    figure.add_bar(
        x=scores["score"],
        y=share,
        marker_color=NEUTRAL,
        error_y=error_bars(share, low, high) | {"width": 0},
        hovertext=with_interval(share, low, high, percent=True),
        hovertemplate="Score %{x}: %{hovertext}<extra></extra>",
    )
    figure.add_vline(
        own, line={"color": EXACT, "dash": "dash"}, annotation_text=f"You: {own:g}", annotation_position="top"
    )
    figure.update_yaxes(tickformat=".0%")
    return figure


def knock_map_chart(cells: pd.DataFrame, break_even: pd.DataFrame | None, unit: str, game: str) -> go.Figure:
    """A knock map's `cells()` and `break_even()`, with the same filters.

    A card's map has its `outlined` cells framed, and those whose `verdict` is "either" grey.
    """
    by, percent = str(cells.columns[1]), unit == "match chance"
    rules = load_rules(game)
    act = game_of(rules).end_gerund
    measure = (
        "Lead over the best rival" if by == "lead" else "Estimate" if positions_of(rules).blanks else "Score"
    )
    framed = cells[cells["outlined"] > FRAMED] if "outlined" in cells else cells[:0]
    of_card = "verdict" in cells
    note = f"Blue squares favour {act}, orange ones playing on, and grey ones are "
    note += "“either”." if of_card else "too close to call."
    if break_even is not None:
        note += (
            " The line marks the worst hand with which that is still the better move. Its whiskers "
            "are 95% intervals."
        )
    figure = new_figure(
        f"The knock map: {act} against playing on",
        note=note,
        x="Your own turn",
        y=f"{measure} (points)",
        height=520,
    )
    cells = cells.assign(
        sure=cells["verdict"] != "either" if of_card else (cells["low"] > 0) | (cells["high"] < 0)
    )
    doubtful = cells[~cells["sure"] | (cells["value"] > 0)][by] if break_even is None else break_even[by]
    if len(of_note := pd.concat([doubtful, framed[by]])):
        band = knocks_of(rules).doubtful_band // (2 if break_even is None else 1)
        cells = cells[cells[by].between(of_note.min() - band, of_note.max() + band)]
    value, low, high = cells["value"], cells["low"], cells["high"]
    rows = cells[by].map(math.ceil)  # Scat's 30½ takes the row of 31, on which nobody knocks.
    grid = pd.DataFrame({"x": cells["turn"], "y": rows, "value": value, "sure": cells["sure"]})
    grid["text"] = cells["sure"].map({True: "", False: "either"})
    grid["hover"] = [
        f"Turn {turn}, {by} {score:g}<br>{gain}<br>{count:,} positions"
        for turn, score, gain, count in zip(
            cells["turn"],
            cells[by],
            with_interval(value, low, high, percent=percent, sign="+"),
            cells["positions"],
            strict=True,
        )
    ]
    # Losses far exceed gains, so the scale follows the gains, or the blue side would look blank.
    add_cells(
        figure,
        grid,
        middle=0,
        reach=max(1.5 * float(value.quantile(0.95)), float(value.abs().quantile(0.4))),
        labelled=of_card and cells["turn"].max() <= _MOST_LABELLED_TURNS,
    )
    bar = {
        "title": {"text": f"Gain from {act} ({unit})", "side": "bottom"},
        "orientation": "h",
        "yref": "container",
        "y": 0,
        "yanchor": "bottom",
        "thickness": 12,
        "outlinewidth": 0,
    }
    figure.data[0].update(showscale=True, colorbar=bar | {"tickformat": "+~%" if percent else "+"})
    figure.update_traces(xgap=1, ygap=1)
    figure.update_xaxes(dtick=1)
    if (rows != cells[by]).any():
        names = {row: f"{score:g}".replace(".5", "½") for row, score in zip(rows, cells[by], strict=True)}
        figure.update_yaxes(tickvals=list(names), ticktext=list(names.values()))
    if len(framed):
        _add_frame(figure, _framed_squares(grid.assign(framed=cells["outlined"] > FRAMED)))
    if break_even is not None:
        figure.add_scatter(
            x=break_even["turn"],
            y=break_even[by],
            mode="lines+markers",
            line={"color": EXACT, "width": 2},
            marker={"size": 8, "line": {"color": "white", "width": 1}},
            error_y=error_bars(break_even[by], break_even["low"], break_even["high"], EXACT),
            hovertemplate="Turn %{x}: break-even at %{y}<extra></extra>",
            showlegend=False,
        )
    return figure


def _framed_squares(grid: pd.DataFrame) -> set[tuple[int, int]]:
    """With those between two of them that were too seldom reached to draw, so the frame has no holes."""
    inside: set[tuple[int, int]] = set()
    for turn in grid["x"].unique():
        column = grid[grid["x"] == turn]
        following = dict(pairwise(sorted(column["y"])))
        framed = set(column["y"][column["framed"]])
        for row in framed:
            end = following[row] if following.get(row) in framed else row + 1
            inside |= {(turn, each) for each in range(row, end)}
    return inside


def _add_frame(figure: go.Figure, inside: set[tuple[int, int]]) -> None:
    """Draw each side of these cells that borders no other of them, dark on light to suit any theme."""
    sides = [
        f"M{x + (across - up) / 2},{y + (up - across) / 2}L{x + (across + up) / 2},{y + (up + across) / 2}"
        for x, y in sorted(inside)
        for across, up in ((1, 0), (-1, 0), (0, 1), (0, -1))
        if (x + across, y + up) not in inside
    ]
    for colour, width in (("white", 6), (CELL_INK, 3)):
        figure.add_shape(type="path", path="".join(sides), line={"color": colour, "width": width})
