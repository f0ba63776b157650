"""The controls that hold the evidence. assets/ask.js reads the question from them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import icon
from dashboard.components.hosts import UNKNOWN, host_choices, lacks
from dashboard.components.variable_search import describe
from dashboard.figures.words import amount
from modeling import Model
from modeling.analysis.questions import TIME
from modeling.study.transforms import COUNTS

STEPS = 200  # along a slider


def control(kind: str, name: Any) -> dict[str, Any]:
    """An id that carries a name, without the dots and quotes that Dash would trip over."""
    key = quote(name, safe="").replace(".", "%2E") if isinstance(name, str) else name
    return {"type": f"ask-{kind}", "name": key}


def name_of(id: Mapping[str, str]) -> str:
    return unquote(id["name"])


def conditions(model: Model) -> dict[str, tuple[str, ...]]:
    """The sheet's columns that have a choice of states, or that are adjusted for as numbers."""
    return {n: states for n, states in model.columns.items() if n != "outcome" and len(states) != 1}


def condition_selects(model: Model, given: Mapping[str, Any], from_sample: bool) -> list[Component]:
    return [
        _host_select(model, given.get(name, model.target_host))
        if name == "host" and not from_sample
        else _condition(model, name, given.get(name), from_sample)
        for name in conditions(model)
    ]


def _condition(model: Model, name: str, value: Any, from_sample: bool) -> Component:
    states, label = model.columns[name], name[:1].upper() + name[1:]
    common: dict[str, Any] = {"id": control("state", name), "label": label}
    common["placeholder"] = "As in the sample" if from_sample else "Not known"
    if not states:
        return dmc.TextInput(value=value or "", debounce=300, **common)
    known = value is not None and (name, value) != ("host", UNKNOWN)
    return dmc.Select(
        data=list(states),
        value=states[model.reader.state(name, value)] if known else None,
        clearable=True,
        clearButtonProps={"aria-label": f"Clear {name}"},
        **common,
    )


def _host_select(model: Model, host: str) -> Component:
    if host != UNKNOWN:
        host = model.variables["host"][model.reader.state("host", host)]
    choices = host_choices(model)
    return dmc.Select(
        id=control("state", "host"), label="Host", data=choices, value=host, allowDeselect=False
    )


def rows(model: Model, given: Mapping[str, Any], measured: Mapping[str, Any]) -> list[Component]:
    """A row for each level in `given`. None starts at the `measured` value, or a typical one."""
    others = (*model.columns, TIME)
    known = {**measured, **{name: value for name, value in given.items() if value}}
    host = None if known.get("host") == UNKNOWN else known.get("host")
    levels = {describe(model, n, host)[0]: v for n, v in given.items() if n not in others}
    ranges = model.ranges(list(levels), pathogen=known.get("pathogen"), host=host)
    return [
        _row(
            model,
            name,
            measured.get(name, "typical") if value is None else value,
            marks,
            bool(measured.keys() - {"host"}),
            host,
        )
        for (name, value), (_, marks) in zip(levels.items(), ranges.iterrows(), strict=True)
    ]


def _row(
    model: Model, name: str, value: Any, marks: pd.Series, from_sample: bool, host: str | None
) -> Component:
    _, label, kind = describe(model, name)
    code = model.reader.state("host", host) if host else model.reader.main_host
    transform = model.predictor.scales[code].transforms.get(kind)
    # Among a sample's other counts, one is read at that sample's own depth.
    if transform and transform.kind == COUNTS and not from_sample:
        kind = "counts at the usual depth"
    scale = _scale(marks)
    if lacks(model, host, name):
        kind = f"not measured in {host or model.target_host}"
        value = "" if value in ("low", "typical", "high") else value
    elif value in ("low", "typical", "high"):
        value = scale[value]
    named: dict[str, Any] = {"aria-label": f"Value of {label}"}
    removal: dict[str, Any] = {"aria-label": f"Remove {label}"}
    top = [
        html.Div([html.Strong(label), html.Span(kind, className="muted small")], title=kind),
        # Text, since a number field would silently turn 1e6 into 16, and 1,000 into 1.
        dmc.TextInput(
            id=control("value", name),
            value=str(value).removesuffix(".0"),
            size="xs",
            placeholder="Not known",
            w=104,
            **named,
        ),
        dmc.ActionIcon(
            icon("close", 14), id=control("remove", name), variant="subtle", color="gray", **removal
        ),
    ]
    slider = dmc.Slider(
        id=control("slider", name),
        min=0,
        max=STEPS,
        value=0,
        label=None,
        updatemode="drag",
        thumbLabel=f"Level of {label}",
        disabled=scale["most"] <= scale["least"],
        size="sm",
        thumbSize=16,
    )
    low, high = (_mark_button(word, name, label, scale[word]) for word in ("low", "high"))
    least, most = (html.Span(amount(scale[end])) for end in ("least", "most"))
    ends = [least, low, html.Span("log scale" * scale["log"], className="middle"), high, most]
    parts = [
        html.Div(top, className="evidence-top"),
        slider,
        html.Div(ends, className="evidence-ends muted"),
        dcc.Store(id=control("scale", name), data=scale),
    ]
    # The key makes a row start afresh, and so place its slider, whenever it is drawn again.
    return html.Div(parts, className="evidence", key=f"{name} {value} {scale}")


def _scale(marks: pd.Series) -> dict[str, Any]:
    """The training range, rounded as finely as a slider's steps."""
    values = marks.drop("log").astype(float).fillna(0)
    span = values["most"] - values["least"]
    digits = 3 + (int(np.log10(values.abs().max() / span) + 0.99) if span > 0 else 1)
    rounded = {str(name): float(f"{value:.{digits}g}") for name, value in values.items()}
    log = bool(marks["log"]) and bool(values["least"] >= 0)
    # Counts reach zero, which a log scale cannot.
    offset = 0 if values["least"] > 0 else min(1, values["most"] / 100)
    return rounded | {"log": log, "offset": offset, "digits": digits, "steps": STEPS}


def _mark_button(word: str, name: str, label: str, value: float) -> Component:
    side = "below" if word == "low" else "above"
    named: dict[str, Any] = {"aria-label": f"Set {label} {word}"}
    title = f"{amount(value)}: one training sample in twenty is {side} this"
    return html.Button(word.title(), id=control(word, name), title=title, className="chip", **named)
