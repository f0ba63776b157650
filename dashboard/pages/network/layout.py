"""The Network page as first drawn, and the parts that an edit draws again."""

from collections.abc import Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import empty_state, icon, link_button, note, page_frame
from dashboard.components.calibration import calibration_line
from dashboard.components.molecule_search import molecule_search
from dashboard.components.navigation import href
from dashboard.components.question import last_question
from dashboard.components.read_only import copy_button
from dashboard.figures.network_views import Drawing
from dashboard.pages.network.canvas import canvas, draw
from dashboard.pages.network.controls import Parts, button, icon_button
from dashboard.pages.network.intent import Selection
from dashboard.pages.network.panel import panel, tabs
from dashboard.pages.network.scene import Scene
from dashboard.pages.page import Query
from dashboard.workspace import Edit, Project
from modeling import InputError

LEAD = "Which molecules act on which. Knockouts follow these edges."


def layout(project: Project, query: Query) -> Component:
    try:
        warning = project.network().refusal
    except InputError as error:
        data = link_button("Go to Data", href(project.id, "data"))
        empty = empty_state("The network needs data first", str(error), data, "network")
        return page_frame("Network", LEAD, empty)
    try:
        scene, drawing = _drawn(project, query)
    except InputError as error:
        warning, (scene, drawing) = str(error), _drawn(project, {"tab": query.get("tab", "")})
    label: dict[str, Any] = {"aria-label": "Search molecules"}
    search = molecule_search("network-search", scene.network.molecules, w=200, **label)
    side = [tabs(scene), html.Div(panel(scene, Selection(), drawing.positions), id="network-panel")]
    return page_frame(
        "Network",
        html.Span(status(project), id="network-status"),
        note(warning, warning=True) if warning else None,
        html.Div(
            [canvas(scene, drawing), html.Div(side, className="card network-side")],
            className="network-page",
        ),
        html.Div(id="network-summary", className="stack"),
        dcc.Store(id="network-query", data=scene.query),
        *(dcc.Store(id=f"network-{name}") for name in ("intent", "done", "edited")),
        last_question(),
        actions=[
            search,
            html.Div(edit_buttons(project), id="network-history", className="actions"),
        ],
    )


def status(project: Project) -> Any:
    return calibration_line(project) or LEAD


def edit_buttons(project: Project) -> Parts:
    if not project.can_edit:
        return [copy_button(project)]
    by = other_author(project, project.contents.edits)
    return [
        icon_button(
            "undo",
            f"Undo {by}'s edit" if by else "Undo",
            "undo",
            disabled=not project.contents.edits,
        ),
        icon_button("redo", "Redo", "redo", disabled=not project.contents.undone),
        button([icon("plus"), "Add edge"], "form", "primary"),
    ]


def other_author(project: Project, edits: Sequence[Edit]) -> str | None:
    """Who made the last of these edits, if it was someone else."""
    by = edits[-1].by if edits else ""
    return project.name_of(by) if by and by != project.user else None


def _drawn(project: Project, query: Query) -> tuple[Scene, Drawing]:
    scene = Scene(project, query)
    return scene, draw(scene, project.contents.positions.get(scene.key or "", {}))
