"""How held-out calls came out. `calls` is `Evaluation.calls_of()` or `Model.held_out`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import ACCENT, GREY, INK, MUTED, colours, faint, figure, plain
from dashboard.figures.words import clipped, outcome_name
from modeling.evaluation.curves import calibration_table, confusion_table, roc_table
from modeling.evaluation.result import NOISE, PRODUCT, Evaluation

SHARES = {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.25, "zeroline": False}


def roc(calls: pd.DataFrame, labels: Mapping[str, str]) -> go.Figure:
    table, palette, traces = roc_table(calls), _palette(calls), []
    for state, own in table.groupby("state", sort=False):
        x = own["false_alarms"].round(4).to_numpy()
        band = go.Scatter(
            x=np.append(x, x[::-1]),
            y=np.append(own["low"], own["high"][::-1]).round(4),
            mode="none",
            fill="toself",
            fillcolor=faint(palette[state]),
            hoverinfo="skip",
            showlegend=False,
        )
        line = go.Scatter(
            x=x,
            y=own["found"].round(4),
            mode="lines",
            name=plain(outcome_name(state, labels)),
            line_color=palette[state],
            hovertemplate="%{y:.0%} found, with %{x:.0%} false alarms",
        )
        traces += [band, line]
    return _square(traces, table, "False alarms", "Samples found", "Share of {} found")


def calibration(calls: pd.DataFrame, labels: Mapping[str, str]) -> go.Figure:
    table, palette = calibration_table(calls), _palette(calls)
    traces = [
        go.Scatter(
            x=own["given"],
            y=own["share"],
            error_y=_bars(own["share"], own["low"], own["high"], faint(palette[state], 0.5)),
            mode="markers",
            name=plain(outcome_name(state, labels)),
            marker={"color": palette[state], "size": 8},
            customdata=own["subjects"],
            hovertemplate="Given %{x:.0%}, true in %{y:.0%} (subjects: %{customdata})",
        )
        for state, own in table.groupby("state", sort=False)
    ]
    return _square(traces, table, "Probability given", "Share that were so", "Share truly {}")


def confusion(calls: pd.DataFrame, labels: Mapping[str, str]) -> go.Figure:
    table = confusion_table(calls)
    truths, called = table["outcome"].unique(), table["called"].unique()
    shape = len(truths), len(called)
    text = [
        f"<b>{share:.0%}</b><br>{100 * low:.0f}–{high:.0%}"
        for share, low, high in table[["share", "low", "high"]].to_numpy()
    ]
    cells = go.Heatmap(
        z=table["share"].to_numpy().reshape(shape),
        text=np.reshape(text, shape),
        texttemplate="%{text}",
        textfont={"color": INK, "size": 13 if len(called) < 4 else 10},
        colorscale=[[0, "#f5f7f9"], [1, "#7cc4d0"]],
        zmin=0,
        zmax=1,
        xgap=3,
        ygap=3,
        showscale=False,
        hoverinfo="skip",
    )

    def axis(title: str, states: Any) -> dict[str, Any]:
        names = [plain(outcome_name(state, labels)).replace(" (“", "<br>(“") for state in states]
        ticks = {"tickvals": list(range(len(names))), "ticktext": names}
        return {"title": title, "showgrid": False, "zeroline": False, **ticks}

    return figure(
        cells, xaxis=axis("Called", called), yaxis=axis("Truly", truths), yaxis_autorange="reversed"
    )


def comparison(evaluation: Evaluation) -> go.Figure:
    """Each method's log loss less the product's. A filled dot is beyond noise."""
    table = evaluation.table[evaluation.table["method"] != PRODUCT]
    rows, unsure = list(range(len(table))), table["verdict"] == NOISE
    dots = go.Scatter(
        x=table["difference"],
        y=rows,
        error_x=_bars(table["difference"], table["difference_low"], table["difference_high"], GREY),
        mode="markers",
        marker={
            "color": np.where(unsure, "white", ACCENT),
            "line": {"color": np.where(unsure, MUTED, ACCENT), "width": 1.5},
            "size": 9,
        },
        text=table["verdict"],
        hovertemplate="%{x:+.2f}: %{text}<extra></extra>",
    )
    names = [plain(clipped(label, 40)) for label in table["label"]]
    return figure(
        dots,
        xaxis={"title": "← better · log loss against CROM3TOP's · worse →", "rangemode": "tozero"},
        xaxis_zerolinecolor=INK,
        yaxis={"tickvals": rows, "ticktext": names, "range": [len(rows) - 0.5, -0.5]},
        yaxis_zeroline=False,
    )


def _palette(calls: pd.DataFrame) -> dict[str, str]:
    return colours(name.removeprefix("p_") for name in calls if name.startswith("p_"))


def _bars(middle: pd.Series, low: pd.Series, high: pd.Series, colour: str) -> dict[str, Any]:
    ends = {"array": high - middle, "arrayminus": middle - low}
    return {**ends, "color": colour, "thickness": 1.5, "width": 0}


def _square(traces: list[Any], table: pd.DataFrame, x: str, y: str, y_of_one: str) -> go.Figure:
    """Shares against shares, over the diagonal. A lone state is named on the axis."""
    first, *others = table["state"].unique()
    diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "layer": "below"}
    return figure(
        *traces,
        xaxis={"title": x, **SHARES},
        yaxis={"title": y if others else y_of_one.format(plain(clipped(first, 20))), **SHARES},
        shapes=[diagonal | {"line": {"color": GREY, "dash": "dot", "width": 1}}],
        showlegend=bool(others),
        margin_r=18,
    )
