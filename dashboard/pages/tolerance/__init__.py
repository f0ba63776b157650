"""The Tolerance page: health against load, and outcomes derived from the two."""

from dash import Dash
from dash.development.base_component import Component

from dashboard.components import empty_state, link_button, page_frame
from dashboard.components.navigation import href, views
from dashboard.components.studies import shown_study, study_store, study_tabs
from dashboard.pages.page import Page, Query
from dashboard.pages.tolerance import outcomes, slopes
from dashboard.workspace import Project, StepState

TITLE, LEAD = "Tolerance", "How well hosts stay for the amount of pathogen they carry."
VIEWS = {"": "Health against load", "outcomes": "Derive outcomes"}
NEEDS = (
    "On Data, under Sample sheet, say which column is health (such as weight or a symptom score) "
    "and which is load (such as CFU or viral copies)."
)


def layout(project: Project, query: Query) -> Component:
    if not project.has_health_and_load():
        button = link_button("Go to Data", href(project.id, "data", view="sheet"))
        return page_frame(TITLE, LEAD, empty_state("This needs health and load", NEEDS, button))
    # One study at a time: each measures health and load on scales of its own.
    names = [name for name in project.studies if project.part(name).has_health_and_load()]
    part = shown_study(project, query.get("study"), names)
    view, links = views(project.id, "tolerance", VIEWS, query.get("view"), study=part.study_name)
    return page_frame(
        TITLE,
        LEAD,
        study_tabs(part, names, "tolerance", view=view),
        *(outcomes if view else slopes).layout(project, part.study_name, query),
        study_store(part),
        actions=links,
    )


def register(app: Dash) -> None:
    slopes.register(app)
    outcomes.register(app)


def _state(project: Project) -> StepState:
    parts = project.contents.parts().values()
    return "done" if any(part.settings.derived for part in parts) else "todo"


PAGE = Page("tolerance", TITLE, "tolerance", layout, register, _state, Project.has_health_and_load)
