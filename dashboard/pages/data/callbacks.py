"""Choices on the Data page, turned into changes to the project."""

import plotly.graph_objects as go
from dash import ALL, Dash, Input, Output, State, set_props

from dashboard.components import cautions, error_message, notify
from dashboard.components.navigation import PROJECT, clicked, redraw, remember
from dashboard.components.studies import STUDY
from dashboard.pages.data import preparation, sheet, studies
from dashboard.pages.data.files import file_form
from dashboard.pages.data.sample_map import pca
from dashboard.session import open_project
from dashboard.workspace.contents import FileKind
from dashboard.workspace.errors import ConflictError
from dashboard.workspace.sheet_editing import roles_of
from modeling import InputError


def register(app: Dash) -> None:
    for part in (studies, sheet, preparation, cautions):
        part.register(app)

    @app.callback(
        Input({"type": "data-action", "action": ALL, "file": ALL}, "n_clicks"),
        State("data-kind", "value", allow_optional=True),
        State("data-layer", "value", allow_optional=True),
        STUDY,
        State("project", "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def change_file(
        _: object, kind: FileKind, layer: str, study: str | None, project_id: str
    ) -> None:
        if not (button := clicked()):
            return
        project = open_project(project_id).part(study)
        file = project.contents.file(bytes.fromhex(button["file"]).decode())
        if button["action"] == "open":
            dialog = {"opened": True, "title": file.label, "children": file_form(file)}
            set_props("data-dialog", dialog)
        elif button["action"] == "remove":
            project.remove_file(file.name)
            notify(f"Removed {file.name}.")
            redraw()
        else:
            try:
                project.correct_file(file.label, kind, layer)
            except ConflictError:
                raise  # the page is drawn again, without the dialog
            except InputError as error:
                set_props("data-refusal", {"children": error_message(str(error))})
            else:
                redraw()

    @app.callback(Input("data-outcome", "value"), STUDY, PROJECT, prevent_initial_call=True)
    def choose_outcome(column: str, study: str | None, project_id: str) -> None:
        redraw()
        open_project(project_id).part(study).choose_outcome(column, None)

    @app.callback(Input("data-tolerant", "value"), STUDY, PROJECT, prevent_initial_call=True)
    def choose_tolerant(label: str | None, study: str | None, project_id: str) -> None:
        redraw()  # also when refused, to put the control back
        project = open_project(project_id).part(study)
        project.choose_outcome(roles_of(project.folder, project.contents).get("outcome"), label)

    @app.callback(
        Output("data-pca", "figure"),
        Input("data-colour", "value"),
        STUDY,
        PROJECT,
        prevent_initial_call=True,
    )
    def colour(column: str, study: str | None, project_id: str) -> go.Figure:
        remember(study=study, colour=column)
        project = open_project(project_id)
        return pca(project, project.part(study), column)
