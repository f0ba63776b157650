"""A table of measurements, with its samples in columns or in rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from modeling.delimited import SAVE_AS, Cells, File, as_file, read_cells
from modeling.errors import InputError
from modeling.header import column_key
from modeling.numerals import not_a_number, parse_numbers
from modeling.study.sample_ids import match_ids, samples_in_rows
from modeling.study.sheet import ID_COLUMNS
from modeling.wording import examples


def read_table(path: str | File, sample_ids: Iterable[str] | None = None) -> pd.DataFrame:
    """Samples × molecules as floats, under the file's own names, repeats included.

    `sample_ids` decide which way round the file is. Without them, samples are its columns unless
    the names are headed 'sample'. Columns of text are left out; `attrs["notes"]` says which.
    """
    sheet = [] if sample_ids is None else list(sample_ids)
    cells = read_cells(as_file(path))
    _check_shape(cells)
    values, unreadable = _numbers(cells)
    has_text = np.count_nonzero(unreadable, axis=1) > 0
    is_text = has_text & ~np.isfinite(values).any(axis=1)
    named_by = _name_column(cells, is_text, has_text, sheet)
    names, header = cells.column(named_by), np.array(cells.header, dtype=object)
    others = np.arange(len(header)) != named_by
    others[0] &= bool(header[0])  # R's and pandas's row numbers
    _check_names(cells, named_by, others, sheet)
    if sheet:
        in_rows = samples_in_rows(cells.file, names, list(header[others]), sheet)
    else:
        in_rows = column_key(header[named_by]) in ID_COLUMNS
    if sheet and not in_rows:  # then the sheet says which columns have to be numbers
        is_text = has_text & ~pd.Index(header).isin(match_ids(header, sheet))
    used = others & ~is_text
    _check_numbers(cells, values, unreadable, used, names)
    table = pd.DataFrame(values[used], header[used].tolist(), names, copy=False)
    table = table.T if in_rows else table
    if (others & is_text).any():
        left_out = examples(header[others & is_text])
        table.attrs["notes"] = [f"{cells.file}: columns of text were left out: {left_out}."]
    return table


def _check_shape(cells: Cells) -> None:
    if len(cells.header) < 2:
        raise InputError(
            f"{cells.file} has only one column. A table needs a column of names and columns of "
            f"numbers, separated by commas, semicolons or tabs. {SAVE_AS}"
        )
    if not len(cells.rows):
        raise InputError(f"{cells.file} has a header but no rows. Add the measurements under it.")


def _numbers(cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """Columns × rows: the values, and which cells are not numbers."""
    height = len(cells.rows)

    def parse(start: int, stop: int, delimiter: str) -> tuple[np.ndarray, np.ndarray]:
        text = cells.text[start:stop]
        return parse_numbers(text, delimiter, lambda cell: _place(cells, start + cell))

    # The first column is nearly always names. Read apart, it does not slow the rest.
    try:
        first = parse(0, height, cells.delimiter)
    except InputError:
        first = np.full(height, np.nan), np.full(height, True)
    rest = parse(height, len(cells.text), cells.delimiter)
    values, unreadable = (np.concatenate(pair) for pair in zip(first, rest, strict=True))
    return values.reshape(-1, height), unreadable.reshape(-1, height)


def _name_column(cells: Cells, is_text: np.ndarray, has_text: np.ndarray, sheet: list[str]) -> int:
    """The first column, unless it holds row numbers or measurements and another holds names."""
    keys = [column_key(name) for name in cells.header]
    if headed := [keys.index(key) for key in ID_COLUMNS if key in keys]:
        return headed[0]
    if has_text[0] or not is_text.any():
        return 0
    candidates = [0, *np.flatnonzero(is_text).tolist()]
    for column in reversed(candidates):
        if len(match_ids(cells.column(column), sheet)) > len(cells.rows) / 2:
            return column
    return candidates[1]


def _check_names(cells: Cells, named_by: int, others: np.ndarray, sheet: list[str]) -> None:
    heading = cells.header[named_by]
    if heading in sheet or not others.any():
        raise InputError(
            f"{cells.file} needs a column of names and then columns of numbers, but its columns "
            f"are {examples(cells.header)}. Put the molecules' names in the first column."
        )


def _check_numbers(
    cells: Cells, values: np.ndarray, unreadable: np.ndarray, used: np.ndarray, names: list[str]
) -> None:
    wrong = unreadable & used[:, None]
    if wrong.any():
        row, column = np.argwhere(wrong.T)[0]
        cell = int(column * len(names) + row)
        raise not_a_number(_place(cells, cell, names[row]), cells.text[cell].as_py())
    if np.isnan(values).all(axis=1)[used].all():
        raise InputError(
            f"{cells.file} has no columns of numbers. A table of measurements has a column of "
            "names, then a column of numbers for each sample. Check that this is the right file."
        )


def _place(cells: Cells, cell: int, name: str = "") -> str:
    column, row = divmod(cell, len(cells.rows))
    named = f" ({name[:40]})" if name else ""
    return f"{cells.file}, row {cells.rows[row]}{named}, column '{cells.header[column]}'"
