"""Choosing a part of the network small enough to read."""

from collections.abc import Iterable

import networkx as nx
import pandas as pd

MOST_NODES, MOST_EDGES, MOST_MODULES = 24, 32, 24
FEW, ENOUGH_NODES = 6, 10  # with few neighbours, a view takes in theirs until it has enough


def among(edges: pd.DataFrame, nodes: Iterable[str]) -> pd.DataFrame:
    nodes = list(nodes)
    return edges[edges["source"].isin(nodes) & edges["target"].isin(nodes)]


def touching(edges: pd.DataFrame, nodes: list[str]) -> pd.DataFrame:
    """The edges at these nodes: the user's own and the marked first, then the most confident."""
    found = edges[edges["source"].isin(nodes) | edges["target"].isin(nodes)]
    order = found.assign(own=_notable(found))
    return found.loc[order.sort_values(["own", "confidence"], ascending=False).index]


def legible(edges: pd.DataFrame, nodes: list[str], opened: list[str]) -> pd.DataFrame:
    """The edges among `nodes`. In a tangle, only those that matter and that hold it together.

    Those that matter are the user's own, the marked, and all at the nodes in `opened`.
    """
    inner = touching(among(edges, nodes), nodes)
    if len(inner) <= max(MOST_EDGES, len(nodes) * MOST_EDGES / MOST_NODES):
        return inner
    kept = _notable(inner) | inner["source"].isin(opened[:1]) | inner["target"].isin(opened[:1])
    joined = nx.utils.UnionFind()
    for edge in inner.loc[kept.sort_values(ascending=False, kind="stable").index].itertuples():
        if joined[edge.source] != joined[edge.target]:
            joined.union(edge.source, edge.target)
            kept.loc[edge.Index] = True
    return inner[kept | inner["source"].isin(opened) | inner["target"].isin(opened)]


def _notable(edges: pd.DataFrame) -> pd.Series:
    return (edges["origin"] == "user") | (edges.get("mark", "") != "")


def ends(edges: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys(edges[["source", "target"]].to_numpy().ravel()))


def best_connected(edges: pd.DataFrame) -> list[str]:
    return pd.concat([edges["source"], edges["target"]]).value_counts().index.tolist()


def readable(
    edges: pd.DataFrame, wanted: list[str], most: int = MOST_NODES, least: int = 1
) -> list[str]:
    """As many of `wanted`, from its start, as can be drawn without a tangle."""
    nodes = wanted[:most]
    edges = among(edges, nodes)
    while len(nodes) > least and len(among(edges, nodes)) > MOST_EDGES:
        nodes = nodes[:-1]
    return nodes


def neighbourhood(edges: pd.DataFrame, molecule: str) -> list[str]:
    """The molecule, its neighbours, and theirs if there is room."""
    near = list(dict.fromkeys([molecule, *ends(touching(edges, [molecule]))]))[:MOST_NODES]
    if len(near) > FEW:
        return near
    wider = list(dict.fromkeys([*near, *ends(touching(edges, near))]))
    return readable(edges, wider, ENOUGH_NODES, least=len(near))


def module_links(edges: pd.DataFrame, module_of: pd.Series) -> pd.DataFrame:
    """The links that best tie the modules together, with the `count` of edges behind each."""
    pairs = pd.DataFrame({end: edges[end].map(module_of) for end in ("source", "target")}).dropna()
    counts = pairs[pairs["source"] != pairs["target"]].value_counts()
    graph = nx.Graph()
    for (one, other), count in counts.to_dict().items():
        before = graph.get_edge_data(one, other, {"weight": 0})["weight"]
        graph.add_edge(one, other, weight=before + count)
    forest = nx.maximum_spanning_tree(graph).edges(data="weight")
    return pd.DataFrame(list(forest), columns=["source", "target", "count"])
