"""Gestures change the plan; the plan changes the page."""

import json
from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, set_props
from dash.exceptions import PreventUpdate

from dashboard.components import error_message, notify
from dashboard.components.gestures import gestures
from dashboard.components.navigation import PROJECT, go, href, remember
from dashboard.components.question import Question
from dashboard.components.times import ANY_TIME
from dashboard.components.variable_search import describe, register_variable_search
from dashboard.figures.neighbourhoods import touching
from dashboard.figures.placement import Positions
from dashboard.pages.knockouts import canvas, cohort, results, scenarios
from dashboard.pages.knockouts.layout import in_cohort
from dashboard.pages.knockouts.plan import Plan
from dashboard.pages.knockouts.starts import ASK, COHORT, SAMPLE, start_choice
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling import InputError, Model
from modeling.spreadsheet import to_csv

PLAN = State("knockouts-plan", "data")
MOST_OFFERED = 100


def register(app: Dash) -> None:
    _register_plan(app)
    _register_results(app)
    _register_choices(app)
    cohort.register(app)
    scenarios.register(app)


def _register_plan(app: Dash) -> None:
    register_variable_search(app, "knockouts-search", load=False)

    used = gestures(
        app,
        "knockouts-gesture",
        Input("knockouts-graph", "tapNodeData"),
        Input("knockouts-graph", "tapEdgeData"),
        Input("knockouts-screen", "cellClicked", allow_optional=True),
        Input("knockouts-low", "n_clicks"),
        Input("knockouts-high", "n_clicks"),
        Input("knockouts-edge", "value"),
        Input("knockouts-dose", "value"),
        Input({"type": "knockouts-undo", "row": ALL}, "n_clicks"),
    )

    @app.callback(
        Output("knockouts-plan", "data"),
        used,
        State("knockouts-search", "value"),
        PLAN,
        PROJECT,
        prevent_initial_call=True,
    )
    def change(gesture: dict[str, Any], found: str, query: dict[str, Any], project_id: str) -> Any:
        plan = _changed(open_project(project_id), Plan.of(query), gesture, found)
        remember(**plan.query())
        set_props("knockouts-edge", {"value": None})
        return plan.query()


def _register_results(app: Dash) -> None:
    @app.callback(
        Output("knockouts-summary", "children"),
        Output("knockouts-changes", "children"),
        Output("knockouts-shifted", "children"),
        Input("knockouts-plan", "data"),
        Input("knockouts-search", "value"),
        State("knockouts-graph-positions", "data"),
        PROJECT,
        prevent_initial_call=True,
    )
    def show(
        query: dict[str, Any], found: str | None, positions: Positions, project_id: str
    ) -> Any:
        project, plan = open_project(project_id), Plan.of(query)
        model = project.model()
        set_props("knockouts-dose-shown", {"children": f"{plan.dose}%"})
        try:
            experiment, result = plan.experiment(project), plan.run(project)
        except InputError as error:  # the last result must not stay beside the new changes
            set_props("knockouts-in-cohort", {"children": None})
            return error_message(str(error)), results.changes(model, plan), None
        set_props("knockouts-in-cohort", {"children": in_cohort(plan)})
        found = found if ctx.triggered_id == "knockouts-search" else None
        if positions.keys() >= set(canvas.needed(plan, result, found)):
            drawn = canvas.elements(model, plan, result, positions)
            set_props("knockouts-graph", {"elements": drawn})
            set_props("knockouts-graph-legend", {"children": canvas.legend(model, plan, drawn)})
        else:
            view = canvas.canvas(model, plan, experiment, result, found)
            set_props("knockouts-canvas", {"children": view})
        if len(experiment.edges):
            set_props("knockouts-screen", {"selectedRows": results.cut_rows(experiment, plan)})
        summary = results.summary(model, plan, experiment, result)
        return summary, results.changes(model, plan), results.shifts_card(result)


