"""Plain HTTP routes, for what is too large to pass through a Dash callback."""

import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, Response, redirect, request, send_file, session
from werkzeug import Response as Redirect

from dashboard.components.navigation import href
from dashboard.session import current_user, current_workspace, open_project
from dashboard.workspace import Project, pathways
from dashboard.workspace.access import require_signed_in
from dashboard.workspace.errors import AccessError, ConflictError
from dashboard.workspace.network_files import exported
from dashboard.workspace.sheet_editing import template
from dashboard.workspace.store import safe_name
from modeling import InputError
from modeling.network.edges import COLUMNS
from modeling.spreadsheet import to_csv

routes = Blueprint("routes", __name__)

MOST_LINKS = 20  # that one browser remembers, since a cookie is small


@routes.get("/healthz")
def health() -> dict[str, str]:
    return {"status": "ok"}


@routes.get("/shared/<token>")
def follow_link(token: str) -> Redirect:
    """The token moves to the session, so that a copied address never carries it."""
    project_id = current_workspace().linked(token)
    if project_id:
        others = [kept for kept in session.get("links", []) if kept != token]
        session["links"] = [*others, token][-MOST_LINKS:]
    slug, _, query = request.args.get("to", "").partition("?")
    page = href(project_id or "revoked", slug if re.fullmatch("[a-z-]+", slug) else "ask")
    return redirect(f"{page}?{urlencode(parse_qsl(query), safe=':,')}".rstrip("?"))


@routes.put("/api/projects/<project_id>/files")
@routes.put("/api/projects/<project_id>/files/<study>")
def upload(project_id: str, study: str | None = None) -> dict[str, str]:
    with _received_for(project_id) as (project, path):
        project.add_file(path, study)
    return {}


@routes.put("/api/projects/<project_id>/gene-sets")
def upload_gene_sets(project_id: str) -> dict[str, str]:
    with _received_for(project_id) as (project, path):
        pathways.add_gene_sets(project, path)
    return {}


@routes.get("/api/projects/<project_id>/pathways")
def export_pathways(project_id: str) -> Response:
    found = pathways.pathways_of(open_project(project_id), *pathways.choices(request.args))
    file = io.BytesIO(to_csv(found.table()).encode())
    return send_file(file, as_attachment=True, download_name="pathways.csv")


@routes.get("/api/projects/<project_id>/template")
@routes.get("/api/projects/<project_id>/template/<study>")
def sheet_template(project_id: str, study: str | None = None) -> Response:
    part = open_project(project_id).part(study)
    text = to_csv(template(part.folder, part.contents))
    file = io.BytesIO(text.encode("utf-8-sig"))  # Excel needs the mark to show accents
    return send_file(file, as_attachment=True, download_name="samples.csv")


@routes.put("/api/projects/<project_id>/network/<any(merge, replace):action>")
def import_network(project_id: str, action: Literal["merge", "replace"]) -> dict[str, str]:
    with _received_for(project_id) as (project, path):
        project.import_network(path, action)
    return {"href": href(project.id, "network", tab="files")}


@routes.get("/api/projects/<project_id>/network/<format>")
def export_network(project_id: str, format: str) -> Response:
    name, data = exported(open_project(project_id), format)
    return send_file(io.BytesIO(data), as_attachment=True, download_name=name)


@routes.put("/api/projects")
def import_project() -> dict[str, str]:
    require_signed_in(current_user())
    with _received() as path:
        project = current_workspace().import_project(path, current_user())
    return {"href": href(project.id, "data")}


@routes.get("/api/projects/<project_id>/export")
def export_project(project_id: str) -> Response:
    project = open_project(project_id)
    project.require_take()
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    project.export(file)
    file.seek(0)
    name = f"{safe_name(project.name)}.crom3top.zip"
    return send_file(file, as_attachment=True, download_name=name)


@routes.get("/api/projects/<project_id>/edges/<any(used, aside):which>")
def edges(project_id: str, which: str) -> Response:
    network = open_project(project_id).network()
    table = network.edges[COLUMNS] if which == "used" else network.set_aside
    text = to_csv(table)
    return send_file(
        io.BytesIO(text.encode()), as_attachment=True, download_name=f"edges-{which}.csv"
    )


@routes.errorhandler(InputError)
def refuse(error: InputError) -> tuple[dict[str, str], int]:
    if isinstance(error, ConflictError):
        return {"error": f"{error} Reload the page to see it."}, 409
    return {"error": str(error)}, 403 if isinstance(error, AccessError) else 400


@contextmanager
def _received_for(project_id: str) -> Iterator[tuple[Project, Path]]:
    open_project(project_id).require_edit()
    with _received() as path:
        yield open_project(project_id), path  # again: a large file takes minutes to arrive


@contextmanager
def _received() -> Iterator[Path]:
    """The request's body as a file, streamed so that its size costs no memory."""
    with current_workspace().store.scratch() as scratch:
        path = scratch / safe_name(request.args.get("name", ""))
        with path.open("wb") as file:
            shutil.copyfileobj(request.stream, file)
        yield path
