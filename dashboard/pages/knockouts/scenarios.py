"""Experiments kept under a name, and compared side by side on today's model."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import ALL, Dash, Input, Output, State, dcc, html, set_props
from dash.development.base_component import Component

from dashboard.components import card, column, icon, table
from dashboard.components.gestures import gestures
from dashboard.components.navigation import PROJECT, href
from dashboard.figures.shifts import STEPS
from dashboard.figures.words import chance, outcome_name, signed
from dashboard.pages.knockouts.plan import Plan
from dashboard.pages.knockouts.results import change_labels
from dashboard.pages.knockouts.starts import start_label
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling import InputError

MOST_KEPT, LONGEST_NAME = 12, 40


def scenarios_card(project: Project) -> Component:
    lead = "Keep this experiment under a name, to compare it with others."
    label: dict[str, Any] = {
        "aria-label": "Scenario name",
        "inputProps": {"maxLength": LONGEST_NAME},
    }
    keeper = [
        dmc.TextInput(id="knockouts-name", placeholder="Name", size="xs", w=150, **label),
        dmc.Button("Keep", id="knockouts-keep", variant="default", size="xs"),
    ]
    return card(
        "Scenarios",
        html.Div(id="knockouts-scenarios", className="stack tight"),
        dcc.Store(id="knockouts-kept"),
        dcc.Store(id="knockouts-keeping"),
        lead=lead
        if project.can_edit
        else "In a project that you can edit, you can keep and compare them.",
        actions=keeper if project.can_edit else None,
    )


def register(app: Dash) -> None:
    used = gestures(
        app,
        "knockouts-keeping",
        Input("knockouts-keep", "n_clicks", allow_optional=True),
        Input("knockouts-name", "n_submit", allow_optional=True),
        Input({"type": "knockouts-forget", "row": ALL}, "n_clicks"),
    )

    @app.callback(
        Output("knockouts-kept", "data"),
        used,
        State("knockouts-name", "value", allow_optional=True),
        State("knockouts-names", "data", allow_optional=True),
        State("knockouts-plan", "data"),
        PROJECT,
        prevent_initial_call=True,
    )
    def keep(gesture: Any, name: str | None, names: list[str], query: Any, project_id: str) -> int:
        project = open_project(project_id)
        if isinstance(gesture["id"], dict):
            project.keep_scenario(names[gesture["id"]["row"]], None)
        else:
            _keep(project, " ".join((name or "").split())[:LONGEST_NAME], Plan.of(query))
            set_props("knockouts-name", {"value": ""})
        return gesture["number"]

    @app.callback(
        Output("knockouts-scenarios", "children"), Input("knockouts-kept", "data"), PROJECT
    )
    def show(_: object, project_id: str) -> list[Component]:
        project = open_project(project_id)
        return _compared(project) if project.contents.scenarios else []


def compare(project: Project) -> pd.DataFrame:
    """A column of text for each scenario. One that no longer runs says why."""
    columns = {}
    for name, query in project.contents.scenarios.items():
        try:
            columns[name] = _described(project, Plan.of(query))
        except InputError as error:
            columns[name] = {"Note": f"It no longer runs. {error}"}
    compared = pd.DataFrame(columns).fillna("")
    compared = compared.loc[sorted(compared.index, key=lambda row: row == "Note")]
    return compared[(compared != "").any(axis=1)]


def _keep(project: Project, name: str, plan: Plan) -> None:
    kept = project.contents.scenarios
    if plan.empty:
        raise InputError("Cut an edge or hold a molecule first.")
    if not name or name in kept:
        raise InputError("Give the scenario a name that no other has.")
    if len(kept) >= MOST_KEPT:
        raise InputError(f"A project keeps {MOST_KEPT} scenarios. Forget one first.")
    project.keep_scenario(name, {key: str(value) for key, value in plan.query().items()})


def _described(project: Project, plan: Plan) -> dict[str, str]:
    model, result = project.model(), plan.run(project)
    focus = model.contrast.names[0]
    call = [result.before[focus], result.after[focus], result.delta_log_odds]
    shifts = result.shifts[~result.shifts["id"].isin(plan.clamps)]
    notes = [*result.warnings, *["Depends on an assumed direction."] * result.direction_assumed]
    if plan.cohort:
        call = plan.in_cohort(project)[["before", "after", "delta_log_odds"]].mean().tolist()
        notes.append("The call is the mean over samples; the shifts are the average host's.")
    leaders = [f"{one.molecule} {signed(one.shift)}" for one in shifts.head(3).itertuples()]  # type: ignore[arg-type]
    return {
        "Starts from": start_label(model, plan),
        "Changes": "; ".join(change_labels(model, plan)),
        "Dose": f"{plan.dose}%",
        f"Chance of {outcome_name(focus, model.labels)}": " → ".join(
            chance(p, 1) for p in call[:2]
        ),
        "Change in log-odds": signed(call[2]),
        f"Shifted by {STEPS[1]} SD or more": f"{(shifts['shift'].abs() >= STEPS[1]).sum():,}",
        "Largest shifts (SD)": ", ".join(leaders) or "None",
        "Note": " ".join(notes),
    }


def _compared(project: Project) -> list[Component]:
    kept, compared = project.contents.scenarios, compare(project)
    wrapped: dict[str, Any] = {
        "wrapText": True,
        "autoHeight": True,
        "sortable": False,
        "minWidth": 150,
    }
    columns = [
        column("row", "Scenario", cellClass="muted", pinned="left", width=150, flex=0, **wrapped)
    ]
    columns += [column(str(at), name, **wrapped) for at, name in enumerate(kept)]
    rows = compared.set_axis([str(at) for at in range(len(kept))], axis=1).reset_index(names="row")
    chips = [_chip(project, row, name) for row, name in enumerate(kept)]
    return [
        html.Div(chips, className="chips"),
        table(
            "knockouts-compared", rows, "scenarios", columns, options={"domLayout": "autoHeight"}
        ),
        dcc.Store(id="knockouts-names", data=list(kept)),
    ]


def _chip(project: Project, row: int, name: str) -> Component:
    address = href(project.id, "knockouts", **Plan.of(project.contents.scenarios[name]).query())
    label: dict[str, Any] = {"aria-label": f"Forget {name}", "title": f"Forget {name}"}
    forget = html.Button(icon("close", 12), id={"type": "knockouts-forget", "row": row}, **label)
    parts = [dcc.Link(name, address, title="Open it"), forget if project.can_edit else None]
    return html.Span(parts, className="chip chosen")
