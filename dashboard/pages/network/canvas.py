"""The graph with its colours, legend and menus."""

from collections.abc import Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import card, empty_state, icon
from dashboard.components.network import edge_key, network_legend, network_view, node_key
from dashboard.figures.layouts import LAYOUTS
from dashboard.figures.network import NODE_COLOUR
from dashboard.figures.network_views import Drawing
from dashboard.figures.placement import Positions
from dashboard.figures.whole_model import whole_model
from dashboard.pages.network import independence
from dashboard.pages.network.colours import COLOURS, NEED_A_FIT, colouring, scheme
from dashboard.pages.network.controls import intent, menu
from dashboard.pages.network.scene import Scene

HEIGHT = "max(380px, 100vh - 240px)"
NO_EDGES = (
    "No edge joins two measured molecules. The model works without any, but knockouts need them: "
    "add an edge, import a network under Files, or learn edges from the data."
)


def draw(
    scene: Scene,
    positions: Positions,
    also: Sequence[str] = (),
    opened: Sequence[str] = (),
    layout: str = "",
) -> Drawing:
    def paint(nodes: list[str]) -> dict[str, str]:
        return colouring(scene, nodes).colours

    if scene.asking:
        return independence.drawing(scene)
    if scene.whole and scene.model:
        return whole_model(scene.model, scene.view, paint)
    return scene.view.draw(positions, also, opened, layout, paint)


def legend(scene: Scene, drawing: Drawing) -> list[Component]:
    if scene.asking:
        return independence.legend(drawing)
    shades = colouring(scene, list(drawing.positions)).keys
    keys = [node_key(label, colour) for label, colour in shades.items()]
    if scene.whole:
        plain = [] if keys or not drawing.positions else [node_key("Module", NODE_COLOUR)]
        return [*keys, *plain, edge_key("Acts on; on a box, on all in it", "directed")]
    if scene.view.of_modules:
        return [
            *keys,
            node_key("Module, sized by its molecules", "#aab4c0" if keys else NODE_COLOUR),
            edge_key("Main links; thicker has more edges", "undirected"),
        ]
    return keys + network_legend(scene.view.molecules, drawing.elements, "#aab4c0" * bool(keys))


def canvas(scene: Scene, drawing: Drawing) -> Component:
    if not drawing.elements:
        return empty_state("No edges", NO_EDGES, None, "network")
    title: list[Any] = [scene.title]
    if scene.view.molecule or scene.view.module or scene.whole or scene.asking:
        title = [dcc.Link("Overview", href=scene.elsewhere()), " › ", *title]
    connects = scene.of_molecules and scene.project.can_edit
    handle = html.Div(icon("plus", 12), className="connect-handle", title="Drag to add an edge")
    tools = [handle, html.Div(className="connect-line")] if connects else []
    return card(
        title,
        network_view(
            "network-graph", drawing.elements, legend(scene, drawing), "network", HEIGHT, tools
        ),
        lead=html.Span(drawing.caption, id="network-caption"),
        actions=None if scene.asking else _menus(scene),
    )


def _menus(scene: Scene) -> list[Component | None]:
    layouts = [dmc.MenuItem(text, **intent("layout", text=key)) for key, text in LAYOUTS.items()]
    colours = [
        dmc.MenuItem(
            text,
            rightSection=icon("check") if key == scheme(scene) else None,
            disabled=key in NEED_A_FIT and scene.model is None,
            **intent("colour", text=key),
        )
        for key, text in COLOURS.items()
        if key != "module" or scene.of_molecules
    ]
    whole = dcc.Link("Whole model", href=scene.elsewhere(view="model"), className="tool")
    return [
        whole if scene.model and not scene.of_molecules and not scene.whole else None,
        None if scene.whole else menu("Layout", *layouts),
        menu("Colour", *colours),
    ]
