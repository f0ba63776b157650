"""Who is asking, and the project that they may see."""

from flask import Response, after_this_request, current_app, g, request, session

from dashboard.workspace import Project, Workspace
from dashboard.workspace.access import Visit

SEEN_HEADER, STALE_HEADER = "X-Revision", "X-Stale"  # the browser's side is assets/sharing.js


def current_workspace() -> Workspace:
    return current_app.extensions["workspace"]


def current_user() -> str | None:
    return g.user


def current_visit() -> Visit:
    return Visit(session.get("links", ()), request.headers.get(SEEN_HEADER, type=int), _stale)


def open_project(project_id: str) -> Project:
    """The project as it is now, if whoever sent this request may see it."""
    return current_workspace().open(project_id, current_user(), current_visit())


def _stale() -> None:
    """Have the browser draw its page again."""

    @after_this_request
    def mark(response: Response) -> Response:
        response.headers[STALE_HEADER] = "1"
        return response
