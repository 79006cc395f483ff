"""A heatmap in which the cells that the data cannot vouch for are grey."""

import pandas as pd
import plotly.graph_objects as go

from lab.charts.theme import CELL_INK, DIVERGING, UNSURE_CELL


def add_cells(figure: go.Figure, cells: pd.DataFrame, *, middle: float, reach: float, labelled: bool) -> None:
    """Draw rows with the columns x, y, value, sure, text and hover. Blue is above `middle`, orange below."""
    for sure, scale in ((True, DIVERGING), (False, [[0, UNSURE_CELL], [1, UNSURE_CELL]])):
        # Both layers get the whole grid, or plotly would stretch the cells of a sparse one.
        shown = cells.assign(
            value=cells["value"].where(cells["sure"] == sure),
            text=cells["text"].where(cells["sure"] == sure, ""),
        )
        grids = {name: _grid(shown, name) for name in ("value", "text", "hover")}
        figure.add_heatmap(
            x=list(grids["value"].columns),
            y=list(grids["value"].index),
            z=grids["value"].where(grids["value"].notna(), None).to_numpy().tolist(),
            text=grids["text"].where(grids["text"].notna(), "").to_numpy().tolist(),
            hovertext=grids["hover"].where(grids["hover"].notna(), "").to_numpy().tolist(),
            hovertemplate="%{hovertext}<extra></extra>",
            texttemplate="%{text}" if labelled else None,
            textfont={"color": CELL_INK},
            colorscale=scale,
            zmin=middle - reach,
            zmax=middle + reach,
            showscale=False,
            hoverongaps=False,
            xgap=2,
            ygap=2,
        )
    figure.update_xaxes(showgrid=False)
    figure.update_yaxes(showgrid=False)


def _grid(cells: pd.DataFrame, name: str) -> pd.DataFrame:
    grid = cells.pivot(index="y", columns="x", values=name)
    if len(cells) and pd.api.types.is_integer_dtype(cells["x"]):
        grid = grid.reindex(
            index=range(cells["y"].min(), cells["y"].max() + 1),
            columns=range(cells["x"].min(), cells["x"].max() + 1),
        )
    return grid.astype(object)
