"""The look that every chart shares: colours, titles, bands and error bars."""

import html
import math
import re
import textwrap
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

from lab.strategy_names import name_parts

# Okabe and Ito's colours, then some of Paul Tol's. All are mid-tones, so they show on white and on black.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
GREY = "#8C8C8C"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, "#AA4499", "#999933", "#8877DD", "#CC6677", "#44AA99")
# For what is not a strategy, such as a seat, so that nobody takes it for one.
NEUTRAL, EXACT = "#7D9BB5", "#C9467A"
OTHER_PALETTE = (NEUTRAL, "#C9A227", EXACT, "#44AA99", "#8877DD", "#A0714F", "#999933", GREY, "#AA4499")
# Light cells throughout, so that one dark ink is readable on every one of them in both themes.
DIVERGING = [[0.0, "#E8963C"], [0.5, "#F4F4F0"], [1.0, "#4FA3D9"]]
CELL_INK = "#1A1A1A"
UNSURE_CELL = "#BFBFBF"

_HOME_COLOURS = {
    "random": GREY,
    "threshold": BLUE,
    "rising": ORANGE,
    "lookahead": GREEN,
    "expert": RED,
    "card": PURPLE,
}
_NAME_WIDTH = 16
_AXIS = {"gridcolor": "#E6E6E6", "zeroline": False, "automargin": True, "title": {"standoff": 10}}
_TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": "Source Sans Pro, Helvetica, Arial, sans-serif", "size": 13},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hoverlabel": {"align": "left"},
    }
)


def strategy_colours(labels: Iterable[str]) -> dict[str, str]:
    """A colour for each label, whatever their order.

    A built-in strategy keeps its own colour; its further variants and users' strategies take the spare ones.
    """
    colours: dict[str, str] = {}
    ordered = sorted(set(labels))
    for label in ordered:
        home = _HOME_COLOURS.get(re.split("[:#]", name_parts(label)[-1])[0])
        if home and home not in colours.values():
            colours[label] = home
    spare = [*PALETTE[5:], *(colour for colour in PALETTE[:5] if colour not in colours.values())]
    for place, label in enumerate([label for label in ordered if label not in colours]):
        colours[label] = spare[place % len(spare)]
    return colours


def faded(colour: str, opacity: float = 0.2) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def as_text(name: object) -> str:
    """A user's name for something, made safe for plotly, which reads tags in labels."""
    return html.escape(str(name), quote=False)


def wrapped(name: object) -> str:
    """A name as `as_text` gives it, in lines short enough to leave a phone room for the chart."""
    plain, *code = name_parts(str(name))
    return "<br>".join([_in_lines(plain), *(f"({_in_lines(each)})" for each in code)])


def _in_lines(name: str) -> str:
    lines = [""]
    for piece in re.findall(rf"[^,:_ ]{{1,{_NAME_WIDTH}}}[,:_ ]*|.", name):
        if len(lines[-1] + piece.rstrip()) > _NAME_WIDTH and lines[-1]:
            lines.append("")
        lines[-1] += piece
    return "<br>".join(as_text(line.rstrip()) for line in lines)


def new_figure(title: str, *, x: str, y: str, note: str = "", height: int = 340) -> go.Figure:
    """An empty chart with its title, the note on how to read it, and axis titles that carry the units.

    `height` leaves out the title. The dashboard takes title, note and height from `layout.meta` and sets the
    words as page text, which wraps on a phone.
    """
    note_lines = [as_text(line) for line in textwrap.wrap(note, 110)]
    heading = 60 + 17 * len(note_lines)
    return go.Figure(
        layout={
            "template": _TEMPLATE,
            "meta": {"title": title, "note": note, "height": height},
            "title": {
                "text": as_text(title),
                "subtitle": {"text": "<br>".join(note_lines), "font": {"size": 12}},
                "x": 0.01,
                "y": 1 - 26 / (height + heading),
                "yanchor": "bottom",
            },
            "height": height + heading,
            "margin": {"l": 10, "r": 10, "t": heading + 24, "b": 10},
            "xaxis": {"title": {"text": as_text(x)}},
            "yaxis": {"title": {"text": as_text(y)}},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        }
    )


def add_band(
    figure: go.Figure, x: Any, low: Any, high: Any, colour: str, group: str = "", shape: str = "linear"
) -> None:
    """Shade the interval around a line; a click on the legend entry of `group` hides both."""
    for end, fill in ((low, None), (high, "tonexty")):
        figure.add_scatter(
            x=list(x),
            y=list(end),
            mode="lines",
            fill=fill,
            fillcolor=faded(colour, 0.25),
            line={"width": 0, "shape": shape},
            hoverinfo="skip",
            showlegend=False,
            legendgroup=group,
        )


def places(low: Any, high: Any, most: int = 5) -> int:
    """How many decimal places the typical one of these intervals deserves."""
    reaches = sorted(width / 2 for width in high - low if 0 < width < math.inf)
    return min(most, max(0, 1 - math.floor(math.log10(reaches[len(reaches) // 2])))) if reaches else 3


def with_interval(value: Any, low: Any, high: Any, *, percent: bool = False, sign: str = "") -> list[str]:
    """Hover text for columns of estimates and the ends of their intervals."""
    digits = places(low, high)
    form = f"{sign}z.{max(0, digits - 2)}%" if percent else f"{sign}z.{digits}f"
    return [
        f"<b>{middle:{form}}</b> (95% interval {lower:{form}} to {upper:{form}})"
        for middle, lower, upper in zip(value, low, high, strict=True)
    ]


def error_bars(value: Any, low: Any, high: Any, colour: str = GREY) -> dict[str, Any]:
    """Plotly's `error_x` or `error_y` for columns of estimates and the ends of their intervals."""
    return {"array": list(high - value), "arrayminus": list(value - low), "color": colour, "thickness": 1.5}
