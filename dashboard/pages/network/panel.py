"""The panel beside the graph. Whatever the mouse can do on the graph, the keyboard can do here."""

from dash import dcc, html

from dashboard.components.frame import named
from dashboard.figures.placement import Positions
from dashboard.pages.network import details, edge_details, files, independence, learn
from dashboard.pages.network.controls import Parts, button
from dashboard.pages.network.intent import Selection
from dashboard.pages.network.scene import TABS, Scene


def tabs(scene: Scene) -> html.Nav:
    links = [
        dcc.Link(title, scene.address(tab=tab), className="active" * (tab == scene.tab))
        for tab, title in TABS.items()
    ]
    return html.Nav(links, className="panel-tabs", **named("Tools"))


def panel(scene: Scene, selected: Selection, drawn: Positions) -> Parts:
    """Whatever is selected; with nothing, the open tab."""
    chosen = edge_details.of_edges(scene, selected.edges) if len(selected.molecules) < 2 else []
    if chosen := chosen or details.of_molecules(scene, selected, drawn):
        return [button("‹ Back", "clear", "back") if scene.tab else None, *chosen]
    if scene.tab == "learn":
        return learn.tab(scene, drawn)
    if scene.tab:
        return {"independence": independence.tab, "files": files.tab}[scene.tab](scene)
    return details.of_view(scene, drawn)
