"""The part of the network that a knockout touches."""

from uuid import uuid4

import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components.network import network_legend, network_view, node_key
from dashboard.figures import neighbourhoods as near
from dashboard.figures.network import Element, molecule_elements
from dashboard.figures.placement import Positions, place
from dashboard.figures.shifts import UNMOVED, essential, shift_colour, shift_keys, surroundings
from dashboard.pages.knockouts.plan import Plan
from modeling import Model
from modeling.analysis.knockouts import Experiment, Knockout
from modeling.analysis.questions import MODULE

HEIGHT = "max(340px, 100vh - 345px)"


def same_visit(model: Model) -> pd.DataFrame:
    """The edges that a knockout acts on."""
    return model.edges[model.edges["lag"] == 0]


def needed(plan: Plan, result: Knockout, found: str | None = None) -> list[str]:
    """The molecules that have to be drawn. `found` is the one in the search box."""
    changed = [*(end for cut in plan.cuts for end in cut), *plan.clamps, found]
    molecules = [name for name in changed if name and not name.startswith(MODULE)]
    return essential(molecules, result.shifts["id"].tolist())


def canvas(
    model: Model, plan: Plan, experiment: Experiment, result: Knockout, found: str | None = None
) -> Component:
    leading = experiment.screen.head(5)[["source_id", "target_id"]].to_numpy().ravel()
    wanted = needed(plan, result, found) or list(leading) or model.rank()["id"].head(12).tolist()

    nodes = surroundings(
        experiment.edges, list(dict.fromkeys(wanted)), result.shifts["id"].tolist()
    )
    edges = near.among(experiment.edges, nodes)
    positions = place(nodes, zip(edges["source"], edges["target"], strict=True))
    drawn = elements(model, plan, result, positions)
    view = network_view("knockouts-graph", drawn, legend(model, plan, drawn), "knockout", HEIGHT)
    return html.Div(view, key=uuid4().hex)  # a new canvas fits itself to its nodes


def elements(model: Model, plan: Plan, result: Knockout, positions: Positions) -> list[Element]:
    shifts = result.shifts[result.shifts["id"].isin(positions)].set_index("id")["shift"]
    colours = dict.fromkeys(positions, UNMOVED) | shifts.map(shift_colour).to_dict()
    return molecule_elements(
        model.molecules, same_visit(model), positions, plan.clamps, colours, plan.cuts
    )


def legend(model: Model, plan: Plan, drawn: list[Element]) -> list[Component]:
    used = {element["data"].get("colour") for element in drawn} if not plan.empty else set()
    shades = [node_key(label, colour) for label, colour in shift_keys().items() if colour in used]
    return [*shades, *network_legend(model.molecules, drawn, "#aab4c0")]
