"""Held-out calls against time: every subject's, and how good they are."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Dash, Input, Output, html
from dash.development.base_component import Component
from plotly.graph_objects import Figure

from dashboard.components import card, column, graph, table
from dashboard.components.hosts import several_hosts
from dashboard.components.navigation import PROJECT, go, href, remember
from dashboard.components.times import time_unit
from dashboard.figures.courses import accuracy_curve, subject_curves
from dashboard.figures.words import moment
from dashboard.pages.page import Query
from dashboard.pages.time.earliest import how_early, scores_by_time
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling import Model

HELD_OUT = (
    "Held out: each line comes from a model that never saw that subject, using its molecules "
    "up to that time. Colours are true outcomes. Click a point to open its subject."
)
AUC = "How often two subjects with different outcomes are put in the right order, with a 90% band."


def layout(project: Project, query: Query) -> list[Component | None]:
    model = project.model()
    if model.accuracy is None:
        return []  # the page's warning says why
    scores, unit = scores_by_time(model), time_unit(model)
    state = query["state"] if query.get("state") in model.states else model.states[0]
    props: dict[str, Any] = {
        "aria-label": "Outcome shown",
        "display": None if len(model.states) > 2 else "none",
    }
    select = dmc.Select(
        id="time-state",
        data=model.states,
        value=state,
        allowDeselect=False,
        w=120,
        size="xs",
        **props,
    )
    curves = card(
        "Every subject over time",
        graph("time-curves", _curves(model, state), "held-out-curves", 310),
        html.P(HELD_OUT, className="muted small"),
        actions=select,
    )
    if scores.empty:
        text = "No two outcomes were sampled at the same time, so they cannot be compared."
        return [card("How early can we tell?", html.P(text, className="verdict")), curves]
    accuracy = card(
        "Accuracy against time",
        graph("time-accuracy", accuracy_curve(scores, unit), "accuracy-by-time", 310),
        html.P(AUC + _after(model, scores), className="muted small"),
    )
    sentence = how_early(scores, unit, model.accuracy.beats_chance)
    whose = f"In {model.target_host}, the host that the model is for." * several_hosts(model)
    verdict = html.P(sentence, id="time-earliest", className="verdict")
    return [
        card("How early can we tell?", verdict, lead=whose or None),
        html.Div([curves, accuracy], className="columns"),
        card("Held-out scores at each time", _table(scores, unit)),
    ]


def register(app: Dash) -> None:
    @app.callback(
        Output("time-curves", "figure"),
        Input("time-state", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose_state(state: str, project_id: str) -> Figure:
        remember(state=state)
        return _curves(open_project(project_id).model(), state)

    @app.callback(Input("time-curves", "clickData"), PROJECT, prevent_initial_call=True)
    def open_subject(click: dict[str, Any], project_id: str) -> None:
        point = click["points"][0]
        go(href(project_id, "time", view="subject", subject=point["customdata"], until=point["x"]))


def _curves(model: Model, state: str) -> Figure:
    return subject_curves(model.held_out, state, model.states, model.labels, time_unit(model))


def _after(model: Model, scores: pd.DataFrame) -> str:
    last = scores["time"].max()
    if model.dynamics is None or last == model.dynamics.knots[-1]:
        return ""
    return f" After {moment(last, time_unit(model))} there are no two outcomes left to compare."


def _table(scores: pd.DataFrame, unit: str) -> Component:
    columns = [
        column("time", f"Time ({unit})" if unit else "Time", "~g"),
        column("subjects", "Subjects", ","),
        column("auc", "AUC", ".3f"),
        column("low", "90% from", ".3f"),
        column("high", "90% to", ".3f"),
        column("right", "Called right", ".0%"),
        column("log_loss", "Log loss", ".2f"),
        column("base_log_loss", "Base rate's log loss", ".2f", minWidth=160),
    ]
    return table("time-scores", scores, "accuracy-by-time", columns, min(8, len(scores)))
