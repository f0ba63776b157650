"""How many molecules each two hosts share."""

import io

import pandas as pd
from dash import Dash, html
from dash.development.base_component import Component
from flask import Response, send_file

from dashboard.components import card, column, icon, table
from dashboard.components.site import on_site
from dashboard.pages.page import Query
from dashboard.routes import refuse
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling import InputError, Study
from modeling.spreadsheet import to_csv
from modeling.study.matching import host_parts

ABOUT = (
    "Each row is one host's table: how many molecules it has, and how many of those each other "
    "host has too. A molecule that a host lacks is unknown there, never zero."
)
RULE = (
    "Each gene goes to one human ortholog. A host's genes that go to the same one count as one "
    "molecule here. To change a match, add a file orthologs.csv on the Data page."
)


def layout(project: Project, query: Query) -> list[Component]:
    study, hosts = project.study(), project.hosts()
    # Fields are numbered because a host can have any name.
    columns = [
        column("layer", "Layer"),
        column("host", "Host", flex=1.3),
        column("molecules", "Molecules", ",", cellClass="strong-number"),
        *(
            column(str(at), f"Also in {host}", ",", wrapHeaderText=True, flex=1.3)
            for at, host in enumerate(hosts)
        ),
    ]
    counts = shared_counts(study, hosts)
    grid = table(
        "species-overlap",
        counts,
        "overlap",
        columns,
        min(13, len(counts) + 1),
        {"headerHeight": 50},
    )
    address = on_site(f"/api/projects/{project.id}/matching")
    download = html.A([icon("download"), "Every match"], href=address, className="link-button")
    joined = study.matching is not None
    return [
        card(
            "Molecules in common",
            grid,
            html.P(RULE, className="muted small") if joined else None,
            lead=ABOUT,
            actions=download if joined else None,
        )
    ]


def shared_counts(study: Study, hosts: list[str]) -> pd.DataFrame:
    """layer, host, molecules, and a column for each of `hosts`, named by its position."""
    names = {(part.layer, part.host): set(part.names) for part in host_parts(study) if part.host}
    return pd.DataFrame(
        {"layer": layer, "host": host, "molecules": len(own)}
        | {
            str(at): None if other == host else len(own & names.get((layer, other), set()))
            for at, other in enumerate(hosts)
        }
        for (layer, host), own in names.items()
    )


def register(app: Dash) -> None:
    app.server.add_url_rule("/api/projects/<project_id>/matching", view_func=matching_file)


def matching_file(project_id: str) -> Response | tuple[dict[str, str], int]:
    try:
        if (matching := open_project(project_id).study().matching) is None:
            raise InputError("This project has one study of one species, so nothing was matched.")
    except InputError as error:
        return refuse(error)
    file = io.BytesIO(to_csv(matching).encode())
    return send_file(file, as_attachment=True, download_name="matching.csv")
