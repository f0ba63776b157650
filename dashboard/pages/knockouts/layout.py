"""The Knockouts page as first drawn."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import card, fit_guard, hint, note, page_frame
from dashboard.components.question import last_question, sample_choices, training_note
from dashboard.components.times import exact, time_select
from dashboard.components.trust import chance_warning
from dashboard.components.variable_search import variable_search
from dashboard.pages.knockouts import cohort, results
from dashboard.pages.knockouts.canvas import canvas
from dashboard.pages.knockouts.plan import FULL_DOSE, Plan
from dashboard.pages.knockouts.scenarios import scenarios_card
from dashboard.pages.knockouts.starts import (
    ASK,
    AVERAGE,
    COHORT,
    SAMPLE,
    average_host,
    start_choice,
)
from dashboard.pages.page import Query
from dashboard.workspace import Project
from modeling import InputError, Model
from modeling.analysis.questions import TIME

LEAD = "Simulate cutting edges or holding molecules, and see what follows."
DOSE = "The share of the full change: at 50%, every molecule moves half of the way."


def layout(project: Project, query: Query) -> Component:
    if guard := fit_guard(project):
        return page_frame("Knockouts", LEAD, guard)
    model, refusal = project.model(), None
    try:
        plan = Plan.of(query).by_id(model)
        result = plan.run(project)
    except InputError as error:
        plan, refusal = Plan.of({}), note(str(error), "This link's experiment was left out", True)
        result = plan.run(project)
    experiment = plan.experiment(project)
    drawing = card(
        None,
        _form(model),
        html.Div(
            [
                html.Div(results.changes(model, plan), id="knockouts-changes", className="chips"),
                _dose(plan),
            ],
            className="dosing",
        ),
        html.Div(canvas(model, plan, experiment, result), id="knockouts-canvas"),
    )
    left = [
        drawing,
        html.Div(in_cohort(plan), id="knockouts-in-cohort", className="stack"),
        scenarios_card(project),
        results.screen_card(experiment, plan),
        html.Div(results.shifts_card(result), id="knockouts-shifted"),
    ]
    summary = results.summary(model, plan, experiment, result)
    panel = html.Div(summary, id="knockouts-summary", className="card", role="status")
    return page_frame(
        "Knockouts",
        LEAD,
        chance_warning(model),
        refusal,
        training_note(model, project.study(), plan.start.sample),
        _unmeasured_note(model)
        if experiment.average and start_choice(plan) not in (AVERAGE, COHORT)
        else None,
        html.Div([html.Div(left, className="stack"), panel], className="with-panel knockouts"),
        dcc.Store(id="knockouts-plan", data=plan.query()),
        dcc.Store(id="knockouts-gesture"),
        dcc.Download(id="knockouts-download"),
        last_question(),
        actions=[
            html.Label("Start from", htmlFor="knockouts-start"),
            _start(project, model, plan),
            _time(project, model, plan),
        ],
    )


def in_cohort(plan: Plan) -> Component | None:
    return cohort.waiting(plan) if plan.cohort and not plan.empty else None


def _dose(plan: Plan) -> Component:
    slider = dmc.Slider(
        id="knockouts-dose",
        value=plan.dose,
        min=5,
        max=FULL_DOSE,
        step=5,
        thumbLabel="Dose",
        size="sm",
        w=110,
    )
    shown = html.Span(f"{plan.dose}%", id="knockouts-dose-shown")
    return html.Div([hint("Dose", DOSE), slider, shown], className="dose")


def _unmeasured_note(model: Model) -> Component:
    return note(
        f"The evidence has no molecules, so this starts from the {average_host(model)} "
        "that fits it."
    )


def _start(project: Project, model: Model, plan: Plan) -> Component:
    samples = [c | {"value": SAMPLE + c["value"]} for c in sample_choices(model, project.study())]
    choices: Any = [
        {"value": AVERAGE, "label": f"The {average_host(model)}"},
        {"value": ASK, "label": "The evidence from Ask"},
        {"value": COHORT, "label": "The whole cohort"},
        *samples,
    ]
    return dmc.Select(
        id="knockouts-start",
        data=choices,
        value=start_choice(plan),
        searchable=True,
        allowDeselect=False,
        limit=100,
        w=260,
    )


def _time(project: Project, model: Model, plan: Plan) -> Component:
    """A sample, or a course typed on Ask, brings its own time."""
    time = plan.start.evidence(model, project.study()).get(TIME)
    own = bool(plan.cohort or plan.start.sample or plan.start.earlier)
    shown = None if time is None else exact(model.reader.time(time))
    return time_select("knockouts-time", model, shown, disabled=own)


def _form(model: Model) -> Component:
    search: dict[str, Any] = {"aria-label": "Molecule or module", "flex": 3, "size": "xs"}
    edges: dict[str, Any] = {"aria-label": "Cut an edge", "flex": 2, "size": "xs"}
    fields = [
        variable_search(
            "knockouts-search", model, load=False, placeholder="Molecule or module", **search
        ),
        *(
            dmc.Button(
                f"Hold {level}",
                id=f"knockouts-{level}",
                variant="default",
                size="xs",
                disabled=True,
            )
            for level in ("low", "high")
        ),
        dmc.Select(
            id="knockouts-edge",
            data=[],
            placeholder="Cut one of its edges",
            disabled=True,
            comboboxProps={"width": 260},
            **edges,
        ),
    ]
    return dmc.Group(fields, gap=6, wrap="nowrap")
