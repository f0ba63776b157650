"""Who is asking, and the project that they may see."""

from flask import current_app, g

from dashboard.workspace import Project, Workspace


def current_workspace() -> Workspace:
    return current_app.extensions["workspace"]


def current_user() -> str | None:
    return g.user


def open_project(project_id: str) -> Project:
    """The project as it is now, if whoever sent this request may see it."""
    return current_workspace().open(project_id, current_user())
