"""Charts of a sweep. `unit` is the sweep's: lives, points or matches."""

from collections.abc import Mapping
from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from lab.charts import theme
from lab.charts.cells import add_cells
from lab.charts.theme import as_text, error_bars, new_figure, with_interval
from lab.strategy_names import name_parts
from lab.tournaments.intervals import Estimate
from sim.engine.job import LAST_KNOCK_TURN
from sim.games.registry import game_of
from sim.rules import Rules


def _value_axis(unit: str) -> str:
    return "Share of matches won" if unit == "matches" else f"Edge ({unit} a round)"


def _named(parameter: str) -> str:
    return "threshold (points)" if parameter == "threshold" else parameter


def sweep_chart(
    curve: pd.DataFrame,
    unit: str,
    confirmed: Estimate | None = None,
    parameter: str | None = None,
) -> go.Figure:
    """A sweep's `curve` along one parameter, by default the first, with the others at their best."""
    parameters = list(curve.columns[: list(curve.columns).index("strategy")])
    parameter = parameter or parameters[0]
    best = curve[curve["best"]].iloc[0]
    others = [name for name in parameters if name != parameter]
    line = curve[(curve[others] == best[others]).all(axis=1)]
    percent = unit == "matches"
    title = "threshold" if name_parts(best["strategy"])[-1].startswith("threshold:") else parameter
    fixed = "".join(f" {name} is held at {best[name]}." for name in others)
    figure = new_figure(
        ("Matches won" if percent else "The edge over the rivals") + f" at each {title}",
        note="Higher is better. The shading shows how far luck could have moved the line (95% interval). A "
        f"winner is often a little lucky, so the diamond shows it played again on fresh deals.{fixed}",
        x=_named(title).capitalize(),
        y=_value_axis(unit),
        height=380,
    )
    family = str(best["strategy"])
    colour = theme.strategy_colours([family])[family]
    _add_curve(figure, line, parameter, f"Each {title} tried", colour, percent)
    close = line[line["contender"]]
    figure.add_scatter(
        x=close[parameter],
        y=close["value"],
        name="Could be the best",
        mode="markers",
        marker={"symbol": "circle-open", "size": 14, "color": colour, "line": {"width": 1.5}},
        hoverinfo="skip",
    )
    if confirmed:
        value, low, high = (pd.Series([part]) for part in confirmed[:3])
        figure.add_scatter(
            x=[best[parameter]],
            y=value,
            name="The best, on fresh deals",
            mode="markers",
            marker={"symbol": "diamond", "size": 9, "color": theme.EXACT},
            error_y=error_bars(value, low, high, theme.EXACT),
            hovertext=with_interval(value, low, high, percent=percent),
            hovertemplate="On fresh deals<br>%{hovertext}<extra></extra>",
        )
    figure.add_annotation(
        x=best[parameter], y=best["high"], text=f"Best: {best[parameter]}", showarrow=False, yshift=20
    )
    figure.update_yaxes(tickformat="~%" if percent else None, zeroline=not percent, zerolinecolor=theme.GREY)
    return figure


def _add_curve(figure: go.Figure, line: pd.DataFrame, x: str, name: str, colour: str, percent: bool) -> None:
    theme.add_band(figure, line[x], line["low"], line["high"], colour, "search")
    figure.add_scatter(
        x=line[x],
        y=line["value"],
        name=name,
        legendgroup="search",
        mode="lines+markers",
        line={"color": colour},
        marker={"size": 5},
        text=line["strategy"].map(as_text),
        hovertext=with_interval(line["value"], line["low"], line["high"], percent=percent),
        hovertemplate="%{text}<br>%{hovertext}<extra></extra>",
    )


