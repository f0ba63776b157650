"""The panel beside the graph. Whatever the mouse can do on the graph, the keyboard can do here."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import icon, job_button, job_progress, link_button
from dashboard.components.navigation import href
from dashboard.figures.neighbourhoods import best_connected, touching
from dashboard.figures.network import edge_kind
from dashboard.figures.network_views import View
from dashboard.workspace import Project
from modeling.network.edges import DEFAULTS
from modeling.wording import count

MOST_ROWS = 100
ARROWS = {"activates": "→", "inhibits": "⊣", "unsigned": "→", "undirected": "—"}
VERBS = {
    "activates": "activates",
    "inhibits": "inhibits",
    "unsigned": "acts on",
    "undirected": "interacts with",
}
ORIGINS = {"user": "Drawn by you", "bundled": "From STRING", "file": "From the network file"}

Parts = list[Component | None]


def action(name: str, row: int = -1) -> dict[str, Any]:
    """A button's id. `row` counts the edges in the panel's `network-listed` store."""
    return {"type": "network-action", "action": name, "row": row}


def panel(project: Project, view: View, selected: list[Any] | None = None) -> Parts:
    """`selected` is one molecule's id, or an edge's two ends and its lag."""
    if selected and len(selected) == 3:
        edge = project.network().between(*selected)
        if edge is not None:
            return _edge(project, edge)
    elif selected:
        return _molecule(project, view, selected[0])
    if view.molecule:
        return _molecule(project, view, view.molecule)
    if view.module:
        return _members(project, view)
    return _modules(project, view) if view.of_modules else _hubs(project, view)


def _heading(title: str, text: Any) -> Parts:
    return [html.H2(title), html.P(text, className="muted small")]


def _row(name: Any, detail: str, *buttons: Component) -> Component:
    text = html.Div([name, html.Div(detail, className="muted")], className="row-name")
    return html.Div([text, *buttons], className="row")


def _link(project: Project, molecule: str) -> Component:
    label = project.network().labels[molecule]
    return dcc.Link(label, href=href(project.id, "network", molecule=molecule))


def _modules(project: Project, view: View) -> Parts:
    rows = [
        _row(
            dcc.Link(
                f"{name} · {row['size']:,} molecules", href(project.id, "network", module=name)
            ),
            row["leaders"],
        )
        for name, row in view.modules().iterrows()
    ]
    return [*_heading("All modules", "Each with its most typical molecules."), html.Div(rows)]


def _members(project: Project, view: View) -> Parts:
    members = view.in_module()
    rows = [_row(_link(project, molecule), "") for molecule in members["id"].head(MOST_ROWS)]
    cut = f" The first {MOST_ROWS} are listed." * (len(members) > MOST_ROWS)
    return [*_heading(f"{len(members):,} molecules", f"Most typical first.{cut}"), html.Div(rows)]


def _hubs(project: Project, view: View) -> Parts:
    hubs = [_row(_link(project, molecule), "") for molecule in best_connected(view.edges)[:30]]
    text = "Modules are groups of molecules that vary together: a good way into a large network."
    fitting = project.state("fit") == "running"  # a fit finds modules too
    discover = job_button(project, "modules", "Discover modules", variant="light")
    return [
        *_heading("No modules yet", text),
        job_progress(project, "fit" if fitting else "modules"),
        None if fitting else html.Div(discover),
        html.H3("Best connected") if hubs else None,
        html.Div(hubs),
    ]


def _molecule(project: Project, view: View, molecule: str) -> Parts:
    at = view.molecules.find(molecule)
    edges = touching(view.edges, [molecule])
    about: list[Any] = [f"{view.molecules.layers[at]} · {count(len(edges), 'edge')}"]
    for module in view.members.loc[view.members["id"] == molecule, "module"]:
        about += [" · ", dcc.Link(f"module {module}", href(project.id, "network", module=module))]
    listed = list(edges.head(MOST_ROWS).itertuples())
    rows = [_edge_row(project, edge, molecule, row) for row, edge in enumerate(listed)]
    around = link_button(
        "Show its neighbours", href(project.id, "network", molecule=molecule), False
    )
    return [
        *_heading(view.molecules.names[at], about),
        html.Div(around) if molecule != view.molecule else None,
        html.Div(rows),
        html.P(f"The first {MOST_ROWS} are listed.") if len(edges) > MOST_ROWS else None,
        _listed(listed),
    ]


def _edge_row(project: Project, edge: Any, molecule: str, row: int) -> Component:
    labels = project.network().labels
    source, target = (
        labels[end] if end == molecule else _link(project, end)
        for end in (edge.source, edge.target)
    )
    buttons = []
    if project.can_edit:
        for name, symbol in [("reverse", "reverse")] * (not edge.lag) + [("remove", "trash")]:
            title = f"{name.title()} {labels[edge.source]} to {labels[edge.target]}"
            label: dict[str, Any] = {"aria-label": title}
            button = dmc.ActionIcon(
                icon(symbol), id=action(name, row), variant="subtle", color="gray", **label
            )
            buttons.append(html.Span(button, title=title))
    ends = html.Span([source, f" {ARROWS[edge_kind(edge)]} ", target])
    return _row(ends, "at the next visit" * edge.lag, *buttons)


def _edge(project: Project, edge: Any) -> Parts:
    source, target = (project.network().labels[end] for end in (edge.source, edge.target))
    origin = ORIGINS.get(edge.origin, "")
    if edge.origin != "user" and edge.confidence != DEFAULTS["confidence"]:
        origin += f", confidence {edge.confidence:.2f}"
    when = " at the next visit" if edge.lag else ""
    unknown = f"Its direction is unknown. The model has to pick one: {source} → {target}."
    buttons = [
        dmc.Button("Reverse", id=action("reverse", 0), variant="default", size="xs"),
        dmc.Button("Remove", id=action("remove", 0), variant="light", color="red", size="xs"),
    ]
    return [
        *_heading(f"{source} {VERBS[edge_kind(edge)]} {target}{when}", f"{origin}."),
        None if edge.directed else html.P(unknown, className="small"),
        dmc.Group(buttons[-1:] if edge.lag else buttons, gap=8) if project.can_edit else None,
        html.Div([_row(_link(project, edge[end]), "") for end in ("source", "target")]),
        _listed([edge]),
    ]


def _listed(edges: list[Any]) -> Component:
    data = [[edge.source, edge.target, int(edge.sign), int(edge.lag)] for edge in edges]
    return dcc.Store(id="network-listed", data=data)
