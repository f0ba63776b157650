"""From a project's files to its study. Stored files never change, so reading is cached."""

from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path

import pandas as pd

from dashboard.workspace.contents import Contents, DataFile
from modeling import InputError
from modeling.analysis.tolerance import Rule, derive_outcomes, has_measures
from modeling.network.formats import read_network
from modeling.study import Study, assemble, join_studies, read_orthologs, read_sheet, read_table
from modeling.study.clinical import NEVER_EVIDENCE
from modeling.study.gathering import carried_sheet
from modeling.study.usual_names import stands_in

NO_SHEET = (
    "Add a sample sheet: a table with one row a sample, a column called “sample” and a column "
    "of outcomes."
)
NO_OUTCOME = "Choose which column of the sample sheet holds the outcome"
NO_TABLE = (
    "Add a table of measurements, with a row for each molecule and a column for each sample. "
    "If the sample sheet holds them too, change its kind to a table."
)

_sheet = lru_cache(maxsize=16)(read_sheet)
_network = lru_cache(maxsize=4)(read_network)
_orthologs = lru_cache(maxsize=4)(read_orthologs)


@lru_cache(maxsize=32)
def _table(path: Path, sheet: Path | None) -> pd.DataFrame:
    return read_table(path, _sheet(sheet).index if sheet else None)


def read(folder: Path, contents: Contents, file: DataFile) -> pd.DataFrame:
    """One file, as the kind it is taken to be."""
    path = file.within(folder)
    if file.kind == "layer":
        return _table(path, next((f.within(folder) for f in contents.of_kind("samples")), None))
    return {"samples": _sheet, "orthologs": _orthologs}.get(file.kind, _network)(path)


def sheet_files(contents: Contents) -> list[DataFile]:
    """The sample sheet, or else the tables, which may carry one."""
    return list(contents.of_kind("samples") or contents.of_kind("layer"))


def sheet_of(folder: Path, contents: Contents) -> pd.DataFrame | None:
    """The sample sheet in the user's own words."""
    if sheets := contents.of_kind("samples"):
        return read(folder, contents, sheets[0])
    return _carried(folder, tuple(contents.of_kind("layer")))


@lru_cache(maxsize=16)
def _carried(folder: Path, layers: tuple[DataFile, ...]) -> pd.DataFrame | None:
    return carried_sheet({file.layer: _table(file.within(folder), None) for file in layers})


def study_of(folder: Path, contents: Contents) -> Study:
    """All of the project's studies and species, joined."""
    studies = []
    for name, part in contents.parts().items():
        try:
            studies.append(study_as_read(folder, part))
        except InputError as error:
            raise InputError(f"{name}: " * bool(contents.studies) + str(error)) from error
    return _joined(tuple(studies), tuple(contents.studies))


def study_as_read(folder: Path, contents: Contents) -> Study:
    """A lone study, under its own molecule names."""
    if missing := _missing(folder, contents):
        raise InputError(missing)
    settings = contents.settings
    files = tuple(file for file in contents.files if file.kind != "unused")
    study = _study(folder, files, settings.outcome_column, settings.tolerant)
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
    return contents


def problem_with(folder: Path, contents: Contents) -> str | None:
    try:
        study = study_of(folder, contents)
    except InputError as error:
        return str(error)
    outcomes = study.column("outcome").dropna().unique()
    if len(outcomes) == 0:
        other = ", or derive outcomes from health and load on the Tolerance page"
        return NO_OUTCOME + other * has_measures(study) + "."
    if len(outcomes) == 1:
        return f"Every sample has the outcome “{outcomes[0]}”. At least two outcomes are needed."
    return None


def evidence_columns(study: Study, contents: Contents) -> list[str]:
    """The sheet's columns that may count as evidence: none that any study takes outcomes from."""
    outcomes = [part.settings.outcome_column for part in contents.parts().values()]
    barred = (*NEVER_EVIDENCE, *outcomes, *study.defining, *["study"] * bool(contents.studies))
    return [
        name
        for name in study.samples.columns
        if name not in barred and not stands_in(name, study.notes)
    ]


def _missing(folder: Path, contents: Contents) -> str | None:
    if sheet_of(folder, contents) is None:
        return NO_SHEET
    return None if contents.of_kind("layer") else NO_TABLE


@lru_cache(maxsize=8)
def _joined(studies: tuple[Study, ...], names: tuple[str, ...]) -> Study:
    if not names:
        return join_studies(studies)
    named = [replace(study, name=name) for study, name in zip(studies, names, strict=True)]
    return replace(join_studies(named), name="This project")


@lru_cache(maxsize=16)
def _derived(study: Study, rule: Rule) -> Study:
    try:
        return derive_outcomes(study, **asdict(rule))
    except InputError as error:
        raise InputError(
            f"The outcomes cannot be derived as the Tolerance page says. {error}"
        ) from error


@lru_cache(maxsize=16)
def _study(
    folder: Path, files: tuple[DataFile, ...], outcome: str | None, tolerant: str | None
) -> Study:
    contents = Contents(files=files)
    layers = sorted(contents.of_kind("layer"), key=lambda file: file.layer)
    return assemble(
        "This project",
        sheet_of(folder, contents),
        {file.layer: read(folder, contents, file) for file in layers},
        next((read(folder, contents, file) for file in contents.of_kind("network")), None),
        outcome=outcome or "outcome",
        tolerant=tolerant,
        orthologs=next((read(folder, contents, f) for f in contents.of_kind("orthologs")), None),
    )
