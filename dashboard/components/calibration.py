"""Saying that the model has followed an edit, but has not been checked since."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from dashboard.components.feedback import note
from dashboard.components.jobs import job_button
from dashboard.workspace import Project

DUE = "Answers follow the edits, but how far to trust them was last checked before."


def calibration_note(project: Project) -> Component | None:
    """For the top of a page of answers."""
    if not _due(project):
        return None
    parts = [html.Span([html.Strong("Calibration is due. "), DUE]), _button(project)]
    line = dmc.Group(parts, wrap="nowrap", justify="space-between")
    return html.Div(note(line, warning=True), className="page calibration")


def calibration_line(project: Project) -> Component | None:
    """The same, in the space of one line."""
    if project.state("fit") == "running":
        return html.Span("Fitting the model…")
    if not _due(project):
        return None
    text = "Answers follow the edits. Calibration is due. "
    return html.Span([text, _button(project)], className="caution", title=DUE)


def _due(project: Project) -> bool:
    return project.state("fit") == "done" and project.calibration_due()


def _button(project: Project) -> Component | None:
    if not project.can_edit:
        return None
    return job_button(
        project, "fit", "Calibrate", size="compact-xs", variant="default", flex="none"
    )
