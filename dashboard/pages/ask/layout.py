"""The Ask page as first drawn. Callbacks fill in the answer."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import card, fit_guard, hint, link_button, note, page_frame
from dashboard.components.navigation import href
from dashboard.components.question import Question, last_question, sample_choices, training_note
from dashboard.components.trust import chance_warning
from dashboard.components.variable_search import variable_search
from dashboard.pages.ask import new_samples
from dashboard.pages.ask.evidence import condition_selects, rows
from dashboard.pages.ask.visits import time_fields
from dashboard.pages.page import Query
from dashboard.workspace import Project
from modeling import InputError, Model

LEAD = "Say what you know about a host, and see how likely each outcome is."
BITS = (
    "The information about the outcome that each is expected to add to those above it. "
    "One bit would settle an even call."
)


def layout(project: Project, query: Query) -> Component:
    if guard := fit_guard(project):
        return page_frame("Ask", LEAD, guard)
    model = project.model()
    if query.get("view") == "file":
        back = link_button("Ask about one host", href(project.id, "ask"), primary=False)
        body = new_samples.layout(project)
        return page_frame("Ask", LEAD, chance_warning(model), body, actions=back)
    refusal = None
    try:
        question = Question.of(query)
        question.answer(model, project.study())
    except InputError as error:
        question, refusal = Question(), note(str(error), "This link's question was left out", True)
    to_file = href(project.id, "ask", view="file")
    columns = [_evidence(project, model, question), _answers(project, model, question)]
    return page_frame(
        "Ask",
        LEAD,
        chance_warning(model),
        refusal,
        html.Div(columns, className="ask"),
        *(
            dcc.Store(id=f"ask-{name}")
            for name in ("gesture", "visit-gesture", "question", "sent", "answered", "settled")
        ),
        dcc.Store(id="ask-history", data=question.history()),
        last_question(),
        actions=[
            link_button("Use a file of new samples", to_file, primary=False),
            dmc.Button("Try knockouts", id="ask-knockouts", variant="default"),
        ],
    )


def invitation(from_sample: bool) -> Component:
    """In place of the rows, while there are none."""
    if from_sample:
        text = "All of this sample's measurements are in use. Add one above to change its value."
        return html.P(text, className="muted")
    text = "One measurement is enough to start. Whatever you leave out counts as unknown."
    button = dmc.Button("Start with the top three molecules", id="ask-start", variant="light")
    return html.Div([html.P(text, className="muted"), button], className="invitation")


def _evidence(project: Project, model: Model, question: Question) -> Component:
    given, study = dict(question.given), project.study()
    measured = Question(sample=question.sample).evidence(model, study)
    label: dict[str, Any] = {"aria-label": "Add evidence"}
    words = "Add a molecule, a module or the load" if model.has_load else "Add a molecule or module"
    selects = condition_selects(model, given, bool(question.sample))
    sample = dmc.Select(
        id="ask-sample",
        label="Start from a sample",
        data=sample_choices(model, study),
        value=question.sample or None,
        placeholder="None",
        searchable=True,
        clearable=True,
        limit=100,
        className="" if len(selects) % 2 else "whole-row",
        clearButtonProps={"aria-label": "Clear the sample"},
    )
    return card(
        "What you know",
        variable_search("ask-search", model, placeholder=words, **label),
        html.Div(rows(model, given, measured) or invitation(bool(question.sample)), id="ask-rows"),
        time_fields(model, study, question),
        html.Div([*selects, sample], className="conditions"),
        actions=dcc.Link("Clear", href=href(project.id, "ask"), className="small"),
    )


def _answers(project: Project, model: Model, question: Question) -> Component:
    label: dict[str, Any] = {"aria-label": "Estimate something unmeasured"}
    search = variable_search("ask-target", model, placeholder="Choose what to estimate", **label)
    slower = [
        card("What moved it", html.Div(id="ask-moved", className="slow")),
        card(hint("What to measure next", BITS), html.Div(id="ask-next", className="slow")),
    ]
    parts = [
        training_note(model, project.study(), question.sample),
        html.Section(id="ask-answer", className="card", role="status"),
        html.Div(slower, className="ask-panels"),
        card(
            "Expected values",
            search,
            html.Div(id="ask-expected", className="slow"),
            lead="What the evidence suggests about something you did not measure.",
        ),
    ]
    return html.Div(parts, className="ask-answers")
