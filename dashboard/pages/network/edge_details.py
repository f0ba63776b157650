"""The panel's details of edges, and the controls that change them."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import graph, hint, note
from dashboard.figures.edge_fit import edge_scatter
from dashboard.figures.network import edge_kind
from dashboard.figures.words import signed
from dashboard.pages.network.controls import (
    LAGS,
    SIGNS,
    Parts,
    button,
    buttons,
    choice,
    form,
    heading,
    icon_button,
    row,
)
from dashboard.pages.network.intent import EdgeKey
from dashboard.pages.network.scene import Scene
from dashboard.workspace.suggestions import RESAMPLES, among_suggestions
from modeling import InputError
from modeling.wording import count

ARROWS = {"activates": "→", "inhibits": "⊣", "unsigned": "→", "undirected": "—"}
VERBS = {
    "activates": "activates",
    "inhibits": "inhibits",
    "unsigned": "acts on",
    "undirected": "interacts with",
}
ORIGINS = {"user": "Edited by hand.", "bundled": "From STRING.", "file": "From a network file."}
WEIGHT = (
    "How many standard deviations the target moves for one of the source, with its module and "
    "other parents held still. The range is a 90% interval."
)


def keys(edges: pd.DataFrame) -> list[list[Any]]:
    return edges[["source", "target", "lag"]].to_numpy().tolist()


def of_edges(scene: Scene, selected: list[EdgeKey]) -> Parts:
    edges, open_ = scene.network.joining(selected), among_suggestions(scene.suggestions, selected)
    new = open_[open_["status"] == "new"]
    every = pd.concat([edges, new]) if len(new) else edges
    if len(every) > 1:
        title = heading(count(len(every), "edge"))
        rows = html.Div(edge_rows(scene, edges))
        return [title, *_decision(scene, open_), *edge_editor(scene, edges), rows]
    if every.empty:
        return []
    edge: Any = next(every.itertuples())
    source, target = (scene.network.labels[end] for end in (edge.source, edge.target))
    about = ORIGINS.get(edge.origin, "Suggested.")
    if not edge.directed:
        about += f" Its direction is unknown, and is taken as {source} → {target}."
    when = " at the next visit" if edge.lag else ""
    return [
        heading(f"{source} {VERBS[edge_kind(edge)]} {target}{when}", about),
        *_decision(scene, open_),
        *edge_editor(scene, edges),
        *(_measured(scene, edge) if len(new) else _fitted(scene, edge)),
        html.Div([row(scene.link(end)) for end in (edge.source, edge.target)]),
    ]


def edge_editor(scene: Scene, edges: pd.DataFrame) -> Parts:
    """For one edge or many. A control is blank where they differ."""
    if edges.empty or not scene.project.can_edit:
        return []

    def shared(values: pd.Series) -> Any:
        return values.iloc[0] if values.nunique() == 1 else ""

    sign = shared(edges["sign"]) if edges["directed"].all() else ""
    confidence = dmc.TextInput(
        name="confidence",
        label="Confidence, 0 to 1",
        value=str(shared(edges["confidence"].round(3))),
        size="xs",
        className="beside",
    )
    timed = scene.project.has_time() or edges["lag"].any()
    fields = [
        choice("sign", "Effect", SIGNS, sign),
        choice("lag", "When it acts", LAGS, shared(edges["lag"])) if timed else None,
        confidence,
    ]
    reverse = None if edges["lag"].any() else button("Reverse", "reverse", edges=keys(edges))
    remove = button("Remove", "remove", "danger", edges=keys(edges))
    return [form("set", *fields, edges=keys(edges)), buttons(reverse, remove)]


def edge_rows(scene: Scene, edges: pd.DataFrame, molecule: str = "") -> list[Component]:
    rows = []
    for edge, key in zip(edges.itertuples(), keys(edges), strict=True):
        name = " to ".join(scene.network.labels[end] for end in key[:2])
        tools = [icon_button("info", f"Details of {name}", "show", edges=[key])]
        if scene.project.can_edit:
            tools += [icon_button("reverse", f"Reverse {name}", "reverse", edges=[key])] * (
                1 - key[2]
            )
            tools += [icon_button("trash", f"Remove {name}", "remove", edges=[key])]
        rows.append(row(edge_name(scene, edge, molecule), "at the next visit" * key[2], *tools))
    return rows


def edge_name(scene: Scene, edge: Any, unlinked: str = "") -> Component:
    source, target = (
        scene.network.labels[end] if end == unlinked else scene.link(end)
        for end in (edge.source, edge.target)
    )
    return html.Span([source, f" {ARROWS[edge_kind(edge)]} ", target])


def _decision(scene: Scene, open_: pd.DataFrame) -> Parts:
    if open_.empty:
        return []
    text = f"{count(len(open_), 'suggestion')} among them."
    if len(open_) == 1:
        text = f"Found in {open_['confidence'].item():.0%} of {RESAMPLES} resamples of the data."
    yes, no = ("Accept", "Reject") if (open_["status"] == "new").any() else ("Prune", "Keep")
    tools = buttons(
        button(yes, "accept", "primary", edges=keys(open_)), button(no, "reject", edges=keys(open_))
    )
    return [html.P(text), tools if scene.project.can_edit else None]


def _fitted(scene: Scene, edge: Any) -> Parts:
    if scene.model is None:
        return [html.P("Fit the model to see its weight.", className="muted small")]
    try:
        found = scene.model.edge(edge.source, edge.target, scene.project.study(), lag=edge.lag)
    except InputError:
        return [html.P("The fitted model does not use this edge.", className="muted small")]
    low, high = found.interval
    reach = (
        f" ({signed(low)} to {signed(high)})"
        if np.isfinite(low)
        else " (too few subjects for a range)"
    )
    weight: list[Any] = [
        hint("Fitted weight", WEIGHT),
        " ",
        html.Strong(signed(found.weight)),
        reach,
    ]
    against = high < 0 < edge.sign or edge.sign < 0 < low
    return [
        html.P(weight, id="network-weight"),
        note("The data shows the opposite sign.", warning=True) if against else None,
        _scatter(scene, edge, found.points, found.weight),
        html.P(
            "In standard deviations, with the target's other causes taken out."
            + " The data cannot tell this weight from zero." * bool(low <= 0 <= high),
            className="muted small",
        ),
    ]


def _measured(scene: Scene, edge: Any) -> Parts:
    study = scene.project.study()
    at = [study.molecules.find(end) for end in (edge.source, edge.target)]
    points = pd.DataFrame(study.values[:, at], columns=["source", "target"])
    points = points.assign(sample=study.samples.index).dropna()
    return [_scatter(scene, edge, points, None), html.P("As measured.", className="muted small")]


def _scatter(scene: Scene, edge: Any, points: pd.DataFrame, slope: float | None) -> Component:
    source, target = (scene.network.labels[end] for end in (edge.source, edge.target))
    figure = edge_scatter(points, source + ", a visit earlier" * edge.lag, target, slope)
    return graph("network-scatter", figure, "edge", 170)
