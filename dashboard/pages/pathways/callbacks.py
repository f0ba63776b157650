"""Choosing what is tested, opening a pathway, and removing gene sets."""

from typing import Any

from dash import ALL, Dash, Input, Output, State
from dash.exceptions import PreventUpdate

from dashboard.components.navigation import PROJECT, clicked, go, href, redraw
from dashboard.pages.pathways.layout import detail
from dashboard.session import open_project
from dashboard.workspace.pathways import remove_gene_sets


def register(app: Dash) -> None:
    @app.callback(
        Input("pathways-group", "value"),
        Input("pathways-top", "value"),
        Input("pathways-sets", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose(group: str, top: str, sets: str, project_id: str) -> None:
        go(href(project_id, "pathways", group=group, top=top, sets=sets))

    @app.callback(
        Output("pathways-detail", "children"),
        Input("pathways-table", "selectedRows"),
        PROJECT,
        prevent_initial_call=True,
    )
    def open_row(rows: Any, project_id: str) -> Any:
        if not rows or not isinstance(rows, list):
            raise PreventUpdate
        return detail(open_project(project_id), rows[0])

    @app.callback(
        Input({"type": "pathways-remove", "key": ALL}, "n_clicks"),
        State("project", "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def remove(_: object, project_id: str) -> None:
        if button := clicked():
            remove_gene_sets(open_project(project_id), button["key"])
            redraw()
