"""The sample sheet: one row a sample."""

import pandas as pd

from modeling.delimited import Cells, File, as_file, read_text, text_cells
from modeling.errors import InputError
from modeling.header import column_key
from modeling.numerals import BLANKS, number_column
from modeling.study import geo
from modeling.study.usual_names import (
    ID_COLUMNS,
    NUMBER_COLUMNS,
    STANDARD_COLUMNS,
    with_standard_columns,
)
from modeling.wording import examples

SUMMARIES = ["total", "grand total", "sum", "mean", "average"]  # rows that spreadsheets add
QIIME_ROW = "#q2:"  # under the header, it gives the columns' types


def read_sheet(path: str | File) -> pd.DataFrame:
    """Indexed by sample id. `load` and `health` are floats, all else is text; a blank is NaN."""
    file = as_file(path)
    text = read_text(file)
    if geo.is_series_matrix(text):
        values, described = geo.read_series_matrix(file.name, text)
        sheet = as_sheet(Cells.of(file.name, described))
        sheet.attrs["notes"] += [] if len(values.rows) else [geo.NO_VALUES.format(file.name)]
        return sheet
    cells = text_cells(file.name, text, _is_header)
    short = cells.above[-1] if cells.above else []
    if len(short) == len(cells.header) - 1 and all(short) and not _id_columns(cells.keys):
        cells = text_cells(file.name, text, short.__eq__)  # from R's write.table
    ids = cells.column([*_id_columns(cells.keys), 0][0])
    return as_sheet(cells.without_rows([name.startswith(QIIME_ROW) for name in ids]))


def as_sheet(cells: Cells) -> pd.DataFrame:
    """`attrs["notes"]` says which columns stand for absent standard ones."""
    sheet = cells.frame().set_axis(_column_names(cells), axis=1)
    ids = sheet.pop("sample")
    _check_ids(ids, cells.file)
    for name, column in sheet.items():
        if name in NUMBER_COLUMNS:
            sheet[name] = number_column(column, cells.file, cells.delimiter)
        else:
            sheet[name] = column.mask(column.str.lower().isin(BLANKS))
    sheet, notes = with_standard_columns(sheet.set_axis(pd.Index(ids, name="sample")))
    sheet.attrs["notes"] = notes
    return sheet


def has_id_column(row: list[str]) -> bool:
    return any(column_key(name) in ID_COLUMNS for name in row)


def _is_header(row: list[str]) -> bool:
    return has_id_column(row) or "outcome" in map(column_key, row)


def _id_columns(keys: list[str]) -> list[int]:
    """Best first. R and pandas leave the column of row names unheaded."""
    return [keys.index(key) for key in [*ID_COLUMNS, "id"] if key in keys] + [0] * (keys[0] == "")


def _column_names(cells: Cells) -> list[str]:
    """The header, with the standard columns under their standard names."""
    keys = cells.keys
    choices = _id_columns(keys)
    if not choices:
        raise InputError(
            f"{cells.file} has no column called 'sample'. Its columns are "
            f"{examples(cells.header, 6)}. Head the column of sample ids 'sample'."
        )
    names = [
        key if key in [*STANDARD_COLUMNS, "sample"] else name or f"column {position + 1}"
        for position, (name, key) in enumerate(zip(cells.header, keys, strict=True))
    ]
    names[choices[0]] = "sample"
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{cells.file} has two columns called '{twice[0]}'. Delete or rename one.")
    return names


def _check_ids(ids: pd.Series, file: str) -> None:
    if ids.empty:
        raise InputError(f"{file} has a header but no samples. Add one row for each sample.")
    if (blank := ids == "").any():
        raise InputError(
            f"{file}, row {blank.idxmax()}, has no sample id. Fill it in or delete the row."
        )
    if (stray := ids.str.lower().isin([*ID_COLUMNS, *SUMMARIES])).any():
        row = stray.idxmax()
        raise InputError(f"{file}, row {row}: '{ids[row]}' is not a sample. Delete that row.")
    if ids.duplicated().any():
        name = ids[ids.duplicated()].iloc[0]
        raise InputError(
            f"{file} has the sample '{name}' more than once, in rows "
            f"{examples(ids.index[ids == name])}. Give each sample its own id; samples from "
            "one person or animal share a value in the column 'subject'."
        )
