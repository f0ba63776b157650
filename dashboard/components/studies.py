"""Pages that show one of a project's studies at a time."""

from dash import State, dcc, html
from dash.development.base_component import Component

from dashboard.components.frame import named
from dashboard.components.navigation import href
from dashboard.workspace import Project

STUDY = State("study", "data", allow_optional=True)
"""Gives a callback the name of the study on screen; None in a project of one study."""


def shown_study(project: Project, asked: str | None, names: list[str]) -> Project:
    """The study that the address asks for, or else the first of `names`."""
    return project.part(asked if asked in names else next(iter(names), None))


def study_store(part: Project) -> Component:
    return dcc.Store(id="study", data=part.study_name)


def study_tabs(part: Project, names: list[str], slug: str, **query: object) -> Component | None:
    links = [
        dcc.Link(
            name,
            href(part.id, slug, **query, study=name),
            className="active" * (name == part.study_name),
        )
        for name in names
    ]
    return html.Nav(links, className="views tabs", **named("Studies")) if names else None
