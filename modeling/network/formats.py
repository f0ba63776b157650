"""Network files: CSV and TSV edge lists, and Cytoscape's SIF."""

from collections.abc import Mapping

import pandas as pd

from modeling.delimited import Cells, File, as_file, read_cells, read_text
from modeling.errors import InputError
from modeling.header import column_key
from modeling.network.edges import COLUMNS, edge_table
from modeling.numerals import BLANKS, number_column
from modeling.wording import examples

# The names that the two ends go by, and whether those names imply a direction.
END_COLUMNS = {
    ("regulator", "target"): True,  # beside these, a column 'source' names a database
    ("tf", "target"): True,
    ("source", "target"): True,
    ("from", "to"): True,
    ("node1", "node2"): False,
    ("gene1", "gene2"): False,
    ("protein1", "protein2"): False,
}
SIGNS = {
    **dict.fromkeys(["1", "+1", "+", "activates", "activation", "stimulation", "positive"], 1),
    **dict.fromkeys(["-1", "-", "inhibits", "inhibition", "represses", "repression"], -1),
    "negative": -1,
    **dict.fromkeys(["0", "unknown", "?"], 0),
}
YES_NO = {
    **dict.fromkeys(["true", "yes", "1", "t", "y"], True),
    **dict.fromkeys(["false", "no", "0", "f", "n"], False),
}
CHOICES: dict[str, tuple[Mapping[str, object], str]] = {
    "sign": (SIGNS, "1 for activates, -1 for inhibits"),
    "directed": (YES_NO, "true or false"),
    "lag": ({"0": 0, "1": 1}, "0 for the same visit, 1 for the next"),
}
UNDIRECTED_SIF = {"pp", "interacts", "interacts with", "interacts-with", "binds", "in-complex-with"}


def read_network(path: str | File) -> pd.DataFrame:
    """A network file as an edge table. `attrs["notes"]` says what was passed over."""
    file = as_file(path)
    if file.name.lower().removesuffix(".gz").endswith(".sif"):
        return _read_sif(file)
    return _read_edge_list(read_cells(file, is_network_header))


def is_network_header(row: list[str]) -> bool:
    return _end_columns(row) is not None


def _end_columns(header: list[str]) -> tuple[str, str] | None:
    keys = {column_key(name) for name in header}
    return next((ends for ends in END_COLUMNS if keys.issuperset(ends)), None)


def _read_edge_list(cells: Cells) -> pd.DataFrame:
    ends = _end_columns(cells.header)
    if ends is None:
        raise InputError(
            f"{cells.file} needs a header row with the columns 'source' and 'target'. "
            f"Its first row has {examples(cells.header)}."
        )
    names = {key: key for key in COLUMNS[2:]} | {"is_directed": "directed"}
    names |= dict(zip(ends, COLUMNS, strict=False))
    used = [names.get(column_key(name)) for name in cells.header]
    table = cells.frame().set_axis(used, axis=1).loc[:, [name is not None for name in used]]
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise InputError(f"{cells.file} has two columns called '{twice}'. Delete or rename one.")
    edges = edge_table(_interpret(table, cells, directed=END_COLUMNS[ends]))
    unused = [name for name, use in zip(cells.header, used, strict=True) if name and not use]
    if unused:
        edges.attrs["notes"] = [f"{cells.file}: columns not used: {examples(unused)}."]
    return edges


def _interpret(table: pd.DataFrame, cells: Cells, directed: bool) -> pd.DataFrame:
    for end in ("source", "target"):
        if (blank := table[end] == "").any():
            raise InputError(
                f"{cells.file}, row {blank.idxmax()}, has no {end}. Fill it in or delete the row."
            )
    if (again := table["target"].str.lower() == "target").any():
        raise InputError(f"{cells.file}, row {again.idxmax()}, repeats the header. Delete it.")
    for name in table.columns.intersection(list(CHOICES)):
        table[name] = _choose(table[name], cells.file, *CHOICES[name])
    if "directed" not in table:
        table["directed"] = directed
    if "origin" in table:
        table["origin"] = table["origin"].where(table["origin"].isin(["user", "bundled"]))
    if "confidence" in table:
        table["confidence"] = _confidence(table["confidence"], cells)
    return table


def _choose(column: pd.Series, file: str, meanings: Mapping[str, object], hint: str) -> pd.Series:
    words = column.str.lower().str.replace("−", "-").str.replace(r"[.,]0+$", "", regex=True)
    unknown = ~words.isin([*meanings, *BLANKS])
    if unknown.any():
        row = unknown.idxmax()
        raise InputError(
            f"{file}, row {row}, column '{column.name}': '{column[row]}' is not understood. "
            f"Write {hint}, or leave the cell empty."
        )
    return words.map(meanings)


def _confidence(column: pd.Series, cells: Cells) -> pd.Series:
    confidence = number_column(column, cells.file, cells.delimiter)
    outside = (confidence < 0) | (confidence > 1)
    if outside.any():
        row = outside.idxmax()
        raise InputError(
            f"{cells.file}, row {row}, column 'confidence': {column[row]} is not between 0 and 1. "
            "Divide the column by its largest possible value (1000 for STRING scores)."
        )
    return confidence


def _read_sif(file: File) -> pd.DataFrame:
    """Rows of `source relation target...`. If the file has tabs, names may hold spaces."""
    text = read_text(file)
    separator = "\t" if "\t" in text else None
    edges = []
    for row, line in enumerate(text.splitlines(), start=1):
        words = [word.strip() for word in line.split(separator) if word.strip()]
        if len(words) < 2 or words[0].startswith("#"):  # a lone name is a node with no edges
            continue
        source, relation, *targets = words
        if not targets:
            raise InputError(
                f"{file.name}, row {row}: '{line.strip()[:40]}' is not an edge. "
                "Write source, relation and target, such as 'STAT1 activates IRF1'."
            )
        relation = relation.lower()
        kind = {"sign": SIGNS.get(relation), "directed": relation not in UNDIRECTED_SIF}
        edges += [{"source": source, "target": target, **kind} for target in targets]
    if not edges:
        raise InputError(
            f"{file.name} has no edges. Write one a row, such as 'STAT1 activates IRF1'."
        )
    return edge_table(edges)
