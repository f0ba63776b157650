"""The same knockout in every sample of the study."""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from dashboard.components import card, column, graph, table
from dashboard.components.navigation import PROJECT
from dashboard.components.number_columns import formatted
from dashboard.figures.cohort import cohort_changes
from dashboard.figures.words import chance, outcome_name
from dashboard.pages.knockouts.plan import Plan
from dashboard.session import open_project
from modeling import Model
from modeling.wording import count

TRAINED = "Each sample is taken alone. The model has seen them, so these are not held-out calls."


def waiting(plan: Plan) -> Component:
    """Filled in by a callback of its own, since it takes longer than the rest of the page."""
    store = dcc.Store(id="knockouts-cohort-plan", data=plan.query())
    return html.Div([store, html.Div(id="knockouts-cohort")], key=str(plan.query()))


def register(app: Dash) -> None:
    @app.callback(
        Output("knockouts-cohort-call", "children"),
        Output("knockouts-cohort", "children"),
        Input("knockouts-cohort-plan", "data"),
        PROJECT,
    )
    def run(query: dict[str, Any], project_id: str) -> Any:
        project = open_project(project_id)
        samples = Plan.of(query).in_cohort(project).fillna({"outcome": "no outcome"})
        return _means(project.model(), samples), _card(project.model(), samples)


def _means(model: Model, samples: pd.DataFrame) -> list[Component]:
    focus = outcome_name(model.contrast.names[0], model.labels)
    lines = [
        html.Div(
            [
                html.B(" → ".join(chance(group[side].mean(), 1) for side in ("before", "after"))),
                f" in {count(len(group), 'sample')}, {outcome_name(str(state), model.labels)}",
            ]
        )
        for state, group in samples.groupby("outcome")
    ]
    return [html.H3(f"Mean chance of {focus} in the cohort"), *lines]


def _card(model: Model, samples: pd.DataFrame) -> Component:
    focus = model.contrast.names[0]
    names = {state: outcome_name(state, model.labels) for state in samples["outcome"].unique()}
    columns = [
        column("sample", "Sample"),
        column("outcome", "Outcome"),
        formatted("before", "Before", "chance"),
        formatted("after", "After", "chance"),
        formatted("delta_log_odds", "Log-odds", "signed"),
    ]
    return card(
        "In the whole cohort",
        graph(
            "knockouts-cohort-dots",
            cohort_changes(samples, names, focus),
            "cohort",
            80 + 50 * len(names),
        ),
        table("knockouts-samples", samples, "cohort", columns, min(5, len(samples))),
        lead=TRAINED,
    )
