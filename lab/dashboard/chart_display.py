"""Put a chart on the page, with its data to download."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lab.dashboard.download import offer_download
from lab.dashboard.guard import plain
from lab.spreadsheets import to_csv
from lab.strategy_names import full_name
from sim.rules import Rules


def named(frame: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """A table to chart, with its strategies in plain words. Downloads keep the code names."""
    columns = frame.columns.intersection(["strategy", "a", "b"])
    names = {label: full_name(rules, label) for column in columns for label in frame[column].unique()}
    return frame.assign(**{column: frame[column].astype(str).map(names) for column in columns})


def show_chart(figure: go.Figure, frame: pd.DataFrame, name: str, verdict: str = "") -> None:
    """Show a figure made by `lab.charts.theme.new_figure`, which this changes, and offer `name`.csv."""
    meta = figure.layout.meta
    figure.update_layout(title=None, height=meta["height"], margin={"t": 24}, dragmode=False)
    with st.container(gap="xsmall", key=f"chart-{name}"):
        st.markdown(f"##### {plain(meta['title'])}", anchors=False)
        if verdict:
            st.markdown(plain(verdict))
        if meta["note"]:
            st.caption(plain(meta["note"]))
        st.plotly_chart(figure, key=f"figure-{name}", config={"displayModeBar": False}, alt=meta["title"])
        # Excel needs the byte-order mark to read suits and dashes.
        offer_download("Download CSV", f"\ufeff{to_csv(frame)}", f"{name}.csv")


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]], name: str) -> None:
    """In Markdown, as `st.table` would have the browser load a megabyte of code ahead of the charts."""
    cells = [[plain(re.sub(r"[\r\n]", " ", cell)) for cell in row] for row in (headings, *rows)]
    cells.insert(1, ["---"] * len(headings))
    st.container(key=f"table-{name}").markdown("\n".join(f"| {' | '.join(row)} |" for row in cells))


def explain_intervals() -> None:
    with st.expander("What do ±, edge and duplicate deals mean?"):
        st.markdown(
            "**±, whiskers and bands.** Cards are luck, so another shuffle would give slightly different "
            "figures. Each comes with a *95% interval*: a range worked out so that, in about 19 runs "
            "out of 20, "
            "it contains the figure that endless play would reach. More rounds make it narrower. Whether two "
            "strategies differ is tested on their difference, not by whether their intervals overlap.\n\n"
            "**Edge.** How many fewer lives you lose, or points you score, than your rival in an "
            "average round. "
            "Above zero is good.\n\n"
            "**Duplicate deals.** As in duplicate bridge, every deal is replayed with the players "
            "moved round "
            "the table, so that everyone gets the good cards and the bad. The Scores tab shows how much that "
            "helps."
        )
