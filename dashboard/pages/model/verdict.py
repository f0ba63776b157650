"""Whether to trust a fitted model."""

from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, graph, hint, link_button, note, stat
from dashboard.components.navigation import href
from dashboard.components.trust import chance_warning
from dashboard.figures.answers import held_out_calls
from dashboard.figures.evaluation import calibration, confusion, roc
from dashboard.figures.words import auc
from dashboard.pages.model.downloads import download_links
from dashboard.workspace import Project
from modeling import Model
from modeling.analysis.accuracy import Accuracy
from modeling.evaluation.result import Evaluation

AUC = "How often two hosts with different outcomes are put in the right order. 0.5 is chance."
LOG_LOSS = "The mean of −ln(probability given to the true outcome). Sure, wrong calls cost most."
QUICK = (
    "These figures are from the full evaluation, with 90% intervals. The fit's own quick check "
    "(AUC {}), which other pages use, splits the subjects once{}."
)
PLOTS = (
    ("roc", "Cases found against false alarms", "The ROC curve. The diagonal is chance.", roc),
    (
        "calibration",
        "Does 80% mean 80%?",
        "Calibration. Honest probabilities lie on the diagonal.",
        calibration,
    ),
    (
        "confusion",
        "How each outcome was called",
        "The confusion matrix: a call is the likeliest outcome. Each subject counts once.",
        confusion,
    ),
)


def verdict_card(project: Project) -> Component:
    model = project.model()
    evaluation = project.evaluation()
    parts = _evaluated(evaluation, model) if evaluation else _checked(model)
    notes = html.Ul([html.Li(text) for text in model.notes], className="notes muted")
    return card(
        "Can you trust it?",
        *parts,
        html.Div([html.H3("What the fit did"), notes]),
        lead=f"For {model.target_host}." if model.transfer else None,
        actions=[*download_links(project), link_button("Ask a question", href(project.id, "ask"))],
    )


def _checked(model: Model) -> list[Any]:
    """From the fit's own check."""
    warning = chance_warning(model)
    if model.accuracy is None:
        return [warning]
    figure = held_out_calls(model.held_out, model.states, model.labels)
    dots = [
        html.H3("Each sample, called without its subject"),
        graph("model-calls", figure, "held-out-calls", 90 + 55 * len(model.states)),
    ]
    return [
        warning or html.P(model.accuracy.sentence, className="verdict"),
        _scores(model.accuracy),
        html.Div([html.Div(dots), _tally(model)], className="held-out"),
    ]


def _evaluated(evaluation: Evaluation, model: Model) -> list[Any]:
    sentence: Component = html.P(evaluation.sentence, className="verdict")
    if not evaluation.beats_chance:
        sentence = note(evaluation.sentence, "This model does not beat chance", warning=True)
    calls, labels = evaluation.calls_of(), evaluation.labels
    plots = [
        html.Div(
            [html.H3(hint(title, about)), graph(f"model-{name}", draw(calls, labels), name, 280)]
        )
        for name, title, about, draw in PLOTS
    ]
    said = [evaluation.permutations.sentence] if evaluation.permutations else []
    if model.accuracy:
        said.append(
            QUICK.format(auc(model.accuracy.auc), " and leaves out the load" * model.has_load)
        )
    return [
        sentence,
        _scores(evaluation.accuracy),
        html.Div(plots, className="evaluation-plots"),
        *(html.P(text, className="muted") for text in said),
    ]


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
    header: list[Any] = [html.Td(), *(html.Th(f"Called {state}") for state in states)]
    body = html.Tbody([html.Tr(row) for row in (header, *rows)])
    return html.Div([html.H3("The same samples, counted"), html.Table(body, className="tally")])
