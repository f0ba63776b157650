"""What a file is, going by its name and its header."""

from pathlib import Path
from typing import Literal

from modeling.containers import WORKBOOKS
from modeling.delimited import File, Worksheet, as_file, bare_name, read_text, suffix
from modeling.errors import InputError
from modeling.header import Rows, column_key, fit_header, looks_numeric, split_top
from modeling.network.databases import is_trrust
from modeling.network.edge_list import is_network_header
from modeling.network.formats import READERS
from modeling.study import geo
from modeling.study.annotation import is_annotation
from modeling.study.dialects import is_maxquant_header, is_metabolon_header
from modeling.study.layout import about_samples
from modeling.study.long_table import is_long
from modeling.study.sheet import QIIME_ROW, has_id_column

Kind = Literal["samples", "network", "layer", "annotation"]

TEXT = (".csv", ".tsv", ".txt", ".tab", ".gct", ".out", ".sf", ".counts", ".results", ".annot")
READABLE = (*TEXT, *WORKBOOKS, ".parquet", ".h5ad", *READERS)
SHEET_NAMES = {"samples", "sample_sheet", "samplesheet", "metadata", "sample_metadata"}
SHEET_COLUMNS = {"outcome", "host", "pathogen", "holdout_group"}  # `time` could head a table's too
WIDEST_SHEET = 100  # columns; a wider file that has an outcome column is a table with one
MANY_NUMBERS = 20  # columns; so is one that has this many of numbers, and little else


def file_kind(path: str | File) -> Kind:
    file = as_file(path)
    if suffix(file) not in READABLE or file.name.lower().endswith(".zip"):
        raise InputError(
            f"{file.name} is not a kind of file that can be read. "
            "Save it as 'CSV UTF-8', as tab-separated text or as an Excel workbook."
        )
    name = column_key(file.sheet if isinstance(file, Worksheet) else layer_name(file))
    if name == "network" or suffix(file) in READERS:
        return "network"
    if suffix(file) in (".h5ad", ".gct"):
        return "layer"
    if name in SHEET_NAMES:
        return "samples"
    top = read_text(file, top_only=True)
    if geo.is_series_matrix(top):
        return (
            "layer"
            if len(geo.read_series_matrix(file.name, read_text(file))[0].rows)
            else "samples"
        )
    rows = [row for row in split_top(top)[1] if any(row) and len(row) <= WIDEST_SHEET]
    if any(is_metabolon_header(row) for row in rows):  # the rows above it look like a sheet's
        return "layer"
    if any(is_maxquant_header(row) for row in rows):  # its first columns look like an annotation
        return "layer"
    if is_annotation(name, rows) and not any(map(_lists_samples_or_edges, rows)):
        return "annotation"
    for i, row in enumerate(rows):
        if is_long(row):
            return "layer"
        if row[0].startswith(QIIME_ROW) or _heads_a_sheet(row, rows[i + 1 :]):
            return "samples"
        if is_network_header(row):
            return "network"
    return "network" if is_trrust(rows) else "layer"


def layer_name(path: str | File) -> str:
    """'transcriptome' for transcriptome.csv.gz."""
    return bare_name(Path(path) if isinstance(path, str) else path).stem.strip()


def _lists_samples_or_edges(row: list[str]) -> bool:
    keys = set(map(column_key, row))
    sampled = any(key.startswith("sample") for key in keys) or bool(SHEET_COLUMNS & keys)
    return sampled or is_long(row) or is_network_header(row)


def _heads_a_sheet(row: list[str], below: Rows) -> bool:
    if len(row) > 1 and any(about_samples(row)) and not fit_header(row, below)[0] and row[0]:
        row = ["", *row]  # R's write.table gives the column of row names no header
    if SHEET_COLUMNS.intersection(map(column_key, row)):
        numbers = sum(bool(cell) and looks_numeric(cell) for cell in (below or [[]])[0])
        if numbers >= max(MANY_NUMBERS, 0.8 * len(row)):
            return False
        return has_id_column(row) or column_key(row[0]) in ("", "id")
    if is_network_header(row) and not has_id_column(row):
        return False  # R and pandas put unheaded row numbers before an edge list too
    if below and about_samples(below[0][:1])[0]:
        return False  # a row of labels, under a header of samples
    numeric = [looks_numeric(cell) for cells in below for cell in cells[1:] if cell]
    named = has_id_column(row) or not row[0]
    return named and bool(numeric) and 2 * sum(numeric) <= len(numeric)
