"""The fewest molecules worth measuring, and how well so few did."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, graph, link_button, note, table
from dashboard.components.jobs import job_button, job_progress
from dashboard.components.navigation import href
from dashboard.components.question import Question
from dashboard.components.read_only import copy_button
from dashboard.figures.panel import accuracy_by_size
from dashboard.workspace import Project, panels
from modeling import Model
from modeling.analysis.panel_design import PanelDesign

ANY_LAYER = ":any"
UNCHECKED_SIZE = 8
BITS = "Expected information about the outcome that it adds to the molecules above it"
INVITATION = (
    "The list is the model's own choice, not yet tested. To find how many are enough, the choice "
    "is repeated without each fifth of the subjects and tried on them. That takes as long as "
    "about six fits."
)
CAPTION = (
    "Each point tries panels chosen without the subjects that they call, so it rates the way of "
    "choosing: similar molecules can stand in for those listed."
)


def panel_view(project: Project, model: Model, asked: str | None) -> Component:
    """`asked` is a reader's choice of layer, which cannot be kept in the settings."""
    layers = list(model.molecules.by_layer)
    layer = panels.layer_of(project.contents, layers)
    if not project.can_edit and asked in layers:
        layer = asked
    design = panels.current(project)
    if design and design.layer == layer:
        main, chosen = _checked(design), design.molecules.head(design.size)
        title = f"The panel of {design.size}" if design.size else "No panel to suggest"
    else:
        main, title = _unchecked(project), "The model's first choices"
        answer = model.query({"host": model.target_host})
        chosen = answer.measure_next(UNCHECKED_SIZE, layer=layer)
    side = [html.H2(title), _layer_select(project, layers, layer), *_listed(project, model, chosen)]
    return html.Div([main, html.Div(side, className="card panel-list")], className="with-panel")


def _checked(design: PanelDesign) -> Component:
    verdict = html.P(design.sentence, id="key-verdict", className="verdict")
    figure = graph("key-panel-curve", accuracy_by_size(design), "panel-accuracy", 340)
    caption = html.P(f"{CAPTION} {design.depth_note or ''}".strip(), className="muted small")
    return card(None, verdict, figure if design.sizes else None, caption)


def _unchecked(project: Project) -> Component:
    stale = project.state("panel") == "stale" and project.changes("panel") != ["layer"]
    parts = [
        html.H2("How few molecules are enough?"),
        html.P(INVITATION, className="muted"),
        note("The project changed after the last panel was designed.") if stale else None,
        job_progress(project, "panel"),
    ]
    if project.can_edit:
        parts.append(job_button(project, "panel", "Design the panel"))
    else:
        parts += [html.P("This test runs in a project that you can edit."), copy_button(project)]
    return html.Div(parts, className="card empty panel-start")


def _layer_select(project: Project, layers: list[str], layer: str | None) -> Component | None:
    choices: Any = [{"value": ANY_LAYER, "label": "From any layer"}]
    choices += [{"value": name, "label": f"From {name}"} for name in layers]
    named: dict[str, Any] = {"aria-label": "Layer", "disabled": "panel" in project.running()}
    select = dmc.Select(
        id="key-layer", data=choices, value=layer or ANY_LAYER, allowDeselect=False, **named
    )
    return select if len(layers) > 1 else None


def _listed(project: Project, model: Model, chosen: pd.DataFrame) -> list[Component]:
    if chosen.empty:
        return [html.P("No molecule was shown to tell the outcomes apart.", className="muted")]
    columns = [
        column("molecule", "Molecule", flex=3),
        column("layer", "Layer", flex=3, hide=chosen["layer"].nunique() == 1),
        column("bits", "Bits", ".2f", minWidth=56, maxWidth=60, headerTooltip=BITS),
    ]
    options = {"defaultCsvExportParams": {"allColumns": True}}
    typical = model.ranges(chosen["id"].tolist())["typical"]
    question = Question(tuple((str(name), f"{value:.5g}") for name, value in typical.items()))
    return [
        table("key-panel", chosen, "panel", columns, min(len(chosen), 10), options),
        link_button("Ask with these", href(project.id, "ask", **question.query())),
    ]
