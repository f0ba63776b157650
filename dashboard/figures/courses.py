"""Figures against time: held-out calls and their accuracy, usual courses, and one subject's."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import ACCENT, GREY, INK, MUTED, colours, faint, figure, plain, symbol
from dashboard.figures.words import amount, chance, moment, outcome_name

PERCENT = {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.25, "zeroline": False}


def subject_curves(
    calls: pd.DataFrame, state: str, states: Sequence[str], labels: Mapping[str, str], unit: str
) -> go.Figure:
    """A line a subject, in its true outcome's colour. A point's `customdata` is its subject."""
    traces, crowded = [], calls["subject"].nunique() > 30
    visits = calls.groupby(["outcome", "subject", "time"], as_index=False)[f"p_{state}"].mean()
    for number, (outcome, colour) in enumerate(colours(states).items()):
        rows: list[tuple[Any, ...]] = []
        for subject, own in visits[visits["outcome"] == outcome].groupby("subject"):
            for time, p in zip(own["time"], own[f"p_{state}"], strict=True):
                rows.append(
                    (time, p, subject, plain(f"{subject}, {moment(time, unit)}: {chance(p)}"))
                )
            rows.append((None,) * 4)  # lifts the pen
        x, y, subjects, text = zip(*rows, strict=True) if rows else ((),) * 4
        curve = go.Scatter(
            x=x,
            y=y,
            customdata=subjects,
            hovertext=text,
            hoverinfo="text",
            mode="lines+markers",
            name=plain(outcome_name(outcome, labels)),
            line={"color": faint(colour, 0.25 if crowded else 0.55), "width": 1.3},
            marker={"color": colour, "size": 4 if crowded else 5, "symbol": symbol(number)},
        )
        traces.append(curve)
    yaxis = PERCENT | {"title": f"Chance of {plain(state)}"}
    return figure(*traces, xaxis=_time_axis(unit), yaxis=yaxis, legend_itemsizing="constant")


def accuracy_curve(scores: pd.DataFrame, unit: str) -> go.Figure:
    """`scores` has time, auc, low, high, subjects and beats_chance."""
    dots = [
        go.Scatter(
            x=own["time"],
            y=own["auc"],
            mode="markers",
            name="beats chance" if beats else "may be chance",
            marker={
                "size": 8,
                "color": ACCENT if beats else "white",
                "line": {"color": ACCENT, "width": 1.5},
            },
            hovertext=[
                f"{moment(r['time'], unit)}: {r['subjects']} subjects"
                for r in own.to_dict("records")
            ],
            hoverinfo="text",
        )
        for beats, own in scores.groupby("beats_chance")
    ]
    line = _band(scores.assign(expected=scores["auc"]), ACCENT, "")
    yaxis = {"title": "Held-out AUC", "range": [-0.03, 1.03], "dtick": 0.25, "zeroline": False}
    plot = figure(*line, *dots, xaxis=_time_axis(unit), yaxis=yaxis, showlegend=True)
    words = {"annotation_text": "chance", "annotation_position": "bottom right"}
    return plot.add_hline(0.5, line={"color": MUTED, "dash": "dot", "width": 1}, **words)


def usual_courses(
    courses: pd.DataFrame, labels: Mapping[str, str], unit: str, axis: dict[str, Any]
) -> go.Figure:
    """`Model.trajectories`: a line and a band for each outcome."""
    traces = [
        trace
        for state, colour in colours(courses["outcome"].unique()).items()
        for trace in _band(
            courses[courses["outcome"] == state], colour, outcome_name(state, labels)
        )
    ]
    return figure(
        *traces[::2], *traces[1::2], xaxis=_time_axis(unit), yaxis=axis, legend_traceorder="normal"
    )


def state_course(
    states: pd.DataFrame, names: Sequence[str], labels: Mapping[str, str], unit: str
) -> go.Figure:
    """`Course.states`: the chance of being in each state, dashed where it is a forecast."""
    until, traces = states.loc[states["seen"], "time"].max(), []
    for state, colour in colours(names).items():
        for seen in (True, False):
            own = states[states["seen"] if seen else states["time"] >= until]
            curve = go.Scatter(
                x=own["time"],
                y=own[state],
                mode="lines+markers" if seen else "lines",
                name=plain(outcome_name(state, labels)),
                legendgroup=state,
                showlegend=seen,
                line={"color": colour, "dash": "solid" if seen else "dash"},
                hovertext=own[state].map(chance),
                hoverinfo="text",
            )
            traces.append(curve)
    plot = figure(
        *traces, xaxis=_time_axis(unit), yaxis=PERCENT | {"title": "Chance of each state"}
    )
    return _with_forecast(plot, states)


def level_course(
    levels: pd.DataFrame, later: pd.DataFrame, unit: str, axis: dict[str, Any]
) -> go.Figure:
    """`Course.levels`, and the `later` measurements that the forecast did not see."""
    dots = [
        go.Scatter(
            x=own["time"],
            y=own["measured"],
            mode="markers",
            name=name,
            marker={"size": 7, "color": fill, "line": {"color": INK, "width": 1.5}},
            hovertext=own["measured"].map(amount),
            hoverinfo="text",
        )
        for name, fill, rows in [("measured", INK, levels), ("unseen", "white", later)]
        if len(own := rows.dropna(subset="measured"))
    ]
    plot = figure(*_band(levels, ACCENT, "expected"), *dots, xaxis=_time_axis(unit), yaxis=axis)
    return _with_forecast(plot, levels)


def _band(rows: pd.DataFrame, colour: str, name: str) -> list[go.Scatter]:
    band = go.Scatter(
        x=[*rows["time"], *rows["time"][::-1]],
        y=[*rows["high"], *rows["low"][::-1]],
        mode="none",
        fill="toself",
        fillcolor=faint(colour),
        hoverinfo="skip",
        legendgroup=name,
        showlegend=False,
    )
    line = go.Scatter(
        x=rows["time"],
        y=rows["expected"],
        mode="lines" if len(rows) > 1 else "markers",
        line_color=colour,
        name=plain(name),
        legendgroup=name,
        showlegend=bool(name),
        hovertext=[amount(value, 3) for value in rows["expected"]],
        hoverinfo="text" if name else "skip",
    )
    return [band, line]


def _with_forecast(plot: go.Figure, rows: pd.DataFrame) -> go.Figure:
    """The caveat is in the figure itself, so that it goes with a download."""
    if not rows["seen"].all():
        span = rows.loc[rows["seen"], "time"].max(), rows["time"].max()
        key = {"name": "forecast", "showlegend": True}
        plot.add_vrect(*span, fillcolor=faint(GREY, 0.2), line_width=0, layer="below", **key)
    title = f"{plot.layout.xaxis.title.text} · not held out"
    return plot.update_layout(xaxis_title=title, legend_font_size=12, legend_traceorder="normal")


def _time_axis(unit: str) -> dict[str, Any]:
    return {"title": f"Time ({plain(unit)})" if unit else "Time", "zeroline": False}
