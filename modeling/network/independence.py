"""d-separation: which variables a directed acyclic graph makes independent."""

from collections import deque
from collections.abc import Collection

import networkx as nx


def active_path(
    graph: nx.DiGraph, start: str, end: str, given: Collection[str]
) -> list[str] | None:
    """A shortest trail along which `start` informs `end` (Shachter's Bayes ball); None if none."""
    opened = set(given).union(*(nx.ancestors(graph, node) for node in given))
    # A state is a node, and whether it was reached from one of its parents.
    came_from: dict[tuple[str, bool], tuple[str, bool] | None] = {(start, False): None}
    queue = deque(came_from)
    while queue:
        node, from_parent = state = queue.popleft()
        if node == end:
            path = [node]
            while previous := came_from[state]:
                path.append(previous[0])
                state = previous
            return path[::-1]
        onward = [] if node in given else [(child, True) for child in graph.successors(node)]
        if node in opened if from_parent else node not in given:
            onward += [(parent, False) for parent in graph.predecessors(node)]
        for step in onward:
            if step not in came_from:
                came_from[step] = state
                queue.append(step)
    return None


def markov_blanket(graph: nx.DiGraph, node: str) -> list[str]:
    """Its parents, its children, and their other parents."""
    children = set(graph.successors(node))
    parents = {parent for member in (node, *children) for parent in graph.predecessors(member)}
    return sorted((children | parents) - {node})
