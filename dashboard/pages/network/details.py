"""The panel's details of molecules and modules."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import hint, job_button, job_progress
from dashboard.components.navigation import href
from dashboard.figures.neighbourhoods import best_connected, touching
from dashboard.figures.placement import Positions
from dashboard.pages.network.colours import scheme, separation
from dashboard.pages.network.controls import Parts, button, buttons, form, heading, row
from dashboard.pages.network.edge_details import edge_editor, edge_rows
from dashboard.pages.network.intent import Selection
from dashboard.pages.network.regulators import regulator_list
from dashboard.pages.network.scene import Scene
from dashboard.workspace.module_edits import LONGEST_NAME, own_titles
from modeling.wording import count

MOST_ROWS = 60
NO_MODULE = "none"
SEPARATION = "KL divergence between its distributions in the outcomes, as on Key molecules."
GESTURES = (
    "Drag from a molecule's + to add an edge. Shift-click or Shift-drag selects several. "
    "Double-click brings in neighbours."
)


def of_view(scene: Scene, drawn: Positions) -> Parts:
    view = scene.view
    if view.molecule:
        return _molecule(scene, view.molecule, drawn)
    if view.module:
        return _module(scene)
    return _hubs(scene) if view.members.empty else _modules(scene)


def of_molecules(scene: Scene, selected: Selection, drawn: Positions) -> Parts:
    molecules = [name for name in selected.molecules if name in scene.network.labels]
    if len(molecules) < 2:
        return _molecule(scene, molecules[0], drawn) if molecules else []
    names = ", ".join(scene.network.labels[name] for name in molecules)
    edges = scene.network.joining(selected.edges)
    return [
        heading(count(len(molecules), "molecule"), names),
        buttons(*_neighbour_buttons(scene, molecules, drawn)),
        _mover(scene, molecules),
        *([html.H3(count(len(edges), "edge")), *edge_editor(scene, edges)] if len(edges) else []),
    ]


def _modules(scene: Scene) -> Parts:
    rows = [
        row(
            dcc.Link(
                f"{name} · {scene.view.names.get(str(name), count(module['size'], 'molecule'))}",
                scene.elsewhere(module=name),
            ),
            module["leaders"],
        )
        for name, module in scene.view.modules().iterrows()
    ]
    return [
        heading("All modules", "Groups of molecules that vary together, and their leaders."),
        html.Div(rows),
    ]


def _module(scene: Scene) -> Parts:
    view, members, modules = scene.view, scene.view.in_module(), scene.project.modules()
    pathways = dcc.Link("See its pathways", href(scene.project.id, "pathways", group=view.module))
    name = dmc.TextInput(
        name="text",
        label="Name",
        placeholder=view.names.get(view.module, "Such as Interferon response"),
        value=own_titles(modules).get(view.module, "") if modules else "",
        size="xs",
        inputProps={"maxLength": LONGEST_NAME},
    )
    cut = f" The first {MOST_ROWS} are listed." * (len(members) > MOST_ROWS)
    return [
        form("name", name, module=view.module) if scene.project.can_edit else None,
        html.P(pathways, className="small") if scene.model else None,
        *regulator_list(scene, view.module),
        heading(count(len(members), "molecule"), f"Most typical first.{cut}"),
        html.Div([row(scene.link(molecule)) for molecule in members["id"].head(MOST_ROWS)]),
    ]


def _hubs(scene: Scene) -> Parts:
    project = scene.project
    hubs = [row(scene.link(molecule)) for molecule in best_connected(scene.network.edges)[:30]]
    text = "Modules are groups of molecules that vary together: a good way into a large network."
    fitting = project.state("fit") == "running"  # a fit finds modules too
    discover = job_button(project, "modules", "Discover modules", variant="light")
    return [
        heading("No modules yet", text),
        job_progress(project, "fit" if fitting else "modules"),
        None if fitting else html.Div(discover),
        html.H3("Best connected") if hubs else None,
        html.Div(hubs),
    ]


def _molecule(scene: Scene, molecule: str, drawn: Positions) -> Parts:
    view, at = scene.view, scene.view.molecules.find(molecule)
    edges = touching(scene.network.edges, [molecule])
    about: list[Any] = [f"{view.molecules.layers[at]} · {count(len(edges), 'edge')}"]
    if module := view.module_of([molecule]).item():
        about += [" · ", scene.module_link(module)]
    centre = dcc.Link("Centre on it", scene.elsewhere(molecule=molecule), className="tool")
    tools = _neighbour_buttons(scene, [molecule], drawn)
    return [
        heading(view.molecules.names[at], about),
        _separation(scene, molecule),
        buttons(*tools, centre if molecule != view.molecule else None),
        _mover(scene, [molecule]),
        html.Div(edge_rows(scene, edges.head(MOST_ROWS), molecule)),
        html.P(f"The first {MOST_ROWS} are listed.") if len(edges) > MOST_ROWS else None,
        html.P(GESTURES, className="muted small") if scene.project.can_edit else None,
    ]


def _separation(scene: Scene, molecule: str) -> Component | None:
    if scene.model is None:
        return None
    values = dcc.Link("See its values", href(scene.project.id, "key-molecules", item=molecule))
    score: list[Any] = []
    if scheme(scene) == "kl":  # otherwise every edit would wait for a ranking
        score = [hint("Separation", SEPARATION), f" {separation(scene.model)[molecule]:.2f} · "]
    return html.P([*score, values], className="small")


def _neighbour_buttons(scene: Scene, molecules: list[str], drawn: Positions) -> Parts:
    if not (scene.of_molecules and scene.view.beyond(molecules, drawn)):
        return []
    return [button("More neighbours", "expand", molecules=molecules)]


def _mover(scene: Scene, molecules: list[str]) -> Component | None:
    view = scene.view
    if not scene.project.can_edit or scene.model is None or view.members.empty:
        return None
    data: Any = [{"value": NO_MODULE, "label": "No module"}]
    data += [{"value": name, "label": label} for name, label in view.modules()["label"].items()]
    label: dict[str, Any] = {"aria-label": "Move to module"}
    select = dmc.Select(
        name="module", data=data, placeholder="Move to module", searchable=True, size="xs", **label
    )
    return html.Div(form("move", select, submit="Move", molecules=molecules), className="inline")
