"""The answer, and the slower panels that explain it."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from dashboard.components import graph, hint, icon
from dashboard.components.hosts import lacks
from dashboard.components.question import chances
from dashboard.components.times import STATE_NOW, time_unit
from dashboard.components.trust import warning_notes
from dashboard.components.variable_search import describe
from dashboard.figures.answers import contribution_bars
from dashboard.figures.style import as_text, colours
from dashboard.figures.words import amount, chance, chance_range, moment, outcome_name, signed
from dashboard.pages.ask.evidence import conditions, control
from modeling import Model
from modeling.analysis.answer import Answer
from modeling.analysis.questions import LOAD, MODULE, TIME, Value
from modeling.study.study import TOLERANT

MOST_BARS = 8
NO_MOLECULE = "Add a molecule to see how far it moves the answer."
NO_BAR = "The load and modules count in the answer too, but have no bar."
SET_ASIDE = "The molecules given were set aside, so none moved the answer."
BASE_RATE = "How common the outcome was in training, given any pathogen, host and clinical columns."
INTERVAL = "A 90% interval: how much the probability could differ with other training subjects."


def answer_panel(
    model: Model, answer: Answer, measured: bool, time: Value | None = None
) -> list[Component]:
    probabilities, palette = answer.probabilities, colours(model.states)
    lead = (
        TOLERANT if TOLERANT in probabilities else max(probabilities, key=probabilities.__getitem__)
    )

    beneath: list[Any] = [
        hint("Likely range", INTERVAL),
        f" {chance_range(*answer.intervals[lead])}. ",
    ]
    if measured:
        beneath += [hint("Base rate", BASE_RATE), f" {chance(answer.base_rates[lead])}."]
    else:
        beneath += ["So far this is the ", hint("base rate", BASE_RATE), "."]
    verb = "ends up" if model.has_time else "is"
    now = _now(model, answer, time) if model.has_time else None
    words = [
        html.H2(f"chance that this host {verb} {outcome_name(lead, model.labels)}"),
        html.Div(beneath, className="muted"),
    ]
    number = html.Strong(
        chance(probabilities[lead]), id="ask-chance", style={"color": as_text(palette[lead])}
    )
    keys = {"dot": "Probability", "band": "90% interval", "base": "Base rate"}
    return [
        html.Div([number, html.Div(words), now], className="headline"),
        *warning_notes(answer.warnings),
        html.Div(
            [
                part
                for state in model.states
                for part in _gauge(model, answer, state, palette[state])
            ],
            className="gauges",
        ),
        html.Div(
            [html.Span([html.I(className=f"key-{key}"), text]) for key, text in keys.items()],
            className="legend gauge-legend",
        ),
    ]


def _now(model: Model, answer: Answer, time: Value | None) -> Component:
    when = "now" if time is None else f"at {moment(model.reader.time(time), time_unit(model))}"
    palette = colours(model.states)
    lines = [
        html.Span(
            [html.Strong(chance(share), style={"color": as_text(palette[state])}), f" {state}"]
        )
        for state, share in answer.now.items()
    ]
    return html.Div(
        [html.H3(hint(f"State {when}", STATE_NOW)), *lines], id="ask-now", className="now"
    )


def _gauge(model: Model, answer: Answer, state: str, colour: str) -> list[Component]:
    (low, high), probability = answer.intervals[state], answer.probabilities[state]
    marks = [
        html.I(className="band", style={"left": f"{low:.2%}", "width": f"{high - low:.2%}"}),
        html.I(className="base", style={"left": f"{answer.base_rates[state]:.2%}"}),
        html.I(className="dot", style={"left": f"{probability:.2%}"}),
    ]
    return [
        html.Span(outcome_name(state, model.labels)),
        html.Div(marks, className="gauge", style={"color": colour}),
        html.Strong(chance(probability)),
        html.Span(chance_range(low, high), className="muted small"),
    ]


def moved_panel(model: Model, answer: Answer, evidence: dict[str, Value]) -> list[Component]:
    levels = evidence.keys() - {*model.columns, TIME}
    barless = {name for name in levels if name == LOAD or name.startswith(MODULE)}
    asides: list[Component] = [html.P(NO_BAR, className="muted small")] if barless else []
    if not len(answer.verdict.batch.measured):
        return [html.P(SET_ASIDE if levels - barless else NO_MOLECULE, className="muted"), *asides]
    shares = answer.contributions()
    leaders, rest = shares.head(MOST_BARS), shares["log_odds"].iloc[MOST_BARS:]
    figure = contribution_bars(leaders, answer.contrast)
    parts = [graph("ask-bars", figure, "evidence", 84 + 24 * len(leaders))]
    if len(rest):
        text = f"The other {len(rest):,} together: {signed(rest.sum())}."
        parts.append(html.P(text, className="muted small"))
    parts += asides
    if model.has_time:
        parts.append(html.P("The bars are for this visit only.", className="muted small"))
    return parts


def next_panel(answer: Answer) -> list[Component]:
    best = answer.measure_next(6)
    if best.empty:
        return [html.P("No unmeasured molecule would add anything.", className="muted")]
    return [_suggestion(row) for row in best.itertuples()]


def _suggestion(row: Any) -> Component:
    layer = f" {row.layer}" * (row.molecule != row.id)
    parts = [
        icon("plus", 14),
        html.Span([html.Strong(row.molecule), html.Span(layer, className="muted small")]),
        html.Span(f"{row.bits:.2f} bits" if row.bits >= 0.01 else "<0.01 bits", className="muted"),
    ]
    named: dict[str, Any] = {"aria-label": f"Add {row.molecule}"}
    return html.Button(
        parts, id=control("add", row.id), title=row.molecule, className="suggestion", **named
    )


def expected_panel(
    model: Model, answer: Answer, evidence: dict[str, Value], name: str | None
) -> list[Component]:
    lines: list[Any] = []
    host = model.reader.hosts[answer.verdict.batch.host]
    if name and lacks(model, host, name):
        lines.append(f"{describe(model, name)[1]} was not measured in {host}.")
    elif name:
        label = describe(model, name)[1]
        value, low, high = (amount(end, 3) for end in answer.expected([name]).iloc[0])
        units = " standard deviations" * name.startswith(MODULE)
        guess = [f"{label}: about ", html.Strong(value), f"{units} (90% between {low} and {high})."]
        lines.append(f"{label} is already in the evidence." if name in evidence else guess)
    if "pathogen" in conditions(model) and "pathogen" not in evidence:
        lines.append(f"Pathogen: {chances(answer.probabilities_of('pathogen'))}.")
    if "host" in conditions(model) and "host" not in evidence:
        hosts = chances(answer.probabilities_of("host"))
        lines.append(f"Host, as a rough guess: {hosts}. Values are in the likeliest one's units.")
    return [html.P(line) for line in lines]
