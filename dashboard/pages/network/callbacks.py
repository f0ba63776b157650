"""Gestures on the Network page, turned into changes to the project."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, no_update, set_props

from dashboard.components import error_message, notify
from dashboard.components.molecule_search import register_search
from dashboard.components.navigation import PROJECT, clicked, go, href, redraw, redraw_steps
from dashboard.figures.placement import Positions
from dashboard.pages.network.layout import edge_form, legend, summary, view_of
from dashboard.pages.network.panel import action, panel
from dashboard.pages.page import Query
from dashboard.session import open_project
from dashboard.workspace import Edit, Project
from dashboard.workspace.editing import LoopError
from modeling import InputError

QUERY = State("network-query", "data")
SELECTED = State("network-selected", "data")
DONE = {"add": "Added {} → {}.", "remove": "Removed {} → {}.", "reverse": "Reversed: now {} → {}."}


def register(app: Dash) -> None:
    for name in ("search", "source", "target"):
        register_search(app, f"network-{name}")

    @app.callback(Input("network-search", "value"), PROJECT, prevent_initial_call=True)
    def search(molecule: str | None, project_id: str) -> None:
        if molecule:
            go(href(project_id, "network", molecule=molecule))

    @app.callback(
        Output("network-panel", "children"),
        Output("network-selected", "data"),
        Input("network-graph", "selectedNodeData"),
        Input("network-graph", "selectedEdgeData"),
        QUERY,
        PROJECT,
        prevent_initial_call=True,
    )
    def select(nodes: list | None, edges: list | None, query: Query, project_id: str) -> Any:
        project = open_project(project_id)
        view = view_of(project, query)
        if view.of_modules:
            if nodes:
                go(href(project_id, "network", module=nodes[-1]["id"]))
            return no_update
        selected = [edges[-1]["source"], edges[-1]["target"], edges[-1]["lag"]] if edges else None
        selected = [nodes[-1]["id"]] if nodes else selected
        return panel(project, view, selected), selected

    @app.callback(
        Input("network-graph-positions", "data"), QUERY, PROJECT, prevent_initial_call=True
    )
    def keep_positions(positions: Positions, query: Query, project_id: str) -> None:
        project = open_project(project_id)
        if project.can_edit:
            project.place_nodes(view_of(project, query).key, positions)

    @app.callback(
        Output("network-dialog", "children"),
        Output("network-dialog", "opened"),
        Input("network-new", "n_clicks"),
        SELECTED,
        QUERY,
        PROJECT,
        prevent_initial_call=True,
    )
    def open_form(_: int, selected: list[str] | None, query: Query, project_id: str) -> Any:
        project = open_project(project_id)
        source = selected[0] if selected else view_of(project, query).molecule
        return edge_form(project, source or None), True

    @app.callback(
        Input({"type": "network-action", "action": ALL, "row": ALL}, "n_clicks"),
        State("network-listed", "data", allow_optional=True),
        State("network-source", "value", allow_optional=True),
        State("network-target", "value", allow_optional=True),
        State("network-sign", "value", allow_optional=True),
        State("network-lag", "checked", allow_optional=True),
        State("network-graph-positions", "data", allow_optional=True),
        SELECTED,
        QUERY,
        PROJECT,
        prevent_initial_call=True,
    )
    def act(_: object, listed: list[list[Any]], *state: Any) -> None:
        if not (button := clicked()):
            return
        source, target, sign, lag, positions, selected, query, project_id = state
        project, name = open_project(project_id), button["action"]
        if name == "tidy":
            if project.can_edit:
                project.place_nodes(view_of(project, query).key, {})
            redraw()
        elif name in ("add", "add-lagged"):
            edge = {"action": "add", "source": source or "", "target": target or ""}
            kind = {"sign": int(sign), "lag": int(bool(lag) or name == "add-lagged")}
            _add(project, Edit.model_validate(edge | kind), query, positions)
        else:
            if name == "undo":
                project.undo_edit()
            else:
                source, target, sign, lag = listed[button["row"]]
                if name == "reverse":
                    source, target = target, source
                _edit(project, Edit(action=name, source=source, target=target, sign=sign, lag=lag))
            _show(project, query, positions, selected)


def _edit(project: Project, edit: Edit) -> None:
    project.edit_network(edit)
    labels = project.network().labels
    notify(DONE[edit.action].format(labels[edit.source], labels[edit.target]))


def _add(project: Project, edit: Edit, query: Query, positions: Positions | None) -> None:
    try:
        _edit(project, edit)
    except InputError as error:
        parts = [error_message(str(error))]
        if isinstance(error, LoopError) and project.has_time():
            way_out = "Let it act at the next visit instead"
            parts.append(dmc.Button(way_out, id=action("add-lagged"), variant="light"))
        set_props("network-refusal", {"children": dmc.Stack(parts, gap="xs")})
        return
    ends = (edit.source, edit.target)
    if positions and not positions.keys().isdisjoint(ends):
        set_props("network-dialog", {"opened": False})
        _show(project, query, positions, [*ends, edit.lag], also=ends)
    else:
        go(href(project.id, "network", molecule=edit.source))


def _show(
    project: Project,
    query: Query,
    positions: Positions | None,
    selected: list[Any] | None,
    also: tuple[str, ...] = (),
) -> None:
    """Bring the page up to date after an edit, without moving anything on the canvas."""
    view = view_of(project, query)
    if not positions:  # there is no canvas yet
        redraw()
        return
    drawing = view.draw(positions, also)
    set_props("network-graph", {"elements": drawing.elements})
    set_props("network-graph-positions", {"data": drawing.positions})
    set_props("network-graph-legend", {"children": legend(view, drawing)})
    set_props("network-caption", {"children": drawing.caption})
    set_props("network-panel", {"children": panel(project, view, selected)})
    set_props("network-summary", {"children": summary(project)})
    set_props(action("undo"), {"disabled": not project.contents.edits})
    redraw_steps()
