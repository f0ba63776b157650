"""The card for the user's own gene sets."""

from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, icon
from dashboard.components.read_only import copy_button
from dashboard.components.site import on_site
from dashboard.components.upload import upload_button, upload_status
from dashboard.workspace import DataFile, Project
from modeling.wording import count

ABOUT = (
    "A GMT file has one set a line: a name, a description and its members, with tabs between. "
    "Members may be genes, proteins, metabolites or taxa. Your sets name modules before Reactome "
    "does, and need no new fit."
)


def gene_sets_card(project: Project) -> Component:
    rows = [_row(project, file) for file in project.contents.of_kind("gene_sets")]
    add = upload_button(
        on_site(f"/api/projects/{project.id}/gene-sets"), [icon("upload"), "Add a GMT file"]
    )
    action = add if project.can_edit else copy_button(project)
    return card("Your own sets", *rows, upload_status(), lead=ABOUT, actions=action)


def _row(project: Project, file: DataFile) -> Component:
    size = html.Div(count(len(project.read(file)), "set"), className="muted small")
    label: dict[str, Any] = {"aria-label": f"Remove {file.name}"}
    remove = dmc.Button(
        "Remove",
        id={"type": "pathways-remove", "key": file.key},
        variant="subtle",
        size="xs",
        **label,
    )
    about = html.Div([html.Strong(file.name), size], className="row-name")
    return html.Div([about, remove if project.can_edit else None], className="row")
