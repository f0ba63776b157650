"""Calls for a file of new samples. Nothing is kept, so visitors may use it too."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import ClientsideFunction, Dash, Input, html
from dash.development.base_component import Component
from flask import Response, request
from plotly.io.json import to_json_plotly

from dashboard.components import card, column, error_message, icon, note, table
from dashboard.components.hosts import UNKNOWN, clock_note, host_choices, several_hosts
from dashboard.components.number_columns import formatted
from dashboard.components.site import on_site
from dashboard.components.times import time_unit
from dashboard.components.upload import UPLOAD_LIMIT
from dashboard.figures.words import outcome_name
from dashboard.session import current_workspace, open_project
from dashboard.workspace import Project
from dashboard.workspace.archive import unzip_study
from dashboard.workspace.store import safe_name
from modeling import InputError, Model, Study
from modeling.knowledge.hosts import hosts_meant
from modeling.study import assemble, file_kind, layer_name, read_sheet, read_table
from modeling.study.folder import is_ortholog_file
from modeling.wording import count, examples

ALIGN = (
    "For a cohort from another platform or batch: scales it on its own mean and spread. This "
    "assumes a mix of outcomes like your study's, and misleads if, say, nearly all are ill."
)


def layout(project: Project) -> Component:
    model = project.model()
    layers = examples(model.molecules.by_layer, 6)
    data: dict[str, Any] = {
        "data-calls": on_site(f"/api/projects/{project.id}/calls"),
        "data-limit": UPLOAD_LIMIT,
    }
    formats = (
        f"One table a layer ({layers}), in your study's units. Choose them together; "
        f"a sample sheet can add the {'subject, time, ' * model.has_time}pathogen, host and load."
    )
    words = [html.Strong("Drop new samples here"), html.Span(formats, className="muted small")]
    return card(
        "New samples",
        html.Button([icon("upload", 22), *words], className="drop-zone", **data),
        dmc.Select(
            id="ask-file-host",
            label="Host",
            description="For samples whose sheet names none.",
            data=host_choices(model),
            value=model.target_host,
            allowDeselect=False,
            maw=360,
            display=None if several_hosts(model) else "none",
        ),
        dmc.Checkbox(
            id="ask-align", label="Align to the training data", description=ALIGN, radius="sm"
        ),
        html.Div(id="ask-calls", className="stack", role="status"),
        lead="Any subset of the molecules will do. The files are read and then discarded.",
    )


def register(app: Dash) -> None:
    app.server.add_url_rule("/api/projects/<project_id>/calls", view_func=calls, methods=["POST"])
    app.clientside_callback(
        ClientsideFunction("calls", "choose"),
        Input("ask-align", "checked"),
        Input("ask-file-host", "value"),
    )


def calls(project_id: str) -> Response:
    """The results as Dash components, which assets/calls.js puts on the page."""
    try:
        project, align = open_project(project_id), "align" in request.args
        model = project.model()
        with current_workspace().store.scratch() as folder:
            study = read_samples(model, _received(folder))
        study = _with_host(model, study, request.args.get("host") or model.target_host)
        study = replace(study, orthologs=project.study().orthologs)
        shown = _results(model, study, model.predict(study, align=align), align)
    except InputError as error:
        shown = [error_message(str(error), "These files could not be used")]
    return Response(to_json_plotly(shown), mimetype="application/json")


def _received(folder: Path) -> list[Path]:
    for file in request.files.getlist("files"):
        file.save(path := folder / safe_name(file.filename or ""))
        if path.suffix.lower() == ".zip":
            unzip_study(path, folder)
            path.unlink()
    return sorted(path for path in folder.iterdir() if path.is_file())


def read_samples(model: Model, paths: list[Path]) -> Study:
    """Tables as a study. Without a sheet, the model's molecules show which way round they are."""
    paths = [path for path in paths if not is_ortholog_file(path)]
    kinds = {path: file_kind(path) for path in paths}
    sheets = [read_sheet(path) for path in paths if kinds[path] == "samples"]
    layers = [path for path in paths if kinds[path] == "layer"]
    if len(sheets) > 1 or len(set(map(layer_name, layers))) < len(layers):
        raise InputError("Give one table for each layer, and at most one sample sheet.")
    tables = {layer_name(p): read_table(p, sheets[0].index if sheets else None) for p in layers}
    if not sheets:
        tables = {name: _samples_in_rows(model, values) for name, values in tables.items()}
        ids = dict.fromkeys(sample for values in tables.values() for sample in values.index)
        sheets = [pd.DataFrame(index=pd.Index(list(ids), name="sample"))]
    return assemble("The upload", sheets[0].drop(columns="outcome", errors="ignore"), tables)


