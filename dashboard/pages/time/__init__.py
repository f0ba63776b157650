"""The Time page: how early the outcome shows, each outcome's course, and one subject's."""

from dash import Dash
from dash.development.base_component import Component

from dashboard.components import empty_state, fit_guard, link_button, page_frame
from dashboard.components.navigation import href, views
from dashboard.components.trust import chance_warning
from dashboard.pages.page import Page, Query
from dashboard.pages.time import early, subject, usual
from dashboard.workspace import Project

TITLE, LEAD = "Time", "When the outcomes part, and what comes next."
VIEWS = {"": "How early?", "courses": "Usual courses", "subject": "One subject"}
PARTS = {"": early, "courses": usual, "subject": subject}
NEEDS = "It takes a sample sheet with a “time” column, and “Use time” on the Model page."


def layout(project: Project, query: Query) -> Component:
    if guard := fit_guard(project):
        return page_frame(TITLE, LEAD, guard)
    if not project.has_time():
        button = link_button("Go to Model", href(project.id, "model"))
        return page_frame(
            TITLE, LEAD, empty_state("This model does not use time", NEEDS, button, "time")
        )
    view, links = views(project.id, "time", VIEWS, query.get("view"))
    body = PARTS[view].layout(project, query)
    return page_frame(TITLE, LEAD, chance_warning(project.model()), *body, actions=links)


def register(app: Dash) -> None:
    for view in PARTS.values():
        view.register(app)


PAGE = Page("time", TITLE, "time", layout, register, shown=Project.has_time)
