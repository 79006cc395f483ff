"""Charts of distributions, and of how often intervals miss."""

import pandas as pd
import plotly.graph_objects as go

from lab.charts import theme
from lab.charts.theme import as_text, error_bars, new_figure, with_interval, wrapped
from lab.tournaments.setup import seat_name

# The title, the axis and what is counted, for each thing that `TournamentResult.distribution` counts.
_SUBJECTS = {
    "dealt_score": ("Scores as dealt", "Score at the deal (points)", "hands"),
    "score": ("Scores at the end of the round", "Final score (points)", "hands"),
    "turns": ("How long rounds last", "Turns in the round, all players together", "rounds"),
    "match_rounds": ("How long matches last", "Rounds in the match", "matches"),
    "match_total": ("Totals at the end of the match", "Match total (points)", "totals"),
}
_SPLITS = {
    "strategy": "by strategy",
    "seat": "by seat",
    "knocked": "by who knocked or went out",
    "ended": "by who ended it",
    "ending": "by ending",
}
_DASHES = ("solid", "dash", "dot", "dashdot")
_VISIBLE_TAIL = 0.0005


def distribution_chart(table: pd.DataFrame, *, cumulative: bool = False) -> go.Figure:
    """A result's `distribution`, whole or split one way, or `exact_dealt_scores`, or the two joined."""
    if "exact" in table and "count" not in table:
        return _exact_chart(table, cumulative)
    of = str(table.columns[list(table.columns).index("count") - 1])
    by = None if table.columns[0] == of else str(table.columns[0])
    title, axis, counted = _SUBJECTS[of]
    columns = ["cumulative", "cumulative_low", "cumulative_high"] if cumulative else ["share", "low", "high"]
    note = f"The share of {counted} " + ("at or below each value" if cumulative else "at each value")
    note += ", with 95% intervals." + " Each line adds up to 100%." * (bool(by) and not cumulative)
    if "exact" in table:
        note += " The diamonds are exact: they come from counting every possible deal."
    figure = new_figure(
        f"{title}, {_SPLITS[by]}" if by else title,
        note=note,
        x=axis,
        y=f"Share of {counted}" + " at or below" * cumulative,
    )
    for place, (name, colour, own) in enumerate(_series(table, by)):
        value, low, high = (own[column] for column in columns)
        shared = {
            "x": own[of],
            "y": value,
            "name": wrapped(name) if by == "strategy" else as_text(name),
            "legendgroup": name,
            "hovertext": with_interval(value, low, high, percent=True),
            "hovertemplate": "%{hovertext}",
        }
        if by is None and not cumulative:
            bars = error_bars(value, low, high) | {"width": 0}
            figure.add_bar(marker={"color": colour, "line": {"width": 0}}, error_y=bars, **shared)
        else:
            shape = "hv" if cumulative else "hvh"
            theme.add_band(figure, own[of], low, high, colour, name, shape)
            dash = _DASHES[place // 4 % len(_DASHES)]
            figure.add_scatter(mode="lines", line={"color": colour, "shape": shape, "dash": dash}, **shared)
    if "exact" in table:
        exact = table.drop_duplicates(of).sort_values(of)
        figure.add_scatter(
            x=exact[of],
            y=exact["exact_cumulative" if cumulative else "exact"],
            name="Exact",
            mode="markers",
            marker={"symbol": "diamond", "size": 7 if len(exact) < 50 else 4, "color": theme.EXACT},
            hovertemplate="<b>%{y:.3%}</b>",
        )
    _trim_tails(figure, table, of)
    figure.update_yaxes(tickformat="~%", rangemode="tozero")
    figure.update_layout(hovermode="x unified", bargap=0.08)
    return figure


def _exact_chart(table: pd.DataFrame, cumulative: bool) -> go.Figure:
    title, axis, counted = _SUBJECTS["dealt_score"]
    figure = new_figure(
        title,
        note="These chances are exact: they come from counting every possible hand.",
        x=axis,
        y=f"Share of {counted}" + " at or below" * cumulative,
    )
    shared = {"x": table["dealt_score"], "name": "Exact", "hovertemplate": "<b>%{y:.3%}</b>"}
    if cumulative:
        line = {"color": theme.EXACT, "shape": "hv"}
        figure.add_scatter(y=table["exact_cumulative"], mode="lines", line=line, **shared)
    else:
        figure.add_bar(y=table["exact"], marker={"color": theme.EXACT, "line": {"width": 0}}, **shared)
    figure.update_yaxes(tickformat="~%", rangemode="tozero")
    return figure.update_layout(hovermode="x unified", bargap=0.08)


def _series(table: pd.DataFrame, by: str | None) -> list[tuple[str, str, pd.DataFrame]]:
    if by is None:
        return [("Simulated", theme.NEUTRAL, table)]
    keys = list(table[by].unique())
    names = [str(key) for key in keys]
    colours = [theme.OTHER_PALETTE[place % len(theme.OTHER_PALETTE)] for place in range(len(keys))]
    if by == "strategy":
        colours = [theme.strategy_colours(names)[name] for name in names]
    elif by == "seat":
        names = [seat_name(int(seat), len(keys)) for seat in keys]
    elif by == "knocked":
        names = ["Knocked or went out" if knocked else "Did not" for knocked in keys]
    elif by == "ended":
        names = ["Ended the round" if ended else "The other players" for ended in keys]
    return [
        (name, colour, table[table[by] == key])
        for key, name, colour in zip(keys, names, colours, strict=True)
    ]


def _trim_tails(figure: go.Figure, table: pd.DataFrame, of: str) -> None:
    """A few freak rounds should not squeeze the rest into a corner. The data stay in the chart."""
    below = table["cumulative"] - table["share"]
    body = table[(table["cumulative"] > _VISIBLE_TAIL) & (below < 1 - _VISIBLE_TAIL)][of]
    figure.update_xaxes(range=[body.min() - 1, body.max() + 1])


def misses_chart(repeats: pd.DataFrame, unit: str, duplicate: bool) -> go.Figure:
    """One half of the table from `repeat_experiment`. Both halves get the same scale."""
    own = repeats[repeats["duplicate"] == duplicate]
    reach = float((own["high"] - own["low"]).mean()) / 2
    figure = new_figure(
        f"{'With' if duplicate else 'Without'} duplicate deals: {own['missed'].sum()} of {len(own)} "
        "intervals miss",
        note=f"On average an interval reaches {reach:.2g} {unit} to each side. "
        "The dashed line is the edge found by a far longer run.",
        x="Repeat of the experiment",
        y=f"Estimated edge ({unit} a round)",
    )
    for missed, name, colour in ((False, "Covers the line", theme.NEUTRAL), (True, "Misses it", theme.EXACT)):
        part = own[own["missed"] == missed]
        value, low, high = part["edge"], part["low"], part["high"]
        figure.add_scatter(
            x=part["repeat"],
            y=value,
            name=name,
            mode="markers",
            marker={"color": colour, "size": 8 if missed else 4, "symbol": "x" if missed else "circle"},
            error_y=error_bars(value, low, high, colour) | {"width": 0, "thickness": 2 if missed else 1},
            hovertext=with_interval(value, low, high, sign="+"),
            hovertemplate="Repeat %{x}<br>%{hovertext}<extra></extra>",
        )
    figure.add_hline(
        float(own["reference"].iloc[0]), line={"color": theme.GREY, "dash": "dash", "width": 1.5}
    )
    figure.update_yaxes(range=[repeats["low"].min(), repeats["high"].max()])
    return figure
