"""Telling the user how things stand."""

from typing import Any

import dash_mantine_components as dmc
from dash import html, set_props
from dash.development.base_component import Component

from dashboard.components.frame import icon


def empty_state(title: str, text: Any, action: Any = None, symbol: str = "info") -> Component:
    """In place of content that is not there yet: why, and the button that gets it."""
    parts = [html.Div(icon(symbol, 24), className="empty-icon"), html.H2(title)]
    return html.Div([*parts, html.P(text, className="muted"), action], className="card empty")


def error_message(text: Any, title: str | None = None) -> Component:
    return dmc.Alert(text, title=title, color="red", icon=icon("alert", 18), className="message")


def note(text: Any, title: str | None = None, warning: bool = False) -> Component:
    return dmc.Alert(
        text,
        title=title,
        color="yellow" if warning else "brand",
        icon=icon("alert" if warning else "info", 18),
        className="message",
    )


def notify(message: str, error: bool = False) -> None:
    """From a callback, show a message in the corner. An error stays long enough to act on."""
    notification = {
        "action": "show",
        "id": message,
        "message": message,
        "color": "red" if error else "brand",
        "autoClose": 15000 if error else 4000,
        "withBorder": True,
        "closeButtonProps": {"aria-label": "Close"},
    }
    set_props("notifications", {"sendNotifications": [notification]})
