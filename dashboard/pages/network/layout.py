"""The Network page as first drawn, and the parts that an edit draws again."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import (
    card,
    column,
    empty_state,
    icon,
    link_button,
    note,
    page_frame,
    table,
)
from dashboard.components.molecule_search import molecule_search
from dashboard.components.navigation import href
from dashboard.components.network import edge_key, network_legend, network_view, node_key
from dashboard.components.read_only import copy_button
from dashboard.figures.network import NODE_COLOUR
from dashboard.figures.network_views import Drawing, View
from dashboard.pages.network.panel import action, panel
from dashboard.pages.page import Query
from dashboard.workspace import Project
from modeling import InputError
from modeling.wording import count

LEAD = "Which molecules act on which. Knockouts follow these edges."
LAG = "For slow effects and feedback loops. Knockouts do not follow such an edge."
NO_LAG = "This takes a model that uses time."
MOST_LISTED = 2000
REASONS = {
    "not measured": "One end was not measured",
    "self-loop": "Joins a molecule to itself",
    "duplicate": "Repeats another edge",
    "would close a cycle": "Would close a loop",
    "too many parents": "Its target already has as many incoming edges as are allowed",
    "removed by you": "You removed it",
}


def view_of(project: Project, query: Query) -> View:
    network, modules = project.network(), project.modules()
    return View.of(
        network.molecules,
        network.edges,
        None if modules is None else modules.table(),
        query.get("molecule", ""),
        query.get("module", ""),
    )


def layout(project: Project, query: Query) -> Component:
    try:
        network = project.network()
    except InputError as error:
        button = link_button("Go to Data", href(project.id, "data"))
        empty = empty_state("The network needs data first", str(error), button, "network")
        return page_frame("Network", LEAD, empty)
    warning = network.refusal
    try:
        view = view_of(project, query)
    except InputError as error:
        warning, query, view = str(error), {}, view_of(project, {})
    label: dict[str, Any] = {"aria-label": "Search molecules"}
    search = molecule_search("network-search", view.molecules, w=220, **label)
    return page_frame(
        "Network",
        LEAD,
        note(warning, warning=True) if warning else None,
        html.Div(
            [
                _canvas(project, view),
                html.Div(panel(project, view), id="network-panel", className="card network-panel"),
            ],
            className="network-page",
        ),
        html.Div(summary(project), id="network-summary"),
        dcc.Store(id="network-query", data=query),
        dcc.Store(id="network-selected"),
        dmc.Modal(
            id="network-dialog", title="Add an edge", closeButtonProps={"aria-label": "Close"}
        ),
        actions=[search, *_edit_buttons(project)],
    )


def legend(view: View, drawing: Drawing) -> list[Component]:
    if not view.of_modules:
        return network_legend(view.molecules, drawing.elements)
    return [
        node_key("Module, sized by its molecules", NODE_COLOUR),
        edge_key("Main links; thicker has more edges", "undirected"),
    ]


def summary(project: Project) -> Component:
    """Where the edges came from, and those that the model does not use."""
    network, edits = project.network(), len(project.contents.edits)
    source = ", ".join(file.name for file in project.contents.of_kind("network"))
    if network.bundled:
        source = "the bundled STRING interactions (CC BY 4.0), as the project has no network file"
    lead = f"From {source}" + (f", with {count(edits, 'edit')} of yours." if edits else ".")
    used = _listed(project, network.edges)
    aside = _listed(project, network.set_aside)
    aside["reason"] = network.set_aside["reason"].replace(REASONS)
    counts = aside["reason"].value_counts()
    tabs = [
        dmc.TabsTab(f"Set aside ({len(aside):,})", value="aside"),
        dmc.TabsTab(f"In use ({len(used):,})", value="used"),
    ]
    reasons = " ".join(f"{reason} ({number:,})." for reason, number in counts.items())
    panels = [
        dmc.TabsPanel(_edges(project, aside, "aside", reasons), value="aside", pt="sm"),
        dmc.TabsPanel(_edges(project, used, "used", ""), value="used", pt="sm"),
    ]
    shown = "aside" if len(aside) else "used"
    return card("Edges", dmc.Tabs([dmc.TabsList(tabs), *panels], value=shown), lead=lead)


def edge_form(project: Project, source: str | None) -> Component:
    molecules = project.network().molecules
    signs: Any = [
        {"value": "1", "label": "Activates"},
        {"value": "-1", "label": "Inhibits"},
        {"value": "0", "label": "Sign unknown"},
    ]
    fields = [
        molecule_search("network-source", molecules, source, label="From"),
        dmc.SegmentedControl(id="network-sign", data=signs, value="1"),
        molecule_search("network-target", molecules, label="To"),
        dmc.Checkbox(
            id="network-lag",
            label="Acts at the next visit",
            description=LAG if project.has_time() else NO_LAG,
            disabled=not project.has_time(),
            radius="sm",
        ),
        html.Div(id="network-refusal"),
        dmc.Button("Add this edge", id=action("add"), ml="auto"),
    ]
    return dmc.Stack(fields, gap="sm")


def _canvas(project: Project, view: View) -> Component:
    drawing = view.draw(project.contents.positions.get(view.key, {}))
    if not drawing.elements:
        text = (
            "No edge joins two measured molecules. The model works without any, but knockouts "
            "need them: add an edge here, or a network file on the Data page."
        )
        return empty_state("No edges", text, None, "network")
    title: list[Any] = [view.title]
    if view.molecule or view.module:
        title = [dcc.Link("Overview", href=href(project.id, "network")), " › ", *title]
    tidy = dmc.Button("Tidy layout", id=action("tidy"), variant="subtle", size="compact-sm", fw=500)
    height = "max(380px, 100vh - 250px)"
    return card(
        title,
        network_view("network-graph", drawing.elements, legend(view, drawing), "network", height),
        lead=html.Span(drawing.caption, id="network-caption"),
        actions=tidy,
    )


def _edit_buttons(project: Project) -> list[Component | None]:
    if not project.can_edit:
        return [copy_button(project)]
    nothing = not project.contents.edits
    return [
        dmc.Button(
            "Undo", id=action("undo"), variant="default", leftSection=icon("undo"), disabled=nothing
        ),
        dmc.Button("Add edge", id="network-new", leftSection=icon("plus")),
    ]


def _listed(project: Project, edges: pd.DataFrame) -> pd.DataFrame:
    labels = project.network().labels
    names = {end: edges[end].map(labels).fillna(edges[end]) for end in ("source", "target")}
    effect = edges["sign"].map({1: "Activates", -1: "Inhibits", 0: "Unknown"})
    effect = effect.mask(edges["lag"] > 0, effect + ", at the next visit")
    return pd.DataFrame(names | {"sign": effect, "confidence": edges["confidence"]})


def _edges(project: Project, edges: pd.DataFrame, which: str, about: str) -> list[Component]:
    if edges.empty:
        return [html.P("None.", className="muted")]
    columns = [
        column("source", "From"),
        column("target", "To"),
        column("sign", "Effect"),
        # Where all are alike, the source gave none and the number is only a default.
        *([column("confidence", "Confidence", ".2f")] * (edges["confidence"].nunique() > 1)),
        *([column("reason", "Why", flex=3)] if "reason" in edges else []),
    ]
    parts: list[Any] = [about]
    if len(edges) > MOST_LISTED:
        whole = html.A("download them all", href=f"/api/projects/{project.id}/edges/{which}")
        parts += [f" The first {MOST_LISTED:,} are listed; ", whole, "."]
    rows = edges.head(MOST_LISTED)
    return [
        dmc.Text(parts, size="sm", c="gray.7", mb="xs"),
        table(f"network-{which}", rows, f"edges-{which}", columns, rows=min(8, len(rows))),
    ]
