"""The first page: the demos, the user's projects, those shared with her, and her bin."""

import sqlite3
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from dashboard.components import card, icon, link_button, note, notify, page_frame
from dashboard.components.dates import moment
from dashboard.components.frame import menu
from dashboard.components.navigation import clicked, go, href, redraw
from dashboard.components.read_only import badges
from dashboard.components.site import on_site
from dashboard.components.upload import upload_button, upload_status
from dashboard.pages.tour import tour_button
from dashboard.session import current_user, current_visit, current_workspace, open_project
from dashboard.workspace import Project
from dashboard.workspace.access import SIGN_IN
from modeling import InputError
from modeling.wording import count

STATES = {
    "todo": ("Not fitted", "gray"),
    "running": ("Fitting", "brand"),
    "done": ("Fitted", "green"),
    "stale": ("Out of date", "yellow"),
}
DIALOGS = {
    "new": ("New project", "Create"),
    "rename": ("Rename project", "Rename"),
    "delete": ("Delete this project for good?", "Delete"),
}
BIN = "Nobody can open these, by a link or otherwise, until you restore them."


def layout() -> Component:
    projects = current_workspace().projects(current_user(), current_visit())
    demos = sorted((p for p in projects if p.demo), key=lambda project: project.name)
    shared = [_row(p) for p in projects if p.role not in ("owner", "demo")]
    binned = [_binned(row) for row in current_workspace().bin(current_user())]
    return page_frame(
        "Projects",
        "Will this host tolerate the infection, which molecules say so, and what should you try "
        "next?",
        html.Div([_demo(project) for project in demos], className="columns"),
        _own([project for project in projects if project.role == "owner"]),
        card("Shared with you", html.Div(shared, className="rows")) if shared else None,
        card("Bin", html.Div(binned, className="rows"), lead=BIN) if binned else None,
        dcc.Store(id="projects-request"),
        dmc.Modal(id="projects-dialog", centered=True, closeButtonProps={"aria-label": "Close"}),
    )


def _action(action: str, project_id: str = "") -> dict[str, str]:
    return {"type": "projects-action", "action": action, "project": project_id}


def _demo(project: Project) -> Component:
    copy = dmc.Button("Make a copy", id=_action("copy", project.id), variant="default")
    buttons = [
        link_button("Open demo", href(project.id, "ask")),
        tour_button(project),
        copy if current_user() else None,
    ]
    return card(
        project.name,
        html.P(project.contents.about, className="muted"),
        dmc.Group(buttons, gap=8, mt="auto"),
        actions=badges(project),
    )


def _own(projects: list[Project]) -> Component:
    if current_user() is None:
        text = f"The demos are open to you. To see your projects or use your own data, {SIGN_IN}."
        return note(text, "You are not signed in")
    actions = [
        upload_button(on_site("/api/projects"), [icon("upload"), "Import"]),
        dmc.Button("New project", id=_action("new"), leftSection=icon("plus")),
    ]
    nothing = html.P(
        "No projects yet. Choose New project, then drop in a sample sheet and your tables.",
        className="muted nothing",
    )
    rows = html.Div([_row(project) for project in projects], className="rows")
    return card("Your projects", upload_status(), rows if projects else nothing, actions=actions)


def _row(project: Project) -> Component:
    try:
        state = project.state("fit")
    except InputError as error:  # one project from a newer release must not hide the others
        return html.Div([html.Strong(project.name), str(error)], className="row")
    words, colour = STATES[state]
    address = href(project.id, "ask" if state == "done" else "data")
    about = f"{count(len(project.contents.files), 'file')} · changed {moment(project.changed)}"
    if project.role in ("editor", "viewer"):
        about += f" · owned by {project.name_of(project.owner)}"
    name = [dcc.Link(project.name, href=address), html.Div(about, className="muted small")]
    badge = dmc.Badge(words, color=colour, variant="dot", size="md", tt="none", fw=500)
    parts = [html.Div(name, className="row-name"), badges(project), badge]
    return html.Div([*parts, _menu(project) if project.can_take else None], className="row")


