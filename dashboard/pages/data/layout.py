"""The Data page's layout."""

from typing import Any
from urllib.parse import quote

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import card, empty_state, link_button, note, page_frame, stat, table
from dashboard.components.cautions import cautions_note
from dashboard.components.navigation import href, views
from dashboard.components.read_only import copy_button
from dashboard.components.site import on_site
from dashboard.components.studies import shown_study, study_store, study_tabs
from dashboard.components.table import column
from dashboard.components.upload import drop_zone, upload_status
from dashboard.figures.style import GREY, colours
from dashboard.pages.data.files import file_rows
from dashboard.pages.data.preparation import preparation_view, reset_button
from dashboard.pages.data.sample_map import both_words, map_card
from dashboard.pages.data.sheet import sheet_view, template_link
from dashboard.pages.data.studies import studies_card, study_button
from dashboard.pages.page import Query
from dashboard.workspace import Project, sources
from dashboard.workspace.sheet_editing import roles_of
from modeling import InputError
from modeling.numerals import BLANKS
from modeling.study import Study
from modeling.study.coding import MOST_STATES
from modeling.wording import count

VIEWS = {"files": "Files", "sheet": "Sample sheet", "preparation": "Preparation"}
LEAD = "Your files, and how each was understood."
FORMATS = "CSV, TSV, Excel, GEO, GCT, Parquet or h5ad, or a zip of a study."
MORE_FORMATS = "Tables, or a zip of another study."
EXAMPLES = [
    (
        "A sample sheet",
        "One row a sample. Add “subject” if a host was sampled more than once.",
        ["sample outcome subject", "S1 tolerant mouse1", "S2 sensitive mouse2"],
    ),
    (
        "Measurements",
        "One table for each layer, either way round. Raw counts are fine.",
        ["gene S1 S2", "RSAD2 7.1 11.4", "IFI27 8.3 12.9"],
    ),
    (
        "A network (optional)",
        "Without one, known human or mouse protein interactions are used.",
        ["source target sign", "STAT1 IRF1 +", "SOCS1 JAK2 -"],
    ),
]


def layout(project: Project, query: Query) -> Component:
    if not project.contents.files and not project.studies:
        body = _files(project, project, query)
        return page_frame("Data", LEAD, *body, actions=template_link(project))
    part = shown_study(project, query.get("study"), project.studies)
    problem = project.data_problem()
    view, links = views(project.id, "data", VIEWS, query.get("view"), study=part.study_name)
    onward = link_button("Next: the model", href(project.id, "model"))
    add = study_button("new", "Add a study", variant="default") if project.can_edit else None
    return page_frame(
        "Data",
        LEAD,
        html.Div(
            [links, reset_button(project) if view == "preparation" else None],
            className="heading",
        ),
        note(problem, "One more step", warning=True) if problem and view != "sheet" else None,
        *_view(project, part, view, query),
        study_store(part),
        dmc.Modal(id="data-dialog", closeButtonProps={"aria-label": "Close"}),
        actions=[copy_button(project), add, None if problem else onward],
    )


def _view(project: Project, part: Project, view: str, query: Query) -> list[Any]:
    if view == "preparation":  # one for all studies
        return [*preparation_view(project), cautions_note(project, link=False)]
    if view == "sheet":
        return [study_tabs(part, project.studies, "data", view=view), *sheet_view(part)]
    change = study_button("open", "Rename or remove study", variant="subtle", size="xs")
    tabs = [study_tabs(part, project.studies, "data"), change if project.can_edit else None]
    return [
        cautions_note(project),
        studies_card(project, part),
        html.Div(tabs, className="heading") if project.studies else None,
        *_files(project, part, query),
    ]


def _files(project: Project, part: Project, query: Query) -> list[Component]:
    address = on_site(f"/api/projects/{part.id}/files")
    address += f"/{quote(part.study_name)}" if part.study_name else ""
    if not part.contents.files and not part.can_edit:
        return [
            empty_state("No files yet", "The project's owner has not added any.", None, "table")
        ]
    if not part.contents.files:
        zone = drop_zone(address, "Drop your files here, or click to choose", FORMATS, large=True)
        examples = html.Div([_example(*example) for example in EXAMPLES], className="examples")
        return [zone, upload_status(), examples]
    try:
        study = part.study_as_read()
    except InputError:
        study = None
    zone = drop_zone(address, "Drop more files, or click to choose", MORE_FORMATS)
    adding = [zone, upload_status()] if part.can_edit else []
    template = None if part.contents.of_kind("samples") else template_link(part)
    files = card("Files", file_rows(project, part, study), *adding, actions=template)
    if study is None:
        return [files]
    both = [_outcome(part, study), map_card(project, part, query.get("colour", "outcome"))]
    return [files, html.Div(both, className="data-overview"), _samples(part, study)]


