"""A table of measurements, with its samples in columns or in rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from modeling.delimited import SAVE_AS, Cells, File, as_file, suffix
from modeling.errors import InputError
from modeling.numerals import not_a_number, parse_numbers, refuse_thousands_points
from modeling.study.dialects import read_layout
from modeling.study.h5ad import read_h5ad
from modeling.study.layout import Layout, about_samples, headed_as_samples, tidy
from modeling.study.long_table import MOLECULES, is_long, pivot
from modeling.study.sample_ids import match_ids, samples_in_rows
from modeling.study.usual_names import ID_COLUMNS
from modeling.wording import examples

NUMBERED_NAMES = ("otu_id", "feature_id", "subject", "patient", "patient_id")


class NoMeasurementsError(InputError):
    """The table is all text, as one that only annotates molecules is."""


def read_table(
    path: str | File, sample_ids: Iterable[str] | None = None, *, worksheet: str | None = None
) -> pd.DataFrame:
    """Samples × molecules as floats, under the file's own names, repeats included.

    `sample_ids` decide which way round the file is, if its format does not. Without them, samples
    are its columns unless the names are headed 'sample'. In `attrs`, `notes` says what was left
    out, `described` is the sample sheet that the table carries, as rows of text, and `one_sample`
    marks one of a set of files.
    """
    file = as_file(path, worksheet)
    sheet = [] if sample_ids is None else list(sample_ids)
    table = read_h5ad(file) if suffix(file) == ".h5ad" else _read_cells(file, sheet)
    if sheet and (described := table.attrs["described"]) and described[0][1:]:
        table.attrs["notes"].append(
            f"{file.name}: what it says of its samples ({examples(described[0][1:], 6)}) is not "
            "used, as there is a sample sheet. To use it, copy it into the sheet."
        )
    return table


def _read_cells(file: File, sheet: list[str]) -> pd.DataFrame:
    layout = read_layout(file, sheet)
    _check_shape(layout.cells)
    if is_long(layout.cells.header):
        return pivot(layout.cells)
    layout = tidy(layout, sheet)
    _check_shape(layout.cells)
    return _read_wide(layout, sheet)


def _read_wide(layout: Layout, sheet: list[str]) -> pd.DataFrame:
    cells = layout.cells
    values, unreadable = _numbers(cells)
    has_text = np.asarray(unreadable.any(axis=1))
    is_text = has_text & ~np.isfinite(values).any(axis=1)
    named_by = _name_column(cells, is_text, has_text, sheet) if layout.in_rows is None else 0
    names, header = cells.column(named_by), np.array(cells.header, dtype=object)
    others = np.arange(len(header)) != named_by
    others[0] &= bool(header[0])  # R's and pandas's row numbers
    _check_names(cells, named_by, others, sheet)
    if layout.in_rows is not None:
        in_rows = layout.in_rows
    elif sheet:
        in_rows = samples_in_rows(cells.file, names, list(header[others]), sheet)
    else:
        in_rows = headed_as_samples(cells, named_by)
    if sheet and not in_rows:  # then the sheet says which columns have to be numbers
        is_text = has_text & ~pd.Index(header).isin(match_ids(header, sheet))
    labels = others & np.array(about_samples(cells.header)) & in_rows
    used = others & ~is_text & ~labels
    _check_numbers(cells, values, unreadable, used, names)
    if layout.zero_is_missing:
        values[values == 0] = np.nan
    table = pd.DataFrame(_without_copy(values, used), header[used].tolist(), names, copy=False)
    table = table.T if in_rows else table
    if labels.any():
        layout = layout.noting(f"columns that describe the samples: {examples(header[labels])}.")
    if (text := others & is_text & ~labels).any():
        layout = layout.noting(f"columns of text were left out: {examples(header[text])}.")
        if in_rows and 2 * len(set(names)) <= len(names):
            raise InputError(
                f"{cells.file} has each sample on several rows. If a row holds one molecule's "
                "value, head the three columns 'sample', 'molecule' and 'value'."
            )
    described = _describe(cells, names, others & ~used) if labels.any() else layout.described
    table.attrs = {
        "notes": [f"{cells.file}: {note}" for note in layout.notes],
        "described": [row for i, row in enumerate(described) if not i or row[0] in table.index],
        "one_sample": layout.one_sample,
    }
    return table


def _without_copy(values: np.ndarray, used: np.ndarray) -> np.ndarray:
    """`values[used]`, as a view in the usual case that only the first columns are left out."""
    first = int(used.argmax())
    return values[first:] if used[first:].all() else values[used]


def _describe(cells: Cells, samples: list[str], columns: np.ndarray) -> list[list[str]]:
    about = [[cells.header[i], *cells.column(i)] for i in np.flatnonzero(columns).tolist()]
    return [list(row) for row in zip(["sample", *samples], *about, strict=True)]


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
    if cells.delimiter == "\t":  # which Excel writes in any language
        refuse_thousands_points(
            cells.text[height:], rest[0], lambda cell: _place(cells, height + cell)
        )
    values, unreadable = (np.concatenate(pair) for pair in zip(first, rest, strict=True))
    return values.reshape(-1, height), unreadable.reshape(-1, height)


def _name_column(cells: Cells, is_text: np.ndarray, has_text: np.ndarray, sheet: list[str]) -> int:
    """The first column, unless it holds row numbers or measurements and another holds names."""
    keys = cells.keys
    if headed := [keys.index(key) for key in ID_COLUMNS if key in keys]:
        return headed[0]
    if has_text[0] or not is_text.any() or keys[0] in NUMBERED_NAMES:
        return 0
    candidates = [0, *np.flatnonzero(is_text & ~np.array(about_samples(cells.header))).tolist()]
    for column in reversed(candidates):
        if len(match_ids(cells.column(column), sheet)) > len(cells.rows) / 2:
            return column
    return next((column for column in candidates if keys[column] in MOLECULES), candidates[:2][-1])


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
        raise (InputError if used.any() else NoMeasurementsError)(
            f"{cells.file} has no columns of numbers. A table of measurements has a column of "
            "names, then a column of numbers for each sample. Check that this is the right file."
        )


def _place(cells: Cells, cell: int, name: str = "") -> str:
    column, row = divmod(cell, len(cells.rows))
    named = f" ({name[:40]})" if name else ""
    return f"{cells.file}, row {cells.rows[row]}{named}, column '{cells.header[column]}'"
