"""Workbooks and Parquet files as tab-separated text, so that one reader serves all."""

import csv
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import csv as arrow_csv

from modeling.errors import InputError
from modeling.header import TOP_ROWS, Rows, looks_numeric
from modeling.limits import check_bytes, check_shape
from modeling.wording import examples

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def worksheets(file: Path | zipfile.Path) -> list[str]:
    """The sheets of a workbook that are not empty. Other files have none."""
    if not file.name.lower().endswith(WORKBOOKS):
        return []
    with _workbook(file.name, file.read_bytes()) as book:
        return [name for name in book.sheet_names if _sheet(book, name).height]


def workbook_text(file: str, data: bytes, sheet: str | None) -> str:
    """The named sheet, or else the only one that holds a table."""
    with _workbook(file, data) as book:
        names = [name for name in book.sheet_names if sheet in (None, name)]
        sheets = {name: _rows(file, _sheet(book, name)) for name in names}
    if not sheets:
        raise InputError(
            f"{file} has no sheet called '{sheet}'. Choose among {examples(book.sheet_names, 20)}."
        )
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(_only_table(file, sheets))
    return text.getvalue()


def parquet_text(file: str, data: bytes, top_only: bool) -> str:
    from pyarrow import parquet

    text = io.BytesIO()
    try:
        source = parquet.ParquetFile(pa.BufferReader(data))
        check_shape(file, source.metadata.num_rows, source.metadata.num_columns)
        table = source.read().slice(0, TOP_ROWS if top_only else None)
        # pandas stores the names of the rows last.
        stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(enumerate(table.column_names), key=lambda pair: pair[1] not in stored)
        table = table.select([position for position, _ in order])
        table = table.rename_columns(["" if n == "__index_level_0__" else n for _, n in order])
        arrow_csv.write_csv(table, text, arrow_csv.WriteOptions(delimiter="\t"))
    except (pa.ArrowException, OSError):
        raise InputError(
            f"{file} cannot be opened as a Parquet table of names and numbers. Export it again."
        ) from None
    check_bytes(file, text.tell())
    return text.getvalue().decode()


@contextmanager
def _workbook(file: str, data: bytes) -> Iterator[Any]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_bytes(file, sum(member.file_size for member in archive.infolist()))
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(
            f"{file} cannot be opened as a workbook. Save it again from Excel, with no password."
        ) from None


def _sheet(book: Any, name: str) -> Any:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _rows(file: str, sheet: Any) -> Rows:
    check_shape(file, sheet.total_height, sheet.total_width)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    first = (sheet.start or (0, 0))[1]  # empty rows stay, so that rows keep their numbers
    return [[_as_typed(cell) for cell in row[first:]] for row in rows]


def _as_typed(cell: object) -> str:
    """A workbook stores the id 69 as 69.0, and an error such as #DIV/0! as an object."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))


def _only_table(file: str, sheets: dict[str, Rows]) -> Rows:
    filled = [name for name, rows in sheets.items() if any(map(any, rows))]
    tables = [name for name in filled if _is_table(sheets[name])] or filled
    if len(tables) > 1:
        raise InputError(
            f"{file} has several sheets that could be the table: {examples(tables, 20)}. Choose "
            "one (on the Data page, or with `crom3top read --sheet NAME`), or save each one you "
            "need as a file of its own."
        )
    return sheets[tables[0]] if tables else []


def _is_table(rows: Rows) -> bool:
    """Notes and legends are one or two columns of words."""
    cells = [filled for row in rows if len(filled := [cell for cell in row if cell]) > 1]
    return len(cells) > 1 and any(
        len(row) > 2 or looks_numeric(row[1]) or row[0].lower().startswith("sample")
        for row in cells
    )
