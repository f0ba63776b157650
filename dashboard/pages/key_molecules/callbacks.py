"""Choosing a ranking, searching it, and opening a row."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, set_props
from dash.exceptions import PreventUpdate

from dashboard.components.navigation import PROJECT, go, href, redraw, remember
from dashboard.components.times import ANY_TIME
from dashboard.pages.key_molecules.layout import detail
from dashboard.pages.key_molecules.panel import ANY_LAYER
from dashboard.session import open_project


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("tables", "search"),
        Input("key-search", "value"),
        State("key-table", "id"),
        prevent_initial_call=True,
    )

    @app.callback(
        Input("key-kind", "value"),
        Input("key-state", "value"),
        Input("key-host", "value"),
        Input("key-time", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose(kind: str, state: str, host: str, time: str, project_id: str) -> None:
        several = len(open_project(project_id).model().variables["host"]) > 1
        choices = {"host": host * several, "time": time * (time != ANY_TIME)}
        go(href(project_id, "key-molecules", kind=kind, state=state, **choices))

    @app.callback(Input("key-layer", "value"), PROJECT, prevent_initial_call=True)
    def choose_layer(layer: str, project_id: str) -> None:
        project, chosen = open_project(project_id), None if layer == ANY_LAYER else layer
        if project.can_edit:
            project.update_settings(panel_layer=chosen)
            redraw()
        else:
            go(href(project_id, "key-molecules", kind="panel", layer=chosen))

    @app.callback(
        Output("key-detail", "children"),
        Input("key-table", "selectedRows"),
        State("key-view", "data"),
        PROJECT,
        prevent_initial_call=True,
    )
    def open_row(rows: Any, view: dict[str, Any], project_id: str) -> Any:
        if not rows or not isinstance(rows, list) or rows[0]["id"] == view.get("item"):
            raise PreventUpdate
        view["item"] = rows[0]["id"]
        remember(**view)
        set_props("key-view", {"data": view})
        return detail(open_project(project_id), rows[0], view["host"], view["time"])
