"""Cytoscape elements and their styles.

Every element always carries every key: Cytoscape keeps the old value of one that is left out.
"""

import json
from collections.abc import Collection, Mapping
from itertools import cycle
from textwrap import fill
from typing import Any

import pandas as pd

from dashboard.figures.neighbourhoods import among
from dashboard.figures.placement import LABEL_WIDTH, Positions, blocked
from dashboard.figures.style import ACCENT, INK
from modeling.molecules import Molecules

Element = dict[str, Any]

SHAPES = ("ellipse", "round-rectangle", "diamond", "triangle", "hexagon", "pentagon", "star")
NODE_COLOUR, EDGE_COLOUR = "#4fabbc", "#8794a3"
LINE_LENGTH = 17  # letters of a module's label
SUGGESTED, WEAK, LIT = "#2b8a3e", "#c2255c", "#e8a200"
LAYER_COLOURS = (NODE_COLOUR, "#e6b800", "#cc79a7", "#332288", "#999933", "#882255")
EDGE_KINDS = {
    "activates": "Activates",
    "inhibits": "Inhibits",
    "unsigned": "Sign unknown",
    "undirected": "Direction unknown",
}
MARKS = {
    "lagged": "Acts at the next visit",
    "own": "Edited by hand",
    "cut": "Cut",
    "suggested": "Suggested, with its confidence",
    "weak": "Unsupported",
    "lit": "Path",
}

_STYLES: dict[str, dict[str, Any]] = {
    "node": {
        "label": "data(label)",
        "shape": "data(shape)",
        "background-color": "data(colour)",
        "width": "data(size)",
        "height": "data(size)",
        "border-width": 1,
        "border-color": INK,
        "border-opacity": 0.35,
        "color": INK,
        "font-family": "Helvetica, Arial, sans-serif",
        "font-size": 13,
        "text-valign": "bottom",
        "text-margin-y": 3,
        "text-wrap": "ellipsis",
        "text-max-width": LABEL_WIDTH,
        "text-background-color": "white",
        "text-background-opacity": 0.85,
        "text-events": "yes",
    },
    "node.module": {"text-wrap": "wrap", "text-max-width": 2 * LABEL_WIDTH, "font-size": 11},
    "node.focus": {"border-width": 3, "border-opacity": 1, "font-weight": "bold"},
    "edge": {
        "width": "data(width)",
        "curve-style": "bezier",
        "line-color": EDGE_COLOUR,
        "target-arrow-color": EDGE_COLOUR,
        "target-endpoint": "outside-to-node-or-label",  # or the label would hide the arrowhead
        "target-distance-from-node": 2,
        "arrow-scale": 1.15,
    },
    ".activates, .directed": {"target-arrow-shape": "triangle"},
    ".inhibits": {"target-arrow-shape": "tee"},
    ".unsigned": {"target-arrow-shape": "triangle", "target-arrow-fill": "hollow"},
    ".bent": {"curve-style": "unbundled-bezier", "control-point-distances": 56},
    ".lagged": {
        "curve-style": "unbundled-bezier",
        "control-point-distances": -40,  # on the other side from a bent edge
        "line-style": "dashed",
        "line-dash-pattern": [2.5, 3.5],
    },
    ".own": {"line-color": INK, "target-arrow-color": INK},
    ".cut": {"line-style": "dashed", "line-color": INK, "target-arrow-color": INK},
    ".suggested": {
        "line-style": "dashed",
        "line-color": SUGGESTED,
        "target-arrow-color": SUGGESTED,
        "label": "data(note)",
        "color": SUGGESTED,
        "font-size": 11,
        "text-background-color": "white",
        "text-background-opacity": 1,
        "text-events": "yes",
    },
    ".weak": {"line-color": WEAK, "target-arrow-color": WEAK, "opacity": 0.6},
    ".lit": {"line-color": LIT, "target-arrow-color": LIT, "width": 3.5},
    "node.box": {
        "shape": "round-rectangle",
        "background-color": "#f5f7f9",
        "padding": 12,
        "text-valign": "center",
        "text-halign": "right",
        "text-margin-x": 8,
        "text-wrap": "wrap",
        "font-weight": "bold",
    },
    "node.cause": {"width": 120, "text-valign": "center", "text-margin-y": 0},
    "node.cause, node.box": {"text-background-opacity": 0},
    ":selected": {"underlay-color": ACCENT, "underlay-opacity": 0.25, "underlay-padding": 6},
    ".key": {"text-valign": "center", "text-halign": "right", "text-margin-x": 6},
    "node.key": {"text-margin-y": 0, "text-wrap": "none"},
    ".anchor": {"background-opacity": 0, "border-width": 0},
}
STYLESHEET = [{"selector": selector, "style": style} for selector, style in _STYLES.items()]


