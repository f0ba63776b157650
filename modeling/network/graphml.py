"""Reading GraphML.

networkx refuses files that Cytoscape writes (undeclared keys, edges of mixed direction) and turns
undirected edges round, so the elements are read directly.
"""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pandas as pd

from modeling.delimited import File
from modeling.errors import InputError
from modeling.network.attributes import interpret
from modeling.network.documents import EXPORT_AGAIN, Attributes, named_edges, read_document


def read_graphml(file: File) -> pd.DataFrame:
    root = _parse(file)
    graphs = root.findall("{*}graph")
    if len(graphs) != 1 or root.find(".//{*}hyperedge") is not None:
        raise InputError(
            f"{file.name} must hold one GraphML graph, whose edges each join two nodes. "
            + EXPORT_AGAIN
        )
    nodes = _attributes(root, "node", root.findall(".//{*}node"))
    found = {e: graph for graph in root.iterfind(".//{*}graph") for e in graph.findall("{*}edge")}
    elements = _in_order(list(found))
    raw, source, target = named_edges(file.name, nodes, _attributes(root, "edge", elements))
    marks = [
        edge.get("directed", str(found[edge].get("edgedefault", "").lower() != "undirected"))
        for edge in elements
    ]
    marked = pd.Series(marks, index=raw.table.index, name="directed", dtype=str)
    stated = raw.column("directed")
    if stated is not None:
        marked = stated.mask(stated == "", marked)
    raw.table = raw.table.assign(**{str(marked.name): marked})
    return interpret(raw, source, target)


def _parse(file: File) -> Element:
    text = read_document(file)
    if "<!DOCTYPE" in text:  # the only place where entities can be declared
        row = text.count("\n", 0, text.index("<!DOCTYPE")) + 1
        raise InputError(
            f"{file.name}, line {row}, has a DOCTYPE, which can make a reader open other files "
            "or run out of memory. GraphML needs none: delete it, or export the network again."
        )
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"{file.name} is not complete GraphML ({error}). {EXPORT_AGAIN}") from None


def _in_order(edges: list[Element]) -> list[Element]:
    """Edges numbered e0, e1, ... are put in that order, which is that of the exported table."""
    by_id = {edge.get("id"): edge for edge in edges}
    numbered = [f"e{number}" for number in range(len(edges))]
    return [by_id[key] for key in numbered] if by_id.keys() == set(numbered) else edges


def _attributes(root: Element, kind: str, elements: list[Element]) -> list[Attributes]:
    keys = [key for key in root.findall("{*}key") if key.get("for", "all") in (kind, "all")]
    names = {key.get("id", ""): key.get("attr.name", key.get("id", "")) for key in keys}
    defaults = {
        names[key.get("id", "")]: default
        for key in keys
        if (default := key.findtext("{*}default")) is not None
    }

    def read(element: Element) -> Attributes:
        values = dict(defaults)
        for data in element.findall("{*}data"):
            key = data.get("key", "")
            values[names.get(key, key)] = data.text or ""
            if len(data) and (label := data.findtext(".//{*}NodeLabel")):  # yEd's
                values["label"] = label
        return values | {key: element.get(key) for key in ("id", "source", "target")}

    return [read(element) for element in elements]
