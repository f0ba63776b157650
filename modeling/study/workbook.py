"""A whole study in one workbook: a sample sheet, and a sheet for each layer."""

from collections.abc import Mapping

import pandas as pd

from modeling.containers import worksheets
from modeling.delimited import Entry, File, Worksheet
from modeling.errors import InputError
from modeling.header import column_key
from modeling.study.kinds import SHEET_NAMES, file_kind, layer_name
from modeling.study.same_layers import same_layer


def own_name(file: File) -> str:
    return file.sheet.strip() if isinstance(file, Worksheet) else layer_name(file)


def study_sheets(file: Entry) -> list[Worksheet]:
    """The sheets of a workbook that has the samples on one of several. Other files have none."""
    sheets = [Worksheet(file, name) for name in worksheets(file)]
    if len(sheets) < 2 or column_key(layer_name(file)) in SHEET_NAMES:
        return []
    return sheets if any(file_kind(sheet) == "samples" for sheet in sheets) else []


def check_distinct(book: str, tables: Mapping[str, pd.DataFrame]) -> None:
    """Raw and normalised values of the same molecules would count the same evidence twice."""
    seen: dict[str, set[str]] = {}
    for name, table in tables.items():
        if other := same_layer(name, set(table.columns), seen):
            raise InputError(
                f"The sheets '{other}' and '{name}' of {book} hold the same molecules. Delete one; "
                "or, if they are different measurements, save each as a file of its own."
            )
        seen[name] = set(table.columns)
