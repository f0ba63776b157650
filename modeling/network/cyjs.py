"""Reading Cytoscape's JSON."""

import json
from typing import Any

import pandas as pd

from modeling.delimited import File
from modeling.errors import InputError
from modeling.network.attributes import interpret
from modeling.network.documents import EXPORT_AGAIN, Attributes, named_edges, read_document


def read_cyjs(file: File) -> pd.DataFrame:
    text = read_document(file)
    try:
        nodes, edges = _elements(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file.name}, line {error.lineno}, column {error.colno}, is not complete JSON "
            f"({error.msg}). {EXPORT_AGAIN}"
        ) from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError(
            f"{file.name} is not one Cytoscape network, which has 'nodes' and 'edges' under "
            f"'elements', each with its 'data'. {EXPORT_AGAIN}"
        ) from None
    return interpret(*named_edges(file.name, nodes, edges))


def _elements(document: Any) -> tuple[list[Attributes], list[Attributes]]:
    elements = document["elements"]
    if isinstance(elements, list):  # Cytoscape.js also allows nodes and edges in one list
        data = [{**element["data"]} for element in elements]
        edges: list[Attributes] = [item for item in data if item.keys() & {"source", "target"}]
        return [item for item in data if not item.keys() & {"source", "target"}], edges
    return (
        [{**node["data"]} for node in elements.get("nodes", [])],
        [{**edge["data"]} for edge in elements["edges"]],
    )
