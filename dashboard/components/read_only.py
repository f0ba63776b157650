"""Marking what is not one's own, and the one click that makes an editable copy of it."""

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, html
from dash.development.base_component import Component

from dashboard.components.feedback import notify
from dashboard.components.frame import icon
from dashboard.components.navigation import clicked, go, href, parse_path
from dashboard.session import current_user, current_visit, current_workspace
from dashboard.workspace import Project
from dashboard.workspace.access import SIGN_IN

MARKS = {"demo": "Demo", "editor": "Editor", "viewer": "View only", "link": "View only"}


def badges(project: Project) -> Component:
    role = dmc.Badge(MARKS.get(project.role), variant="light", size="sm")
    simulated = dmc.Badge(
        "Simulated data",
        variant="light",
        size="sm",
        color="grape",
        c="grape.9",
        className="simulated",
    )
    shown = [role] * (project.role in MARKS) + [simulated] * project.simulated
    return dmc.Group(shown, gap=4)


def copy_button(project: Project, place: str = "page") -> Component | None:
    """For a user who may copy the project but not change it: opens the same page in a copy."""
    if project.can_edit or not project.can_take or current_user() is None:
        return None
    button = {"type": "edit-a-copy", "place": place}
    return dmc.Button("Edit a copy", id=button, variant="light", leftSection=icon("copy"))


def sidebar_note(project: Project) -> Component:
    """A demo's credit and caveat, and whose project this is, stay in sight on every page."""
    lines = [project.contents.about]
    if project.role == "link":
        lines.append("You came by a read-only link. Nothing that you try here is saved.")
    elif project.role in ("editor", "viewer"):
        lines.append(f"Shared with you by {project.name_of(project.owner)}.")
    elif current_user() is None:
        lines.append(f"To edit a copy or use your own data, {SIGN_IN}.")
    parts = [html.P(line, className="muted") for line in lines if line]
    return html.Div([*parts, copy_button(project, "sidebar")], className="sidebar-note")


def register(app: Dash) -> None:
    @app.callback(
        Input({"type": "edit-a-copy", "place": ALL}, "n_clicks"),
        State("address", "data"),
        prevent_initial_call=True,
    )
    def edit_a_copy(_: object, address: dict[str, str]) -> None:
        if clicked():
            project_id, slug = parse_path(address["path"])
            copy = current_workspace().copy(project_id, current_user(), current_visit())
            notify(f"You are now in your own project, “{copy.name}”.")
            go(href(copy.id, slug), keep_query=True)
