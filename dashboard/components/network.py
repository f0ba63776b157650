"""A network on a page. The browser's side is assets/network.js.

The server owns the graph: read `tapNodeData` and `tapEdgeData`, and send whole `elements`, but
never read `elements` back or patch it by index. After a drag, the store `ID-positions` holds every
node's position; send those with the next `elements`, or the nodes snap back.
"""

from collections.abc import Iterable
from typing import Any

import dash_cytoscape as cyto
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components.frame import downloadable, icon
from dashboard.figures.network import EDGE_KINDS, MARKS, STYLESHEET, Element, layer_looks
from modeling.molecules import Molecules


def network_view(
    id: str,
    elements: list[Element],
    legend: Any,
    name: str,
    height: int | str = 440,
    tools: Any = None,
) -> Component:
    """A canvas with zoom buttons and a legend, that downloads as `name`.svg or .png.

    `tools` lie over the canvas. With any, Shift and a drag selects all in a box.
    """
    canvas = cyto.Cytoscape(
        id=id,
        elements=elements,
        stylesheet=STYLESHEET,
        layout={"name": "preset", "padding": 24},
        autoRefreshLayout=False,
        boxSelectionEnabled=tools is not None,
        minZoom=0.3,
        maxZoom=1.4,
        userZoomingEnabled=False,  # the wheel scrolls the page; the buttons zoom
        className="network-canvas",
        style={"width": "100%", "height": height},
    )
    positions = {e["data"]["id"]: list(e["position"].values()) for e in elements if "position" in e}
    zooms = [("plus", "Zoom in"), ("minus", "Zoom out"), ("fit", "Fit to view")]
    parts = [
        canvas,
        html.Div(tools),
        html.Div([_zoom_button(*zoom) for zoom in zooms], className="network-zoom"),
        html.Div(legend, id=f"{id}-legend", className="legend"),
        dcc.Store(id=f"{id}-positions", data=positions),
    ]
    return downloadable(html.Div(parts, className="network"), name, "SVG", "PNG")


def node_key(label: str, colour: str, shape: str = "ellipse") -> Component:
    mark = html.Span(className=f"key-node {shape}", style={"background": colour})
    data: dict[str, Any] = {"data-shape": shape, "data-colour": colour}
    return html.Span([mark, label], **data)


def edge_key(label: str, classes: str) -> Component:
    data: dict[str, Any] = {"data-edge": classes}
    return html.Span([html.Span(className=f"key-edge {classes}"), label], **data)


def network_legend(
    molecules: Molecules, elements: Iterable[Element], colour: str | None = None
) -> list[Component]:
    """Keys for the layers and kinds of edge in `elements`. `colour` replaces the layers' own."""
    elements = list(elements)
    nodes = [element["data"]["id"] for element in elements if "position" in element]
    layers = {molecules.layers[at] for node in nodes for at in molecules.matches(node)}
    used = {name for element in elements for name in element["classes"].split()}
    kinds = EDGE_KINDS | MARKS
    return [
        *(
            node_key(layer, colour or own, shape)
            for layer, (shape, own) in layer_looks(molecules).items()
            if layer in layers and not (colour and len(molecules.by_layer) == 1)
        ),
        *(edge_key(label, kind) for kind, label in kinds.items() if kind in used),
    ]


def _zoom_button(symbol: str, title: str) -> Component:
    data: dict[str, Any] = {"data-zoom": symbol, "aria-label": title}
    return html.Button(icon(symbol, 14), title=title, **data)
