"""CSV and TSV files with one row an edge."""

from dataclasses import replace

import pandas as pd

from modeling.delimited import File, read_cells, top_rows
from modeling.errors import InputError
from modeling.header import column_key
from modeling.network.attributes import RawEdges, interpret
from modeling.network.databases import TRRUST_HEADER, implied_by_database, is_trrust, is_trrust_row
from modeling.numerals import BLANKS
from modeling.wording import examples

# The names that the two ends go by, and whether those names imply a direction.
END_COLUMNS = {
    ("source_genesymbol", "target_genesymbol"): True,  # OmniPath's 'source' is an accession
    ("regulator", "target"): True,  # beside these, a column 'source' names a database
    ("tf", "target"): True,
    ("source", "target"): True,
    ("from", "to"): True,
    ("preferredname_a", "preferredname_b"): False,
    ("node1", "node2"): False,
    ("gene1", "gene2"): False,
    ("protein1", "protein2"): False,
}
# A name that starts like a formula is exported behind an apostrophe, which is taken off again.
GUARDED = r"^'('*[=+@-])"


def read_edge_list(file: File) -> pd.DataFrame:
    raw = _raw_edges(file)
    ends = _end_columns(list(raw.table))
    if ends is None:
        raise InputError(
            f"{raw.file} needs a header row with the columns 'source' and 'target'. "
            f"Its first row has {examples(raw.table)}."
        )
    source, target = (_names(raw, end) for end in ends)
    again = (source.str.lower() == str(source.name).lower()) & (
        target.str.lower() == str(target.name).lower()
    )
    if again.any():
        raise InputError(f"{raw.file}, row {again.idxmax()}, repeats the header. Delete it.")
    return interpret(raw, source, target, directed=END_COLUMNS[ends], **implied_by_database(raw))


def is_network_header(row: list[str]) -> bool:
    return _end_columns(row) is not None


def _end_columns(header: list[str]) -> tuple[str, str] | None:
    keys = {column_key(name) for name in header}
    return next((ends for ends in END_COLUMNS if keys.issuperset(ends)), None)


def _raw_edges(file: File) -> RawEdges:
    top = top_rows(file)
    headless = is_trrust(top) and not any(map(is_network_header, top))
    cells = read_cells(file, is_trrust_row if headless else is_network_header)
    if headless and len(cells.header) == len(TRRUST_HEADER):
        cells = replace(cells.with_header_as_row(), header=list(TRRUST_HEADER))
    return RawEdges(cells.file, cells.frame(), delimiter=cells.delimiter)


def _names(raw: RawEdges, end: str) -> pd.Series:
    names = raw.column(end)
    assert names is not None
    if end.endswith("_genesymbol") and (ids := raw.column(end.partition("_")[0])) is not None:
        names = names.mask(names.str.lower().isin(BLANKS), ids)
    return names.str.replace(GUARDED, r"\1", regex=True)
