"""Health against load: paths and slopes, and the thresholds that sort subjects."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, INK, MUTED, colours, faint, figure, plain, symbol
from dashboard.figures.words import amount, moment
from modeling.analysis.tolerance import LoadAxis, Sorting
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT

MOST_TICKS = 8


@dataclass(frozen=True)
class Ruler:
    """A load axis with a place, left of the rest, for loads below detection."""

    axis: LoadAxis
    least: float
    most: float
    undetected: bool

    @classmethod
    def of(cls, axis: LoadAxis, load: pd.Series) -> "Ruler":
        x = axis.position(load)
        least, most = (x.min(), x.max()) if x.count() else (0, 1)
        return cls(axis, least, most, undetected=x.count() < load.count())

    @property
    def floor(self) -> float:
        return np.floor(self.least) - 1 if self.axis.log else 0

    def place(self, load: pd.Series) -> pd.Series:
        return self.axis.position(load).fillna(self.floor)

    def layout(self, title: str) -> dict[str, Any]:
        if not self.axis.log:
            return {"title": title, "zeroline": False}
        step = 1 + int(self.most - self.least) // MOST_TICKS
        decades = range(int(self.floor) + step, int(self.most) + 2, step)
        ticks = {float(decade): f"10<sup>{decade}</sup>" for decade in decades}
        ticks |= {self.floor: "Below<br>detection"} if self.undetected else {}
        marks = {"tickvals": list(ticks), "ticktext": list(ticks.values()), "tickangle": 0}
        return {"title": f"{title} (log scale)", "zeroline": False, **marks}


def health_against_load(
    points: pd.DataFrame,
    lines: pd.DataFrame,
    axis: LoadAxis,
    titles: tuple[str, str],
    subject: str | None = None,
    unit: str = "",
) -> go.Figure:
    """Each group's points, paths and line. `subject` is drawn on top, with its times."""
    points = points.dropna(subset=["load", "health"])
    ruler = Ruler.of(axis, points["load"])
    points = points.assign(x=ruler.place(points["load"]))
    palette: Mapping[Any, str] = colours(lines["group"])
    blank, strength = points["group"].isna(), 0.3 if subject else 0.7
    traces = [_paths(points[blank], GREY), _dots(points[blank], "blank", GREY, unit, symbol="x")]
    for number, (group, colour) in enumerate(palette.items()):
        own, look = points[points["group"] == group], {"symbol": symbol(number)}
        traces += [_paths(own, colour), _dots(own, group, colour, unit, opacity=strength, **look)]
    for line in lines[lines["why"] == ""].to_dict("records"):
        x = np.array([line["start"], line["end"]])
        y = line["intercept"] + line["slope"] * x
        traces += [_line(x, y, color="white", width=6), _line(x, y, color=palette[line["group"]])]
    traces.append(_followed(points[points["subject"] == subject], unit))
    shown = [trace for trace in traces if len(trace.x)]
    return figure(
        *shown, xaxis=ruler.layout(titles[0]), yaxis_title=titles[1], showlegend=len(palette) > 1
    ).update_yaxes(zeroline=False)


def sorted_subjects(sorting: Sorting) -> go.Figure:
    """One point a subject, in its outcome's colour, with both thresholds."""
    rule, points = sorting.rule, sorting.subjects.dropna(subset="outcome")
    ruler = Ruler.of(sorting.axis, points["load"])
    points = points.assign(x=ruler.place(points["load"]))
    limit = ruler.place(pd.Series([rule.resistant_up_to], dtype=float)).iloc[0]
    limit = max(limit, ruler.floor + 0.5) if ruler.axis.log else limit
    x = np.array([max(limit, ruler.least), ruler.most])
    expected = sorting.intercept + sorting.slope * x
    traces = [
        _dots(points[points["outcome"] == state], state, colour, size=9, symbol=symbol(number))
        for number, (state, colour) in enumerate(colours([TOLERANT, SENSITIVE, RESISTANT]).items())
    ]
    traces.append(_line(x, expected, "expected health", color=MUTED if rule.margin else INK))
    if rule.margin:
        cut = expected + rule.margin * (1 if rule.higher_is_better else -1)
        traces.append(_line(x, cut, "with your margin", color=INK, dash="dash", width=2))
    return figure(
        *traces,
        xaxis=ruler.layout(f"{rule.load.title()} load"),
        yaxis={"title": f"{rule.health.title()} health", "zeroline": False},
    ).add_vline(
        limit,
        line={"color": INK, "dash": "dot", "width": 1.5},
        annotation={"text": f" {rule.resistant_up_to:,.12g} ", "bgcolor": "white"},
    )


def _dots(points: pd.DataFrame, name: str, colour: str, unit: str = "", **look: Any) -> go.Scatter:
    text = [
        plain(row["subject"])
        + (f", {plain(moment(row['time'], unit))}" if pd.notna(row["time"]) else "")
        + f"<br>load {amount(row['load'])}, health {amount(row['health'])}"
        for row in points.to_dict("records")
    ]
    marker = {"color": colour, "size": 7, "line": {"width": 0.5, "color": "white"}} | look
    return go.Scatter(
        x=points["x"],
        y=points["health"],
        mode="markers",
        name=plain(name),
        marker=marker,
        hovertext=text,
        hoverinfo="text",
    )


def _visits(points: pd.DataFrame) -> pd.DataFrame:
    """Replicates have no order, so a path goes through their middle."""
    return points.groupby(["subject", "time"], as_index=False)[["x", "health"]].mean()


def _paths(points: pd.DataFrame, colour: str) -> go.Scatter:
    paths = [path for _, path in _visits(points).groupby("subject") if len(path) > 1]
    x, y = ([v for path in paths for v in (*path[name], None)] for name in ("x", "health"))
    return _line(x, y, color=faint(colour, 0.16), width=1)


def _followed(points: pd.DataFrame, unit: str) -> go.Scatter:
    visits = _visits(points)
    timed = len(visits) > 0
    visits = visits if timed else points
    ends = {0, len(visits) - 1} if timed else set()
    arrows = {"symbol": "arrow", "angleref": "previous", "size": 13}
    return go.Scatter(
        x=visits["x"],
        y=visits["health"],
        mode="lines+markers+text" if timed else "markers",
        text=[
            f"<b>{plain(moment(t, unit))}</b>" * (at in ends) for at, t in enumerate(visits["time"])
        ],
        textposition="top center",
        line={"color": INK, "width": 1.8},
        marker={"color": INK} | (arrows if len(ends) > 1 else {"size": 11}),
        hoverinfo="skip",
        showlegend=False,
    )


def _line(x: Any, y: Any, name: str = "", **line: Any) -> go.Scatter:
    look = {"line": {"width": 3} | line, "hoverinfo": "skip", "showlegend": bool(name)}
    return go.Scatter(x=x, y=y, mode="lines", name=name, **look)
