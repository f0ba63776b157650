"""Tables as people save them, read as cells of text."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from modeling.containers import WORKBOOKS, parquet_text, workbook_text
from modeling.errors import InputError
from modeling.header import HeaderTest, Rows, column_key, find_header, heads_names, split_top
from modeling.limits import MAX_MEGABYTES, check_bytes, check_shape
from modeling.wording import count


@dataclass(frozen=True)
class Worksheet:
    """One sheet of a workbook, which can be read wherever a file can."""

    book: Path | zipfile.Path
    sheet: str

    @property
    def name(self) -> str:
        return self.book.name


Entry = Path | zipfile.Path  # a file or a folder, on disk or in a zip
File = Entry | Worksheet

SAVE_AS = "Save it as 'CSV UTF-8' and try again."


@dataclass(frozen=True)
class Cells:
    """The cells under a file's header, without stray spaces, empty rows or empty columns."""

    file: str
    delimiter: str
    header: list[str]
    rows: np.ndarray  # each row's number, as a spreadsheet shows it
    text: pa.Array  # column after column
    above: Rows = field(default_factory=list)  # the rows passed over above the header

    @classmethod
    def of(cls, file: str, rows: Rows) -> "Cells":
        """From rows of text, the header first."""
        text = pa.array([c for column in zip(*rows[1:], strict=True) for c in column], pa.string())
        return cls(file, "\t", rows[0], np.arange(2, len(rows) + 1), text)

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.header]

    def column(self, position: int) -> list[str]:
        return self._column(position).to_pylist()

    def series(self, position: int) -> pd.Series:
        """One column as text, indexed by row number."""
        return pd.Series(self.column(position), self.rows, str, self.header[position])

    def with_columns(self, positions: Iterable[int]) -> "Cells":
        kept = list(positions)
        text = pa.concat_arrays([self._column(position) for position in kept])
        return replace(self, header=[self.header[position] for position in kept], text=text)

    def without_rows(self, dropped: Sequence[bool]) -> "Cells":
        kept = ~np.array(dropped, dtype=bool)
        text = self.text.filter(np.tile(kept, len(self.header)))
        return replace(self, rows=self.rows[kept], text=text)

    def with_header_as_row(self, above: int = 0) -> "Cells":
        """For a file that turns out to have no header. So many rows `above` it are data too."""
        first = len(self.above) - above
        top = zip(*self.above[first:], self.header, strict=True)
        parts = [[pa.array(cells, pa.string()), self._column(i)] for i, cells in enumerate(top)]
        text = pa.concat_arrays([part for pair in parts for part in pair])
        rows = np.append(np.arange(first, len(self.above) + 1) + 1, self.rows)
        return replace(self, rows=rows, text=text, above=self.above[:first])

    def _column(self, position: int) -> pa.Array:
        return self.text.slice(position * len(self.rows), len(self.rows))

    def frame(self) -> pd.DataFrame:
        """The cells as text, indexed by row number."""
        cells = self.text.to_numpy(zero_copy_only=False).reshape(len(self.header), len(self.rows))
        return pd.DataFrame(cells.T, index=self.rows, columns=self.header, dtype=str)


def as_file(path: str | File, worksheet: str | None = None) -> File:
    """A zip of one file stands for that file, and a workbook for its `worksheet`, if given."""
    if isinstance(path, Worksheet):
        return path if worksheet is None else Worksheet(path.book, worksheet)
    file = _unzipped(Path(path) if isinstance(path, str) else path)
    if worksheet is None:
        return file
    if suffix(file) not in WORKBOOKS:
        raise InputError(f"{file.name} is not a workbook, so it has no sheet '{worksheet}'.")
    return Worksheet(file, worksheet)


def _unzipped(file: Entry) -> Entry:
    if not file.name.lower().endswith(".zip"):
        return file
    try:
        archive = zipfile.ZipFile(file if isinstance(file, Path) else io.BytesIO(read_bytes(file)))
    except (zipfile.BadZipFile, OSError):
        return file
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.", name)]
    return zipfile.Path(archive, names[0]) if len(names) == 1 else file


def bare_name(file: File) -> PurePath:
    """'counts.csv' for counts.csv.gz."""
    name = PurePath(file.name)
    return name.with_suffix("") if name.suffix.lower() in (".gz", ".zip") else name


def suffix(file: File) -> str:
    return bare_name(file).suffix.lower()


