"""One host's sample as the profile expected in another."""

from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, State, html
from dash.development.base_component import Component

from dashboard.components import card, column, error_message, icon, table
from dashboard.components.navigation import PROJECT, go, href
from dashboard.components.number_columns import formatted
from dashboard.components.question import Question, chances, sample_choices
from dashboard.components.times import time_unit
from dashboard.components.trust import warning_notes
from dashboard.figures.words import moment
from dashboard.pages.page import Query
from dashboard.workspace import Project
from modeling import InputError, Model, Study
from modeling.analysis.questions import TIME

ABOUT = (
    "The sample's likely outcome, its pathogen and how far each module is from usual carry over. "
    "Values are in the other host's own units and symbols. This is the model's expectation: no "
    "subject was measured as both hosts, so it cannot be checked."
)
GIVEN = "Whether the sample has a measurement of this molecule or its ortholog"
LEVEL = "Standard deviations above or below that host's average"


def layout(project: Project, query: Query) -> list[Component]:
    model, study = project.model(), project.study()
    hosts, own = model.variables["host"], study.column("host")
    own = own[own.isin(hosts) & own.index.isin(model.modules.samples)]
    borrowed = own[own != model.target_host]
    sample = query["sample"] if query.get("sample") in own else borrowed.index[-1]
    others = [host for host in hosts if host != own[sample]]
    usual = model.target_host if model.target_host in others else others[0]
    to = query["to"] if query.get("to") in others else usual
    choices = [choice for choice in sample_choices(model, study) if choice["value"] in own]
    fixed: dict[str, Any] = {"allowDeselect": False}
    controls = [
        dmc.Select(
            id="species-sample",
            label=f"Sample ({own[sample]})",
            data=choices,
            value=sample,
            searchable=True,
            **fixed,
        ),
        dmc.Select(id="species-to", label="As expected in", data=others, value=to, **fixed),
        dmc.TextInput(id="species-search", label="Find a molecule", leftSection=icon("search")),
    ]
    try:
        results = _results(model, study, sample, to)
    except InputError as error:
        results = [error_message(str(error))]
    return [card(None, html.Div(controls, className="translation-controls"), *results)]


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("tables", "search"),
        Input("species-search", "value"),
        State("species-profile", "id"),
        prevent_initial_call=True,
    )

    @app.callback(
        Input("species-sample", "value"),
        Input("species-to", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose(sample: str, to: str, project_id: str) -> None:
        go(href(project_id, "species", view="translate", sample=sample, to=to))


def _results(model: Model, study: Study, sample: str, to: str) -> list[Component]:
    question = Question(sample=sample)
    evidence, answer = question.evidence(model, study), question.answer(model, study)
    profile = model.translate(evidence, to, question.visits(model, study))
    profile = profile.assign(given=["Yes" if id in evidence else "No" for id in profile["id"]])
    reading = f"The model reads this sample as {chances(answer.probabilities)}"
    if TIME in evidence:
        when = moment(float(evidence[TIME]), time_unit(model))
        reading += f", at {when} on the clock of {model.target_host}"
    columns = [
        column("molecule", "Molecule", flex=1.5),
        column("layer", "Layer"),
        formatted("expected", "Expected", "amount", cellClass="strong-number"),
        formatted("low", "90% from", "amount"),
        formatted("high", "90% to", "amount"),
        formatted("level", "From average (SD)", "signed", headerTooltip=LEVEL, minWidth=150),
        column("given", "In the sample", headerTooltip=GIVEN),
    ]
    return [
        html.P(f"{reading}."),
        *warning_notes(answer.warnings),
        table("species-profile", profile, "translation", columns, min(10, len(profile))),
        html.P(ABOUT, className="muted small"),
    ]
