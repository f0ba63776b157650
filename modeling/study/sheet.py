"""The sample sheet: one row a sample."""

from collections.abc import Mapping

import pandas as pd

from modeling.delimited import Cells, File, as_file, read_text, text_cells
from modeling.errors import InputError
from modeling.header import column_key
from modeling.numerals import BLANKS, number_column
from modeling.study import geo
from modeling.study.usual_names import (
    AS_TYPED,
    CHOSEN,
    ID_COLUMNS,
    NUMBER_COLUMNS,
    ROLES,
    STANDS_IN,
    guess_roles,
    with_time_unit,
)
from modeling.wording import examples

SUMMARIES = ["total", "grand total", "sum", "mean", "average"]  # rows that spreadsheets add
QIIME_ROW = "#q2:"  # under the header, it gives the columns' types


def read_sheet(path: str | File) -> pd.DataFrame:
    """Indexed by sample id. `load` and `health` are floats, all else is text; a blank is NaN."""
    cells, notes = sheet_cells(as_file(path))
    sheet = as_sheet(cells)
    sheet.attrs["notes"] += notes
    return sheet


def sheet_cells(file: File) -> tuple[Cells, list[str]]:
    """The sheet as it was typed, and any notes on the file."""
    text = read_text(file)
    if geo.is_series_matrix(text):
        values, described = geo.read_series_matrix(file.name, text)
        notes = [] if len(values.rows) else [geo.NO_VALUES.format(file.name)]
        return Cells.of(file.name, described), notes
    cells = text_cells(file.name, text, _is_header)
    short = cells.above[-1] if cells.above else []
    if len(short) == len(cells.header) - 1 and all(short) and not _id_columns(cells.keys):
        cells = text_cells(file.name, text, short.__eq__)  # from R's write.table
    ids = cells.column([*_id_columns(cells.keys), 0][0])
    return cells.without_rows([name.startswith(QIIME_ROW) for name in ids]), []


def as_sheet(cells: Cells, roles: Mapping[str, str] | None = None) -> pd.DataFrame:
    """`roles` overrules guesses: it gives a standard column's heading, or "" for none.

    In `attrs`, `roles` is the heading that each was taken from, and `notes` says so in words.
    """
    roles = roles or {}
    names = _column_names(cells, roles)
    name_of = dict(zip(headings(cells), names, strict=True))
    typed = cells.frame().set_axis(names, axis=1)
    _check_ids(typed["sample"], cells.file)
    words = typed.apply(lambda column: column.mask(column.str.lower().isin(BLANKS)))
    words["sample"] = typed["sample"]
    guessed, notes = guess_roles(words, roles)
    chosen = {role: name_of[h] for role, h in roles.items() if h and name_of[h] != role}
    notes += [f"{CHOSEN} '{role}', {STANDS_IN.format(name)}" for role, name in chosen.items()]
    taken = {name: name for name in names if name in ROLES} | guessed | chosen
    sheet = words.copy()
    for role, name in taken.items():
        if role in NUMBER_COLUMNS:
            sheet[role] = number_column(typed[name], cells.file, cells.delimiter)
        else:
            sheet[role] = with_time_unit(words[name]) if role == "time" else words[name]
    sheet = sheet.set_index("sample")
    heading_of = {name: heading for heading, name in name_of.items()}
    sheet.attrs = {"notes": notes, "roles": {role: heading_of[n] for role, n in taken.items()}}
    return sheet


def headings(cells: Cells) -> list[str]:
    return [name or f"column {position + 1}" for position, name in enumerate(cells.header)]


def has_id_column(row: list[str]) -> bool:
    return any(column_key(name) in ID_COLUMNS for name in row)


def _is_header(row: list[str]) -> bool:
    return has_id_column(row) or "outcome" in map(column_key, row)


def _id_columns(keys: list[str]) -> list[int]:
    """Best first. R and pandas leave the column of row names unheaded."""
    return [keys.index(key) for key in [*ID_COLUMNS, "id"] if key in keys] + [0] * (keys[0] == "")


def _column_names(cells: Cells, roles: Mapping[str, str]) -> list[str]:
    """The header, with the standard columns under their standard names unless overruled."""
    typed = headings(cells)
    if absent := [heading for heading in roles.values() if heading and heading not in typed]:
        raise InputError(
            f"{cells.file} has no column called '{absent[0]}'. Choose among {examples(typed, 12)}."
        )
    choices = [typed.index(roles["sample"])] if roles.get("sample") else _id_columns(cells.keys)
    if not choices:
        raise InputError(
            f"{cells.file} has no column called 'sample'. Its columns are "
            f"{examples(cells.header, 6)}. Head the column of sample ids 'sample'."
        )
    names = [
        name if key not in ROLES else key if roles.get(key, name) == name else AS_TYPED.format(key)
        for name, key in zip(typed, cells.keys, strict=True)
    ]
    names[choices[0]] = "sample"
    if twice := [name for given in (names, typed) for name in given if given.count(name) > 1]:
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