def layer_looks(molecules: Molecules) -> dict[str, tuple[str, str]]:
    """Each layer's shape and colour; the largest gets the plainest."""
    layers = sorted(molecules.by_layer, key=lambda name: (-len(molecules.by_layer[name]), name))
    return dict(zip(layers, zip(cycle(SHAPES), cycle(LAYER_COLOURS)), strict=False))


def edge_kind(edge: Any) -> str:
    """A key of `EDGE_KINDS`, for a row of an edge table."""
    if not edge.directed:
        return "undirected"
    return {1: "activates", -1: "inhibits"}.get(edge.sign, "unsigned")


def molecule_elements(
    molecules: Molecules,
    edges: pd.DataFrame,
    positions: Positions,
    focus: Collection[str] = (),
    colours: Mapping[str, str] | None = None,
    cut: Collection[tuple[str, str]] = (),
) -> list[Element]:
    """The molecules in `positions` and the edges among them. `colours` replaces the layers'.

    `edges` may have a `mark` column, of keys of `MARKS`.
    """
    looks, elements = layer_looks(molecules), []
    for molecule, position in positions.items():
        at = molecules.find(molecule)
        shape, colour = looks[molecules.layers[at]]
        colour = (colours or {}).get(molecule, colour)
        size = 22 if shape in SHAPES[:2] else 27  # pointed shapes look smaller
        drawn = node(molecule, molecules.names[at], position, shape, colour, size)
        elements.append(drawn | {"classes": "focus" * (molecule in focus)})
    shown = among(edges[edges["source"] != edges["target"]], positions)
    bent = blocked(positions, list(zip(shown["source"], shown["target"], strict=True)))
    for edge, bend in zip(shown.itertuples(), bent, strict=True):
        classes = edge_kind(edge) + " own" * (edge.origin == "user") + " bent" * bend
        classes += " cut" * ((edge.source, edge.target) in cut)
        classes += " lagged" if edge.lag else ""
        classes += f" {getattr(edge, 'mark', '')}".rstrip()
        width, note = 2.4 if edge.lag else 1.6, f"{edge.confidence:.0%}"
        elements.append(link(edge.source, edge.target, width, classes, edge.lag, note))
    return elements


def module_elements(
    modules: pd.DataFrame, links: pd.DataFrame, positions: Positions, colours: Mapping[str, str]
) -> list[Element]:
    """`modules` has `label` and `size`, by name; `links` has `source`, `target` and `count`."""
    labels = modules["label"].to_dict()
    sizes = (14 + 26 * (modules["size"] / modules["size"].max()) ** 0.5).to_dict()
    widths = 1 + 4 * (links["count"] / links["count"].max()) ** 0.5
    return [
        *(
            module_node(m, labels[m], xy, colours.get(m, NODE_COLOUR), sizes[m])
            for m, xy in positions.items()
        ),
        *(
            link(source, target, width, "undirected")
            for source, target, width in zip(links["source"], links["target"], widths, strict=True)
        ),
    ]


def module_node(
    id: str, label: str, position: tuple[float, float], colour: str, size: float
) -> Element:
    """A name may take a second line, which still leaves the next node clear."""
    lines = fill(label, LINE_LENGTH, max_lines=2, placeholder="…")
    return node(id, lines, position, "ellipse", colour, size) | {"classes": "module"}


def node(
    id: str, label: str, position: tuple[float, float], shape: str, colour: str, size: float
) -> Element:
    data = {"id": id, "label": label, "shape": shape, "colour": colour, "size": size}
    return {"data": data, "position": {"x": position[0], "y": position[1]}, "classes": ""}


def link(
    source: Any, target: Any, width: float, classes: str, lag: Any = 0, note: str = ""
) -> Element:
    id = json.dumps([source, target, lag] if lag else [source, target])
    data = {"id": id, "source": source, "target": target, "width": width, "lag": lag, "note": note}
    return {"data": data, "classes": classes}
