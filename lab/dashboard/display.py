"""Put a chart on the page, with its data to download."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lab.dashboard.guard import plain
from lab.spreadsheets import to_csv


def show_chart(figure: go.Figure, table: pd.DataFrame, name: str) -> None:
    """Show a figure made by `lab.charts.theme.new_figure`, which this changes, and offer `name`.csv."""
    meta = figure.layout.meta
    figure.update_layout(title=None, height=meta["height"], margin={"t": 24}, dragmode=False)
    with st.container(gap="xsmall", key=f"chart-{name}"):
        st.markdown(f"##### {plain(meta['title'])}", anchors=False)
        if meta["note"]:
            st.caption(plain(meta["note"]))
        st.plotly_chart(figure, key=f"figure-{name}", config={"displayModeBar": False}, alt=meta["title"])
        offer_csv(table, name)


def offer_csv(table: pd.DataFrame, name: str) -> None:
    st.download_button(
        "Download CSV",
        # Excel needs the byte-order mark to read suits and dashes.
        lambda: to_csv(table).encode("utf-8-sig"),
        file_name=f"{name}.csv",
        mime="text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
