"""A directed graph that grows an edge at a time and can say what leads where."""

from collections import defaultdict
from collections.abc import Iterable


class GrowingGraph:
    """Plain adjacency lists: this is the inner loop of making a large network acyclic."""

    def __init__(self) -> None:
        self.parents: dict[int, list[int]] = defaultdict(list)
        self.children: dict[int, list[int]] = defaultdict(list)

    def add(self, source: int, target: int) -> None:
        self.parents[target].append(source)
        self.children[source].append(target)

    def reaches(self, start: int, end: int) -> bool:
        """Whether a path runs from `start` to `end`. Searches from both, the narrower first."""
        front, seen, links = [start], {start}, self.children
        other_front, other_seen, other_links = [end], {end}, self.parents
        while front and other_front:
            if len(front) > len(other_front):
                front, other_front = other_front, front
                seen, other_seen = other_seen, seen
                links, other_links = other_links, links
            found = {neighbour for node in front for neighbour in links[node]} - seen
            if not found.isdisjoint(other_seen):
                return True
            seen |= found
            front = list(found)
        return False

    def parents_first(self, preferred: Iterable[int]) -> list[int]:
        """The nodes in the preferred order, with each one's ancestors moved ahead of it."""
        order: dict[int, None] = {}
        for node in preferred:
            stack = [node]
            while stack:
                waiting = [parent for parent in self.parents[stack[-1]] if parent not in order]
                if waiting:
                    stack.extend(waiting)
                else:
                    order[stack.pop()] = None
        return list(order)
