"""Running the full evaluation, and how other methods did in it."""

from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, graph, job_progress, note, table
from dashboard.figures.evaluation import comparison
from dashboard.figures.words import auc
from dashboard.workspace import Project
from dashboard.workspace.access import SIGN_IN
from dashboard.workspace.sources import copied_columns
from modeling.evaluation.result import PRODUCT, Evaluation
from modeling.evaluation.splits import group_columns

OFFER = (
    "A stricter test: it fits the model many times over, compares it with other methods and "
    "tries it on shuffled outcomes. It takes a minute or a few, and you can leave this page."
)
HELD_OUT = "Choose a donor, cage or cohort column to see how the model does on a new one."
NOISE = (
    "All methods saw the same folds. A difference is beyond noise when its 99% interval, paired "
    "over subjects, leaves out zero, and it is over 0.02 in log loss."
)


def evaluation_card(project: Project) -> Component:
    evaluation, state = project.evaluation(), project.state("evaluate")
    button = dmc.Button(
        "Evaluate" if state in ("todo", "running") else "Evaluate again",
        id="model-evaluate",
        variant="default",
        disabled=state == "running",
    )
    controls = dmc.Group([_held_out(project, state == "running"), button], align="flex-end")
    progress = job_progress(project, "evaluate")
    if evaluation is None:
        stale = _why_stale(project) if state == "stale" else None
        if not project.can_evaluate:
            remedy = SIGN_IN if project.demo else "ask the project's owner"
            text = None if state == "running" else f"Not run yet. To run it, {remedy}."
            return card("Full evaluation", stale, html.P(text), progress, lead=OFFER)
        return card("Full evaluation", stale, controls, progress, lead=OFFER)
    return card(
        "How do other methods compare?",
        html.P(evaluation.comparison, id="model-comparison"),
        _methods(evaluation),
        html.P([" ".join(evaluation.notes), " ", NOISE], className="muted small"),
        _more("The differences, drawn", _differences(evaluation)),
        _more("Each sample's held-out call", _samples(evaluation)),
        controls if project.can_edit else None,
        progress,
    )


def _why_stale(project: Project) -> Component:
    if changed := " and the ".join(project.changes("evaluate")):
        return note(f"The {changed} changed after the last evaluation, so it no longer applies.")
    return note("The saved evaluation cannot be read: it is damaged, or from another release.")


def _held_out(project: Project, locked: bool) -> Component | None:
    if not project.can_edit:
        return None
    study = project.study()
    grouped = study.column("holdout_group").notna().any()
    usual = "holdout_group" if grouped else "subject"
    barred = usual, *copied_columns(study)
    columns = [name for name in group_columns(study) if name not in barred]
    if not columns:
        return None
    first = {"value": usual, "label": "The sheet's holdout groups" if grouped else "Subjects"}
    choices: Any = [first, *({"value": name, "label": name} for name in columns)]
    chosen = project.settings.held_out
    return dmc.Select(
        id="model-held-out",
        label="Hold out whole",
        description=HELD_OUT,
        data=choices,
        value=chosen if chosen in columns else usual,
        allowDeselect=False,
        disabled=locked,
    )


def _more(title: str, content: Component) -> Component:
    return html.Details([html.Summary(title), content], className="advanced")


def _methods(evaluation: Evaluation) -> Component:
    rows = evaluation.table
    rows = rows.assign(
        auc=[
            f"{auc(middle)} ({auc(low)} to {auc(high)})"
            for middle, low, high in rows[["auc", "auc_low", "auc_high"]].to_numpy()
        ]
    )
    columns = [
        column("label", "Method", flex=2),
        column("auc", "AUC (90% interval)", flex=1.4),
        column("log_loss", "Log loss", ".2f"),
        column("brier", "Brier score", ".2f"),
        column("verdict", "Against CROM3TOP", flex=1.4),
    ]
    marks = {"own-method": f"params.data.method == '{PRODUCT}'"}
    return table("model-methods", rows, "methods", columns, len(rows), rowClassRules=marks)


def _differences(evaluation: Evaluation) -> Component:
    height = 50 + 26 * len(evaluation.table)
    return graph("model-differences", comparison(evaluation), "methods", height)


def _samples(evaluation: Evaluation) -> Component:
    samples = evaluation.samples
    columns = [
        column("sample", "Sample"),
        column("subject", "Subject"),
        *[column("time", "Time", "~g")] * ("time" in samples),
        column("outcome", "Truly"),
        column("called", "Called"),
        *(column(f"p_{state}", f"P({state})", ".2f") for state in evaluation.states),
        column("right", "Repeats right", ".0%"),
    ]
    return table("model-samples", samples, "held-out-calls", columns, min(len(samples), 10))