def _with_host(model: Model, study: Study, host: str) -> Study:
    """`host` stands in for a blank, and settles which is meant where a species has two cohorts."""
    if not several_hosts(model) or host == UNKNOWN:
        return study
    hosts = [
        host if not typed or host in hosts_meant(typed, model.variables["host"]) else typed
        for typed in study.column("host").fillna("")
    ]
    return replace(study, samples=study.samples.assign(host=hosts))


def _samples_in_rows(model: Model, values: pd.DataFrame) -> pd.DataFrame:
    own = set() if model.matching is None else set(model.matching["name"])
    own |= set() if model.aliases is None else set(model.aliases["given"])
    rows, columns = (
        sum(name in own or bool(model.molecules.matches(name)) for name in axis)
        for axis in values.axes
    )
    return values.T if rows > columns else values


def _results(model: Model, study: Study, calls: pd.DataFrame, aligned: bool) -> list[Any]:
    columns = [column("sample", "Sample", pinned="left", width=130, flex=0)]
    if model.has_time:
        unit = time_unit(model)
        columns.append(column("time", f"Time ({unit})" if unit else "Time", "~g", minWidth=70))
    for state in model.states:
        name = outcome_name(state, model.labels)
        columns += [
            formatted(
                f"p_{state}",
                f"{'Ends up' if model.has_time else 'Chance'} {name}",
                "chance",
                cellClass="strong-number",
            ),
            formatted(f"low_{state}", f"{state} from", "chance", minWidth=80),
            formatted(f"high_{state}", f"{state} to", "chance", minWidth=80),
            *[formatted(f"now_{state}", f"{state} now", "chance")] * model.has_time,
        ]
    columns += [column("molecules_used", "Molecules used", ",")]
    warned = calls.loc[calls["warning"] != "", "warning"]
    parts: list[Any] = []
    if len(warned):
        columns.insert(1, column("warning", "Warning", minWidth=170, cellClass="caution"))
        title = f"Warnings for {len(warned):,} of {count(len(calls), 'sample')}"
        parts.append(note(f"For example: {warned.mode()[0]}", title, warning=True))
    if seen := [sample for sample in calls["sample"] if sample in model.modules.samples]:
        text = (
            f"{examples(seen)}: if these are the same samples, their calls are not held-out ones."
        )
        parts.append(note(text, "Some ids are those of training samples"))
    hosts = study.column("host").fillna("an unknown host").unique() if several_hosts(model) else []
    whose = f" of {examples(hosts)}" * bool(len(hosts))
    about = f"{count(len(calls), 'sample')}{whose}{', aligned' * aligned}, with 90% intervals."
    columns = [definition | {"wrapHeaderText": True} for definition in columns]
    grid = table(
        "ask-calls-table", calls, "calls", columns, min(10, len(calls) + 1), {"headerHeight": 50}
    )
    clocks = [clock_note(model, host) for host in hosts if host in model.variables["host"]]
    notes = html.Ul(
        [html.Li(text) for text in (*clocks, *study.notes) if text], className="notes muted small"
    )
    return [*parts, html.H3(about), grid, notes]
