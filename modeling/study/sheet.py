"""The sample sheet: one row a sample."""

import pandas as pd

from modeling.delimited import Cells, File, as_file, read_cells
from modeling.errors import InputError
from modeling.header import column_key
from modeling.numerals import BLANKS, number_column
from modeling.wording import examples

ID_COLUMNS = ["sample", "sample_id", "sampleid", "sample_name", "samples"]
LABEL_COLUMNS = ["outcome", "subject", "host", "pathogen", "batch", "holdout_group"]
NUMBER_COLUMNS = ["load", "health"]
STANDARD_COLUMNS = [*LABEL_COLUMNS, *NUMBER_COLUMNS, "time"]
SUMMARIES = ["total", "grand total", "sum", "mean", "average"]  # rows that spreadsheets add


def read_sheet(path: str | File) -> pd.DataFrame:
    """Indexed by sample id. `load` and `health` are floats, all else is text; a blank is NaN."""
    cells = read_cells(as_file(path), _is_header)
    sheet = cells.frame().set_axis(_column_names(cells), axis=1)
    ids = sheet.pop("sample")
    _check_ids(ids, cells.file)
    for name, column in sheet.items():
        if name in NUMBER_COLUMNS:
            sheet[name] = number_column(column, cells.file, cells.delimiter)
        else:
            sheet[name] = column.mask(column.str.lower().isin(BLANKS))
    return sheet.set_axis(pd.Index(ids, name="sample"))


def has_id_column(row: list[str]) -> bool:
    return any(column_key(name) in ID_COLUMNS for name in row)


def _is_header(row: list[str]) -> bool:
    return has_id_column(row) or "outcome" in map(column_key, row)


def _column_names(cells: Cells) -> list[str]:
    """The header, with the standard columns under their standard names."""
    keys = [column_key(name) for name in cells.header]
    # R and pandas leave the column of row names unheaded.
    choices = [keys.index(key) for key in [*ID_COLUMNS, "id"] if key in keys]
    choices += [0] if keys[0] == "" else []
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