def _example(title: str, text: str, lines: list[str]) -> Component:
    head, *rows = (line.split() for line in lines)
    cells = [html.Tr([html.Th(name) for name in head])]
    cells += [html.Tr([html.Td(value) for value in row]) for row in rows]
    return card(title, html.Table(html.Tbody(cells)), lead=text)


def _outcome(project: Project, study: Study) -> Component:
    outcomes = study.column("outcome")
    states = sorted(outcomes.dropna().unique(), key=lambda state: (state != "tolerant", state))
    derive = href(project.id, "tolerance", view="outcomes", study=project.study_name)
    if project.settings.derived:
        change = link_button("Change or undo", derive, primary=False)
        counts = html.Div(_counts(study, states))
        return card("Outcome", counts, html.Div(change), lead="Derived from health and load.")
    roles = roles_of(project.folder, project.contents)
    chosen = roles.get("outcome")
    cells = sources.typed_sheet(project.folder, project.contents).drop(columns=roles["sample"])
    sizes = {c: len(set(cells[c].str.lower()).difference(BLANKS)) for c in cells}
    columns = [c for c in cells if 2 <= sizes[c] <= MOST_STATES or c == chosen]
    labels = [study.labels.get(state, state) for state in states]
    choice: dict[str, Any] = {"allowDeselect": False, "disabled": not project.can_edit}
    unnamed = "No label means tolerant yet, so answers will use your labels as they are."
    return card(
        "Outcome",
        dmc.Select(
            id="data-outcome",
            label="Which column is the outcome?",
            placeholder="Choose a column",
            data=columns,
            value=chosen,
            **choice,
        ),
        dmc.Select(
            id="data-tolerant",
            label="Which label means tolerant?",
            placeholder="Choose a label",
            data=labels,
            clearable=project.settings.tolerant is not None,
            value=labels[0] if "tolerant" in states else None,
            **choice,
        ),
        html.Div(_counts(study, states)),
        html.P(unnamed, className="caution small") if states and "tolerant" not in states else None,
        dcc.Link("Or derive outcomes from health and load", derive)
        if project.has_health_and_load()
        else None,
    )


def _counts(study: Study, states: list[str]) -> list[Component]:
    outcomes, subjects = study.column("outcome"), study.column("subject")
    groups = [
        (both_words(study, s), colour, outcomes == s) for s, colour in colours(states).items()
    ]
    groups += [("no outcome", GREY, outcomes.isna())] * outcomes.hasnans
    rows: list[Component] = []
    for name, colour, chosen in groups:
        size = count(chosen.sum(), "sample")
        if subjects[chosen].notna().all():
            size += f", {count(subjects[chosen].nunique(), 'subject')}"
        dot = html.Span(className="key-node ellipse", style={"background": colour})
        parts = [
            dot,
            html.Span(name, className="row-name"),
            html.Span(size, className="muted small"),
        ]
        rows.append(html.Div(parts, className="row"))
    return rows


def _samples(project: Project, study: Study) -> Component:
    index = study.samples.index
    missing = {name: layer.isna().mean(axis=1) for name, layer in study.layers.items()}
    matched = pd.DataFrame(missing).reindex(index).count(axis=1)
    blanks = sum(layer.isna().to_numpy().sum() for layer in study.layers.values())
    share = blanks / sum(layer.size for layer in study.layers.values())
    sheet = sources.sheet_of(project.folder, project.contents)
    left_out = 0 if sheet is None else len(sheet) - len(index)
    stats = [
        stat(f"{len(index):,}", "samples in use" if left_out else "samples in the sheet"),
        stat(f"{left_out:,}", "left out") if left_out else None,
        stat(f"{(matched == len(missing)).sum():,}", "found in every table"),
        stat(f"{(matched == 0).sum():,}", "found in no table"),
        stat(f"{len(study.molecules):,}", "molecules"),
        stat("under 0.1%" if 0 < share < 0.001 else f"{share:.1%}", "of values missing"),
    ]
    # Fields are numbered because a sheet's column can have any name, a layer's included.
    shown: list[tuple[str, pd.Series, str | None]] = [("sample", index.to_series(), None)]
    shown += [(f"{name} missing", s.reindex(index).fillna(1), ".1%") for name, s in missing.items()]
    shown += [(str(name), values, None) for name, values in study.samples.items()]
    frame = pd.DataFrame({str(at): values for at, (_, values, _) in enumerate(shown)})
    columns = [
        column(str(at), name, digits, minWidth=max(120, 8 * len(name) + 36))
        for at, (name, _, digits) in enumerate(shown)
    ]
    return card(
        "Samples",
        html.Div(stats, className="stats"),
        table("data-samples", frame, "samples", columns, rows=min(8, len(frame))),
        lead="A missing value is treated as unknown, never as zero.",
    )
