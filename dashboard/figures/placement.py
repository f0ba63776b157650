"""Where to draw nodes. Each gets a cell as wide as a label, so labels cannot overlap."""

from collections.abc import Iterable

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

Positions = dict[str, tuple[float, float]]

CELL = np.array([112.0, 66.0])
LABEL_WIDTH = 100
CLEARANCE = 22  # an edge nearer than this to a node seems to touch it
TRIES = 1500


def place(
    nodes: list[str], links: Iterable[tuple[str, str]], fixed: Positions | None = None
) -> Positions:
    """Positions with short edges that keep clear of other nodes. Those in `fixed` stay put."""
    graph = nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(links)
    kept = {node: xy for node, xy in (fixed or {}).items() if node in graph}
    if kept or not nodes:
        return _add_beside(graph, kept)
    cells = _cells(len(nodes) * (1.6 if graph.number_of_edges() else 1))
    if graph.number_of_edges():
        chosen = _untangle(graph, cells, _sketch(graph, cells))
    else:
        chosen = np.arange(len(nodes))
    return {node: (x, y) for node, (x, y) in zip(nodes, cells[chosen].tolist(), strict=True)}


def _cells(count: float) -> np.ndarray:
    """At least this many cells, laid like bricks about the origin in a landscape block."""
    columns = int(np.ceil(np.sqrt(count * 0.8)))
    row, column = np.divmod(np.arange(columns * int(np.ceil(count / columns))), columns)
    cells = np.c_[column + row % 2 / 2, row] * CELL
    return cells - cells.mean(axis=0).round()


def _sketch(graph: nx.Graph, cells: np.ndarray) -> np.ndarray:
    """Each node's cell, nearest to where a force-directed layout puts it."""
    distances = dict(nx.all_pairs_shortest_path_length(graph))
    apart = 1 + max(max(row.values()) for row in distances.values())
    dist = {a: {b: distances[a].get(b, apart) for b in graph} for a in graph}
    points = np.array(list(nx.kamada_kawai_layout(graph, dist=dist).values()))
    return linear_sum_assignment(cdist(points * cells.max(axis=0), cells, "sqeuclidean"))[1]


def _untangle(graph: nx.Graph, cells: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Move nodes to other cells, or swap them, wherever that makes the drawing clearer."""
    ends = np.array(nx.convert_node_labels_to_integers(graph).edges)
    order = np.r_[chosen, np.setdiff1d(np.arange(len(cells)), chosen)]
    points, count = cells @ [1, 1j], len(chosen)
    best = _clutter(points[chosen], ends)
    for swap in np.random.default_rng(0).integers([count, len(cells)], size=(TRIES, 2)):
        order[swap] = order[swap[::-1]]
        if (clutter := _clutter(points[order[:count]], ends)) < best:
            best = clutter
        else:
            order[swap] = order[swap[::-1]]
    return order[:count]


def _clutter(points: np.ndarray, ends: np.ndarray) -> float:
    """Edge length, plus penalties for crossings and for passing over a node. Points are complex."""
    start = points[ends[:, 0], None]
    run = points[ends[:, 1], None] - start
    length = np.abs(run)
    seen = (points - start) * run.conj() / length  # edges × nodes: along the edge, and off it
    over = (seen.real > 1) & (seen.real < length - 1) & (np.abs(seen.imag) < CLEARANCE)
    straddles = seen.imag[:, ends[:, 0]] * seen.imag[:, ends[:, 1]] < -1
    return length.sum() + 400 * over.sum() + 30 * (straddles & straddles.T).sum()


def _add_beside(graph: nx.Graph, positions: Positions) -> Positions:
    """Put each node without a position in the free cell nearest to its neighbours."""
    for node in [node for node in graph if node not in positions]:
        taken = np.array(list(positions.values()))
        near = [positions[other] for other in graph[node] if other in positions]
        cells = _cells(6 * len(graph)) + taken.mean(axis=0)
        free = cells[cdist(cells / CELL, taken / CELL, "chebyshev").min(axis=1) >= 0.95]
        x, y = free[cdist(free, near or taken).sum(axis=1).argmin()].tolist()
        positions[node] = (x, y)
    return positions
