"""Intents from the Network page, turned into changes to the project and to the page."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from dash import ClientsideFunction, Dash, Input, Output, State, set_props

from dashboard.components import notify
from dashboard.components.molecule_search import register_search
from dashboard.components.navigation import PROJECT, go, redraw, redraw_steps
from dashboard.components.question import Question
from dashboard.figures.neighbourhoods import among
from dashboard.pages.network import canvas, forms, independence
from dashboard.pages.network.controls import Parts
from dashboard.pages.network.edits import edits_for
from dashboard.pages.network.files import summary
from dashboard.pages.network.intent import Intent, Selection
from dashboard.pages.network.layout import edit_buttons, other_author, status
from dashboard.pages.network.panel import panel
from dashboard.pages.network.regulators import regulators_card
from dashboard.pages.network.scene import Scene
from dashboard.pages.page import Query
from dashboard.session import open_project
from dashboard.workspace.editing import LoopError
from modeling import InputError

QUERY = State("network-query", "data")


def register(app: Dash) -> None:
    for name in ("search", "source", "target"):
        register_search(app, f"network-{name}")
    independence.register(app)
    app.clientside_callback(ClientsideFunction("workbench", "done"), Input("network-done", "data"))

    @app.callback(Input("network-search", "value"), QUERY, PROJECT, prevent_initial_call=True)
    def search(molecule: str | None, query: Query, project_id: str) -> None:
        if molecule:
            go(Scene(open_project(project_id), query).elsewhere(molecule=molecule))

    @app.callback(
        Output("network-summary", "children"), Input("network-edited", "data"), QUERY, PROJECT
    )
    def summarise(_: object, query: Query, project_id: str) -> Parts:
        scene = Scene(open_project(project_id), query)
        return [regulators_card(scene) if scene.tab == "learn" else None, summary(scene.project)]

    @app.callback(
        Input("network-intent", "data"),
        State("last-question", "data"),
        QUERY,
        PROJECT,
        prevent_initial_call=True,
    )
    def act(sent: dict[str, Any], last: Any, query: Query, project_id: str) -> None:
        _done()  # even if what follows is refused
        scene, intent = Scene(open_project(project_id), query), Intent.model_validate(sent)
        if intent.do == "colour":
            _colour(
                scene, intent.text, last["query"] if last and last["project"] == project_id else {}
            )
        else:
            _act(scene, intent)


def _act(scene: Scene, intent: Intent) -> None:
    project, selected = scene.project, intent.selected
    match intent.do:
        case "select" if scene.of_molecules:
            _show(scene, intent, selected)
        case "select":
            _open(scene, selected.molecules)
        case "show" | "clear":
            ends = [end for edge in intent.edges for end in edge[:2]]
            _show(scene, intent, Selection(edges=intent.edges), also=ends)
        case "place":
            _keep(scene, intent.positions)
        case "layout":
            _show(scene, intent, selected, layout=intent.text)
        case "expand":
            more = scene.view.beyond(intent.molecules, intent.positions)
            _show(scene, intent, Selection(molecules=intent.molecules), also=more)
        case "form":
            source = next(iter(selected.molecules), scene.view.molecule)
            set_props("network-panel", {"children": forms.edge_form(scene, source or None)})
        case "ask":
            address = {"a": intent.a, "b": intent.b, "given": intent.given}
            independence.drawing(Scene(project, address))  # refuses here, keeping the form
            go(scene.elsewhere(**address))
        case "learn":
            project.update_settings(learn_from_prior=intent.text == "prior")
            project.start("learn")
            redraw()
        case "undo" | "redo":
            _step(scene, intent)
        case _:
            _edit(scene, intent)


def _open(scene: Scene, nodes: list[str]) -> None:
    for node in nodes[-1:]:
        if node in scene.network.labels:
            go(scene.elsewhere(molecule=node, tab=None))
        elif node in scene.view.modules().index:
            go(scene.elsewhere(module=node))


def _colour(scene: Scene, scheme: str, asked: Query) -> None:
    """The evidence goes into the address, so that a link shows the same colours."""
    evidence = Question.of(asked).query() if scheme == "evidence" else {}
    if scheme == "evidence" and not evidence:
        raise InputError("There is no evidence yet. Set some on the Ask page first.")
    go(scene.address(**(dict.fromkeys(Question.of(scene.query).query()) | evidence), colour=scheme))


def _step(scene: Scene, intent: Intent) -> None:
    project, before = scene.project, scene.project.contents.edits
    (project.undo_edit if intent.do == "undo" else project.redo_edit)()
    after = project.contents.edits
    step = before[len(after) :] or after[len(before) :]
    if step:
        said, by = "Undone." if intent.do == "undo" else "Redone.", other_author(project, step)
        notify(f"{said} That was {by}'s edit." if by else said)
        _edited(Scene(project, scene.query), intent, intent.selected, step)


def _edit(scene: Scene, intent: Intent) -> None:
    project, selected = scene.project, intent.selected
    project.require_edit()
    edits, said = edits_for(scene, intent)
    if not edits:
        return
    try:
        project.edit_network(*edits)
    except LoopError as error:
        lit = Scene(project, scene.query, error.loop)
        _show(lit, intent, Selection(), also=error.loop, side=forms.ways_out(lit, error, edits))
        return
    if said:
        notify(said)
    scene, ends = Scene(project, scene.query), []
    if intent.do in ("add", "edit", "set") or (intent.do == "reverse" and selected.edges):
        made = [edit for edit in edits if edit.action != "remove"]
        selected = Selection(edges=[(edit.source, edit.target, edit.lag) for edit in made])
        ends = [end for edit in made for end in (edit.source, edit.target)]
    if ends and not (scene.of_molecules and intent.positions.keys() & set(ends)):
        go(scene.elsewhere(molecule=ends[0]))
    else:
        _edited(scene, intent, selected, edits, ends)


def _edited(
    scene: Scene, intent: Intent, selected: Selection, step: Sequence[Any], also: Sequence[str] = ()
) -> None:
    """Bring the page up to date after a step, if possible without moving anything on the canvas."""
    sweeping = any(edit.file or edit.action == "name" for edit in step)
    decided = scene.tab == "learn" and not (scene.view.molecule or scene.view.module)
    decided = decided and among(scene.suggestions, intent.positions).empty
    if sweeping or decided or not (intent.positions and scene.of_molecules):
        redraw()
        return
    _show(scene, intent, selected, also)
    set_props("network-status", {"children": status(scene.project)})
    set_props("network-history", {"children": edit_buttons(scene.project)})
    set_props("network-edited", {"data": uuid4().hex})
    redraw_steps()


def _show(
    scene: Scene,
    intent: Intent,
    selected: Selection,
    also: Sequence[str] = (),
    layout: str = "",
    side: Parts | None = None,
) -> None:
    positions = intent.positions
    if positions and (scene.of_molecules or layout):
        opened = selected.molecules if len(selected.molecules) == 1 else []
        opened = opened or [edge[0] for edge in selected.edges]
        drawing = canvas.draw(scene, positions, also, opened, layout)
        positions = drawing.positions
        set_props("network-graph", {"elements": drawing.elements})
        set_props("network-graph-legend", {"children": canvas.legend(scene, drawing)})
        set_props("network-caption", {"children": drawing.caption})
        if intent.do not in ("select", "clear") and not scene.loop:
            _keep(scene, positions)
    set_props("network-panel", {"children": side or panel(scene, selected, positions)})
    _done(
        selected=selected.model_dump(), fit=bool(layout) or len(positions) > len(intent.positions)
    )


def _keep(scene: Scene, positions: dict[str, tuple[float, float]]) -> None:
    if scene.project.can_edit and scene.key:
        scene.project.place_nodes(scene.key, positions)


def _done(**result: Any) -> None:
    """Lets the browser send its next intent."""
    set_props("network-done", {"data": {"id": uuid4().hex, **result}})
