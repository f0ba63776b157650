"""The Model page, and its card for fitting."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import card, empty_state, job_progress, link_button, note, page_frame
from dashboard.components.cautions import cautions_note
from dashboard.components.navigation import href
from dashboard.components.read_only import copy_button
from dashboard.pages.model.evaluation import evaluation_card
from dashboard.pages.model.modules import modules_card
from dashboard.pages.model.verdict import verdict_card
from dashboard.pages.page import Query
from dashboard.workspace import Project
from dashboard.workspace.hosts import of_host
from dashboard.workspace.sources import evidence_columns
from modeling.study.preparation import describe_preparation
from modeling.wording import count

LEAD = "Learn how the molecules relate to the outcome, and see how far to trust it."
STRUCTURES = {
    "b3": ("Modules and network (B3, recommended)", "The outcome acts on modules of molecules."),
    "b2": ("Network, for each host (B2)", "As B1, with its own numbers for each host species."),
    "b1": ("Network only (B1)", "The outcome, pathogen and load act on every molecule."),
    "b0": ("Independent molecules (B0)", "No network and no load: the simplest comparison."),
}
USE_TIME = (
    "Follows each subject from visit to visit, with the recommended structure. Off, each sample "
    "is judged alone. Takes effect when you fit."
)
TARGET = (
    "The model is checked on this host, and borrows from the others as far as that helps. Takes "
    "effect when you fit."
)
GIVEAWAY = (
    "A column recorded after the outcome was known, such as symptoms, treatment or survival time, "
    "can give the outcome away: answers then look sure and predict nothing. Choose only what you "
    "would know about a new host."
)


def layout(project: Project, query: Query) -> Component:
    if problem := project.data_problem():
        button = link_button("Go to Data", href(project.id, "data"))
        empty = empty_state("The data is not ready yet", problem, button, "table")
        return page_frame("Model", LEAD, empty)
    fitted = project.state("fit") == "done"
    return page_frame(
        "Model",
        LEAD,
        _fit_card(project) if project.can_edit or not fitted else None,
        verdict_card(project) if fitted else None,
        evaluation_card(project) if fitted else None,
        modules_card(project),
        actions=copy_button(project),
    )


def _fit_card(project: Project) -> Component:
    state = project.state("fit")
    timed = "with" if project.has_time() else "without"
    title, lead = {
        "todo": (
            "Fit the model",
            "This finds modules, fits and checks. The defaults suit most studies.",
        ),
        "running": ("Fitting the model", "You can leave this page meanwhile."),
        "stale": ("The model is out of date", project.why_stale()),
        "done": (
            "The model follows the edits"
            if project.calibration_due()
            else "The model is up to date",
            f"{STRUCTURES[project.settings.structure][0]}, {timed} time.",
        ),
    }[state]
    locked = state == "running" or not project.can_edit
    button = dmc.Button(
        "Fit the model" if state in ("todo", "running") else "Fit again",
        id="model-fit",
        variant="default" if state == "done" else "filled",
        disabled=locked,
    )
    choices = _target(project, locked), *_use_time(project, locked), _advanced(project, locked)
    about = job_progress(project, "fit"), cautions_note(project), _prepared(project)
    return card(title, *about, *choices, lead=lead, actions=button)


def _prepared(project: Project) -> Component | None:
    """The choices made on the Data page, if there are any."""
    preparation = project.settings.preparation
    left_out = sum(len(part.settings.left_out) for part in project.contents.parts().values())
    lines = describe_preparation(project.study(), preparation)
    lines += [f"Taken as {kind}: {key}." for key, kind in preparation.transforms.items()]
    lines += [f"{count(left_out, 'sample')} left out."] * bool(left_out)
    view = "preparation" if len(lines) > bool(left_out) else "sheet"
    change = dcc.Link("Change", href(project.id, "data", view=view))
    return html.P([" ".join(lines), " ", change], className="muted") if lines else None


def _target(project: Project, locked: bool) -> Component | None:
    if (target := project.target_host()) is None:
        return None
    return dmc.Select(
        id="model-target",
        label="Host to answer for",
        description=TARGET,
        data=project.hosts(),
        value=target,
        allowDeselect=False,
        disabled=locked,
        styles={"wrapper": {"maxWidth": 360}},
    )


def _use_time(project: Project, locked: bool) -> list[Component | None]:
    if project.study().column("time").isna().all():
        return []
    wanted = project.settings.use_time
    switch = dmc.Switch(
        id="model-time", label="Use time", description=USE_TIME, checked=wanted, disabled=locked
    )
    if wanted and (problem := project.time_problem()):
        text = problem.replace("(on the Model page)", "(turn off “Use time” below)")
        return [note(text, "The times cannot be read", warning=True), switch]
    target = project.target_host()
    if target and of_host(project.study(), target).column("time").nunique() < 2:
        unused = f"{target} has no time course, so a model for it uses no host's times."
        return [switch, html.P(unused, className="caution small")]
    return [switch]


def _advanced(project: Project, locked: bool) -> Component:
    settings = project.settings
    radios = [
        dmc.Radio(value=name, label=label, description=about, disabled=locked)
        for name, (label, about) in STRUCTURES.items()
    ]
    structure = dmc.RadioGroup(
        dmc.Stack(radios, gap="xs", mt=6),
        id="model-structure",
        label="Structure",
        value=settings.structure,
    )
    columns: Any = evidence_columns(project.study(), project.contents)
    clinical = dmc.MultiSelect(
        id="model-clinical",
        label="Sample sheet columns to use as evidence",
        data=columns,
        value=[name for name in settings.clinical if name in columns],
        placeholder="Such as age or sex" if columns else "The sheet has no other columns",
        disabled=locked or not columns,
    )
    when = html.P("These take effect when you fit.", className="muted small")
    evidence = dmc.Stack([clinical, note(GIVEAWAY, warning=True), when], gap="xs")
    fields = html.Div([structure, evidence], className="columns")
    return html.Details([html.Summary("Advanced"), fields], className="advanced")
