"""Why two variables do or do not bear on each other: the open path, and the Markov blanket."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import networkx as nx

from dashboard.figures.network import NODE_COLOUR, link, node
from dashboard.figures.network_views import Drawing
from dashboard.figures.placement import place
from dashboard.figures.shifts import UNMOVED
from dashboard.figures.style import INK

MOST_OF_BLANKET = 12
ASKED, GIVEN, BLANKET, PASSED = INK, "#aab4c0", NODE_COLOUR, UNMOVED
KEYS = {"Asked about": ASKED, "Given": GIVEN, "In the blanket": BLANKET, "On the path": PASSED}


def dependence_drawing(
    graph: nx.DiGraph,
    asked: Sequence[str],
    given: Sequence[str],
    path: Sequence[str],
    blanket: Sequence[str],
    label: Callable[[str], str],
) -> Drawing:
    """`blanket` is of the first of `asked`. Its parents and children are drawn before the rest."""
    centre = asked[0]
    nearest = sorted(blanket, key=lambda n: (n not in graph.pred[centre], n not in graph[centre]))
    shown = nearest[:MOST_OF_BLANKET]
    colours = dict.fromkeys(path, PASSED) | dict.fromkeys(shown, BLANKET)
    colours |= dict.fromkeys(given, GIVEN) | dict.fromkeys(asked, ASKED)
    steps = {frozenset(step) for step in pairwise(path)}
    children = colours.keys() & set(graph[centre])
    edges = [
        (source, target)
        for source, target in graph.subgraph(colours).edges
        if {source, target} in steps
        or {source, target} & set(asked)
        or (target in children and source not in graph.pred[centre] and source not in children)
    ]
    positions = place(list(colours), sorted(edges))
    elements = [node(n, label(n), at, "ellipse", colours[n], 22) for n, at in positions.items()]
    elements += [link(*e, 1.6, "directed" + " lit" * (set(e) in steps)) for e in edges]
    which = f"{len(shown)} of the {len(blanket):,} in the" if shown != nearest else "the"
    caption = f"With {which} Markov blanket of {label(centre)}."
    return Drawing(elements, positions, caption)
