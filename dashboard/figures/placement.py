"""Where to draw nodes. Each gets a cell as wide as a label, so labels cannot overlap."""

from collections.abc import Iterable

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

Positions = dict[str, tuple[float, float]]

CELL = np.array([112.0, 72.0])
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
    alone = list(nx.isolates(graph))
    graph.remove_nodes_from(alone)
    points = np.empty((0, 2))
    if len(graph):
        cells = _cells(max(1.6 * len(graph), 1.3 * graph.number_of_edges()))
        points = cells[_untangle(graph, cells, _sketch(graph, cells))]
    points = np.r_[points, _rows_below(points, len(alone))]
    return {node: (x, y) for node, (x, y) in zip([*graph, *alone], points.tolist(), strict=True)}


def blocked(positions: Positions, links: list[tuple[str, str]]) -> list[bool]:
    """For each link, whether a straight line would pass over another node."""
    if not links:
        return []
    number = {node: at for at, node in enumerate(positions)}
    ends = np.array([(number[one], number[other]) for one, other in links])
    points = np.array(list(positions.values())) @ [1, 1j]
    return [bool(row.any()) for row in _over(*_from_edges(points, ends), clearance=13)]


def _cells(count: float) -> np.ndarray:
    """At least this many cells, laid like bricks about the origin in a landscape block."""
    columns = int(np.ceil(np.sqrt(count * 0.8)))
    row, column = np.divmod(np.arange(columns * int(np.ceil(count / columns))), columns)
    cells = np.c_[column + row % 2 / 2, row] * CELL
    return cells - cells.mean(axis=0).round()


def _rows_below(points: np.ndarray, count: int) -> np.ndarray:
    """Tidy rows for the nodes that have no edges."""
    columns = max(1, min(count, 6))
    row, column = np.divmod(np.arange(count), columns)
    middle, bottom = (points[:, 0].mean(), points[:, 1].max()) if len(points) else (0, 0)
    return np.c_[column - (columns - 1) / 2, row + 1.2] * CELL + [middle, bottom]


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
    """Edge length, plus penalties for crossings and for passing over a node."""
    seen, length = _from_edges(points, ends)
    straddles = seen.imag[:, ends[:, 0]] * seen.imag[:, ends[:, 1]] < -1
    crossings = (straddles & straddles.T).sum()
    return length.sum() + 600 * _over(seen, length, CLEARANCE).sum() + 40 * crossings


def _from_edges(points: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Edges × nodes, complex as `points` are: how far along the edge, and off it. And lengths."""
    start = points[ends[:, 0], None]
    run = points[ends[:, 1], None] - start
    length = np.abs(run).clip(1)
    return (points - start) * run.conj() / length, length


def _over(seen: np.ndarray, length: np.ndarray, clearance: float) -> np.ndarray:
    return (seen.real > 1) & (seen.real < length - 1) & (np.abs(seen.imag) < clearance)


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