def read_text(file: File, *, top_only: bool = False) -> str:
    """The text of a UTF-8 file, which may be gzipped, or of a workbook or a Parquet file."""
    if suffix(file) in WORKBOOKS:
        sheet = file.sheet if isinstance(file, Worksheet) else None
        text = workbook_text(file.name, read_bytes(file), sheet)
    elif suffix(file) == ".parquet":
        text = parquet_text(file.name, read_bytes(file), top_only)
    else:
        text = _decode(file.name, read_bytes(file, top_only))
    if not text or text.isspace():
        raise InputError(f"{file.name} is empty. Check that it was saved, and add it again.")
    return normalize("NFC", text)  # macOS may write é as two characters


def top_rows(file: File) -> Rows:
    """The first rows of a file, without reading the rest."""
    return split_top(read_text(file, top_only=True))[1]


def read_cells(
    file: File, is_header: HeaderTest | None = None, *, worksheet: str | None = None
) -> Cells:
    """Titles above the header are passed over; `is_header` helps to tell which row it is."""
    file = as_file(file, worksheet)
    return text_cells(file.name, read_text(file), is_header)


def text_cells(file: str, text: str, is_header: HeaderTest | None = None) -> Cells:
    delimiter, top = split_top(text)
    if not any(cell.strip(",;") for row in top for cell in row):
        raise InputError(f"{file} has no header at the top. Start it with the column names.")
    start, header = find_header(top, is_header)
    check_shape(file, text.count("\n"), len(header))
    columns, rows = _parse(file, text, delimiter, start + 1, len(header))
    cells = _without_blanks(Cells(file, delimiter, header, rows, columns, top[:start]))
    pa.default_memory_pool().release_unused()
    if '"' in text:
        _check_quotes(cells)
    if is_header is None:
        _check_shift(cells)
    return cells


def read_bytes(file: File, top_only: bool = False) -> bytes:
    file = file.book if isinstance(file, Worksheet) else file
    limit = MAX_MEGABYTES * 10**6
    try:
        if isinstance(file, Path):
            check_bytes(file.name, file.stat().st_size)
        with file.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if file.name.lower().endswith(".gz") else raw
            data = stream.read(2**18) + stream.readline(limit) if top_only else stream.read(limit)
            check_bytes(file.name, len(data) + len(stream.read(1)))
    except FileNotFoundError:
        raise InputError(f"There is no file at {file}. Check the path.") from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"{file.name} cannot be opened ({error}). {SAVE_AS}") from None
    return data


def _decode(file: str, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file} is not UTF-8 text (see row {row}). {SAVE_AS}") from None
    if "\0" in text:
        raise InputError(f"{file} is not UTF-8 text. {SAVE_AS}")
    return text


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
    chunks = [chunk for column in table.columns for chunk in column.chunks]
    del table, data
    for position, chunk in enumerate(chunks):  # in place, so the cells are never held three times
        chunks[position] = pc.utf8_trim_whitespace(chunk)
    pa.default_memory_pool().release_unused()
    return pa.concat_arrays(chunks), np.setdiff1d(rows, [row.number for row in uneven])


def _check_quotes(cells: Cells) -> None:
    """A quotation mark left open swallows the rows below it into one cell."""
    for position in np.flatnonzero(pc.match_substring_regex(cells.text, "[\r\n]")):
        lines = cells.text[position].as_py().splitlines()[1:]
        if any(line.count(cells.delimiter) == len(cells.header) - 1 for line in lines):
            row = cells.rows[position % len(cells.rows)]
            raise InputError(
                f"{cells.file}, row {row}, has a quotation mark that is not closed. Remove it."
            )


def _check_shift(cells: Cells) -> None:
    """Excel shows the header of R's write.table one column too far left, and saves it so."""
    *named, last = cells.header or [""]
    if last or len(named) < 2 or not all(named) or heads_names(named[0]):
        return
    if all(values := cells.column(len(named))) and values:
        raise InputError(
            f"{cells.file} has no name over its last column, so its header may be one column too "
            f"far left. If '{named[0]}' belongs over the second column, insert an empty cell "
            "before it. If not, name the last column or delete it."
        )


def _without_blanks(cells: Cells) -> Cells:
    lengths = pc.binary_length(cells.text).to_numpy()
    filled = lengths.reshape(len(cells.header), len(cells.rows)) > 0
    rows = filled.any(axis=0)
    columns = filled.any(axis=1) | np.array([bool(name) for name in cells.header])
    header = [name for name, keep in zip(cells.header, columns, strict=True) if keep]
    keep_all = rows.all() and columns.all()  # the usual case, which needs no copy
    text = cells.text if keep_all else cells.text.filter(np.outer(columns, rows).ravel())
    return replace(cells, header=header, rows=cells.rows[rows], text=text)
