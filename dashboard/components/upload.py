"""Choosing or dropping files. assets/upload.js streams them to a route, showing progress."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from dashboard.components.frame import icon

UPLOAD_LIMIT = 500 * 10**6


def upload_button(address: str, children: Any, className: str = "link-button") -> Component:
    """PUTs each file chosen or dropped to `address`. The page needs one `upload_status`."""
    data: dict[str, Any] = {"data-upload": address, "data-limit": UPLOAD_LIMIT}
    return html.Button(children, className=className, **data)


def drop_zone(address: str, title: str, formats: str, large: bool = False) -> Component:
    limit = f"{formats} Up to {UPLOAD_LIMIT // 10**6} MB a file."
    parts = [icon("upload", 22), html.Strong(title), html.Span(limit, className="muted small")]
    return upload_button(address, parts, "drop-zone" + " large" * large)


def upload_status() -> Component:
    """Where progress and refusals appear."""
    return html.Div(className="upload-status", role="status")
