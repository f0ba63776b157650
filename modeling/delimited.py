"""CSV and TSV files as people save them, read as cells of text."""

import gzip
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from modeling.errors import InputError
from modeling.header import HeaderTest, Rows, find_header, split_top
from modeling.wording import count

File = Path | zipfile.Path

MAX_MEGABYTES = 500  # for one file, unpacked
SAVE_AS = "Save it as 'CSV UTF-8' and try again."


@dataclass(frozen=True)
class Cells:
    """The cells under a file's header, without stray spaces, empty rows or empty columns."""

    file: str
    delimiter: str
    header: list[str]
    rows: np.ndarray  # each row's number, as a spreadsheet shows it
    text: pa.Array  # column after column

    def column(self, position: int) -> list[str]:
        return self.text.slice(position * len(self.rows), len(self.rows)).to_pylist()

    def frame(self) -> pd.DataFrame:
        """The cells as text, indexed by row number."""
        cells = self.text.to_numpy(zero_copy_only=False).reshape(len(self.header), len(self.rows))
        return pd.DataFrame(cells.T, index=self.rows, columns=self.header, dtype=str)


def as_file(path: str | File) -> File:
    return Path(path) if isinstance(path, str) else path


def read_text(file: File, *, top_only: bool = False) -> str:
    """The text of a UTF-8 file, which may be gzipped."""
    data = _read_bytes(file, top_only)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file.name} is not UTF-8 text (see row {row}). {SAVE_AS}") from None
    if "\0" in text:
        raise InputError(f"{file.name} is not UTF-8 text. {SAVE_AS}")
    if not text or text.isspace():
        raise InputError(f"{file.name} is empty. Check that it was saved, and add it again.")
    return text


def top_rows(file: File) -> Rows:
    """The first rows of a file, without reading the rest."""
    return split_top(read_text(file, top_only=True))[1]


def read_cells(file: File, is_header: HeaderTest | None = None) -> Cells:
    """Titles above the header are passed over; `is_header` helps to tell which row it is."""
    text = read_text(file)
    delimiter, top = split_top(text)
    if not any(cell.strip(",;") for row in top for cell in row):
        raise InputError(f"{file.name} has no header at the top. Start it with the column names.")
    start, header = find_header(top, is_header)
    columns, rows = _parse(file.name, text, delimiter, start + 1, len(header))
    cells = _without_blanks(Cells(file.name, delimiter, header, rows, columns))
    if '"' in text:
        _check_quotes(cells)
    return cells


def _read_bytes(file: File, top_only: bool) -> bytes:
    limit = MAX_MEGABYTES * 10**6
    too_large = InputError(
        f"{file.name} is over the limit of {MAX_MEGABYTES} MB a file, unpacked. "
        "Leave out molecules that were barely detected, or round the values."
    )
    try:
        if isinstance(file, Path) and file.stat().st_size > limit:
            raise too_large
        with file.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if file.name.lower().endswith(".gz") else raw
            data = stream.read(2**18) + stream.readline(limit) if top_only else stream.read(limit)
            if not top_only and stream.read(1):
                raise too_large
    except FileNotFoundError:
        raise InputError(f"There is no file at {file}. Check the path.") from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"{file.name} cannot be opened ({error}). {SAVE_AS}") from None
    return data


def _parse(
    name: str, text: str, delimiter: str, skip: int, width: int
) -> tuple[pa.Array, np.ndarray]:
    uneven: list[arrow_csv.InvalidRow] = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    if f'{delimiter} "' in text:  # a quote counts only at the very start of a cell
        text = re.sub(f'{delimiter} +"(?=[^{delimiter}"\r\n])', f'{delimiter}"', text)
    data = (text if text.endswith("\n") else text + "\n").encode()
    names = [str(position) for position in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(
            column_names=names,
            skip_rows_after_names=skip,
            block_size=len(data) + 1,
            use_threads=False,
        ),
        arrow_csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    for row in uneven:
        if row.text.strip(f' \t\r\n"{delimiter}') and not row.text.startswith("#"):
            raise InputError(
                f"{name}, row {row.number}, has {count(row.actual_columns, 'cell')} where the "
                f"header has {width}: '{row.text.strip()[:40]}'. Complete or delete that row, "
                "and check it for a stray separator or quotation mark."
            )
    rows = np.arange(table.num_rows + len(uneven)) + skip + 1
    cells = pa.concat_arrays([chunk for column in table.columns for chunk in column.chunks])
    return pc.utf8_trim_whitespace(cells), np.setdiff1d(rows, [row.number for row in uneven])


def _check_quotes(cells: Cells) -> None:
    """A quotation mark left open swallows the rows below it into one cell."""
    for position in np.flatnonzero(pc.match_substring_regex(cells.text, "[\r\n]")):
        lines = cells.text[position].as_py().splitlines()[1:]
        if any(line.count(cells.delimiter) == len(cells.header) - 1 for line in lines):
            row = cells.rows[position % len(cells.rows)]
            raise InputError(
                f"{cells.file}, row {row}, has a quotation mark that is not closed. Remove it."
            )


def _without_blanks(cells: Cells) -> Cells:
    lengths = pc.binary_length(cells.text).to_numpy()
    filled = lengths.reshape(len(cells.header), len(cells.rows)) > 0
    rows = filled.any(axis=0)
    columns = filled.any(axis=1) | np.array([bool(name) for name in cells.header])
    header = [name for name, keep in zip(cells.header, columns, strict=True) if keep]
    keep_all = rows.all() and columns.all()  # the usual case, which needs no copy
    text = cells.text if keep_all else cells.text.filter(np.outer(columns, rows).ravel())
    return Cells(cells.file, cells.delimiter, header, cells.rows[rows], text)