def one_number_chart(curve: pd.DataFrame, beside: Mapping[str, Estimate], verb: str) -> go.Figure:
    """The `curve` of a sweep of `threshold` by matches, with no best marked, and other players as levels."""
    figure = new_figure(
        "What keeping to one number costs",
        note=f"Suppose that you ignore the card, and {verb} as soon as your hand is as good as one fixed "
        "number, its threshold. Each dot is a number tried against your rivals. The shading and the ± show "
        "how far luck could have moved a figure (95% interval).",
        x="Threshold (points)",
        y=_value_axis("matches"),
        height=380,
    )
    parameter = str(curve.columns[0])
    _add_curve(figure, curve, parameter, "One fixed number", theme.BLUE, True)
    for (name, level), dash in zip(beside.items(), cycle(("solid", "dash", "dot"))):
        ends, shade = curve[parameter].iloc[[0, -1]], theme.strategy_colours([name])[name]
        value, low, high = (pd.Series([part] * 2) for part in level[:3])
        theme.add_band(figure, ends, low, high, shade, name)
        figure.add_scatter(
            x=ends,
            y=value,
            name=as_text(name_parts(name)[0]),
            legendgroup=name,
            mode="lines",
            line={"color": shade, "dash": dash},
            hovertext=with_interval(value, low, high, percent=True),
            hovertemplate="%{hovertext}",
        )
    return figure.update_yaxes(tickformat="~%")


def replies_chart(grid: pd.DataFrame, unit: str, parameter: str = "threshold") -> go.Figure:
    """The `grid` of a sweep's `replies()`."""
    percent = unit == "matches"
    value, low, high = grid["value"], grid["low"], grid["high"]
    figure = new_figure(
        f"{parameter.capitalize()} against {parameter}: "
        + ("matches won" if percent else f"edge in {unit} a round"),
        note="Blue means that yours does better, orange that the rivals' does, and grey that it "
        "could be luck. "
        "The frame in each column marks the best reply found.",
        x=f"Rivals' {_named(parameter)}",
        y=f"Your {_named(parameter)}",
        height=460,
    )
    own, rival = grid["own"].astype(str), grid["rival"].astype(str)
    cells = pd.DataFrame({"x": rival, "y": own, "value": value, "sure": grid["significant"]})
    form = {"matches": "{:.0%}", "lives": "{:z.2f}", "points": "{:z.1f}"}[unit]
    cells["text"] = value.map(form.format).str.replace(r"^(-?)0(?=\.\d\d)", r"\1", regex=True)
    cells["hover"] = own + " against " + rival + "<br>" + with_interval(value, low, high, percent=percent)
    even = float(value[own == rival].iloc[0])
    add_cells(figure, cells, middle=even, reach=float((value - even).abs().max()) or 1, labelled=True)
    names = [str(each) for each in sorted(grid["own"].unique())]
    for row in grid[grid["best_reply"]].drop_duplicates("rival").itertuples():
        x, y = names.index(str(row.rival)), names.index(str(row.own))
        figure.add_shape(
            x0=x - 0.47, x1=x + 0.47, y0=y - 0.47, y1=y + 0.47, line={"color": theme.CELL_INK, "width": 2}
        )
    order = {"type": "category", "categoryorder": "array", "categoryarray": names, "dtick": 1}
    figure.update_layout(xaxis=order, yaxis=order)
    return figure


def mix_chart(equilibrium: pd.DataFrame, parameter: str = "threshold") -> go.Figure:
    """The `equilibrium` of a sweep's `replies()`."""
    figure = new_figure(
        "A mix that none of these beats (the equilibrium)",
        note=f"If you secretly pick your {parameter} with these chances, no rival can come out ahead "
        "by picking another from this chart. Whiskers show how far luck could have moved each "
        "chance (95% interval).",
        x=_named(parameter).capitalize(),
        y="Chance of picking it",
        height=460,
    )
    value, low, high = equilibrium["share"], equilibrium["low"], equilibrium["high"]
    figure.add_bar(
        x=equilibrium["own"].astype(str),
        y=value,
        marker_color=theme.NEUTRAL,
        error_y=error_bars(value, low, high),
        hovertext=with_interval(value, low, high, percent=True),
        hovertemplate="%{x}<br>%{hovertext}<extra></extra>",
    )
    figure.update_xaxes(type="category", dtick=1)
    figure.update_yaxes(tickformat=".0%", range=[0, 1.02])
    return figure


