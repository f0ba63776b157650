"""A directed graph that grows an edge at a time and can say what leads where."""

from collections import defaultdict
from collections.abc import Iterable

EDGES_A_LANDMARK = 200
MOST_LANDMARKS = 256


class GrowingGraph:
    """Plain adjacency lists: this is the inner loop of making a large network acyclic.

    A few nodes are landmarks. Each node knows, a bit for each, which landmarks lie above it and
    which below. That settles most questions about paths exactly, without a search.
    """

    def __init__(self) -> None:
        self.parents: dict[int, list[int]] = defaultdict(list)
        self.children: dict[int, list[int]] = defaultdict(list)
        self._above: dict[int, int] = defaultdict(int)
        self._below: dict[int, int] = defaultdict(int)
        self._edges = 0

    def add(self, source: int, target: int) -> None:
        self.parents[target].append(source)
        self.children[source].append(target)
        self._edges += 1
        landmark, since = divmod(self._edges, EDGES_A_LANDMARK)
        _spread(self._above[source], target, self.children, self._above)
        _spread(self._below[target], source, self.parents, self._below)
        if not since and landmark <= MOST_LANDMARKS:
            _spread(1 << landmark, source, self.children, self._above)
            _spread(1 << landmark, source, self.parents, self._below)

    def reaches(self, start: int, end: int) -> bool:
        """Whether a path runs from `start` to another node, `end`."""
        if self._below[start] & self._above[end]:
            return True
        # A path would put all that is below `end` below `start`, and likewise above.
        if self._below[end] & ~self._below[start] or self._above[start] & ~self._above[end]:
            return False
        return self._search(start, end)

    def _search(self, start: int, end: int) -> bool:
        """From both ends, the narrower front first."""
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


def _spread(bits: int, start: int, links: dict[int, list[int]], known: dict[int, int]) -> None:
    stack = [start]
    while stack:
        node = stack.pop()
        if bits & ~known[node]:
            known[node] |= bits
            stack += links[node]