def _register_choices(app: Dash) -> None:
    @app.callback(
        Output("knockouts-edge", "data"),
        Output("knockouts-edge", "disabled"),
        Output("knockouts-low", "disabled"),
        Output("knockouts-high", "disabled"),
        Input("knockouts-search", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def offer(found: str | None, project_id: str) -> Any:
        choices = _edge_choices(open_project(project_id).model(), found or "")
        return choices, not choices, not found, not found

    @app.callback(
        Input("knockouts-start", "value"),
        State("last-question", "data"),
        PLAN,
        PROJECT,
        prevent_initial_call=True,
    )
    def start_from(choice: str, last: Any, query: dict[str, Any], project_id: str) -> None:
        plan = Plan.of(query)
        if choice == start_choice(plan):
            return
        start = Question(sample=choice.removeprefix(SAMPLE) if choice.startswith(SAMPLE) else "")
        if choice == ASK:
            start = Question.of(last["query"] if last and last["project"] == project_id else {})
            if not start.query():
                notify("There is no evidence yet. Set some on the Ask page first.")
                set_props("knockouts-start", {"value": start_choice(plan)})
                return
        plan = replace(plan, start=start, cohort=choice == COHORT)
        go(href(project_id, "knockouts", **plan.query()))

    @app.callback(Input("knockouts-time", "value"), PLAN, PROJECT, prevent_initial_call=True)
    def choose_time(time: str, query: dict[str, Any], project_id: str) -> None:
        plan = Plan.of(query)
        start = plan.start.at(None if time == ANY_TIME else time)
        go(href(project_id, "knockouts", **replace(plan, start=start).query()))

    @app.callback(
        Output("knockouts-download", "data"),
        Input("knockouts-all", "n_clicks", allow_optional=True),
        PLAN,
        PROJECT,
        prevent_initial_call=True,
    )
    def download(clicks: int | None, query: dict[str, Any], project_id: str) -> Any:
        if not clicks:
            raise PreventUpdate
        screen = Plan.of(query).experiment(open_project(project_id)).screen
        return dcc.send_string(to_csv(screen), "edges.csv")


def _changed(project: Project, plan: Plan, gesture: dict[str, Any], found: str) -> Plan:
    value = gesture["value"]
    match gesture["id"]:
        case "knockouts-graph" if "source" in value:
            return plan.toggling((value["source"], value["target"]))
        case "knockouts-graph":
            return plan.cycling(value["id"])
        case "knockouts-screen":
            edge = plan.experiment(project).screen.iloc[int(value["rowId"])]
            return plan.toggling((edge["source_id"], edge["target_id"]))
        case "knockouts-edge":
            return plan.cutting((source, target) for source, target in json.loads(value))
        case "knockouts-dose":
            return replace(plan, dose=int(value))
        case "knockouts-low":
            return plan.holding(found, "low")
        case "knockouts-high":
            return plan.holding(found, "high")
    row = gesture["id"]["row"]
    if row < 0:
        return replace(plan, cuts=(), clamps={})
    if row < len(plan.cuts):
        return plan.toggling(plan.cuts[row])
    return plan.holding(list(plan.clamps)[row - len(plan.cuts)], None)


def _edge_choices(model: Model, molecule: str) -> list[dict[str, str]]:
    edges = touching(canvas.same_visit(model), [molecule])[["source", "target"]].to_numpy().tolist()
    choices = {
        " → ".join(model.molecules.labels[model.molecules.find(end)] for end in edge): [edge]
        for edge in edges[:MOST_OFFERED]
    }
    if 1 < len(outgoing := [edge for edge in edges if edge[0] == molecule]) <= MOST_OFFERED:
        choices = {
            f"All {len(outgoing)} edges from {describe(model, molecule)[1]}": outgoing
        } | choices
    return [{"value": json.dumps(cuts), "label": label} for label, cuts in choices.items()]