def _binned(row: sqlite3.Row) -> Component:
    when = html.Div(f"Deleted {moment(row['binned'])}", className="muted small")
    parts = [
        html.Div([html.Strong(row["name"]), when], className="row-name"),
        dmc.Button("Restore", id=_action("restore", row["id"]), variant="default", size="xs"),
        dmc.Button(
            "Delete for good",
            id=_action("delete", row["id"]),
            variant="subtle",
            color="red",
            size="xs",
        ),
    ]
    return html.Div(parts, className="row")


def _menu(project: Project) -> Component:
    def item(label: str, symbol: str, **props: Any) -> Component:
        return dmc.MenuItem(label, leftSection=icon(symbol), **props)

    export = on_site(f"/api/projects/{project.id}/export")
    items = [
        item("Make a copy", "copy", id=_action("copy", project.id)),
        item("Export as one file", "download", href=export, refresh=True),
    ]
    if project.role == "owner":
        items.insert(0, item("Rename", "edit", id=_action("rename", project.id)))
        items.append(item("Move to the bin", "trash", id=_action("bin", project.id), c="red.9"))
    target = html.Span(icon("more"), className="tool-icon")
    return menu(target, items, f"Actions for {project.name}", "bottom-end")


def _dialog(action: str, name: str) -> list[Component | None]:
    deleting = action == "delete"
    warning = f"“{name}” will be deleted, with its files, network and model. This cannot be undone."
    focus: dict[str, Any] = {"data-autofocus": "true"}
    # With debounce the value is sent with Enter; without, a quick Enter gets there first.
    field = dmc.TextInput(id="projects-name", label="Name", value=name, debounce=True, **focus)
    buttons = [
        dmc.Button("Cancel", id=_action("close"), variant="default"),
        dmc.Button(DIALOGS[action][1], id="projects-confirm", color="red" if deleting else None),
    ]
    return [html.P(warning) if deleting else field, dmc.Group(buttons, justify="end", mt="lg")]


def register(app: Dash) -> None:
    @app.callback(
        Output("projects-dialog", "opened"),
        Output("projects-dialog", "title"),
        Output("projects-dialog", "children"),
        Output("projects-request", "data"),
        Input({"type": "projects-action", "action": ALL, "project": ALL}, "n_clicks"),
        prevent_initial_call=True,
    )
    def choose(_: object) -> Any:
        if not (button := clicked()):
            return no_update
        action, project_id = button["action"], button["project"]
        if action in DIALOGS:
            return True, DIALOGS[action][0], _dialog(action, _name(action, project_id)), button
        if action != "close":
            _do(action, project_id)
            redraw()
        return False, no_update, no_update, no_update

    @app.callback(
        Input("projects-confirm", "n_clicks"),
        Input("projects-name", "n_submit", allow_optional=True),
        State("projects-name", "value", allow_optional=True),
        State("projects-request", "data"),
        prevent_initial_call=True,
    )
    def confirm(_click: int, _enter: int, name: str, request: dict[str, str]) -> None:
        if not clicked():
            return
        if request["action"] == "new":
            go(href(current_workspace().create(name, current_user()).id, "data"))
            return
        if request["action"] == "rename":
            open_project(request["project"]).rename(name)
        else:
            current_workspace().delete_for_good(request["project"], current_user())
        redraw()


def _name(action: str, project_id: str) -> str:
    if action == "delete":
        return current_workspace().in_bin(project_id, current_user())["name"]
    return open_project(project_id).name if project_id else ""


def _do(action: str, project_id: str) -> None:
    workspace, user = current_workspace(), current_user()
    match action:
        case "copy":
            notify(f"Made “{workspace.copy(project_id, user, current_visit()).name}”.")
        case "bin":
            project = open_project(project_id)
            project.move_to_bin()
            notify(f"“{project.name}” is in the bin, at the foot of this page.")
        case "restore":
            workspace.restore(project_id, user)
