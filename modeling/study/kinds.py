"""What a file is, going by its name and its header."""

from pathlib import PurePath
from typing import Literal

from modeling.delimited import File, as_file, column_key, top_rows
from modeling.errors import InputError
from modeling.network.formats import is_network_header
from modeling.study.sheet import STANDARD_COLUMNS, has_id_column

Kind = Literal["samples", "network", "layer"]

READABLE = (".csv", ".tsv", ".txt", ".tab", ".sif")
SHEET_NAMES = {"samples", "sample_sheet", "samplesheet", "metadata", "sample_metadata"}
WIDEST_SHEET = 100  # columns; a wider file that has an outcome column is a table with one


def file_kind(path: str | File) -> Kind:
    file = as_file(path)
    if suffix(file) not in READABLE:
        raise InputError(
            f"{file.name} is not a kind of file that can be read. "
            "Save it as 'CSV UTF-8' or as tab-separated text."
        )
    name = column_key(layer_name(file))
    if name == "network" or suffix(file) == ".sif":
        return "network"
    if name in SHEET_NAMES:
        return "samples"
    rows = [row for row in top_rows(file) if len(row) <= WIDEST_SHEET]
    if any(map(_is_sheet_header, rows)):
        return "samples"
    return "network" if any(map(is_network_header, rows)) else "layer"


def layer_name(path: str | File) -> str:
    """'transcriptome' for transcriptome.csv.gz."""
    return _unzipped(as_file(path)).stem.strip()


def suffix(file: File) -> str:
    return _unzipped(file).suffix.lower()


def _unzipped(file: File) -> PurePath:
    name = PurePath(file.name)
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name


def _is_sheet_header(row: list[str]) -> bool:
    standard = any(column_key(name) in STANDARD_COLUMNS for name in row)
    return standard and (has_id_column(row) or column_key(row[0]) in ("", "id"))
