"""The Species page: what hosts share, what was borrowed, and one host's sample in another."""

from dash import Dash
from dash.development.base_component import Component

from dashboard.components import empty_state, fit_guard, link_button, page_frame
from dashboard.components.navigation import href, views
from dashboard.pages.page import Page, Query
from dashboard.pages.species import borrowing, modules, overlap, translation
from dashboard.workspace import Project

TITLE, LEAD = "Species", "What the hosts have in common, and what one says about another."
VIEWS = {"": "Borrowing", "modules": "Modules", "overlap": "Overlap", "translate": "Translate"}
PARTS = {"": borrowing, "modules": modules, "overlap": overlap, "translate": translation}
NEEDS = "Add a study of another species or cohort, and the model can borrow from it."


def layout(project: Project, query: Query) -> Component:
    if guard := fit_guard(project):
        return page_frame(TITLE, LEAD, guard)
    if project.model().transfer is None:
        button = link_button("Go to Data", href(project.id, "data"))
        empty = empty_state("This project has one host", NEEDS, button, "species")
        return page_frame(TITLE, LEAD, empty)
    view, links = views(project.id, "species", VIEWS, query.get("view"))
    return page_frame(TITLE, LEAD, *PARTS[view].layout(project, query), actions=links)


def register(app: Dash) -> None:
    overlap.register(app)
    translation.register(app)


PAGE = Page("species", TITLE, "species", layout, register, shown=lambda p: len(p.hosts()) > 1)
