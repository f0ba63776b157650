"""The time of the visit that she asks about, and the visits before it."""

from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, html, set_props
from dash.development.base_component import Component

from dashboard.components import icon, notify
from dashboard.components.gestures import gestures
from dashboard.components.hosts import several_hosts
from dashboard.components.navigation import PROJECT, go, href
from dashboard.components.question import Question, Visit
from dashboard.components.times import exact, time_unit
from dashboard.components.variable_search import describe
from dashboard.figures.words import moment
from dashboard.pages.ask.evidence import control, rows
from dashboard.session import open_project
from modeling import InputError, Model, Study
from modeling.analysis.questions import MODULE, TIME
from modeling.wording import count, examples

QUESTION = State("ask-question", "data")
KEEP = "Keeps this visit as an earlier one, and empties the boxes for the next."


def time_fields(model: Model, study: Study, question: Question) -> Component | None:
    if not model.has_time:
        return None
    unit, own = time_unit(model), Question(sample=question.sample)
    measured = own.evidence(model, study).get(TIME)
    time = dmc.TextInput(
        id=control("state", TIME),
        label=f"Time ({unit})" if unit else "Time",
        description=f"On the clock of {model.target_host}" if several_hosts(model) else None,
        value=str(dict(question.given).get(TIME, "")),
        placeholder="Not known"
        if measured is None
        else f"{exact(float(measured))}, as in the sample",
        debounce=250,
    )
    beside: Any = html.Span(
        dmc.Button("Add a later visit", id="ask-later", variant="default", fullWidth=True, px=8),
        title=KEEP,
    )
    if question.sample:
        before = len(own.visits(model, study))
        label = f"With its subject's {count(before, 'earlier sample')}"
        box = dmc.Checkbox(
            id="ask-with-earlier", label=label, checked=not question.alone, radius="sm"
        )
        beside = box if before else None
    chips = html.Div(_chips(model, question.earlier), id="ask-earlier", className="chips")
    return html.Div(
        [html.Div([time, beside], className="conditions visit"), chips], className="stack tight"
    )


def register(app: Dash) -> None:
    used = gestures(
        app,
        "ask-visit-gesture",
        Input("ask-later", "n_clicks", allow_optional=True),
        Input({"type": "ask-forget", "row": ALL}, "n_clicks"),
    )

    @app.callback(used, QUESTION, PROJECT, prevent_initial_call=True)
    def change(gesture: dict[str, Any], query: dict[str, Any], project_id: str) -> None:
        project, question = open_project(project_id), Question.of(query)
        model = project.model()
        if gesture["id"] == "ask-later":
            earlier = (*question.earlier, _move_on(model, project.study(), question))
        else:
            earlier = tuple(
                v for row, v in enumerate(question.earlier) if row != gesture["id"]["row"]
            )
        set_props("ask-history", {"data": replace(question, earlier=earlier).history()})
        set_props("ask-earlier", {"children": _chips(model, earlier)})

    @app.callback(
        Input("ask-with-earlier", "checked"), QUESTION, PROJECT, prevent_initial_call=True
    )
    def with_earlier(checked: bool, query: dict[str, Any], project_id: str) -> None:
        go(href(project_id, "ask", **replace(Question.of(query), alone=not checked).query()))


def _move_on(model: Model, study: Study, question: Question) -> Visit:
    """The present visit. The page is left at the study's next time, with empty boxes."""
    given = dict(question.given)
    visit = {name: value for name, value in given.items() if name not in model.variables}
    if TIME not in visit or len(visit) < 2:
        raise InputError("First give this visit a time and at least one measurement.")
    if any(name.startswith(MODULE) for name in visit):
        raise InputError("An earlier visit can hold molecules and the load, but not a module.")
    question.answer(model, study)  # refuses what it cannot read
    now = model.reader.time(visit[TIME])
    later = [exact(time) for time in (model.dynamics.knots if model.dynamics else ()) if time > now]
    set_props("ask-rows", {"children": rows(model, given | dict.fromkeys(visit, ""), {})})
    set_props(control("state", TIME), {"value": next(iter(later), "")})
    notify("Kept as an earlier visit. Now give the later visit's time and values.")
    return tuple(visit.items())


def _chips(model: Model, earlier: tuple[Visit, ...]) -> list[Component]:
    chips: list[Component] = []
    for row, visit in enumerate(earlier):
        when = moment(model.reader.time(dict(visit)[TIME]), time_unit(model))
        values = [f"{describe(model, name)[1]} {value}" for name, value in visit if name != TIME]
        chip = html.Button(
            [f"At {when}: {examples(values, 2)}", icon("close", 12)],
            id={"type": "ask-forget", "row": row},
            title=f"Remove this earlier visit: {', '.join(values)}",
            className="chip chosen",
        )
        chips.append(chip)
    return chips
