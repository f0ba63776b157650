"""Starting, watching and cancelling jobs, and keeping old answers off the screen."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from dashboard.components.feedback import empty_state, error_message, note
from dashboard.components.frame import link_button
from dashboard.components.navigation import PROJECT, clicked, href, redraw
from dashboard.session import open_project
from dashboard.workspace import Job, Project
from dashboard.workspace.contents import JobKind


def job_button(project: Project, kind: JobKind, label: str, **props: Any) -> Component:
    """Starts the job with the project's saved settings. At most one of a kind on a page."""
    disabled = not project.can_edit or project.state(kind) == "running"
    button = {"type": "job-button", "action": "start", "kind": kind}
    return dmc.Button(label, id=button, **{"disabled": disabled, **props})


def job_progress(project: Project, kind: JobKind) -> Component | None:
    """A running job's stage, bar and Cancel, or why the last one did not finish, or nothing.

    The page is drawn again when the job ends. At most one of a kind on a page.
    """
    job = project.job(kind)
    if job is None or job.state in ("done", "cancelled"):
        return None
    if job.state == "failed":
        return error_message(job.message, "The last attempt did not finish")
    if job.state == "interrupted":
        return note("CROM3TOP was stopped before the work finished. Run it again.", warning=True)
    button = {"type": "job-button", "action": "cancel", "kind": kind}
    cancel = dmc.Button("Cancel", id=button, variant="default", size="xs")
    bar = html.Div(_bar(job), id={"type": "job-bar", "kind": kind}, role="status")
    return html.Div([bar, cancel if project.can_edit else None], className="job")


def fit_guard(project: Project) -> Component | None:
    """None if the fit is up to date; otherwise what to show in place of answers."""
    state = project.state("fit")
    if state == "done":
        return None
    if state == "running":
        text = "Answers appear here when it is done. You can leave this page meanwhile."
        return empty_state("Fitting the model", text, job_progress(project, "fit"), "model")
    if problem := project.data_problem():
        button = link_button("Go to Data", href(project.id, "data"))
        return empty_state("The data is not ready yet", problem, button, "table")
    if project.settings.use_time and (problem := project.time_problem()):
        button = link_button("Go to Model", href(project.id, "model"))
        return empty_state("The times cannot be read", problem, button, "time")
    if state == "stale":
        title, label = "The model is out of date", "Fit again"
        text = project.why_stale()
    else:
        title, label = "No model yet", "Fit the model"
        text = "Fit a model to your data to get answers here. The defaults suit most studies."
    if not project.can_edit:
        text = project.why_stale() if state == "stale" else "Answers need a fitted model."
        remedy = "" if project.demo else " Ask the project's owner to fit it."
        return empty_state(title, text + remedy, None, "model")
    actions = [job_progress(project, "fit"), job_button(project, "fit", label)]
    return empty_state(title, text, dmc.Stack(actions, align="center"), "model")


def watcher(project: Project) -> Component:
    """Holds the revision on screen, and polls while the project has a job running."""
    running = project.running()
    timer = dcc.Interval(id="job-timer", interval=500, disabled=not running)
    seen: dict[str, Any] = {"data-revision": project.contents.revision}  # for assets/sharing.js
    return html.Div([dcc.Store(id="job-running", data=running), timer], hidden=True, **seen)


def register(app: Dash) -> None:
    @app.callback(
        Input({"type": "job-button", "action": ALL, "kind": ALL}, "n_clicks"),
        State("project", "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def start_or_cancel(_: object, project_id: str) -> None:
        if button := clicked():
            project = open_project(project_id)
            (project.start if button["action"] == "start" else project.cancel)(button["kind"])
            redraw()

    @app.callback(
        Output("job-timer", "disabled"),
        Output({"type": "job-bar", "kind": ALL}, "children"),
        Input("job-timer", "n_intervals"),
        State("job-running", "data"),
        PROJECT,
        prevent_initial_call=True,
    )
    def poll(_: int, running: list[str], project_id: str) -> tuple[bool, list[Any]]:
        project = open_project(project_id)
        # The timer stops at once: a second redraw would cancel a slow first one, over and over.
        if ended := project.running() != running:
            redraw()
        return ended, [_bar(project.job(bar["id"]["kind"])) for bar in ctx.outputs_list[1]]


def _bar(job: Job | None) -> list[Component]:
    if job is None:
        raise PreventUpdate
    label: dict[str, Any] = {"aria-label": "Progress"}
    words = [html.Span(job.stage), html.Span(f"{job.share:.0%}", className="muted")]
    return [
        dmc.Group(words, justify="space-between", mb=6),
        dmc.Progress(value=max(3, 100 * job.share), animated=True, **label),
    ]
