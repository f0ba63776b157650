"""Health against load, with a slope for each group."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from dashboard.components import card, column, empty_state, graph, note, table
from dashboard.components.navigation import PROJECT, go, href, remember
from dashboard.components.number_columns import formatted
from dashboard.components.studies import STUDY
from dashboard.components.times import time_unit
from dashboard.figures.tolerance import health_against_load
from dashboard.pages.page import Query
from dashboard.pages.tolerance.samples import fitted_samples
from dashboard.session import open_project
from dashboard.workspace import Project
from dashboard.workspace.hosts import of_species, species_in
from modeling import Study
from modeling.analysis.tolerance import LoadAxis, by_sample, by_subject, has_measures, slopes
from modeling.analysis.tolerance.slopes import FEWEST_UNITS, LEVEL
from modeling.wording import count

MOST_GROUPS = 16
POINTS = {
    "samples": ("Every sample", ("Load", "Health")),
    "min": ("Peak load, lowest health", ("Peak load", "Lowest health")),
    "max": ("Peak load, highest health", ("Peak load", "Highest health")),
}
CIRCULAR = (
    "If the outcomes were decided from health, their lines differ by construction. Group by "
    "strain, genotype or treatment to compare tolerance."
)


def layout(project: Project, name: str | None, query: Query) -> list[Component | None]:
    whole = fitted_samples(project, name)
    cut = _cut_note(project, len(whole.samples), len(project.part(name).study_as_read().samples))
    if not has_measures(whole):
        return [cut, empty_state("Nothing to plot", "None of those samples has health and load.")]
    found = species_in(whole)
    measured = [one for one in found if len(found) > 1 and has_measures(of_species(whole, one))]
    species = query["species"] if query.get("species") in measured else next(iter(measured), None)
    study = of_species(whole, species)
    groupings = _groupings(study)
    subjects = by_sample(study)["subject"].unique().tolist()
    by = query.get("by") if query.get("by") in groupings else None
    kind = query["points"] if query.get("points") in POINTS else "samples"
    subject = query.get("subject") if query.get("subject") in subjects else None
    kinds: Any = [{"value": key, "label": label} for key, (label, _) in POINTS.items()]
    controls = [
        dmc.Select(
            id="tolerance-species",
            label="Species",
            data=measured,
            value=species,
            allowDeselect=False,
            display=None if measured else "none",
        ),
        dmc.Select(
            id="tolerance-points", label="Points", data=kinds, value=kind, allowDeselect=False
        ),
        _optional("tolerance-by", "Group by", groupings, by),
        _optional("tolerance-subject", "Follow a subject", subjects, subject),
    ]
    plot, lines = _results(study, kind, by, subject)
    return [
        cut,
        card(
            None,
            dmc.Group(controls, grow=True, preventGrowOverflow=False),
            graph("tolerance-plot", plot, "tolerance", 370),
        ),
        html.Div(lines, id="tolerance-slopes"),
    ]


def register(app: Dash) -> None:
    @app.callback(
        Output("tolerance-plot", "figure"),
        Output("tolerance-slopes", "children"),
        Input("tolerance-points", "value"),
        Input("tolerance-by", "value"),
        Input("tolerance-subject", "value"),
        State("tolerance-species", "value"),
        STUDY,
        PROJECT,
        prevent_initial_call=True,
    )
    def show(
        kind: str,
        by: str | None,
        subject: str | None,
        species: str | None,
        name: str | None,
        project_id: str,
    ) -> Any:
        remember(study=name, species=species, points=kind, by=by, subject=subject)
        study = fitted_samples(open_project(project_id), name)
        return _results(of_species(study, species), kind, by, subject)

    @app.callback(Input("tolerance-species", "value"), STUDY, PROJECT, prevent_initial_call=True)
    def choose_species(species: str, name: str | None, project_id: str) -> None:
        go(href(project_id, "tolerance", study=name, species=species))


def _cut_note(project: Project, kept: int, total: int) -> Component | None:
    if kept == total:
        return None
    link = dcc.Link("subset and controls", href(project.id, "data", view="preparation"))
    return html.P([f"Using {kept:,} of {count(total, 'sample')}, by your choice of ", link, "."])


def _groupings(study: Study) -> list[str]:
    sheet = study.samples.drop(columns=["health", "load", "subject"], errors="ignore")
    return [name for name, values in sheet.items() if 2 <= values.nunique() <= MOST_GROUPS]


def _optional(id: str, label: str, choices: list[str], value: str | None) -> Component:
    clear = {"clearable": True, "clearButtonProps": {"aria-label": f"Clear {label.lower()}"}}
    props: dict[str, Any] = {"searchable": True, "limit": 200, "placeholder": "None", **clear}
    return dmc.Select(id=id, label=label, data=choices, value=value, **props)


def _results(study: Study, kind: str, by: str | None, subject: str | None) -> tuple[Any, Component]:
    points, axis = by_sample(study, by), LoadAxis.of(study)
    points = points if kind == "samples" else by_subject(points, "max", kind)
    lines = slopes(points, axis)
    plot = health_against_load(points, lines, axis, POINTS[kind][1], subject, time_unit(study))
    step = "tenfold rise in load" if axis.log else "unit of load"
    return plot, card(
        "Slopes",
        _table(lines, grouped=points["unit"].nunique() < points["subject"].nunique()),
        note(CIRCULAR, warning=True) if by == "outcome" else None,
        html.P(
            _left_out(points, axis, "sample" if kind == "samples" else "subject"),
            className="muted small",
        ),
        lead=f"The change in health for each {step}. The less health is lost, the more tolerant.",
    )


def _table(lines: pd.DataFrame, grouped: bool) -> Component:
    units = "holdout groups" if grouped else "subjects"
    unclear = (lines["low"] <= 0) & (lines["high"] >= 0)
    reading = (lines["slope"] > 0).map({True: "Rises with load", False: "Falls with load"})
    reasons = {
        "too few": f"Too few: a slope takes {FEWEST_UNITS} {units}",
        "loads too alike": "The loads are too alike for a slope",
    }
    reading = lines["why"].map(reasons).fillna(reading.mask(unclear, "Could be flat"))
    columns = [
        column("group", "Group", flex=2),
        formatted("slope", "Slope", "signed", cellClass="strong-number"),
        formatted("low", f"{LEVEL:.0%} from", "signed"),
        formatted("high", f"{LEVEL:.0%} to", "signed"),
        column("subjects", "Subjects", ","),
        *[column("units", "Holdout groups", ",", minWidth=130)] * grouped,
        column("reading", "Reading", flex=3),
    ]
    rows = lines.assign(reading=reading)
    return table("tolerance-table", rows, "slopes", columns, max(1, min(8, len(rows))))


def _left_out(points: pd.DataFrame, axis: LoadAxis, noun: str) -> str:
    whole = points.dropna(subset=["load", "health"])
    grouped = whole.dropna(subset="group")
    numbers = {
        "with no load or no health": len(points) - len(whole),
        "in no single group": len(whole) - len(grouped),
        "below detection": int(axis.position(grouped["load"]).isna().sum()),
    }
    parts = [f"{count(number, noun)} {why}" for why, number in numbers.items() if number]
    left = f" Not in the lines: {'; '.join(parts)}." if parts else ""
    return f"Each subject counts once, however often it was sampled.{left}"
