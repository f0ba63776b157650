"""The Tolerance page: health against load, and outcomes derived from the two."""

from dash import Dash
from dash.development.base_component import Component

from dashboard.components import empty_state, link_button, page_frame
from dashboard.components.navigation import href, views
from dashboard.pages.page import Page, Query
from dashboard.pages.tolerance import outcomes, slopes
from dashboard.workspace import Project, StepState

TITLE, LEAD = "Tolerance", "How well hosts stay for the amount of pathogen they carry."
VIEWS = {"": "Health against load", "outcomes": "Derive outcomes"}
NEEDS = (
    "Give the sample sheet a column called “health” (such as weight or a symptom score) and one "
    "called “load” (such as CFU or viral copies)."
)


def layout(project: Project, query: Query) -> Component:
    if not project.has_health_and_load():
        button = link_button("Go to Data", href(project.id, "data"))
        return page_frame(TITLE, LEAD, empty_state("This needs health and load", NEEDS, button))
    view = "outcomes" if query.get("view") == "outcomes" else ""
    body = (outcomes if view else slopes).layout(project, query)
    return page_frame(TITLE, LEAD, *body, actions=views(project.id, "tolerance", VIEWS, view))


def register(app: Dash) -> None:
    slopes.register(app)
    outcomes.register(app)


def _state(project: Project) -> StepState:
    return "done" if project.settings.derived else "todo"


PAGE = Page("tolerance", TITLE, "tolerance", layout, register, _state, Project.has_health_and_load)
