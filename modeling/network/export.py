"""A network as a file that desktop Cytoscape opens, and that reads back here."""

import io
import json
import math
from typing import Any

import networkx as nx
import pandas as pd

from modeling.errors import InputError
from modeling.network.edge_list import GUARDED
from modeling.network.edges import COLUMNS, edge_table
from modeling.network.relations import WORDS
from modeling.spreadsheet import to_csv

# Each format's file extension, and its name for people.
FORMATS = {"sif": "SIF", "graphml": "GraphML", "cyjs": "Cytoscape JSON", "csv": "CSV"}
SIF_LIMITS = (
    "SIF holds names, signs, directions and lags. It has no place for confidence, weights, "
    "which edges are your own, modules or positions."
)
RESERVED = ["id", "name", "interaction", "shared_name", "SUID", "selected"]  # by Cytoscape
ENDS = ["source", "target"]
UNWRITABLE = "[\x00-\x1f\ufffe\uffff]"

Record = dict[str, Any]


def export_network(edges: pd.DataFrame, format: str, nodes: pd.DataFrame | None = None) -> bytes:
    """`edges` may have further columns; `nodes` is indexed by the names that the edges use.

    GraphML and .cyjs hold everything, with the nodes' `x` and `y` as positions in .cyjs. CSV holds
    the edges' columns only. For SIF, see `SIF_LIMITS`.
    """
    if format not in FORMATS:
        raise InputError(f"'{format}' is not a network format. Choose from {', '.join(FORMATS)}.")
    extra = edges.drop(columns=COLUMNS, errors="ignore").reset_index(drop=True)
    edges = edge_table(edges).join(_unreserved(extra, "edge"))
    nodes = _node_table(edges, nodes)
    if format == "csv":
        return _csv(edges)
    meanings = zip(edges["sign"], edges["directed"], edges["lag"], strict=True)
    edges["interaction"] = pd.Series([WORDS[meaning] for meaning in meanings], dtype=str)
    edges["name"] = edges["source"] + " (" + edges["interaction"] + ") " + edges["target"]
    return {"sif": _sif, "graphml": _graphml, "cyjs": _cyjs}[format](edges, nodes)


def _node_table(edges: pd.DataFrame, nodes: pd.DataFrame | None) -> pd.DataFrame:
    given = pd.DataFrame() if nodes is None else _unreserved(nodes, "node")
    names = pd.Index([*given.index, *edges[ENDS].to_numpy().ravel()], dtype=str).unique()
    if len(odd := names[names.str.contains(UNWRITABLE)]):
        raise InputError(f"The name {odd[0]!r} holds a tab or a line break. Rename the molecule.")
    # As objects, whole numbers stay whole beside the gaps.
    return given.astype(object).reindex(names).assign(name=names)


def _unreserved(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    return table.rename(columns={name: f"{kind}_{name}" for name in RESERVED})


def _records(table: pd.DataFrame) -> list[Record]:
    """Without missing or infinite values, which neither JSON nor Cytoscape's columns can hold."""
    return [
        {str(k): v for k, v in row.items() if not pd.isna(v) and v not in (math.inf, -math.inf)}
        for row in table.to_dict("records")
    ]


def _csv(edges: pd.DataFrame) -> bytes:
    # A name that already looks guarded gets a second apostrophe, as reading takes one off.
    ends = {end: edges[end].str.replace(GUARDED, r"''\1", regex=True) for end in ENDS}
    return to_csv(edges.assign(**ends)).encode()


def _sif(edges: pd.DataFrame, nodes: pd.DataFrame) -> bytes:
    rows = edges["source"] + "\t" + edges["interaction"] + "\t" + edges["target"]
    alone = nodes.index.difference(edges[ENDS].to_numpy().ravel(), sort=False)
    return "".join(f"{row}\n" for row in [*rows, *alone]).encode()


def _graphml(edges: pd.DataFrame, nodes: pd.DataFrame) -> bytes:
    graph = nx.MultiDiGraph(id="CROM3TOP")
    graph.add_nodes_from((node["name"], node) for node in _records(nodes))
    graph.add_edges_from(
        (edge.pop("source"), edge.pop("target"), f"e{number}", edge)
        for number, edge in enumerate(_records(edges))
    )
    file = io.BytesIO()
    nx.write_graphml_xml(graph, file, infer_numeric_types=True)
    return file.getvalue()


def _cyjs(edges: pd.DataFrame, nodes: pd.DataFrame) -> bytes:
    ids = {name: str(number) for number, name in enumerate(nodes.index, start=1)}

    def node(data: Record) -> Record:
        placed = "x" in data and "y" in data
        position = {"position": {axis: float(data.pop(axis)) for axis in "xy"}} if placed else {}
        return {"data": {"id": ids[data["name"]], **data}, **position}

    def edge(number: int, data: Record) -> Record:
        return {"data": {"id": str(number), **data, **{end: ids[data[end]] for end in ENDS}}}

    document = {
        "format_version": "1.0",
        "generated_by": "crom3top",
        "target_cytoscapejs_version": "~2.1",
        "data": {"name": "CROM3TOP"},
        "elements": {
            "nodes": [node(data) for data in _records(nodes)],
            "edges": [edge(*pair) for pair in enumerate(_records(edges), start=len(ids) + 1)],
        },
    }
    return json.dumps(document, indent=1).encode()
