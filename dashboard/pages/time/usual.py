"""The usual course of modules, molecules and the load in each outcome."""

from typing import Any

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from dashboard.components import card, graph
from dashboard.components.navigation import PROJECT, remember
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
    first = LOAD if model.has_load else model.rank()["id"].iloc[0]
    name = chosen_level(model, query.get("level"), first)
    label: dict[str, Any] = {"aria-label": "Molecule, module or load", "w": 200, "size": "xs"}
    search = variable_search("time-usual", model, name, **label)
    cards = [
        card(
            "Your choice",
            html.Div(_plot(model, name, "time-chosen"), id="time-usual-plot"),
            lead="Any molecule or module",
            actions=search,
        )
    ]
    for number, module in enumerate(model.rank_modules()["module"].head(MOST_MODULES)):
        _, title, leaders = describe(model, MODULE + module)
        plot = _plot(model, MODULE + module, f"time-module-{number}")
        cards.append(card(title, plot, lead=f"Led by {leaders}"))
    about = ABOUT
    if model.has_load and len(model.variables["pathogen"]) > 1:
        about += " The load is that of the commonest pathogen."
    return [html.P(about, className="muted"), html.Div(cards, className="columns")]


def register(app: Dash) -> None:
    register_variable_search(app, "time-usual")

    @app.callback(
        Output("time-usual-plot", "children"),
        Input("time-usual", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose(name: str | None, project_id: str) -> Component | None:
        remember(view="courses", level=name)
        return _plot(open_project(project_id).model(), name, "time-chosen") if name else None


def chosen_level(model: Model, name: str | None, otherwise: str) -> str:
    """The address's molecule, module or load, if the model has it."""
    try:
        found = describe(model, name or otherwise)[0]
    except InputError:
        return otherwise
    return otherwise if found == LOAD and not model.has_load else found


def level_axis(model: Model, name: str, least: float) -> dict[str, Any]:
    if name.startswith(MODULE):
        return {"title": "Activity (SD)", "zeroline": False}
    log = bool(model.ranges([name])["log"].iloc[0])
    scale = {"type": "log", "exponentformat": "power", "minorloglabels": "complete"} if log else {}
    title = "Load" if name == LOAD else "Level"
    if log:
        title += " (log scale)" if least > 0 else " (log; zero is off the axis)"
    return {"title": title, "zeroline": False, **scale}


def _plot(model: Model, name: str, id: str) -> Component:
    courses = model.trajectories(name)
    axis = level_axis(model, name, courses["low"].min())
    return graph(id, usual_courses(courses, model.labels, time_unit(model), axis), "course", 210)
