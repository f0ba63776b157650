"""The model file and the report, as downloads."""

import io

from dash import html
from dash.development.base_component import Component
from flask import Response, send_file

from dashboard.components import icon
from dashboard.components.site import on_site
from dashboard.pages.knockouts.scenarios import compare
from dashboard.report import Findings, render
from dashboard.routes import routes
from dashboard.session import current_workspace, open_project
from dashboard.workspace import Project, panels, sources
from dashboard.workspace.module_edits import titles
from dashboard.workspace.store import safe_name


def download_links(project: Project) -> list[Component]:
    return [
        html.A(
            [icon("download"), label],
            href=on_site(f"/api/projects/{project.id}/{name}"),
            className="link-button",
        )
        for name, label in [("report", "Report"), *[("model", "Model file")] * project.can_take]
    ]


@routes.get("/api/projects/<project_id>/model")
def model_file(project_id: str) -> Response:
    project = open_project(project_id)
    project.require_take()
    with current_workspace().store.scratch() as scratch:
        project.model().save(path := scratch / "model.crom3top")
        file = io.BytesIO(path.read_bytes())
    return send_file(file, as_attachment=True, download_name=f"{safe_name(project.name)}.crom3top")


@routes.get("/api/projects/<project_id>/report")
def report(project_id: str) -> Response:
    project = open_project(project_id)
    model = project.model()
    findings = Findings(
        project.name,
        model,
        project.evaluation(),
        panels.current(project),
        sources.gene_sets_of(project.folder, project.contents),
        titles(model.modules),
        compare(project),
        project.simulated,
    )
    file = io.BytesIO(render(findings).encode())
    return send_file(file, as_attachment=True, download_name=f"{safe_name(project.name)}.html")
