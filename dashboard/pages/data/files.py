"""The list of files, each with how it was understood and the means to correct that."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import icon
from dashboard.figures.words import amount, moment
from dashboard.workspace import DataFile, Project, sources
from dashboard.workspace.sheet_editing import roles_of
from modeling import InputError
from modeling.study import Study
from modeling.study.times import read_times
from modeling.study.transforms import KINDS as TRANSFORMS
from modeling.study.usual_names import CHOSEN
from modeling.wording import count, examples

KINDS = {
    "samples": "Sample sheet",
    "layer": "Measurements",
    "network": "Network",
    "orthologs": "Orthologs",
    "annotation": "Annotation",
    "gene_sets": "Gene sets",
    "unused": "Not used",
}
UNMATCHED = "A sample sheet settles which way round it is."


def action(name: str, file: str) -> dict[str, str]:
    """A button's id. The name is in hex because Dash mishandles dots and accents in ids."""
    return {"type": "data-action", "action": name, "file": file.encode().hex()}


def file_rows(project: Project, part: Project, study: Study | None) -> Component:
    order = list(KINDS)
    files = sorted(part.contents.files, key=lambda file: (order.index(file.kind), file.name))
    scales = _scales(project, part)
    return html.Div([_row(part, file, _understood(part, study, file, scales)) for file in files])


def file_form(file: DataFile) -> Component:
    kinds: Any = [{"value": kind, "label": label} for kind, label in KINDS.items()]
    what, remove = ("sheet", "Remove workbook") if file.worksheet else ("file", "Remove file")
    buttons = [
        dmc.Button(remove, id=action("remove", file.label), color="red", variant="subtle"),
        dmc.Button("Save", id=action("save", file.label)),
    ]
    fields = [
        dmc.Select(
            id="data-kind",
            label=f"This {what} is",
            data=kinds,
            value=file.kind,
            allowDeselect=False,
        ),
        dmc.TextInput(
            id="data-layer",
            label="Layer name",
            description="For measurements: what was measured, such as transcriptome.",
            value=file.layer,
            debounce=True,
        ),
        html.Div(id="data-refusal"),
        dmc.Group(buttons, justify="space-between"),
    ]
    return dmc.Stack(fields, gap="sm")


def _scales(project: Project, part: Project) -> dict[str, str]:
    """The transform of each of the study's layers in words, once the studies are joined."""
    try:
        table, sheet = project.plan().transforms, project.plan().whole.samples
    except InputError:
        return {}
    if part.study_name:
        table = table[table["host"].isin(sheet.loc[sheet["study"] == part.study_name, "host"])]
    return {
        str(layer).casefold(): " ".join(TRANSFORMS[kind] for kind in kinds.unique())
        for layer, kinds in table.groupby("layer")["kind"]
    }


def _row(project: Project, file: DataFile, lines: list[str]) -> Component:
    first, *more = lines
    kind = html.Span(KINDS[file.kind], className=f"file-kind {file.kind}")
    about = [
        html.Strong(file.label),
        html.Div(first, className="muted small"),
        *(html.Div([icon("alert", 14), " ", line], className="caution small") for line in more),
    ]
    label: dict[str, Any] = {"aria-label": f"Change or remove {file.label}"}
    change = dmc.Button(
        "Change or remove", id=action("open", file.label), variant="subtle", size="xs", **label
    )
    parts = [kind, html.Div(about, className="row-name"), change if project.can_edit else None]
    return html.Div(parts, className="row")


def _times(study: Study | None) -> str:
    """How the times were read, if they could be."""
    try:
        times = read_times(study) if study else None
    except InputError:
        return ""
    if study is None or times is None or np.isnan(times.values).all():
        return ""
    read = pd.Series(times.values, study.column("time"))
    known = read.dropna().sort_values()
    ends = [f"“{known.index[end]}” as {moment(known.iloc[end], times.unit)}" for end in (0, -1)]
    span = f"from {ends[0]} to {ends[1]}"
    if not times.unit:
        span = f"plain numbers from {amount(known.min())} to {amount(known.max())}"
    blank = f"; {count(read.isna().sum(), 'sample')} with none" * read.hasnans
    return f"Read {count(known.nunique(), 'time')}: {span}{blank}."


def _columns(project: Project) -> str:
    """Which columns of the sheet were taken for what."""
    roles = roles_of(project.folder, project.contents)
    cells = sources.typed_sheet(project.folder, project.contents)
    taken = [
        role if role == name.lower() else f"“{name}” as {role}" for role, name in roles.items()
    ]
    groups = {"Recognised": taken, "Other": [c for c in cells if c not in roles.values()]}
    words = [f"{word} columns: {examples(c, 10)}." for word, c in groups.items() if c]
    edited = ["With your edits."] * bool(sources.cell_edits(project.contents))
    return " ".join([*words, *edited])


def _understood(
    project: Project, study: Study | None, file: DataFile, scales: dict[str, str]
) -> list[str]:
    """One line on what the file holds, then anything that the user should check."""
    if file.kind == "unused" and file.worksheet:
        return [" ".join(["This sheet is not part of the study.", file.problem])]
    if file.kind == "unused":
        return [
            "Kept, but not part of the study.",
            "A study has one sample sheet, one network and one table a layer. Change this "
            "file to use it, or add another study.",
        ]
    table = project.read(file)
    notes = list(table.attrs.get("notes", []))
    if file.kind == "samples":
        respelt = [n for n in (study.notes if study else ()) if n.startswith("Sample sheet,")]
        return [
            " ".join([f"{count(len(table), 'sample')}.", _columns(project), _times(study)]),
            *(note for note in notes if not note.startswith(CHOSEN)),
            *respelt,
            *filter(None, [project.time_problem() if study else None]),
        ]
    if file.kind == "orthologs":
        return [f"{count(len(table), 'pair')}, used before the bundled ones, for every study."]
    if file.kind == "gene_sets":
        return [f"{count(len(table), 'set')}, for the Pathways page and for naming modules."]
    if file.kind == "annotation":
        unused = f"Nothing was renamed by {file.name}"
        return [
            f"Names for {count(len(table), 'id')}, from its column “{table.attrs['column']}”.",
            *(note for note in (study.notes if study else ()) if note.startswith(unused)),
        ]
    if file.kind == "network":
        if study is None:
            return [f"{count(len(table), 'edge')}.", *notes]
        network = project.network()
        used = f"{count(len(table), 'edge')} in the file; {len(network.edges):,} in use."
        return [used, *notes, *filter(None, [network.mismatch])]
    if study is None:
        size = f"{count(table.shape[1], 'molecule')} in {count(len(table), 'sample')}"
        return [f"Layer “{file.layer}”: it seems to hold {size}. {UNMATCHED}", *notes]
    if file.layer not in study.layers:
        return [f"One sample, “{table.index[0]}”, in a layer with the other files like it.", *notes]
    prefix = f"{file.layer}: "
    size, *more = [note.removeprefix(prefix) for note in study.notes if note.startswith(prefix)]
    scale = scales.get(file.layer.casefold(), "")
    names = tuple(other.name for other in project.contents.files)
    more = [note if note.startswith(names) else note[0].upper() + note[1:] for note in more]
    return [f"Layer “{file.layer}”: {size} {scale}", *more, *notes]
