"""Whether to trust a fitted model."""

from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, graph, hint, icon, link_button, stat
from dashboard.components.navigation import href
from dashboard.components.trust import chance_warning
from dashboard.figures.answers import held_out_calls
from dashboard.figures.words import auc
from dashboard.workspace import Project
from modeling import Model
from modeling.analysis.accuracy import Accuracy

AUC = "How often two hosts with different outcomes are put in the right order. 0.5 is chance."
LOG_LOSS = "The mean of −ln(probability given to the true outcome). Sure, wrong calls cost most."


def verdict_card(project: Project) -> Component:
    model = project.model()
    parts: list[Any] = [chance_warning(model)]
    if accuracy := model.accuracy:
        figure = held_out_calls(model.held_out, model.states, model.labels)
        dots = [
            html.H3("Each sample, called without its subject"),
            graph("model-calls", figure, "held-out-calls", 90 + 55 * len(model.states)),
        ]
        parts = [
            parts[0] or html.P(accuracy.sentence, className="verdict"),
            _scores(accuracy),
            html.Div([html.Div(dots), _tally(model)], className="held-out"),
        ]
    notes = html.Ul([html.Li(text) for text in model.notes], className="notes muted")
    address = f"/api/projects/{project.id}/model"
    download = html.A([icon("download"), "Model file"], href=address, className="link-button")
    return card(
        "Can you trust it?",
        *parts,
        html.Div([html.H3("What the fit did"), notes]),
        lead=f"For {model.target_host}." if model.transfer else None,
        actions=[download, link_button("Ask a question", href(project.id, "ask"))],
    )


def _scores(accuracy: Accuracy) -> Component:
    scores = [
        stat(
            auc(accuracy.auc),
            [hint("Held-out AUC", AUC), "; chance is 0.50"],
        ),
        stat(
            f"{accuracy.log_loss:.2f}", [hint("Held-out log loss", LOG_LOSS), "; lower is better"]
        ),
        stat(f"{accuracy.base_log_loss:.2f}", "Log loss of always giving the base rate"),
    ]
    return html.Div(scores, className="stats", id="model-scores")


def _tally(model: Model) -> Component:
    calls, states = model.held_out, list(model.states)
    called = calls[[f"p_{state}" for state in states]].idxmax(axis=1).str.removeprefix("p_")
    counts = pd.crosstab(calls["outcome"], called).reindex(states, columns=states, fill_value=0)
    rows: list[list[Any]] = [
        [
            html.Th(f"Truly {truth}"),
            *(html.Td(n, className="right" * (call == truth)) for call, n in row.items()),
        ]
        for truth, row in counts.iterrows()
    ]
    header: list[Any] = [html.Th(), *(html.Th(f"Called {state}") for state in states)]
    body = html.Tbody([html.Tr(row) for row in (header, *rows)])
    return html.Div([html.H3("The same samples, counted"), html.Table(body, className="tally")])
