"""Figures of what a model says: its held-out calls, its curves, and what moved an answer."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, colours, faint, figure, house_layout, plain
from dashboard.figures.words import amount, chance, clipped, outcome_name, signed
from modeling.analysis.contrast import Contrast
from modeling.analysis.distributions import Distribution


def held_out_calls(
    calls: pd.DataFrame, states: Sequence[str], labels: Mapping[str, str]
) -> go.Figure:
    """A row of dots for each true outcome."""
    palette, paired = colours(states), len(states) == 2
    rows = []
    for row, state in enumerate(states):
        own = calls[calls["outcome"] == state].set_index("sample")
        given = own[f"p_{states[0] if paired else state}"]
        rows.append(_dots(given, given.map(chance), row, palette[state]))
    about = plain(states[0]) if paired else "the true outcome"
    return figure(
        *rows,
        xaxis={
            "title": f"Probability given to {about}",
            "range": [-0.02, 1.02],
            "tickvals": [0.1, 0.3, 0.5, 0.7, 0.9],
            "tickformat": ".0%",
            "zeroline": False,
        },
        yaxis=_rows([plain(outcome_name(state, labels)) for state in states]),
        yaxis_title="True outcome",
    )


def fitted_curves(
    fitted: Distribution, outcomes: pd.Series, labels: Mapping[str, str]
) -> go.Figure:
    """Each outcome's curve, above its measured values."""
    palette, traces = colours(fitted.curves), []
    for row, (state, (mean, spread)) in enumerate(fitted.curves.items()):
        values = fitted.values[outcomes.reindex(fitted.values.index) == state]
        traces.append(_dots(values, values.map(amount), row, palette[state]))
        if spread > 0:
            steps = np.linspace(-3.5, 3.5, 81)
            curve = go.Scatter(
                x=mean + spread * steps,
                y=np.exp(-(steps**2) / 2) / spread,
                yaxis="y2",
                mode="lines",
                fill="tozeroy",
                fillcolor=faint(palette[state]),
                line_color=palette[state],
                name=plain(outcome_name(state, labels)),
                hoverinfo="skip",
            )
            traces.append(curve)
    return figure(
        *traces,
        showlegend=True,
        xaxis={"title": f"Level ({plain(fitted.units)})", "zeroline": False},
        yaxis=_rows([""] * len(fitted.curves)) | {"domain": [0, 0.36]},
        yaxis2={"domain": [0.39, 1], "visible": False, "rangemode": "tozero"},
    )


def contribution_bars(contributions: pd.DataFrame, contrast: Contrast) -> dict[str, Any]:
    """A bar for each molecule, coloured by the outcome that it moved the log-odds toward.

    It is drawn for every question, and a `go.Figure` takes longer to make than the answer.
    """
    palette, moved = colours(contrast.states), contributions["log_odds"]
    focus, other = contrast.names
    bars = {
        "type": "bar",
        "x": moved.tolist(),
        "y": list(range(len(moved))),
        "orientation": "h",
        "width": 0.6,
        "marker": {"color": [palette.get(focus if value > 0 else other, GREY) for value in moved]},
        "hovertext": [
            f"{plain(name)}: {signed(value)}"
            for name, value in zip(contributions["molecule"], moved, strict=True)
        ],
        "hoverinfo": "text",
    }
    reach = 1.1 * max(moved.abs().max(), 0.25)  # a floor keeps tiny effects short
    title = f"← {plain(other)}  ·  {plain(focus)} →<br>Change in log-odds"
    layout = {
        "font": house_layout()["font"] | {"size": 12},
        # Plotly shrinks an automatic margin, and slants ticks, when the plot is small.
        "margin": house_layout()["margin"] | {"b": 66},
        "minreducedheight": 20,
        "xaxis": {
            "title": {"text": title, "font": {"size": 12}},
            "range": [-reach, reach],
            "tickangle": 0,
            "nticks": 4,
        },
        "yaxis": _rows([plain(clipped(name, 20)) for name in contributions["molecule"]]),
    }
    return {"data": [bars], "layout": house_layout() | layout}


def _dots(values: pd.Series, shown: pd.Series, row: int, colour: str) -> go.Scatter:
    return go.Scatter(
        x=values,
        y=row + np.random.default_rng(0).uniform(-0.3, 0.3, len(values)),
        mode="markers",
        marker={"color": colour, "size": 7, "opacity": 0.65},
        hovertext=[plain(f"{sample}: {text}") for sample, text in shown.items()],
        hoverinfo="text",
        showlegend=False,
    )


def _rows(names: list[str]) -> dict[str, object]:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
