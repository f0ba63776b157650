"""The owner's dialog for sharing a project with people, or by a read-only link."""

from typing import Any
from urllib.parse import urlencode, urlsplit

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from dashboard.components.dates import moment
from dashboard.components.feedback import note, notify
from dashboard.components.gestures import gestures
from dashboard.components.site import full_address
from dashboard.guard import LOOPBACK
from dashboard.session import open_project
from dashboard.workspace import Project
from dashboard.workspace.sharing import Link, Person, Sharing

ROLES: Any = [{"value": "viewer", "label": "Viewer"}, {"value": "editor", "label": "Editor"}]
PEOPLE = (
    "A viewer sees everything, and can copy the project or download it whole, with your files "
    "and the model. An editor can also change it and run fits. Only you share, rename or delete it."
)
NOBODY = "Nobody else has an account here yet. An administrator can invite people."
LINK = (
    "Opens this page as it is now, with no account. Its holder can ask, rank and knock out, but "
    "cannot change anything, copy the project, or download your files or the model file."
)
REVEALS = (
    "Anyone with a link sees every page of the project: the whole sample sheet, each sample's "
    "measured values and call, the network, the report and the names of your files. They can "
    "save what they see. Take out whatever identifies a person first."
)
LOCAL = (
    "This address works only on this computer. For others to open it, CROM3TOP must run on a "
    "server that they can reach."
)


def share_button(project: Project) -> Component | None:
    """For the owner alone. At most one on the screen."""
    if project.role != "owner":
        return None
    button = _button("Share", "open", variant="default", fullWidth=True)
    return html.Div([button, dcc.Store(id="sharing-project", data=project.id)])


def share_dialog() -> Component:
    """Apart from its button, so that it stays open when a job ends and the side bar is redrawn."""
    dialog = dmc.Modal(id="sharing-dialog", size="lg", closeButtonProps={"aria-label": "Close"})
    return html.Div([dialog, dcc.Store(id="sharing-gesture"), dcc.Store(id="sharing-request")])


def register(app: Dash) -> None:
    buttons = Input({"type": "sharing", "action": ALL, "of": ALL}, "n_clicks")
    app.clientside_callback(
        ClientsideFunction("sharing", "here"),
        Output("sharing-request", "data"),
        gestures(app, "sharing-gesture", buttons),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("sharing-dialog", "opened"),
        Output("sharing-dialog", "title"),
        Output("sharing-dialog", "children"),
        Input("sharing-request", "data"),
        State("sharing-person", "value", allow_optional=True),
        State("sharing-role", "value", allow_optional=True),
        State("sharing-project", "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def share(request: Any, person: str | None, role: str, project_id: str) -> Any:
        project = open_project(project_id)
        sharing, button = project.sharing(), request["id"]
        match button["action"]:
            case "add":
                sharing.share(person, role)
            case "viewer" | "editor":
                sharing.share(button["of"], button["action"])
            case "remove":
                sharing.unshare(button["of"])
            case "link":
                sharing.make_link()
            case "revoke":
                sharing.revoke(button["of"])
                notify("That link no longer works.")
        return True, f"Share “{project.name}”", _dialog(sharing, request["to"])


def _button(label: str, action: str, of: str = "", **props: Any) -> Component:
    props = {"size": "xs", "variant": "subtle"} | props
    return dmc.Button(label, id={"type": "sharing", "action": action, "of": of}, **props)


def _dialog(sharing: Sharing, to: str) -> Component:
    people, links = sharing.people(), sharing.links()
    others = [person for person in people if not person.role]
    make = _button("Make another link" if links else "Make a link", "link", variant="default")
    local = urlsplit(full_address("/")).hostname in LOOPBACK
    parts = [
        html.H3("People"),
        html.P(PEOPLE if people else NOBODY, className="muted small"),
        *(_member(person) for person in people if person.role),
        _adding(others) if others else None,
        html.H3("Read-only links"),
        html.P(LINK, className="muted small"),
        note(REVEALS, warning=True),
        *(_link(link, to) for link in links),
        html.P(LOCAL, className="caution small") if links and local else None,
        html.Div(make),
    ]
    return html.Div(parts, className="sharing")


def _member(person: Person) -> Component:
    other = "editor" if person.role == "viewer" else "viewer"
    name = html.Div([html.Strong(person.name), html.Span(f" · {person.role}", className="muted")])
    change = _button(f"Make {other}", other, person.id)
    return _row(name, change, _button("Remove", "remove", person.id, color="red"))


def _adding(people: list[Person]) -> Component:
    choices: Any = [{"value": person.id, "label": person.name} for person in people]
    who: dict[str, Any] = {"aria-label": "Person", "placeholder": "Choose a person"}
    return _row(
        dmc.Select(id="sharing-person", data=choices, searchable=True, size="xs", **who),
        dmc.SegmentedControl(id="sharing-role", data=ROLES, value="viewer", size="xs"),
        _button("Add", "add", variant="default"),
    )


def _link(link: Link, to: str) -> Component:
    address = full_address(f"/shared/{link.token}?{urlencode({'to': to})}")
    label: dict[str, Any] = {"aria-label": "Read-only link"}
    return _row(
        dmc.TextInput(value=address, readOnly=True, size="xs", className="share-link", **label),
        html.Span(moment(link.made), className="muted small"),
        dmc.CopyButton("Copy", value=address, copiedChildren="Copied", size="xs"),
        _button("Revoke", "revoke", link.token, color="red"),
    )


def _row(*parts: Component) -> Component:
    return html.Div(parts, className="sharing-row")
