"""A knockout's effect in each sample."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import colours, figure, plain


def cohort_changes(samples: pd.DataFrame, names: Mapping[str, str], focus: str) -> go.Figure:
    """A dot a sample, in a row for each outcome. `names` are the outcomes as printed."""
    palette, dots = colours(names), []
    for row, outcome in enumerate(names):
        group = samples[samples["outcome"] == outcome]
        dots.append(
            go.Scatter(
                x=group["delta_log_odds"],
                y=row + np.random.default_rng(0).uniform(-0.25, 0.25, len(group)),
                mode="markers",
                marker={"size": 6, "color": palette[outcome], "opacity": 0.65},
                hovertext=group["sample"].map(plain),
                hoverinfo="text",
            )
        )
    rows = {"tickvals": list(range(len(names))), "ticktext": [*map(plain, names.values())]}
    return figure(
        *dots,
        showlegend=False,
        xaxis={"title": f"Change in log-odds toward {plain(focus)}", "rangemode": "tozero"},
        yaxis=rows | {"zeroline": False, "range": [-0.5, len(names) - 0.5]},
    )
