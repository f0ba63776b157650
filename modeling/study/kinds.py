"""What a file is, going by its name and its header."""

from pathlib import PurePath
from typing import Literal

from modeling.delimited import File, as_file, top_rows
from modeling.errors import InputError
from modeling.header import Rows, column_key, looks_numeric
from modeling.network.databases import is_trrust
from modeling.network.edge_list import is_network_header
from modeling.network.formats import READERS
from modeling.study.sheet import has_id_column

Kind = Literal["samples", "network", "layer"]

READABLE = (".csv", ".tsv", ".txt", ".tab", *READERS)
SHEET_NAMES = {"samples", "sample_sheet", "samplesheet", "metadata", "sample_metadata"}
SHEET_COLUMNS = {"outcome", "host", "pathogen", "holdout_group"}  # `time` could head a table's too
WIDEST_SHEET = 100  # columns; a wider file that has an outcome column is a table with one


def file_kind(path: str | File) -> Kind:
    file = as_file(path)
    if suffix(file) not in READABLE:
        raise InputError(
            f"{file.name} is not a kind of file that can be read. "
            "Save it as 'CSV UTF-8' or as tab-separated text."
        )
    name = column_key(layer_name(file))
    if name == "network" or suffix(file) in READERS:
        return "network"
    if name in SHEET_NAMES:
        return "samples"
    rows = [row for row in top_rows(file) if any(row) and len(row) <= WIDEST_SHEET]
    for i, row in enumerate(rows):
        if _heads_a_sheet(row, rows[i + 1 :]):
            return "samples"
        if is_network_header(row):
            return "network"
    return "network" if is_trrust(rows) else "layer"


def layer_name(path: str | File) -> str:
    """'transcriptome' for transcriptome.csv.gz."""
    return _unzipped(as_file(path)).stem.strip()


def suffix(file: File) -> str:
    return _unzipped(file).suffix.lower()


def _unzipped(file: File) -> PurePath:
    name = PurePath(file.name)
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name


def _heads_a_sheet(row: list[str], below: Rows) -> bool:
    if SHEET_COLUMNS.intersection(map(column_key, row)):
        return has_id_column(row) or column_key(row[0]) in ("", "id")
    if is_network_header(row) and not has_id_column(row):
        return False  # R and pandas put unheaded row numbers before an edge list too
    numeric = [looks_numeric(cell) for cells in below for cell in cells[1:] if cell]
    named = has_id_column(row) or not row[0]
    return named and bool(numeric) and 2 * sum(numeric) <= len(numeric)
