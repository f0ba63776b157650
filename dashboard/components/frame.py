"""The parts that give pages their shape."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components.site import on_site


def icon(name: str, size: int = 16) -> Component:
    """One of assets/icons, in the colour of the text around it."""
    address = on_site(f"/assets/icons/{name}.svg")
    style = {"maskImage": f"url({address})", "width": size, "height": size}
    return html.Span(className="icon", style=style)


def named(label: str) -> dict[str, Any]:
    """Props that give a part a name for screen readers."""
    return {"aria-label": label}


def menu(target: Component, items: list[Any], label: str, position: Any) -> Component:
    """Mantine puts a menu's state on the box around `target`, so that box is the button."""
    box: Any = {"component": "button", "type": "button", **named(label)}
    parts = [dmc.MenuTarget(target, boxWrapperProps=box), dmc.MenuDropdown(items)]
    return dmc.Menu(parts, position=position, withinPortal=False)


def page_frame(title: str, lead: Any, *children: Any, actions: Any = None) -> Component:
    """A page: its title, one line on what it is for, and its parts from top to bottom."""
    heading = html.Div([html.H1(title), html.P(lead, className="muted")])
    header = html.Header([heading, html.Div(actions, className="actions")], className="heading")
    return html.Div([header, *children], className="page")


def card(title: Any, *children: Any, lead: Any = None, actions: Any = None) -> Component:
    heading = html.Div([html.H2(title), lead and html.P(lead, className="muted")])
    header = html.Div([heading, html.Div(actions, className="actions")], className="heading")
    return html.Section([header if title else None, *children], className="card")


def stat(value: Any, label: Any) -> Component:
    """One figure with its meaning beneath. Put a row of them in a `stats` div."""
    return html.Div([html.Strong(value), html.Span(label, className="muted")], className="stat")


def hint(words: str, detail: str) -> Component:
    """Plain words, with the symbol or formula in a tooltip."""
    return dmc.Tooltip(
        html.Span(words, className="hint", tabIndex=0),
        label=detail,
        multiline=True,
        maw=320,
        withArrow=True,
        events={"hover": True, "focus": True, "touch": True},
        boxWrapperProps={"display": "inline-block"},
    )


def link_button(label: str, address: str, primary: bool = True) -> Component:
    return dcc.Link(label, href=address, className="link-button" + " primary" * primary)


def downloadable(content: Any, name: str, *formats: str) -> Component:
    """A table or figure with buttons that save it as it is on screen (assets/downloads.js)."""
    buttons = []
    for kind in formats:
        data: dict[str, Any] = {"data-download": kind.lower(), "data-name": name}
        title = f"Download as {kind}"
        buttons.append(html.Button([icon("download", 13), kind], title=title, **data))
    return html.Div([content, html.Div(buttons, className="downloads")], className="downloadable")
