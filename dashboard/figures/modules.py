"""The modules: their tree, and their activity in each sample."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, MUTED, colours, figure, plain
from dashboard.figures.words import clipped, outcome_name
from modeling.analysis.module_tree import module_tree

LOWER, HIGHER = "#5e3c99", "#a67c00"  # for levels; blue and vermilion are the outcomes'
UNLABELLED = "no outcome"
ROW, BAND, FRAME = 17, 16, 70  # pixels


def heatmap_height(modules: int) -> int:
    return max(modules * ROW, 150) + BAND + FRAME


def module_heatmap(
    activities: pd.DataFrame,
    leaders: Mapping[str, str],
    outcomes: pd.Series,
    labels: Mapping[str, str],
) -> go.Figure:
    """Modules in the order of their tree, against samples grouped by outcome."""
    order, places, heights = module_tree(activities)
    outcomes = outcomes.reindex(activities.index).fillna(UNLABELLED).sort_values(kind="stable")
    samples = [plain(sample) for sample in outcomes.index]
    gaps = np.full((len(places), 1), np.nan)
    tree = go.Scatter(
        x=np.hstack([heights, gaps]).ravel(),
        y=np.hstack([places, gaps]).ravel(),
        xaxis="x2",
        mode="lines",
        line={"color": MUTED, "width": 1},
        hoverinfo="skip",
        showlegend=False,
    )
    cells = go.Heatmap(
        z=activities.loc[outcomes.index, order].T.round(2).to_numpy(),
        text=[samples] * len(order),
        zmin=-2.5,
        zmax=2.5,
        colorscale=[LOWER, "#fafafa", HIGHER],
        colorbar={
            "title": {"text": "Activity (standard deviations)", "side": "top", "font_size": 12},
            "orientation": "h",
            "thickness": 8,
            "len": 0.24,
            "x": 1,
            "xanchor": "right",
            "y": 1.01,
            "yanchor": "bottom",
            "ypad": 2,
            "tickfont_size": 11,
        },
        hovertemplate="%{y}<br>%{text}: %{z}<extra></extra>",
    )
    palette = colours(outcomes[outcomes != UNLABELLED].unique()) | {UNLABELLED: GREY}
    bands = [
        go.Bar(
            x=[np.flatnonzero(outcomes == state).mean()],
            y=[1],
            width=[count],
            yaxis="y2",
            name=plain(outcome_name(str(state), labels)),
            marker_color=palette[str(state)],
            hoverinfo="skip",
        )
        for state, count in outcomes.value_counts(sort=False).items()
    ]
    band = BAND / (heatmap_height(len(order)) - FRAME)
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        tree,
        cells,
        *bands,
        barmode="overlay",
        legend={"x": 0.1, "y": 1},
        margin_t=62,
        xaxis={
            "domain": [0.1, 1],
            "range": [-0.5, len(samples) - 0.5],
            **hidden,
        },
        xaxis2={"domain": [0, 0.095], "range": [1.03 * heights.max(initial=1), 0], **hidden},
        yaxis={
            "domain": [0, 1 - band],
            "range": [len(order) - 0.5, -0.5],
            "side": "right",
            "tickvals": list(range(len(order))),
            "ticktext": [plain(clipped(f"{name} · {leaders[name]}", 46)) for name in order],
            "tickfont_size": 11.5,
            "ticklabelstandoff": 6,
            "showgrid": False,
            "zeroline": False,
        },
        yaxis2={"domain": [1 - 0.75 * band, 1], "range": [0, 1], **hidden},
    )
