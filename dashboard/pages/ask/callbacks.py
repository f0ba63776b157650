"""From the controls to a question (in the browser), and from a question to its answer."""

from typing import Any

from dash import ALL, MATCH, ClientsideFunction, Dash, Input, Output, State, ctx, html, set_props
from dash.exceptions import PreventUpdate

from dashboard.components import error_message
from dashboard.components.gestures import gestures
from dashboard.components.hosts import UNKNOWN
from dashboard.components.navigation import PROJECT, go, href
from dashboard.components.question import Question
from dashboard.components.turns import in_turn
from dashboard.components.variable_search import register_variable_search
from dashboard.pages.ask import new_samples, panels, visits
from dashboard.pages.ask.evidence import control, name_of, rows
from dashboard.pages.ask.layout import invitation
from dashboard.session import open_project
from modeling import InputError, Model
from modeling.analysis.answer import Answer
from modeling.analysis.questions import TIME

QUESTION = State("ask-question", "data")


def register(app: Dash) -> None:
    register_variable_search(app, "ask-search")
    register_variable_search(app, "ask-target")
    new_samples.register(app)
    visits.register(app)
    _register_browser(app)
    _register_evidence(app)
    _register_answers(app)


def _register_browser(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("ask", "link"),
        Output(control("slider", MATCH), "value"),
        Output(control("value", MATCH), "value"),
        Input(control("slider", MATCH), "value"),
        Input(control("value", MATCH), "value"),
        Input(control("low", MATCH), "n_clicks"),
        Input(control("high", MATCH), "n_clicks"),
        State(control("scale", MATCH), "data"),
    )
    app.clientside_callback(
        ClientsideFunction("ask", "collect"),
        Output("ask-question", "data"),
        Input(control("value", ALL), "value"),
        Input(control("state", ALL), "value"),
        Input("ask-history", "data"),
        State("ask-sample", "value"),
        PROJECT,
    )
    app.clientside_callback(ClientsideFunction("ask", "answered"), Input("ask-answered", "data"))


def _register_evidence(app: Dash) -> None:
    used = gestures(
        app,
        "ask-gesture",
        Input("ask-search", "value"),
        Input("ask-start", "n_clicks", allow_optional=True),
        Input(control("add", ALL), "n_clicks"),
        Input(control("remove", ALL), "n_clicks"),
    )

    @app.callback(
        Output("ask-rows", "children"),
        used,
        Input(control("state", ALL), "value"),  # the pathogen and host set the sliders' ranges
        State(control("value", ALL), "value"),
        State("ask-sample", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def change_rows(
        gesture: dict[str, Any], _states: list, _values: list, sample: str | None, project_id: str
    ) -> Any:
        project = open_project(project_id)
        model, controls = project.model(), [*ctx.inputs_list[-1], *ctx.states_list[0]]
        given = {name_of(c["id"]): "" if c.get("value") is None else c["value"] for c in controls}
        if "ask-gesture.data" in ctx.triggered_prop_ids:
            given = _changed(model, given, gesture)
            set_props("ask-search", {"value": None, "searchValue": ""})
        measured = Question(sample=sample or "").evidence(model, project.study())
        return rows(model, given, measured) or invitation(bool(sample))

    @app.callback(Input("ask-sample", "value"), PROJECT, prevent_initial_call=True)
    def choose_sample(sample: str | None, project_id: str) -> None:
        go(href(project_id, "ask", sample=sample))

    @app.callback(Input("ask-knockouts", "n_clicks"), QUESTION, PROJECT, prevent_initial_call=True)
    def try_knockouts(_: int, query: dict[str, Any], project_id: str) -> None:
        go(href(project_id, "knockouts", **Question.of(query).query()))


def _register_answers(app: Dash) -> None:
    @app.callback(
        Output("ask-answer", "children"),
        Output("ask-answered", "data"),
        Input("ask-sent", "data"),
        PROJECT,
        prevent_initial_call=True,
    )
    @in_turn()
    def answer(sent: dict[str, Any], project_id: str) -> Any:
        try:
            model, evidence, answer = _read(sent, project_id)
            measured = bool(evidence.keys() - {*model.columns, TIME}) or "earlier" in sent["query"]
            return panels.answer_panel(model, answer, measured, evidence.get(TIME)), sent["number"]
        except InputError as error:  # the last answer must not stay beside the new evidence
            return error_message(str(error)), sent["number"]

    @app.callback(
        Output("ask-moved", "children"),
        Output("ask-next", "children"),
        Output("ask-expected", "children"),
        Input("ask-settled", "data"),
        Input("ask-target", "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    @in_turn()
    def explain(sent: dict[str, Any] | None, target: str | None, project_id: str) -> Any:
        if not sent:
            raise PreventUpdate
        try:
            model, evidence, answer = _read(sent, project_id)
        except InputError:
            return [html.P("There is no answer yet.", className="muted")] * 3
        return (
            panels.moved_panel(model, answer, evidence),
            panels.next_panel(answer),
            panels.expected_panel(model, answer, evidence, target),
        )


def _changed(model: Model, given: dict[str, Any], gesture: dict[str, Any]) -> dict[str, Any]:
    """The rows after this gesture. A new one's value is None."""
    match gesture["id"]:
        case {"type": "ask-remove"} as button:
            return {name: value for name, value in given.items() if name != name_of(button)}
        case {"type": "ask-add"} as button:
            added = [name_of(button)]
        case "ask-start":
            host = given.get("host")
            added = model.rank(host=None if host == UNKNOWN else host)["id"].head(3).tolist()
        case _:
            added = [gesture["value"]]
    return given | {name: None for name in added if name not in given}


def _read(sent: dict[str, Any], project_id: str) -> tuple[Model, dict[str, Any], Answer]:
    project = open_project(project_id)
    model, study, question = project.model(), project.study(), Question.of(sent["query"])
    return model, question.evidence(model, study), question.answer(model, study)
