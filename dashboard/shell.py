"""What surrounds every page: the side bar, and the way from an address to a page."""

import logging
from typing import Any
from urllib.parse import parse_qsl

import dash_mantine_components as dmc
from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from dashboard.components import empty_state, icon, jobs, link_button, read_only
from dashboard.components.calibration import calibration_note
from dashboard.components.frame import named
from dashboard.components.navigation import href, parse_path
from dashboard.components.sharing import share_button, share_dialog
from dashboard.components.site import on_site
from dashboard.components.theme import THEME
from dashboard.pages import PAGES, Page, projects
from dashboard.pages.page import fit_state
from dashboard.pages.tour import tour_bar
from dashboard.session import current_user, open_project
from dashboard.workspace import Project
from dashboard.workspace.errors import AccessError
from modeling import InputError

STATE_WORDS = {"done": "Done", "stale": "Out of date", "running": "Running", "todo": ""}


def layout() -> Component:
    logo = html.Img(src=on_site("/assets/logo.svg"), alt="")
    brand = dcc.Link([logo, "CROM3TOP"], href=on_site("/"), className="brand")
    return dmc.MantineProvider(
        [
            dcc.Store(id="address"),
            dcc.Store(id="navigation"),
            dcc.Store(id="steps-changed"),
            dmc.NotificationContainer(id="notifications", position="bottom-right", limit=3),
            share_dialog(),
            html.Nav([brand, html.Div(id="steps")], className="sidebar", **named("Pages")),
            html.Main(id="page"),
        ],
        theme=THEME,  # type: ignore[arg-type]
        forceColorScheme="light",
    )


def register(app: Dash) -> None:
    @app.callback(Output("page", "children"), Input("address", "data"), prevent_initial_call=True)
    def show_page(address: dict[str, Any]) -> Component:
        content: list[Any]
        try:
            content = _page(address["path"], dict(parse_qsl(address["search"].lstrip("?"))))
        except Exception as error:
            content = [_refusal(error)]
        # A new key makes React start afresh, so that nothing is left from the page before.
        return html.Div(content, key=str(address["visit"]))

    @app.callback(
        Output("steps", "children"),
        Input("address", "data"),
        Input("steps-changed", "data"),
        prevent_initial_call=True,
    )
    def show_steps(address: dict[str, Any], _: object) -> list[Component | None]:
        project_id, slug = parse_path(address["path"])
        home = _first_step(active=not project_id)
        try:
            return [home, *_steps(open_project(project_id), slug)]
        except InputError:
            return [home]


def explain(error: Exception) -> str:
    """What to tell the user. A fault of ours goes to the log."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return (
        "Something went wrong inside CROM3TOP. Your project is safe. The log of the window or "
        "server that runs CROM3TOP says where."
    )


def _page(path: str, query: dict[str, str]) -> list[Component | None]:
    if path.rstrip("/") == on_site(""):
        return [projects.layout()]
    project_id, slug = parse_path(path)
    page = next((page for page in PAGES if page.slug == slug), None)
    if page is None:
        raise InputError("There is no page at this address.")
    project = open_project(project_id)
    return [
        dcc.Store(id="project", data=project.id),
        jobs.watcher(project),
        tour_bar(project, slug, query),
        calibration_note(project) if page.state is fit_state else None,
        page.layout(project, query),
    ]


def _refusal(error: Exception) -> Component:
    stranger = isinstance(error, AccessError) and current_user() is None
    sign_in = html.A("Sign in", href=on_site("/sign-in"), className="link-button primary")
    back = link_button("Go to Projects", on_site("/"), primary=not stranger)
    ways = html.Div([sign_in, back] if stranger else back, className="actions")
    state = empty_state("This page cannot be shown", explain(error), ways, "alert")
    return html.Div([dmc.VisuallyHidden(html.H1("CROM3TOP")), state], className="page")


def _first_step(active: bool) -> Component:
    title, path = ("Account", "/account") if current_user() else ("Sign in", "/sign-in")
    account = html.A(title, href=on_site(path), className="step account-link")
    home = _link("Projects", "folder", on_site("/"), active)
    return html.Div([home, account], className="first-step")


def _steps(project: Project, slug: str) -> list[Component | None]:
    name = html.Div([html.Div(project.name, className="project-name"), share_button(project)])
    heading = html.Div([name, read_only.badges(project)], className="sidebar-project")
    links = [
        _link(p.title, p.icon, href(project.id, p.slug), p.slug == slug, _state(p, project))
        for p in PAGES
        if p.shown(project) or p.slug == slug
    ]
    return [heading, *links, read_only.sidebar_note(project)]


def _state(page: Page, project: Project) -> Component:
    state = page.state(project)
    words = STATE_WORDS[state]
    mark = {"done": icon("check"), "running": dmc.Loader(size=14)}.get(state, words)
    label: dict[str, Any] = {"aria-label": words, "role": "img"} if words else {}
    return html.Span(mark, title=words, className=f"step-state {state}", **label)


def _link(
    title: str, symbol: str, address: str, active: bool, state: Component | None = None
) -> Component:
    children = [icon(symbol), html.Span(title, className="step-title"), state]
    return dcc.Link(children, href=address, className="step active" if active else "step")
