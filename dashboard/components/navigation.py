"""Addresses, and changing them from a callback. The browser's side is assets/navigation.js."""

import re
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from dash import ClientsideFunction, Dash, Input, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from dashboard.components.frame import named
from dashboard.components.site import on_site

PROJECT = State("project", "data")
"""Gives a callback the id of the project on screen."""


def href(project_id: str, slug: str, **query: object) -> str:
    return on_site(f"/p/{project_id}/{slug}{_search(query)}")


def views(
    project_id: str, slug: str, titles: dict[str, str], asked: str | None, **query: object
) -> tuple[str, Component]:
    """The view that the address asks for as `view`, or else the first, and links to them all."""
    shown = asked if asked in titles else next(iter(titles))
    links = [
        dcc.Link(
            title, href(project_id, slug, view=view, **query), className="active" * (view == shown)
        )
        for view, title in titles.items()
    ]
    return shown, html.Nav(links, className="views", **named("Views"))


def parse_path(path: str) -> tuple[str, str]:
    """The project's id and the page's slug; both empty outside a project."""
    found = re.fullmatch(r"/p/([^/]+)/([^/]+)/?", path.removeprefix(on_site("")))
    return (found[1], found[2]) if found else ("", "")


def go(address: str, keep_query: bool = False) -> None:
    """Open another page, as a link would."""
    _send("move" if keep_query else "go", address)


def remember(**query: object) -> None:
    """Make this the address's whole query, without drawing the page again."""
    _send("remember", _search(query))


def redraw() -> None:
    """Draw the page and the side bar again, from the project as it now is."""
    _send("redraw")


def redraw_steps() -> None:
    """Bring only the side bar up to date, after a change that the page shows by itself."""
    set_props("steps-changed", {"data": uuid4().hex})


def clicked() -> Any:
    """The id of the button just pressed, or None: Dash also calls back when a button appears."""
    return ctx.triggered_id if len(ctx.triggered) == 1 and ctx.triggered[0]["value"] else None


def register(app: Dash) -> None:
    app.clientside_callback(ClientsideFunction("navigation", "follow"), Input("navigation", "data"))


def _search(query: dict[str, object]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"?{urlencode(given, safe=':,')}" if given else ""


def _send(action: str, address: str = "") -> None:
    set_props("navigation", {"data": {"action": action, "address": address, "id": uuid4().hex}})
