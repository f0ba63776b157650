"""Controls that send an intent: what to `do`, and to what. The sending is assets/workbench.js."""

import json
from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from dashboard.components import frame, icon

Parts = list[Component | None]
SIGNS = {"1": "Activates", "-1": "Inhibits", "0": "Unknown"}
LAGS = {"0": "Same visit", "1": "Next visit"}


def intent(do: str, **fields: Any) -> dict[str, Any]:
    return {"data-intent": json.dumps({"do": do, **fields})}


def button(label: Any, do: str, look: str = "", **fields: Any) -> Component:
    return html.Button(label, type="button", className=f"tool {look}", **intent(do, **fields))


def icon_button(
    symbol: str, title: str, do: str, disabled: bool = False, **fields: Any
) -> Component:
    props = {"aria-label": title, "title": title, **intent(do, **fields)}
    return html.Button(icon(symbol), className="tool-icon", disabled=disabled, **props)


def form(do: str, *children: Any, submit: str = "", **fields: Any) -> Component:
    """Sends its named inputs when submitted; with no `submit` button, each as it is changed."""
    last = html.Button(submit, type="submit", className="tool primary") if submit else None
    return html.Form([*children, last], className="fields", **intent(do, **fields))


def choice(
    name: str, label: str, options: Mapping[str, str], value: object, **props: Any
) -> Component:
    data: Any = [{"value": key, "label": text} for key, text in options.items()]
    props |= {"aria-label": label, "fullWidth": True, "size": "xs"}
    return dmc.SegmentedControl(name=name, data=data, value=str(value), **props)


def menu(label: str, *items: Component) -> Component:
    target = html.Span([label, icon("chevron", 13)], className="tool")
    return frame.menu(target, list(items), label, "bottom-start")


def heading(title: str, text: Any = None) -> Component:
    return html.Div([html.H2(title), text and html.P(text, className="muted small")])


def row(name: Any, detail: Any = "", *buttons: Component | None) -> Component:
    text = html.Div([name, html.Div(detail, className="muted")], className="row-name")
    return html.Div([text, *buttons], className="row")


def buttons(*parts: Component | None) -> Component:
    return html.Div(list(parts), className="tools")
