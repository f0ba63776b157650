"""Each module's likely regulators."""

from dataclasses import replace

import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, hint, table
from dashboard.pages.network.controls import Parts, row
from dashboard.pages.network.scene import Scene
from dashboard.workspace.module_edits import title
from dashboard.workspace.network import REMOVED, Network
from modeling import Model, Study
from modeling.cache import bounded

LIKELY = 0.05  # the most that `chance` may be
ABOUT = (
    "Molecules whose targets in the network gather in the module, and whose level follows it. "
    "These are leads to test, not proof of regulation."
)


def regulator_list(scene: Scene, module: str) -> Parts:
    if scene.model is None:
        return []
    found = _regulators(scene.model, scene.network, scene.project.study())
    rows = [
        row(
            scene.link(one["id"]),
            f"{one['targets_inside']} of its {one['targets']} targets are here; correlation "
            f"{one['correlation']:+.2f}" + "; may be chance" * (one["chance"] > LIKELY),
        )
        for one in found[found["module"] == module].to_dict("records")
    ]
    none = html.P("None stands out in this network.", className="muted small")
    return [html.Div([html.H3(hint("Likely regulators", ABOUT)), html.Div(rows) if rows else none])]


def regulators_card(scene: Scene) -> Component | None:
    if scene.model is None or not len(modules := scene.model.modules):
        return None
    found = _regulators(scene.model, scene.network, scene.project.study())
    columns = [
        column("module", "Module"),
        column("molecule", "Regulator"),
        column("targets_inside", "Targets in module", ","),
        column("targets", "Targets in all", ","),
        column("correlation", "Correlation", "+.2f"),
        column("chance", "Corrected p", ".2~g"),
    ]
    named = found.assign(module=[title(modules, name) for name in found["module"]])
    grid = table("network-regulators", named, "regulators", columns, max(2, min(8, len(found))))
    return card("Each module's likely regulators", grid, lead=ABOUT)


@bounded
def _regulators(model: Model, network: Network, study: Study) -> pd.DataFrame:
    """A model fitted after edits was given only the edges in use, but those set aside count too."""
    aside = network.set_aside[network.set_aside["reason"] != REMOVED]
    return replace(model, set_aside=aside).regulators(study)
