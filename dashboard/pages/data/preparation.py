"""What is fitted: each layer's transform, the controls, adjustments and a subset."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, ctx, html
from dash.development.base_component import Component

from dashboard.components import card, empty_state
from dashboard.components.navigation import PROJECT, clicked, redraw
from dashboard.session import open_project
from dashboard.workspace import Project, sources
from modeling import InputError
from modeling.study import Study
from modeling.study.preparation import AS_READ, BASELINE, LEFT_OUT, OWN_STATE
from modeling.study.transforms import KINDS
from modeling.study.usual_names import NUMBER_COLUMNS
from modeling.wording import count

MOST_VALUES = 40  # a column with more names samples rather than groups of them
USES = {
    LEFT_OUT: ("Leave them out", "The model compares infected hosts only."),
    BASELINE: ("Use them as the baseline", "Key molecules are also compared with the controls."),
    OWN_STATE: ("Keep them as an outcome", "The model also learns what “control” looks like."),
}


def preparation_view(project: Project) -> list[Component]:
    try:
        study, transforms = project.plan().whole, _transforms(project)
    except InputError as error:
        return [empty_state("The data is not ready yet", str(error), symbol="table")]
    both = [_controls(project, study), _samples(project, study)]
    return [html.Div(both, className="columns"), transforms]


def reset_button(project: Project) -> Component | None:
    if not project.can_edit or project.settings.preparation == AS_READ:
        return None
    return dmc.Button("Reset these choices", id="data-reset", variant="subtle", size="xs")


def register(app: Dash) -> None:
    def control(id: str, field: str, parse: Any) -> None:
        @app.callback(Input(id, "value"), PROJECT, prevent_initial_call=True)
        def choose(value: Any, project_id: str) -> None:
            redraw()  # also when refused, to put the control back
            project = open_project(project_id)
            project.prepare(replace(project.settings.preparation, **{field: parse(value)}))

    control("data-controls", "controls", _by_column)
    control("data-controls-as", "controls_as", str)
    control("data-subset", "subset", _by_column)
    control("data-adjust", "adjust", lambda names: tuple(sorted(names)))

    @app.callback(
        Input({"type": "data-transform", "key": ALL}, "value"),
        State(PROJECT.component_id, "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def choose_transform(_: object, project_id: str) -> None:
        if not (select := clicked()):
            return
        project, kind = open_project(project_id), ctx.triggered[0]["value"]
        plan, key = project.plan(), bytes.fromhex(select["key"]).decode()
        shown = dict(zip(plan.transforms["key"], plan.transforms["kind"], strict=True))
        if shown.get(key, kind) != kind:  # Dash also calls back when a lone control appears
            redraw()
            project.prepare(plan.with_transform(key, kind))

    @app.callback(Input("data-reset", "n_clicks"), PROJECT, prevent_initial_call=True)
    def reset(_: int, project_id: str) -> None:
        open_project(project_id).update_settings(preparation=AS_READ)
        redraw()


def _by_column(picked: list[str]) -> dict[str, tuple[str, ...]]:
    pairs = sorted(map(json.loads, picked))
    return {name: tuple(v for other, v in pairs if other == name) for name, _ in pairs}


def _groups(
    project: Project, study: Study, chosen: Mapping[str, tuple[str, ...]], **props: Any
) -> Component:
    """A choice among the values of the sheet's columns, such as “tissue: lung”."""
    copies = sources.copied_columns(study)
    offered = {
        str(name): column.replace(study.labels if name == "outcome" else {}).dropna().unique()
        for name, column in study.samples.items()
        if name not in (*NUMBER_COLUMNS, *copies)
    }
    pairs = [
        (name, value)
        for name, values in offered.items()
        if len(values) <= min(MOST_VALUES, len(study.samples) - 1)
        and (len(values) > 1 or study.samples[name].hasnans)
        for value in sorted(values, key=lambda value: (len(value), value))
    ]
    picked = [(name, value) for name, values in chosen.items() for value in values]
    options: Any = [
        {"value": json.dumps(pair), "label": ": ".join(pair)}
        for pair in dict.fromkeys([*pairs, *picked])
    ]
    value = [json.dumps(pair) for pair in picked]
    return dmc.MultiSelect(
        data=options, value=value, searchable=True, disabled=not project.can_edit, **props
    )


def _controls(project: Project, study: Study) -> Component:
    preparation = project.settings.preparation
    which = _groups(
        project,
        study,
        preparation.controls,
        id="data-controls",
        label="Which samples are uninfected controls?",
        placeholder=None if preparation.controls else "None",
    )
    locked = not project.can_edit or not preparation.controls
    radios = [
        dmc.Radio(value=use, label=label, description=about, disabled=locked)
        for use, (label, about) in USES.items()
    ]
    how = dmc.RadioGroup(
        dmc.Stack(radios, gap="xs", mt=6),
        id="data-controls-as",
        label="How are they used?",
        value=preparation.controls_as,
    )
    return card("Controls", which, how)


def _samples(project: Project, study: Study) -> Component:
    preparation = project.settings.preparation
    subset = _groups(
        project,
        study,
        preparation.subset,
        id="data-subset",
        label="Fit only these samples",
        description="Such as one tissue. With several columns, a sample must match each.",
        placeholder=None if preparation.subset else "All samples",
    )
    columns = [*sources.adjustable_columns(study), *preparation.adjust]
    adjust = dmc.MultiSelect(
        id="data-adjust",
        label="Adjust for",
        description="Takes out of every molecule what batch, sex or age explains.",
        data=list(dict.fromkeys(columns)),
        value=list(preparation.adjust),
        placeholder=None if preparation.adjust else "Nothing",
        disabled=not project.can_edit or not columns,
    )
    try:
        kept = f"{len(project.study().samples):,} of {count(len(study.samples), 'sample')}"
    except InputError:
        kept = "No samples"
    fitted = html.P(f"{kept} will be fitted.", id="data-fitted", className="muted")
    return card("Subset and adjustment", subset, adjust, fitted)


def _transforms(project: Project) -> Component:
    rows = []
    for key, host, layer, recognised, kind in project.plan().transforms.to_numpy():
        name = layer if key == layer else f"{layer} ({host})"
        kinds: Any = [
            {"value": one, "label": one.capitalize() + " (recognised)" * (one == recognised)}
            for one in KINDS
        ]
        label: dict[str, Any] = {"aria-label": f"Transform of {name}"}
        select = dmc.Select(
            id={"type": "data-transform", "key": key.encode().hex()},
            data=kinds,
            value=kind,
            allowDeselect=False,
            disabled=not project.can_edit,
            w=240,
            **label,
        )
        about = [html.Strong(name), html.Div(KINDS[kind], className="muted small")]
        rows.append(html.Div([html.Div(about, className="row-name"), select], className="row"))
    lead = "What kind of numbers each layer holds. The model treats new samples the same way."
    return card("Transforms", html.Div(rows), lead=lead)
