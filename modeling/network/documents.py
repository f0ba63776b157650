"""What GraphML and .cyjs share: edges that refer by id to nodes, which hold the names."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from modeling.delimited import File, read_text
from modeling.errors import InputError
from modeling.header import column_key
from modeling.network.attributes import RawEdges

Attributes = Mapping[str, Any]

MAX_MEGABYTES = 100  # parsed, a document takes many times its size in memory
EXPORT_AGAIN = "Export the network again, or give it as a CSV file of source and target."
NODE_NAMES = ["display_name", "name", "shared_name"]  # the STRING app's 'name' is an accession
NODE_LABELS = ["label", "symbol", "gene_symbol", "canonicalname"]
BOOKKEEPING = {"id", "suid", "selected", "name", "shared_name", "shared_interaction"}


def read_document(file: File) -> str:
    text = read_text(file)
    if len(text) > MAX_MEGABYTES * 10**6:
        raise InputError(
            f"{file.name} is over the limit of {MAX_MEGABYTES} MB for this format, unpacked. "
            "Give the network as a CSV file of source and target."
        )
    return text.lstrip()


def named_edges(
    file: str, nodes: list[Attributes], edges: list[Attributes]
) -> tuple[RawEdges, pd.Series, pd.Series]:
    """The edges' other attributes as text, and the names at their two ends."""
    names: dict[str, str] = {}
    for node in nodes:
        key, name = _text(node.get("id")), _name(node)
        if names.setdefault(key, name) != name:
            raise InputError(f"{file} has two nodes with the id '{key}'. {EXPORT_AGAIN}")
    rows = [{key: _text(value) for key, value in edge.items()} for edge in edges]
    table = pd.DataFrame(rows, index=pd.RangeIndex(1, len(rows) + 1), dtype=str).fillna("")
    ends = table.reindex(columns=["source", "target"], fill_value="").astype(str)
    for end, ids in ends.items():
        if nodes and (unknown := ~ids.isin(names) & (ids != "")).any():
            raise InputError(
                f"{file}, edge {unknown.idxmax()}: its {end} '{ids[unknown].iloc[0]}' is not "
                f"among the file's nodes. {EXPORT_AGAIN}"
            )
    others = [key for key in table if key not in ends and column_key(key) not in BOOKKEEPING]
    source, target = (ends[end].map(lambda key: names.get(key, key)) for end in ends)
    return RawEdges(file, table[others], unit="edge"), source, target


def _name(node: Attributes) -> str:
    """A label counts only where the id is a serial number: labels are often descriptions."""
    values = {column_key(key): _text(value) for key, value in node.items()}
    node_id = _text(node.get("id"))
    keys = NODE_NAMES + NODE_LABELS if re.fullmatch(r"(n?\d+:*)+", node_id[:12]) else NODE_NAMES
    return next((values[key] for key in keys if values.get(key)), node_id)


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
