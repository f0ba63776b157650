"""What would mislead a fit, with the remedy a click away."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, dcc, html
from dash.development.base_component import Component

from dashboard.components.feedback import note, notify
from dashboard.components.navigation import PROJECT, clicked, href, redraw
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling.analysis.cautions import CONFOUNDED, CONTROLS, DUPLICATE, OUTLIER, Caution

MOST_BUTTONS = 6


def cautions_note(project: Project, link: bool = True) -> Component | None:
    """`link` points to the choices that answer a caution."""
    if project.data_problem() or not (found := project.plan().cautions):
        return None
    items = [_item(project, caution, at, link) for at, caution in enumerate(found)]
    listed = html.Ul(items, id="cautions", className="cautions")
    return note(listed, "Check before you fit", warning=True)


def register(app: Dash) -> None:
    @app.callback(
        Input({"type": "leave-out", "caution": ALL, "sample": ALL}, "n_clicks"),
        State(PROJECT.component_id, "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def leave_out(_: object, project_id: str) -> None:
        if button := clicked():
            sample = bytes.fromhex(button["sample"]).decode()
            open_project(project_id).leave_out_flagged(sample)
            notify(f"Left out {sample}. To put it back, go to Data, then Sample sheet.")
            redraw()


def _item(project: Project, caution: Caution, at: int, link: bool) -> Component:
    remedies: list[Any] = []
    if caution.kind in (DUPLICATE, OUTLIER) and project.can_edit:
        remedies = [
            dmc.Button(
                f"Leave out {sample}",
                id={"type": "leave-out", "caution": at, "sample": sample.encode().hex()},
                variant="default",
                size="compact-xs",
            )
            for sample in caution.samples[:MOST_BUTTONS]
        ]
    elif caution.kind in (CONFOUNDED, CONTROLS) and link:
        remedies = [dcc.Link("Go to Preparation", href(project.id, "data", view="preparation"))]
    return html.Li([html.Span(caution.text), *remedies])
