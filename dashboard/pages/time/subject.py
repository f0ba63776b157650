"""One subject, from its samples up to a time, and the forecast beyond it."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from dashboard.components import card, error_message, graph, hint, note, stat
from dashboard.components.hosts import clock_note, lacks, several_hosts
from dashboard.components.navigation import PROJECT, go, href, remember
from dashboard.components.question import chances
from dashboard.components.times import STATE_NOW, exact, time_unit
from dashboard.components.trust import warning_notes
from dashboard.components.variable_search import describe, register_variable_search, variable_search
from dashboard.figures.courses import level_course, state_course
from dashboard.figures.style import as_text, colours
from dashboard.figures.words import amount, chance, moment, outcome_name
from dashboard.pages.page import Query
from dashboard.pages.time.usual import chosen_level, level_axis
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling import InputError, Model, Study
from modeling.analysis.course import Course
from modeling.analysis.questions import MODULE
from modeling.cache import bounded

MOST_MARKS = 9
ONSET = "The first visit at which the subject is no longer {}: the median, if that happens at all."


def layout(project: Project, query: Query) -> list[Component]:
    model, study = project.model(), project.study()
    visits = _visits(model, study)
    outcomes = visits.groupby("subject")["outcome"].last().fillna("no outcome")
    first = min(
        outcomes.index, key=lambda s: _host(model, study, s) not in (None, model.target_host)
    )
    subject = query["subject"] if query.get("subject") in outcomes else first
    times = _times(model, study, subject)
    until = pd.to_numeric(query.get("until", ""), errors="coerce")
    step = (len(times) - 1) // 2 if pd.isna(until) else int(np.abs(times - until).argmin())
    leaders = [
        *(MODULE + name for name in model.rank_modules()["module"]),
        *model.rank()["id"].head(1),
    ]
    name = chosen_level(model, query.get("level"), leaders[0])
    choices: Any = [
        {"value": s, "label": f"{s} · {model.labels.get(o, o)}"} for s, o in outcomes.items()
    ]
    controls = [
        dmc.Select(
            id="time-subject",
            label="Subject",
            data=choices,
            value=subject,
            searchable=True,
            allowDeselect=False,
            limit=200,
        ),
        _slider(times, step, time_unit(model)),
        variable_search("time-level", model, name, label="Level to follow"),
    ]
    results = _results(model, study, subject, times[step], name)
    return [
        card(None, html.Div(controls, className="course-controls")),
        html.Div(results, id="time-course", className="stack"),
    ]


def register(app: Dash) -> None:
    register_variable_search(app, "time-level")

    @app.callback(
        Input("time-subject", "value"),
        State("time-level", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def choose(subject: str, name: str, project_id: str) -> None:
        go(href(project_id, "time", view="subject", subject=subject, level=name))

    @app.callback(
        Output("time-course", "children"),
        Input("time-until", "value"),
        Input("time-level", "value"),
        State("time-subject", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def show(step: int, name: str | None, subject: str, project_id: str) -> Any:
        project = open_project(project_id)
        model, study = project.model(), project.study()
        until = _times(model, study, subject)[step]
        remember(view="subject", subject=subject, until=exact(until), level=name)
        return _results(model, study, subject, until, name)


@bounded
def _visits(model: Model, study: Study) -> pd.DataFrame:
    """The samples that have a time, in its order."""
    subjects = study.subjects
    times = model.reader.study(study)[0].times
    columns = {name: study.column(name) for name in ("outcome", "host")}
    visits = pd.DataFrame({"subject": subjects, "time": times, **columns})
    return visits.dropna(subset="time").sort_values("time")


def _host(model: Model, study: Study, subject: str) -> str | None:
    """None unless the model has several, and this subject is of one."""
    visits = _visits(model, study)
    hosts = visits.loc[visits["subject"] == subject, "host"].dropna().tolist()
    return hosts[0] if hosts and several_hosts(model) else None


def _times(model: Model, study: Study, subject: str) -> np.ndarray:
    visits = _visits(model, study)
    return np.unique(visits.loc[visits["subject"] == subject, "time"])


@bounded
def _course(model: Model, study: Study, subject: str, until: float | None) -> Course:
    return model.course(study, subject, None if until is None else exact(until))


def _slider(times: np.ndarray, step: int, unit: str) -> Component:
    every = -(-len(times) // MOST_MARKS)
    marks: Any = [
        {"value": at, "label": amount(t, 3) * (at % every == 0)} for at, t in enumerate(times)
    ]
    slider = dmc.Slider(
        id="time-until",
        min=0,
        max=max(1, len(times) - 1),
        value=step,
        marks=marks,
        label=None,
        disabled=len(times) < 2,
        thumbLabel="Data up to",
        size="sm",
        thumbSize=16,
    )
    return html.Div(
        [dmc.Text(f"Data up to ({unit})" if unit else "Data up to", size="sm", mb=6), slider]
    )


def _results(model: Model, study: Study, subject: str, until: float, name: str | None) -> list[Any]:
    unit, host = time_unit(model), _host(model, study, subject)
    try:
        course = _course(model, study, subject, until)
        level = (
            _level(model, course, _course(model, study, subject, None), name, host)
            if name
            else None
        )
    except InputError as error:  # the last course must not stay beside the new choice
        return [error_message(str(error))]
    states = state_course(course.states, model.states, model.labels, unit)
    numbers = [
        _likeliest(model, course.now, hint(f"State at {moment(until, unit)}", STATE_NOW)),
        _likeliest(model, course.eventual, "Eventual outcome"),
        _onset(model, course),
    ]
    return [
        card(
            None,
            html.Div(numbers, id="time-numbers", className="stats"),
            html.P(clock, className="muted small") if (clock := clock_note(model, host)) else None,
            _seen_in_training(model, subject, until),
            *warning_notes(course.warnings),
        ),
        html.Div(
            [card("State", graph("time-states", states, "states", 250)), level], className="columns"
        ),
    ]


def _likeliest(model: Model, shares: dict[str, float], label: Any) -> Component:
    state = max(shares, key=shares.__getitem__)
    text = f"{chance(shares[state])} {state}"
    return stat(html.Span(text, style={"color": as_text(colours(model.states)[state])}), label)


def _onset(model: Model, course: Course) -> Component:
    label, unit = hint("Likely onset", ONSET.format(model.states[0])), time_unit(model)
    ever = course.onset.sum()
    if course.likely_onset is None:
        return stat("None expected", [label, f"; {chance(ever)} chance of one"])
    reached = course.onset.cumsum() / ever
    ends = dict.fromkeys(amount(float((reached >= share).idxmax())) for share in (0.05, 0.95))
    spread = f"; 90% from {' to '.join(ends)} {unit}".rstrip() if len(ends) > 1 else ""
    return stat(f"by {moment(course.likely_onset, unit)}", [label, spread])


def _seen_in_training(model: Model, subject: str, until: float) -> Component:
    text: list[Any] = [
        html.Strong("Not held out: "),
        "the model was fitted on this subject's whole course, so all of this may look "
        "better than it would for a new one.",
    ]
    calls = model.held_out
    if len(calls) and len(own := calls[(calls["subject"] == subject) & (calls["time"] <= until)]):
        call = own.sort_values("time", kind="stable").iloc[-1]
        held_out = chances({state: call[f"p_{state}"] for state in model.states})
        truth = outcome_name(call["outcome"], model.labels)
        text.append(
            f" Left out of the fit, its molecules up to then gave {held_out}. It was truly {truth}."
        )
    return note(text, warning=True)


def _level(model: Model, course: Course, whole: Course, name: str, host: str | None) -> Component:
    if lacks(model, host, name):
        return card(None, note(f"{describe(model, name)[1]} was not measured in this host."))
    levels, later = course.levels(name), whole.levels(name)
    later = later[later["time"] > levels.loc[levels["seen"], "time"].max()]
    least = pd.concat([levels["low"], levels["measured"], later["measured"]]).min()
    plot = level_course(levels, later, time_unit(model), level_axis(model, name, least, host))
    return card(
        f"{describe(model, name)[1]}, with a 90% band", graph("time-levels", plot, "levels", 250)
    )
