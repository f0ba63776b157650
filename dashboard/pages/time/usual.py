"""The usual course of modules, molecules and the load in each outcome."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from dashboard.components import card, graph, note
from dashboard.components.hosts import clock_note, lacks, several_hosts
from dashboard.components.navigation import PROJECT, go, href, remember
from dashboard.components.times import time_unit
from dashboard.components.variable_search import describe, register_variable_search, variable_search
from dashboard.figures.courses import usual_courses
from dashboard.pages.page import Query
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling import InputError, Model
from modeling.analysis.questions import LOAD, MODULE

MOST_MODULES = 5
ABOUT = (
    "Lines are the model's average for each outcome, fitted to all subjects and so not held out; "
    "bands hold 90% of subjects. The modules that best tell the outcomes apart come first."
)


def layout(project: Project, query: Query) -> list[Component]:
    model = project.model()
    hosts = model.variables["host"]
    host = query["host"] if query.get("host") in hosts else model.target_host
    first = LOAD if model.has_load else model.rank(host=host)["id"].iloc[0]
    name = chosen_level(model, query.get("level"), first)
    label: dict[str, Any] = {"aria-label": "Molecule, module or load", "w": 200, "size": "xs"}
    search = variable_search("time-usual", model, name, **label)
    cards = [
        card(
            "Your choice",
            html.Div(_plot(model, name, host, "time-chosen"), id="time-usual-plot"),
            lead="Any molecule or module",
            actions=search,
        )
    ]
    for number, module in enumerate(model.rank_modules(host=host)["module"].head(MOST_MODULES)):
        _, title, leaders = describe(model, MODULE + module)
        plot = _plot(model, MODULE + module, host, f"time-module-{number}")
        cards.append(card(title, plot, lead=f"Led by {leaders}"))
    about = ABOUT
    if model.has_load and len(model.variables["pathogen"]) > 1:
        about += " The load is that of the commonest pathogen."
    props: dict[str, Any] = {
        "aria-label": "Host",
        "display": None if several_hosts(model) else "none",
    }
    select = dmc.Select(
        id="time-host", data=hosts, value=host, allowDeselect=False, miw=220, **props
    )
    top = [html.P(f"{about} {clock_note(model, host)}".strip(), className="muted"), select]
    return [
        html.Div(top, className="heading"),
        html.Div(cards, className="columns"),
    ]


def register(app: Dash) -> None:
    register_variable_search(app, "time-usual")

    @app.callback(
        Output("time-usual-plot", "children"),
        Input("time-usual", "value"),
        State("time-host", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose(name: str | None, host: str, project_id: str) -> Component | None:
        model = open_project(project_id).model()
        remember(view="courses", level=name, host=host * several_hosts(model))
        return _plot(model, name, host, "time-chosen") if name else None

    @app.callback(
        Input("time-host", "value"),
        State("time-usual", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose_host(host: str, name: str | None, project_id: str) -> None:
        go(href(project_id, "time", view="courses", level=name, host=host))


def chosen_level(model: Model, name: str | None, otherwise: str) -> str:
    """The address's molecule, module or load, if the model has it."""
    try:
        found = describe(model, name or otherwise)[0]
    except InputError:
        return otherwise
    return otherwise if found == LOAD and not model.has_load else found


def level_axis(model: Model, name: str, least: float, host: str | None) -> dict[str, Any]:
    if name.startswith(MODULE):
        return {"title": "Activity (SD)", "zeroline": False}
    log = bool(model.ranges([name], host=host)["log"].iloc[0])
    scale = {"type": "log", "exponentformat": "power", "minorloglabels": "complete"} if log else {}
    title = "Load" if name == LOAD else "Level"
    if log:
        title += " (log scale)" if least > 0 else " (log; zero is off the axis)"
    return {"title": title, "zeroline": False, **scale}


def _plot(model: Model, name: str, host: str, id: str) -> Component:
    if lacks(model, host, name):
        return note(f"{describe(model, name)[1]} was not measured in {host}.")
    courses = model.trajectories(name, host=host)
    axis = level_axis(model, name, courses["low"].min(), host)
    return graph(id, usual_courses(courses, model.labels, time_unit(model), axis), "course", 210)
