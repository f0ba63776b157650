"""CSV and TSV files as people save them, read as cells of text."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from modeling.errors import InputError

File = Path | zipfile.Path
Rows = list[list[str]]

MAX_MEGABYTES = 500  # for one file, unpacked
DELIMITERS = "\t;,"  # a tie goes to the earlier: commas are also decimal marks
TOP_ROWS = 60  # the header is looked for among these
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


def column_key(name: str) -> str:
    """A column's name apart from case and punctuation: 'Sample ID' is `sample_id`."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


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
    return _split_top(file.name, read_text(file, top_only=True))[1]


def read_cells(file: File, is_header: Callable[[list[str]], bool] | None = None) -> Cells:
    """The header is the first row that `is_header` accepts, or else the first full row."""
    text = read_text(file)
    delimiter, top = _split_top(file.name, text)
    start = _find_header(file.name, top, is_header)
    header, width = top[start], _usual_width(top[start + 1 :])[0] or len(top[start])
    if len(header) == width - 1 and any(len(r) == width and r[-1] for r in top[start + 1 :]):
        header = ["", *header]  # R's write.table gives the column of row names no header
    header = header[:width] if not any(header[width:]) else header
    header = header + [""] * (width == len(header) + 1)
    columns, rows = _parse(file.name, text, delimiter, start + 1, len(header))
    return _without_blanks(Cells(file.name, delimiter, header, rows, columns))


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


def _split_top(name: str, text: str) -> tuple[str, Rows]:
    """The delimiter that gives most rows the same number of cells, and the first rows."""
    top = io.StringIO(text[: 2**22], newline=None)
    lines = list(islice(top, TOP_ROWS))
    tries = {}
    for delimiter in DELIMITERS:
        try:
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            tries[delimiter] = [[cell.strip() for cell in row] for row in rows]
        except csv.Error:  # a wide table's whole row is too long to be one cell
            continue
    if not tries:
        raise InputError(f"{name} is not a table of rows and columns. {SAVE_AS}")
    delimiter = max(tries, key=lambda d: _usual_width(tries[d])[1])
    return delimiter, tries[delimiter]


def _usual_width(rows: Rows) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(row))
    return max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))


def _find_header(name: str, top: Rows, is_header: Callable[[list[str]], bool] | None) -> int:
    filled = [1 + sum(map(bool, row[1:])) if any(row) else 0 for row in top]
    if not any(filled):
        raise InputError(f"{name} has only empty rows at the top. Start it with the header row.")
    width = _usual_width(top)[0]
    full = [i for i, row in enumerate(top) if 2 * filled[i] > max(filled) and len(row) >= width - 1]
    named = [i for i in full if is_header and is_header(top[i])]
    return next(iter(named + full), filled.index(max(filled)))


def _parse(
    name: str, text: str, delimiter: str, skip: int, width: int
) -> tuple[pa.Array, np.ndarray]:
    uneven: list[arrow_csv.InvalidRow] = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    if f'{delimiter} "' in text:  # a quote counts only at the very start of a cell
        text = re.sub(f'{delimiter} +"(?=[^{delimiter}"\r\n])', f'{delimiter}"', text)
    data = (text + "\n\n").encode()
    names = [str(position) for position in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(
            column_names=names, skip_rows_after_names=skip, block_size=len(data), use_threads=False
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
                f"{name}, row {row.number}, has {row.actual_columns} cells where the header has "
                f"{width}: '{row.text.strip()[:40]}'. Complete or delete that row, and check it "
                "for a stray separator or quotation mark."
            )
    rows = np.arange(table.num_rows + len(uneven)) + skip + 1
    cells = pa.concat_arrays([chunk for column in table.columns for chunk in column.chunks])
    return pc.utf8_trim_whitespace(cells), np.setdiff1d(rows, [row.number for row in uneven])


def _without_blanks(cells: Cells) -> Cells:
    lengths = pc.binary_length(cells.text).to_numpy()
    filled = lengths.reshape(len(cells.header), len(cells.rows)) > 0
    rows = filled.any(axis=0)
    columns = filled.any(axis=1) | np.array([bool(name) for name in cells.header])
    header = [name for name, keep in zip(cells.header, columns, strict=True) if keep]
    text = cells.text.filter(np.outer(columns, rows).ravel())
    return Cells(cells.file, cells.delimiter, header, cells.rows[rows], text)
