"""The samples behind one edge."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import ACCENT, INK, figure, plain


def edge_scatter(points: pd.DataFrame, source: str, target: str, slope: float | None) -> go.Figure:
    """`points` has `sample`, `source` and `target`. A `slope` is drawn through their middle."""
    x, y = points["source"], points["target"]
    dots = go.Scatter(
        x=x,
        y=y,
        mode="markers",
        marker={"size": 5, "color": ACCENT, "opacity": 0.6},
        hovertext=points["sample"].map(plain),
        hoverinfo="text",
    )
    lines = []
    if slope is not None and len(points):
        ends = np.array([x.min(), x.max()])
        fitted = y.mean() + slope * (ends - x.mean())
        lines = [go.Scatter(x=ends, y=fitted, mode="lines", line_color=INK, hoverinfo="skip")]
    titles = {"xaxis_title": plain(source), "yaxis_title": plain(target)}
    return figure(dots, *lines, showlegend=False, font_size=11, **titles)
