"""The samples at a glance."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import CATEGORIES, GREY, colours, figure, plain, symbol


def sample_map(
    scores: pd.DataFrame, shares: Sequence[float], values: pd.Series, words: Mapping[str, str]
) -> go.Figure:
    """The first two principal components, coloured by `values`. `words` renames its labels."""
    values = values.reindex(scores.index)
    numbers = pd.to_numeric(values, errors="coerce")
    blank = values.isna()

    def points(rows: pd.Series, name: str, **marker: object) -> go.Scatter:
        text = [f"{plain(sample)}<br>{plain(value)}" for sample, value in values[rows].items()]
        return go.Scatter(
            x=scores.loc[rows, "PC1"],
            y=scores.loc[rows, "PC2"],
            mode="markers",
            name=plain(name),
            hovertext=text if name != "blank" else [plain(s) for s in values[rows].index],
            hoverinfo="text",
            marker={"size": 8, "opacity": 0.85, "line": {"width": 0.5, "color": "white"}} | marker,
            showlegend="colorbar" not in marker,
        )

    if numbers.isna().equals(blank) and numbers.nunique() > len(CATEGORIES):
        title = {"text": plain(values.name), "side": "right", "font": {"size": 13}}
        bar = {"title": title, "thickness": 12, "outlinewidth": 0}
        traces = [points(~blank, "", color=numbers[~blank], colorscale="Viridis", colorbar=bar)]
    else:
        labels = values.astype(str)
        palette = colours(sorted(labels[~blank].unique(), key=lambda label: (len(label), label)))
        traces = [
            points(labels == label, words.get(label, label), color=colour, symbol=symbol(number))
            for number, (label, colour) in enumerate(palette.items())
        ]
    if blank.any():
        traces.append(points(blank, "blank", color=GREY, symbol="x"))
    beside = {"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"}
    return figure(
        *traces,
        xaxis_title=f"PC1 ({shares[0]:.0%} of the variation)",
        yaxis_title=f"PC2 ({shares[1]:.0%})",
        legend=beside if len(traces) > 4 else {},
    )
