"""From a project's files to its study. Stored files never change, so reading is cached."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

import pandas as pd

from dashboard.workspace.contents import Contents, DataFile
from modeling import InputError
from modeling.analysis.tolerance import Rule, derive_outcomes, has_measures
from modeling.network.formats import read_network
from modeling.study import Study, assemble, read_sheet, read_table

NO_SHEET = (
    "Add a sample sheet: a table with one row a sample, a column called “sample” and a column "
    "of outcomes."
)
NO_OUTCOME = "Choose which column of the sample sheet holds the outcome"
NO_TABLE = "Add a table of measurements, with a row for each molecule and a column for each sample."

_sheet = lru_cache(maxsize=8)(read_sheet)
_network = lru_cache(maxsize=4)(read_network)


@lru_cache(maxsize=8)
def _table(path: Path, sheet: Path | None) -> pd.DataFrame:
    return read_table(path, _sheet(sheet).index if sheet else None)


def read(folder: Path, contents: Contents, file: DataFile) -> pd.DataFrame:
    """One file, as the kind it is taken to be."""
    path = file.within(folder)
    if file.kind == "layer":
        return _table(path, next((f.within(folder) for f in contents.of_kind("samples")), None))
    return _sheet(path) if file.kind == "samples" else _network(path)


def sheet_of(folder: Path, contents: Contents) -> pd.DataFrame | None:
    """The sample sheet in the user's own words."""
    return next((read(folder, contents, file) for file in contents.of_kind("samples")), None)


def study_of(folder: Path, contents: Contents) -> Study:
    if missing := _missing(contents):
        raise InputError(missing)
    settings = contents.settings
    files = tuple(file for file in contents.files if file.kind != "unused")
    study = _study(folder, files, settings.outcome_column, settings.tolerant)
    return _derived(study, settings.derived) if settings.derived else study


def check(folder: Path, contents: Contents) -> Contents:
    """The same contents, if every file can be read and they all belong together."""
    for file in contents.files:
        if file.kind != "unused":
            read(folder, contents, file)
    if not _missing(contents):
        study_of(folder, contents)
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


def _missing(contents: Contents) -> str | None:
    if not contents.of_kind("samples"):
        return NO_SHEET
    return None if contents.of_kind("layer") else NO_TABLE


@lru_cache(maxsize=4)
def _derived(study: Study, rule: Rule) -> Study:
    try:
        return derive_outcomes(study, **asdict(rule))
    except InputError as error:
        raise InputError(
            f"The outcomes cannot be derived as the Tolerance page says. {error}"
        ) from error


@lru_cache(maxsize=4)
def _study(
    folder: Path, files: tuple[DataFile, ...], outcome: str | None, tolerant: str | None
) -> Study:
    contents = Contents(files=files)
    layers = sorted(contents.of_kind("layer"), key=lambda file: file.layer)
    return assemble(
        "This project",
        read(folder, contents, contents.of_kind("samples")[0]),
        {file.layer: read(folder, contents, file) for file in layers},
        next((read(folder, contents, file) for file in contents.of_kind("network")), None),
        outcome=outcome or "outcome",
        tolerant=tolerant,
    )
