"""Deriving outcomes: she sees the thresholds and the counts, and then applies them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from dashboard.components import (
    card,
    column,
    empty_state,
    error_message,
    graph,
    notify,
    table,
)
from dashboard.components.frame import link_button, stat
from dashboard.components.navigation import PROJECT, clicked, href, redraw, remember
from dashboard.components.number_columns import formatted
from dashboard.components.read_only import copy_button
from dashboard.components.studies import STUDY
from dashboard.components.trust import warning_notes
from dashboard.figures.style import OUTCOME_COLOURS, as_text
from dashboard.figures.tolerance import sorted_subjects
from dashboard.pages.page import Query
from dashboard.pages.tolerance.samples import infected_subjects
from dashboard.session import open_project
from dashboard.workspace import Project
from dashboard.workspace.hosts import species_in
from modeling import InputError, Study
from modeling.analysis.tolerance import Rule, Sorting, sort_subjects
from modeling.wording import examples

FIELDS = ("higher", "load", "health", "limit", "margin")
CAVEATS = (
    "Tolerant and sensitive are relative to this study: with no margin, about half fall on each "
    "side of the line whatever the biology. Uninfected controls count as resistant unless they "
    "are named under Data, Preparation. Visits before infection (time 0 or earlier, with no load) "
    "are not used."
)
WHOLE_COURSE = "Outcomes rest on every subject's whole course. Your subset is taken afterwards."
APPLIED = (
    "Your file is unchanged. Health is no longer evidence. The load helps to define these "
    "outcomes, so giving it on Ask partly gives the answer away."
)


def layout(project: Project, name: str | None, query: Query) -> list[Component | None]:
    part = project.part(name)
    typed = _typed(part.settings.derived) | {k: query[k] for k in FIELDS if k in query}
    preview, listed, refused = _preview(project, name, typed)
    apply = dmc.Button("Use these outcomes", id="tolerance-apply", disabled=refused)
    form = card(
        None,
        *_fields(typed),
        html.Div(apply, hidden=not project.can_edit, className="wide"),
        copy_button(project),
    )
    parts = [html.Div(preview, id="tolerance-preview", className="stack"), form]
    return [
        _applied(part),
        html.Div(parts, className="with-panel"),
        html.Div(listed, id="tolerance-subjects"),
    ]


def register(app: Dash) -> None:
    @app.callback(
        Output("tolerance-preview", "children"),
        Output("tolerance-subjects", "children"),
        Output("tolerance-apply", "disabled"),
        [Input(f"tolerance-{name}", "value") for name in FIELDS],
        STUDY,
        PROJECT,
        prevent_initial_call=True,
    )
    def preview(*values: str) -> Any:
        typed = dict(zip(FIELDS, values, strict=False))
        remember(view="outcomes", study=values[-2], **typed)
        return _preview(open_project(values[-1]), values[-2], typed)

    @app.callback(
        Input("tolerance-apply", "n_clicks"),
        [State(f"tolerance-{name}", "value") for name in FIELDS],
        STUDY,
        PROJECT,
        prevent_initial_call=True,
    )
    def apply(_: int, *values: str) -> None:
        if clicked():
            project, name = open_project(values[-1]), values[-2]
            rule = _rule(dict(zip(FIELDS, values, strict=False)))
            project.part(name).derive_outcomes(_sorted(project, name, rule).rule)
            redraw()

    @app.callback(Input("tolerance-undo", "n_clicks"), STUDY, PROJECT, prevent_initial_call=True)
    def undo(_: int, study: str | None, project_id: str) -> None:
        if clicked():
            open_project(project_id).part(study).derive_outcomes(None)
            notify(f"{study or 'The project'} no longer uses derived outcomes.")
            redraw()


def _typed(rule: Rule | None) -> dict[str, str]:
    """A rule as the form holds it. She must say which way health runs: there is no default."""
    if rule is None:
        return _typed(Rule(True)) | {"higher": ""}
    limit, margin = (
        "" if number is None else str(number).removesuffix(".0")
        for number in (rule.resistant_up_to, rule.margin)
    )
    higher = "better" if rule.higher_is_better else "worse"
    return dict(zip(FIELDS, (higher, rule.load, rule.health, limit, margin), strict=True))


def _rule(typed: dict[str, Any]) -> Rule:
    limit, margin = _number(typed["limit"]), _number(typed["margin"]) or 0
    return Rule(typed["higher"] == "better", typed["load"], typed["health"], limit, margin)


def _number(text: str | None) -> float | None:
    try:
        return float(text) if text and text.strip() else None
    except ValueError:
        raise InputError(f"'{text}' cannot be read. Write it like 2.5, 10000 or 1e4.") from None


def _fields(typed: dict[str, str]) -> list[Component]:
    def field(kind: Any, name: str, label: str, **props: Any) -> Component:
        return kind(id=f"tolerance-{name}", label=label, value=typed[name], **props)

    def summary(name: str, extreme: str) -> Component:
        data = [{"value": word, "label": word.title()} for word in (extreme, "mean")]
        return field(dmc.Select, name, f"Subject's {name}", data=data, allowDeselect=False)

    radios = [
        dmc.Radio(value="better", label="Better, as with weight"),
        dmc.Radio(value="worse", label="Worse, as with symptoms or fever"),
    ]
    return [
        field(
            dmc.RadioGroup,
            "higher",
            "A higher health value is",
            children=dmc.Stack(radios, gap=8, mt=6),
        ),
        dmc.Group([summary("load", "peak"), summary("health", "worst")], grow=True, gap="xs"),
        field(
            dmc.TextInput,
            "limit",
            "Resistant up to a load of",
            placeholder="The lowest quarter of subjects",
            debounce=300,
        ),
        field(
            dmc.TextInput,
            "margin",
            "Tolerant if healthier than expected by",
            description="In the units of your health column.",
            debounce=300,
        ),
    ]


def _applied(project: Project) -> Component | None:
    if not (rule := project.settings.derived):
        return None
    undo = dmc.Button("Undo", id="tolerance-undo", variant="default", disabled=not project.can_edit)
    study = project.study_as_read()
    copies = [text for text in study.notes if "repeat the health" in text]
    return card(
        f"{project.study_name or 'The project'} uses derived outcomes",
        lead=" ".join([sort_subjects(study, rule).sentence, APPLIED, *copies]),
        actions=[undo, link_button("Next: the model", href(project.id, "model"))],
    )


def _sorted(project: Project, name: str | None, rule: Rule) -> Sorting:
    """As the project would sort them. Controls are not listed, and do not lower the load limit."""
    infected = sort_subjects(infected_subjects(project, name), rule)
    sorting = sort_subjects(project.part(name).study_as_read(), infected.rule)
    listed = sorting.subjects["subject"].isin(infected.subjects["subject"])
    return replace(sorting, subjects=sorting.subjects[listed])


def _preview(project: Project, name: str | None, typed: dict[str, str]) -> tuple[Any, Any, bool]:
    """The plot with its counts, the list of subjects, and whether there is nothing to apply."""
    if typed["higher"] not in ("better", "worse"):
        text = (
            "Low load is resistant, healthier than expected at that load is tolerant, and the "
            "rest are sensitive. First say whether a higher health value is better or worse."
        )
        return (
            empty_state("Derive outcomes from health and load", text, None, "tolerance"),
            None,
            True,
        )
    part = project.part(name)
    study = part.study_as_read()
    if len(kinds := species_in(study)) > 1:
        text = (
            f"This study holds {examples(kinds)}, whose health and loads are not on one scale. "
            "On Data, give each species a study of its own."
        )
        return html.Div(error_message(text)), None, True
    try:
        sorting = _sorted(project, name, _rule(typed))
    except InputError as error:
        return html.Div(error_message(str(error))), None, True
    plot = card(
        None,
        _counts(sorting),
        graph("tolerance-thresholds", sorted_subjects(sorting), "derived-outcomes", 340),
        *warning_notes(_cautions(study, sorting)),
        html.P(sorting.sentence, className="small"),
        html.P(WHOLE_COURSE, className="small") if project.settings.preparation.subset else None,
        html.P(CAVEATS, className="muted small"),
    )
    return plot, _subjects(sorting), sorting.rule == part.settings.derived


def _counts(sorting: Sorting) -> Component:
    outcomes = sorting.subjects["outcome"]
    counts = [
        stat(html.Span(f"{(outcomes == state).sum():,}", style={"color": as_text(colour)}), state)
        for state, colour in OUTCOME_COLOURS.items()
    ]
    if outcomes.hasnans:
        counts.append(stat(f"{outcomes.isna().sum():,}", "no outcome: load or health is missing"))
    return html.Div(counts, className="stats", id="tolerance-counts")


def _cautions(study: Study, sorting: Sorting) -> Iterator[str]:
    if ill := sorting.ill_resistant:
        yield (
            f"Resistant, yet less healthy than most sensitive subjects: {examples(ill)}. "
            "A subject that dies early may never reach a high load."
        )
    if mixed := [name for name in ("pathogen", "host") if study.column(name).nunique() > 1]:
        yield f"Every {' and '.join(mixed)} shares these thresholds. Check that the loads compare."


def _subjects(sorting: Sorting) -> Component:
    columns = [
        column("subject", "Subject"),
        formatted("load", f"{sorting.rule.load.title()} load", "amount"),
        formatted("health", f"{sorting.rule.health.title()} health", "amount"),
        formatted("expected", "Expected health", "amount"),
        column("outcome", "Outcome"),
    ]
    rows = sorting.subjects[[definition["field"] for definition in columns]]
    return card("Subjects", table("tolerance-list", rows, "outcomes", columns, min(8, len(rows))))
