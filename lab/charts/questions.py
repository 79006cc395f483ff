"""Charts of a comparison, of luck, and of starting hands."""

import math

import pandas as pd
import plotly.graph_objects as go

from lab.charts import theme
from lab.charts.standings import edge_meaning
from lab.charts.theme import as_text, error_bars, new_figure, with_interval
from lab.tournaments.telling import SURE
from sim.games.registry import game_of
from sim.rules import RulesSpec, load_rules

_PANELS_ACROSS = 2
_HEADING_HEIGHT, _BAR_HEIGHT = 44, 24
_FEWEST_ROUNDS = 30  # with fewer, a hand's interval would dwarf the chart


def comparison_chart(table: pd.DataFrame) -> go.Figure:
    """A comparison's `to_frame()`: a panel for each figure, with a bar for each table."""
    labels, panels = list(table["table"].unique()), table.groupby("title", sort=False)
    rows, panel_height = math.ceil(len(panels) / _PANELS_ACROSS), _HEADING_HEIGHT + _BAR_HEIGHT * len(labels)
    figure = new_figure(
        "The tables side by side",
        note="Every bar starts at zero. The whiskers, which may be too short to see, are 95% intervals.",
        x="",
        y="",
        height=rows * panel_height + 40,
    )
    figure.set_subplots(
        rows,
        _PANELS_ACROSS,
        subplot_titles=[as_text(title).replace(" or ", " or<br>") for title, _ in panels],
        vertical_spacing=_HEADING_HEIGHT / (rows * panel_height),
        horizontal_spacing=0.06,
    )
    for panel, (_, own) in enumerate(panels):
        row, column = (each + 1 for each in divmod(panel, _PANELS_ACROSS))
        is_share, known = bool(own["is_share"].iloc[0]), own[own["high"] < math.inf]
        for place, label in enumerate(labels):
            value, low, high = (known.loc[known["table"] == label, name] for name in ("value", "low", "high"))
            figure.add_bar(
                x=list(value),
                y=[place],
                orientation="h",
                name=as_text(label),
                legendgroup=label,
                showlegend=panel == 0,
                marker_color=theme.OTHER_PALETTE[place % len(theme.OTHER_PALETTE)],
                error_x=error_bars(value, low, high) | {"width": 3},
                text=[f"{each:.1%}" if is_share else f"{each:,.1f}".removesuffix(".0") for each in value],
                textposition="auto",
                insidetextanchor="start",
                insidetextfont={"color": theme.CELL_INK},
                hovertext=with_interval(value, low, high, percent=is_share),
                hovertemplate=f"{as_text(label)}<br>%{{hovertext}}<extra></extra>",
                row=row,
                col=column,
            )
    figure.update_annotations(font_size=13)
    figure.update_xaxes(visible=False, rangemode="tozero")
    figure.update_yaxes(visible=False, range=[len(labels) - 0.5, -0.5])
    return figure.update_layout(barmode="overlay", bargap=0.12, legend={"y": 0, "yanchor": "top"})


def luck_chart(chances: pd.DataFrame) -> go.Figure:
    """The `chances()` of `lab.luck`."""
    figure = new_figure(
        "Who has won more matches so far?",
        note="Your chance of being ahead of one rival, level or behind, worked out from the shares of "
        "matches that you each win. The dashed line is 19 times in 20.",
        x="Matches played",
        y="Chance",
    )
    parts = [("ahead", theme.SKY), ("level", theme.UNSURE_CELL), ("behind", theme.ORANGE)]
    # The better player goes at the bottom, to be read against the line.
    for name, colour in parts[:: 1 if chances["ahead"].iloc[0] >= chances["behind"].iloc[0] else -1]:
        figure.add_bar(
            x=chances["matches"],
            y=chances[name],
            name=name.capitalize(),
            marker={"color": colour, "line": {"width": 0}},
            hovertemplate="%{y:.1%}",
        )
    figure.add_hline(SURE, line={"color": theme.CELL_INK, "dash": "dash", "width": 1.5})
    figure.update_yaxes(tickformat=".0%", range=[0, 1])
    return figure.update_layout(barmode="stack", bargap=0.08 * (len(chances) < 60), hovermode="x unified")


def starting_hands_chart(hands: pd.DataFrame, rules: RulesSpec) -> go.Figure:
    """The table of `lab.starting_hands`."""
    rules = load_rules(rules)
    shown = hands[hands["rounds"] >= min(_FEWEST_ROUNDS, hands["rounds"].max())]
    figure = new_figure(
        "What each starting hand is worth",
        note=f"{edge_meaning(rules.cost_unit)} The dashed line is your average over all hands, and a larger "
        "dot is a commoner hand. Whiskers are 95% intervals."
        + f" Hands that came up fewer than {_FEWEST_ROUNDS} times are left out."
        * (len(shown) < len(hands)),
        x="Score as dealt"
        if all(game_of(rules).looked_at)
        else "Score of the cards that you see at the start",
        y=f"Edge ({rules.cost_unit} a round)",
    )
    value, low, high = shown["edge"], shown["low"], shown["high"]
    sizes = 5 + 11 * (shown["share"] / shown["share"].max()) ** 0.5
    figure.add_scatter(
        x=shown["dealt_score"],
        y=value,
        mode="markers",
        marker={"color": theme.NEUTRAL, "size": sizes, "opacity": 1, "line": {"width": 0}},
        error_y=error_bars(value, low, high) | {"width": 0},
        customdata=shown["share"],
        hovertext=with_interval(value, low, high, sign="+"),
        hovertemplate="Score %{x}, in %{customdata:.2%} of rounds<br>%{hovertext}<extra></extra>",
    )
    figure.add_hline(hands["share"] @ hands["edge"], line={"color": theme.GREY, "dash": "dash", "width": 1.5})
    return figure.update_yaxes(zeroline=True, zerolinecolor=theme.GREY)