def holds_chart(knocks: pd.DataFrame, rules: Rules) -> go.Figure:
    """A sweep's `knocks()`, or a tournament's `knock_outcomes()`."""
    game = game_of(rules)
    act, acts = ("a knock", "knocks") if game.end_verb == "knock" else (game.end_gerund, "times")
    holding = (
        "costs the knocker no life" if game.standing_name == "lives" else "leaves no rival with fewer points"
    )
    figure = new_figure(
        f"The chance that {act} holds, by score and turn",
        note=f"It holds when it {holding}. Grey cells have too few cases to trust, and blank ones have "
        "none. The chart counts only the times that a strategy chose this, so it cannot say "
        "whether waiting would have been better.",
        x="Turn of the round, counting every player's",
        y=f"{game.end_measure.capitalize()} when {game.end_gerund} (points)",
        height=460,
    )
    rate = knocks["held_rate"]
    turns = knocks["turn"].map(lambda turn: f"{turn} or later" if turn == LAST_KNOCK_TURN else str(turn))
    cells = pd.DataFrame(
        {"x": knocks["turn"], "y": knocks["score"], "value": rate, "sure": ~knocks["thin"], "text": ""}
    )
    cells["hover"] = "Turn " + turns + ", score " + knocks["score"].astype(str) + "<br>"
    cells["hover"] += with_interval(rate, knocks["low"], knocks["high"], percent=True)
    cells["hover"] += knocks["knocks"].map(f"<br>{{:,}} {acts}".format) + knocks["thin"].map(
        {True: ": too few", False: ""}
    )
    add_cells(figure, cells, middle=0.5, reach=0.5, labelled=False)
    bar = {"title": {"text": "Holds"}, "tickformat": ".0%", "thickness": 12, "outlinewidth": 0}
    figure.data[0].update(showscale=True, colorbar=bar)
    figure.update_traces(xgap=1, ygap=1)
    return figure


def trend_chart(table: pd.DataFrame, unit: str) -> go.Figure:
    """A sweep's `across(...)`."""
    what = str(table.columns[0])
    parameters = list(table["parameter"].unique())
    tuned = parameters[0] if len(parameters) == 1 else "setting"
    figure = new_figure(
        f"The best {tuned} " + ("at each size of table" if what == "players" else "as a house rule changes"),
        note="The whiskers cover every value tried that could still be the best, with 95% confidence.",
        x="Players at the table" if what == "players" else what.replace("_", " ").capitalize(),
        y=f"Best {_named(tuned)}",
    )
    for place, parameter in enumerate(parameters):
        own = table[table["parameter"] == parameter]
        colour = theme.BLUE if tuned == "threshold" else theme.OTHER_PALETTE[place % len(theme.OTHER_PALETTE)]
        figure.add_scatter(
            x=own[what].map(lambda setting: as_text(setting).lower().replace("_", " ")),
            y=own["best"],
            name=as_text(parameter),
            mode="lines+markers",
            line={"color": colour, "width": 1, "dash": "dot"},
            marker={"size": 10},
            error_y=error_bars(own["best"], own["best_low"], own["best_high"], colour),
            hovertext=with_interval(own["value"], own["low"], own["high"], percent=unit == "matches"),
            hovertemplate=f"Best: %{{y}}<br>{_value_axis(unit)} on fresh "
            f"deals:<br>%{{hovertext}}<extra></extra>",
        )
    low, high = table["best_low"].min(), table["best_high"].max()
    figure.update_xaxes(type="category")
    figure.update_yaxes(range=[low - 1.5, high + 1.5], dtick=1 if high - low < 7 else None)
    return figure
