"""The card for discovering modules and looking at them."""

from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, graph, job_progress, table
from dashboard.components.variable_search import module_summary
from dashboard.figures.modules import heatmap_height, module_heatmap
from dashboard.workspace import Project
from modeling import Modules
from modeling.wording import count

ABOUT = "Groups of molecules that rise and fall together, named for a pathway if one stands out."
MOST_DRAWN, MOST_OFFERED = 40, 150


def modules_card(project: Project) -> Component:
    modules = project.modules()
    controls = html.Div(
        _controls(project, modules), className="toolbar", hidden=not project.can_edit
    )
    if modules is None:
        text = "None yet for this data. Fitting finds them too; discover them to look first."
        found = [html.P(text, className="muted")]
    else:
        found = _found(project, modules)
    return card("Modules", controls, job_progress(project, "modules"), *found, lead=ABOUT)


def _controls(project: Project, modules: Modules | None) -> list[Component]:
    asked = project.settings.modules
    locked = not project.can_edit or bool({"fit", "modules"} & set(project.running()))
    now = asked or (len(modules) if modules else 10)
    most = max(now, min(MOST_OFFERED, len(project.study().molecules) // 3), 2)
    slider = dmc.Slider(
        id="model-count",
        min=1,
        max=most,
        value=now,
        labelAlwaysOn=bool(asked or modules),
        thumbLabel="Number of modules",
        disabled=locked,
        flex=1,
        mt=22,
        mb=10,
    )
    automatic = dmc.Switch(
        id="model-automatic", label="Choose the number for me", checked=not asked, disabled=locked
    )
    button = dmc.Button("Discover modules", id="model-discover", variant="default", disabled=locked)
    return [automatic, slider, button]


def _found(project: Project, modules: Modules) -> list[Any]:
    summary, study = module_summary(modules), project.study()
    if summary.empty:
        return [html.P("No group of molecules varies together in this data.", className="muted")]
    drawn = summary.nlargest(MOST_DRAWN, "size")
    figure = module_heatmap(
        modules.activities()[drawn.index],
        drawn["leaders"].to_dict(),
        study.column("outcome"),
        study.labels,
    )
    caption = (
        f"{count(len(summary), 'module')}, holding {summary['size'].sum():,} of "
        f"{len(modules.molecules):,} molecules. The tree joins those that behave alike."
    )
    if len(drawn) < len(summary):
        caption += f" The {len(drawn)} largest are drawn; the table lists all."
    columns = [
        column("module", "Module", maxWidth=100),
        column("size", "Molecules", ",", maxWidth=120),
        column("more", "Name, and most typical members"),
    ]
    return [
        html.P(caption, id="model-modules"),
        graph("model-heatmap", figure, "modules", heatmap_height(len(drawn))),
        table("model-members", summary.reset_index(), "modules", columns, min(8, len(summary))),
    ]
