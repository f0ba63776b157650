"""From a project's files to its study. Stored files never change, so reading is cached."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from dashboard.workspace import sheets
from dashboard.workspace.contents import CellEdit, Contents, DataFile, Settings
from dashboard.workspace.preparing import Plan, plan_for
from modeling import InputError
from modeling.analysis.tolerance import Rule, derive_outcomes, has_measures
from modeling.cache import bounded
from modeling.delimited import Cells, File, as_file
from modeling.knowledge.pathways import GeneSets, read_gene_sets
from modeling.network.formats import read_network
from modeling.study import (
    Study,
    assemble,
    join_studies,
    read_annotation,
    read_orthologs,
    read_table,
)
from modeling.study.clinical import NEVER_EVIDENCE
from modeling.study.gathering import carried_sheet
from modeling.study.preparation import LEFT_OUT, Preparation, adjustable
from modeling.study.sheet import as_sheet, sheet_cells
from modeling.study.usual_names import AS_TYPED, stands_in

NO_SHEET = (
    "Add a sample sheet: a table with one row a sample, a column called “sample” and a column "
    "of outcomes."
)
NO_OUTCOME = "Choose which column of the sample sheet holds the outcome"
NO_TABLE = (
    "Add a table of measurements, with a row for each molecule and a column for each sample. "
    "If the sample sheet holds them too, change its kind to a table."
)

_table = bounded(read_table)
_gene_sets = bounded(read_gene_sets)
READERS = {
    "network": bounded(read_network),
    "orthologs": bounded(read_orthologs),
    "annotation": bounded(read_annotation),
}


class Reading(NamedTuple):
    """The user's corrections to the sheet in use."""

    roles: tuple[tuple[str, str], ...]
    cells: tuple[CellEdit, ...]


def read(folder: Path, contents: Contents, file: DataFile) -> pd.DataFrame:
    """One file, as the kind it is taken to be."""
    if file.kind == "samples":
        return _sheet(folder, (file,), _reading(contents))
    if file.kind == "layer":
        sheet = next((read(folder, contents, f) for f in contents.of_kind("samples")), None)
        return _table(_source(folder, file), None if sheet is None else tuple(sheet.index))
    if file.kind == "gene_sets":
        return _gene_sets(_source(folder, file)).table()
    return READERS[file.kind](_source(folder, file))


def gene_sets_of(folder: Path, contents: Contents) -> GeneSets | None:
    """The user's own, from all of her files."""
    files = [_source(folder, file) for file in contents.of_kind("gene_sets")]
    return _gene_sets(*files) if files else None


def sheet_files(contents: Contents) -> tuple[DataFile, ...]:
    """The sample sheet, or else the tables, which may carry one."""
    return contents.of_kind("samples") or contents.of_kind("layer")


def sheet_key(contents: Contents) -> str:
    """What edits to the sheet in use are filed under."""
    return next((file.content for file in contents.of_kind("samples")), "")


def cell_edits(contents: Contents) -> tuple[CellEdit, ...]:
    return tuple(edit for edit in contents.settings.cells if edit.sheet == sheet_key(contents))


def sheet_of(folder: Path, contents: Contents) -> pd.DataFrame | None:
    """The sample sheet in the user's own words."""
    files = sheet_files(contents)
    return _sheet(folder, files, _reading(contents)) if _typed(folder, files) else None


def typed_sheet(folder: Path, contents: Contents, edited: bool = True) -> pd.DataFrame:
    """The sheet's cells as text; empty if there is no sheet."""
    if not (found := _typed(folder, sheet_files(contents))):
        return pd.DataFrame()
    return sheets.typed(sheets.edited(found[0], cell_edits(contents) if edited else ()))


def _source(folder: Path, file: DataFile) -> File:
    path = file.within(folder)
    return as_file(path, file.worksheet) if file.worksheet else path


def _reading(contents: Contents) -> Reading:
    return Reading(contents.settings.roles, cell_edits(contents))


@bounded
def _typed(folder: Path, files: tuple[DataFile, ...]) -> tuple[Cells, list[str]] | None:
    if files and files[0].kind == "samples":
        return sheet_cells(_source(folder, files[0]))
    sheet = carried_sheet({file.layer: _table(_source(folder, file), None) for file in files})
    if sheet is None:
        return None
    cells = sheets.carried_cells(sheet)
    guesses = as_sheet(cells).attrs["notes"]  # these are made again, after her corrections
    return cells, [note for note in sheet.attrs["notes"] if note not in guesses]


@bounded
def _sheet(folder: Path, files: tuple[DataFile, ...], reading: Reading) -> pd.DataFrame:
    found = _typed(folder, files)
    assert found is not None  # callers have looked
    sheet = as_sheet(sheets.edited(found[0], reading.cells), dict(reading.roles))
    sheet.attrs["notes"] = [*found[1], *sheet.attrs["notes"]]
    return sheet


