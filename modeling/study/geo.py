"""GEO's series matrix: lines about the samples, then a table of values."""

import csv
import io
import re
from dataclasses import replace

from modeling.delimited import Cells, text_cells
from modeling.errors import InputError
from modeling.header import Rows, split_top

BEGIN, END = "!series_matrix_table_begin", "!series_matrix_table_end"
KEPT = {"title": "title", "source_name_ch1": "source name", "organism_ch1": "organism"}
NO_VALUES = (
    "{} describes the samples but holds no values: GEO keeps this series' counts in a "
    "supplementary file. Download it from the series' page and add it beside this one. Its "
    "columns must be headed by the samples' GSM ids."
)


def is_series_matrix(text: str) -> bool:
    return bool(re.search(r'^[ "]*!S(eries|ample)_', text[: 2**16], re.MULTILINE))


def read_series_matrix(file: str, text: str) -> tuple[Cells, Rows]:
    """The table, and the samples' description with its header first."""
    head, _, rest = re.sub(r"\r\n?", "\n", text).partition(BEGIN)
    table, end, _ = rest.partition("\n")[2].rpartition(END)
    if not end:
        raise InputError(f"{file} is cut short: it has no line '{END}'. Download it again.")
    table = table[: table.rfind("\n") + 1]
    cells = text_cells(file, table, lambda row: row[0].upper() == "ID_REF")
    lines = csv.reader(io.StringIO(head), delimiter=split_top(table)[0])
    described = _describe(cells.header[1:], [[cell.strip() for cell in row] for row in lines])
    return replace(cells, rows=cells.rows + head.count("\n") + 1), described


def _describe(ids: list[str], lines: Rows) -> Rows:
    """Characteristics go by their own keys: one line can hold different ones for each sample."""
    columns: dict[str, dict[int, str]] = {}
    for line in filter(None, lines):
        field = line[0].removeprefix("!Sample_")
        for sample, cell in enumerate(line[1:]):
            if field in KEPT:
                key, value = KEPT[field], cell
            elif field.startswith("characteristics_") and cell:
                key, value = cell.split(":", 1) if ":" in cell else ("characteristics", cell)
                key = key.strip() + ("" if field.endswith("ch1") else f" ({field[-3:]})")
            else:
                continue
            column = columns.setdefault(key, {})
            column[sample] = "; ".join(filter(None, [column.get(sample), value.strip()]))
    rows = [[name, *(c.get(i, "") for c in columns.values())] for i, name in enumerate(ids)]
    return [["sample", *columns], *rows]
