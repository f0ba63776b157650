"""The layouts to choose from. In each, no two labels overlap."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from dashboard.figures.placement import CELL, Positions, place

LAYOUTS = {"compact": "Compact", "layers": "Causes above effects", "circle": "Circle"}
WIDEST_ROW = 8


def arrange(layout: str, nodes: list[str], links: Sequence[tuple[str, str]]) -> Positions:
    graph = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((one, other) for one, other in links if one != other)
    if layout == "layers":
        return _layers(graph)
    if layout == "circle" and len(nodes) > 2:
        return _circle(graph)
    return place(nodes, graph.edges)


def rows(groups: Sequence[Sequence[str]], widest: int = WIDEST_ROW) -> Positions:
    """Each group in a centred row, or in several if it is long."""
    lines = [group[at : at + widest] for group in groups for at in range(0, len(group), widest)]
    return {
        node: (float((at - (len(line) - 1) / 2) * CELL[0]), float(row * CELL[1]))
        for row, line in enumerate(lines)
        for at, node in enumerate(line)
    }


def _layers(graph: nx.DiGraph) -> Positions:
    """Each node below its parents, and near them. Nodes on a loop share a layer."""
    merged, layers = nx.condensation(graph), []
    across: dict[str, float] = {}
    for generation in nx.topological_generations(merged):
        nodes = sorted(node for part in generation for node in merged.nodes[part]["members"])
        nodes.sort(key=lambda node: np.mean([across.get(p, 0) for p in graph.pred[node]] or [0]))
        across |= {node: at - (len(nodes) - 1) / 2 for at, node in enumerate(nodes)}
        layers.append(nodes)
    return rows(layers)


def _circle(graph: nx.DiGraph) -> Positions:
    """Neighbours side by side, around a hub if one is joined to most of the rest."""
    joined = graph.to_undirected()
    hub = max(joined, key=joined.degree)
    middle = {hub: (0.0, 0.0)} if len(joined) > 5 and 2 * joined.degree(hub) > len(joined) else {}
    joined.remove_nodes_from(middle)
    order = list(nx.dfs_preorder_nodes(joined))
    # Equal steps of one cell across or down, which is what keeps labels apart.
    turn = np.linspace(0, 2 * np.pi, 721)
    ring = np.c_[np.sin(turn), -np.cos(turn)]
    gone = np.r_[0, np.abs(np.diff(ring, axis=0)).max(axis=1).cumsum()]
    points = ring[np.searchsorted(gone, np.arange(len(order)) * gone[-1] / len(order))]
    nearest = np.abs(points - np.roll(points, 1, axis=0)).max(axis=1).min()
    points = points * max(1 / nearest, 1.5) * CELL
    return middle | {node: (x, y) for node, (x, y) in zip(order, points.tolist(), strict=True)}