def study_of(folder: Path, contents: Contents) -> Study:
    """All of the project's studies and species, joined but not yet prepared."""
    studies = []
    for name, part in contents.parts().items():
        try:
            studies.append(study_as_read(folder, part))
        except InputError as error:
            raise InputError(f"{name}: " * bool(contents.studies) + str(error)) from error
    return _joined(tuple(studies), tuple(contents.studies))


def plan_of(folder: Path, contents: Contents) -> Plan:
    return plan_for(study_of(folder, contents), contents.settings.preparation)


def study_as_read(folder: Path, contents: Contents) -> Study:
    """A lone study, under its own molecule names."""
    if missing := _missing(folder, contents):
        raise InputError(missing)
    settings = contents.settings
    files = tuple(file for file in contents.files if file.kind not in ("unused", "gene_sets"))
    study = _study(folder, files, _reading(contents), settings.tolerant)
    study = _without(study, settings.left_out) if settings.left_out else study
    return _derived(study, settings.derived) if settings.derived else study


def check(folder: Path, contents: Contents) -> Contents:
    """The same contents, if every file can be read and each study's belong together.

    Studies need not join yet: she may still have to say which label means tolerant in each.
    """
    for part in contents.parts().values():
        for file in part.files:
            if file.kind != "unused":
                read(folder, part, file)
        if not _missing(folder, part):
            study_as_read(folder, part)
    gene_sets_of(folder, contents)
    return contents


def with_preparation(folder: Path, contents: Contents, preparation: Preparation) -> Contents:
    if not preparation.controls:  # so that clearing them makes the last fit current again
        preparation = replace(preparation, controls_as=LEFT_OUT)
    changed = contents.but(settings=contents.settings.but(preparation=preparation))
    _ = plan_of(folder, changed).prepared
    return changed


def problem_with(folder: Path, contents: Contents) -> str | None:
    try:
        plan = plan_of(folder, contents)
    except InputError as error:
        return str(error)
    try:
        study = plan.prepared
    except InputError as error:
        return f"A choice under Preparation no longer suits the data. {error}"
    outcomes = study.column("outcome").dropna().unique()
    if len(outcomes) == 0:
        other = ", or derive outcomes from health and load on the Tolerance page"
        return NO_OUTCOME + other * has_measures(study) + "."
    if len(outcomes) == 1:
        which = "sample" if len(study.samples) == len(plan.whole.samples) else "sample to be fitted"
        return f"Every {which} has the outcome “{outcomes[0]}”. At least two outcomes are needed."
    return None


def evidence_columns(study: Study, contents: Contents) -> list[str]:
    """The sheet's columns that may count as evidence: none that any study takes outcomes from."""
    barred = [*NEVER_EVIDENCE, *study.defining, *copied_columns(study)]
    barred += [*contents.settings.preparation.adjust, *["study"] * bool(contents.studies)]
    return [name for name in study.samples.columns if name not in barred]


def adjustable_columns(study: Study) -> list[str]:
    """Each host is scaled apart, so there is nothing to take out for its study."""
    barred = [*copied_columns(study), *["study"] * (study.matching is not None)]
    return [name for name in adjustable(study) if name not in barred]


def copied_columns(study: Study) -> list[str]:
    """The columns that a standard one is taken from, and an outcome that was overruled."""
    overruled = AS_TYPED.format("outcome")
    return [n for n in study.samples.columns if n == overruled or stands_in(n, study.notes)]


def _missing(folder: Path, contents: Contents) -> str | None:
    if sheet_of(folder, contents) is None:
        return NO_SHEET
    return None if contents.of_kind("layer") else NO_TABLE


@bounded
def _joined(studies: tuple[Study, ...], names: tuple[str, ...]) -> Study:
    if not names:
        return join_studies(studies)
    named = [replace(study, name=name) for study, name in zip(studies, names, strict=True)]
    return replace(join_studies(named), name="This project")


@bounded
def _without(study: Study, samples: tuple[str, ...]) -> Study:
    kept = study.select(~study.samples.index.isin(samples))
    if empty := [name for name, table in kept.layers.items() if table.empty]:
        raise InputError(f"Every sample of the layer “{empty[0]}” would be left out. Keep some.")
    return kept


@bounded
def _derived(study: Study, rule: Rule) -> Study:
    try:
        return derive_outcomes(study, **asdict(rule))
    except InputError as error:
        raise InputError(
            f"The outcomes cannot be derived as the Tolerance page says. {error}"
        ) from error


@bounded
def _study(
    folder: Path, files: tuple[DataFile, ...], reading: Reading, tolerant: str | None
) -> Study:
    contents = Contents(files=files, settings=Settings(roles=reading.roles, cells=reading.cells))
    layers = sorted(contents.of_kind("layer"), key=lambda file: file.layer)
    return assemble(
        "This project",
        sheet_of(folder, contents),
        {file.layer: read(folder, contents, file) for file in layers},
        next((read(folder, contents, file) for file in contents.of_kind("network")), None),
        tolerant=tolerant,
        orthologs=next((read(folder, contents, f) for f in contents.of_kind("orthologs")), None),
        annotations=[read(folder, contents, file) for file in contents.of_kind("annotation")],
    )
