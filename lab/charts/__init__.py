"""Charts: a DataFrame in, a plotly Figure out. The dashboard, the notebooks and reports all draw these."""
