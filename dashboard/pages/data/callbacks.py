"""Choices on the Data page, turned into changes to the project."""

import plotly.graph_objects as go
from dash import ALL, Dash, Input, Output, State, set_props

from dashboard.components import error_message, notify
from dashboard.components.navigation import PROJECT, clicked, redraw, remember
from dashboard.pages.data.files import file_form
from dashboard.pages.data.layout import pca
from dashboard.session import open_project
from dashboard.workspace.contents import FileKind
from modeling import InputError


def register(app: Dash) -> None:
    @app.callback(
        Input({"type": "data-action", "action": ALL, "file": ALL}, "n_clicks"),
        State("data-kind", "value", allow_optional=True),
        State("data-layer", "value", allow_optional=True),
        State("project", "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def change_file(_: object, kind: FileKind, layer: str, project_id: str) -> None:
        if not (button := clicked()):
            return
        project = open_project(project_id)
        file = project.contents.file(bytes.fromhex(button["file"]).decode())
        if button["action"] == "open":
            dialog = {"opened": True, "title": file.name, "children": file_form(file)}
            set_props("data-dialog", dialog)
        elif button["action"] == "remove":
            project.remove_file(file.name)
            notify(f"Removed {file.name}.")
            redraw()
        else:
            try:
                project.correct_file(file.name, kind, layer)
            except InputError as error:
                set_props("data-refusal", {"children": error_message(str(error))})
            else:
                redraw()

    @app.callback(Input("data-outcome", "value"), PROJECT, prevent_initial_call=True)
    def choose_outcome(column: str, project_id: str) -> None:
        redraw()
        open_project(project_id).choose_outcome(column, None)

    @app.callback(Input("data-tolerant", "value"), PROJECT, prevent_initial_call=True)
    def choose_tolerant(label: str | None, project_id: str) -> None:
        redraw()  # also when refused, to put the control back
        project = open_project(project_id)
        project.choose_outcome(project.settings.outcome_column, label)

    @app.callback(
        Output("data-pca", "figure"),
        Input("data-colour", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def colour(column: str, project_id: str) -> go.Figure:
        remember(colour=column)
        return pca(open_project(project_id).study(), column)
