"""What a knockout did: the molecules that shift, then the call."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, hint, icon, note, table
from dashboard.components.number_columns import formatted
from dashboard.components.trust import warning_notes
from dashboard.components.variable_search import describe
from dashboard.figures.shifts import STEPS, shift_colour
from dashboard.figures.words import ROUNDING_ERROR, chance, outcome_name, signed
from dashboard.pages.knockouts.plan import Plan
from dashboard.pages.knockouts.starts import average_host
from modeling import Model
from modeling.analysis.knockouts import Experiment, Knockout
from modeling.wording import count

MOST_LED, MOST_LISTED, FULL_BAR = 5, 2000, 2.0  # the last in standard deviations
SIZES = {1.5: "A large", 0.5: "A moderate", 0.1: "A small", 0: "A tiny"}  # by least log-odds
LOG_ODDS = "The natural log of the odds. A change of 0.1 moves an even call by about 2.5 points."
RESTS_ON = (
    "The log-odds that the call loses if the cut edges leave the model, the values unchanged."
)
REPLACED = "The hold replaces a value given on Ask, which by itself moves the call."
ASSUMED = "This depends on an edge whose direction is assumed. It may run the other way."


def change_labels(model: Model, plan: Plan) -> list[str]:
    return [
        *(f"Cut {describe(model, a)[1]} → {describe(model, b)[1]}" for a, b in plan.cuts),
        *(f"Hold {describe(model, name)[1]} {level}" for name, level in plan.clamps.items()),
    ]


def changes(model: Model, plan: Plan) -> list[Component]:
    """A chip for each change, which takes it back."""
    chips = [
        html.Button(
            [label, icon("close", 12)],
            id={"type": "knockouts-undo", "row": row},
            title="Take this change back",
            className="chip chosen",
        )
        for row, label in enumerate(change_labels(model, plan))
    ]
    clear = html.Button("Clear all", id={"type": "knockouts-undo", "row": -1}, className="chip")
    return [*chips, clear] if chips else []


def summary(model: Model, plan: Plan, experiment: Experiment, result: Knockout) -> list[Any]:
    focus = experiment.contrast.names[0]
    name = outcome_name(focus, model.labels)
    if plan.empty:
        hold = "Click a molecule to hold it low; again for high."
        steps = ["Click an edge to cut it.", hold, "Or pick from the ranked edges below."]
        if model.edges.empty:
            steps = [hold, "There are no edges to cut. Import or learn some on the Network page."]
        return [
            html.H2("Nothing changed yet"),
            *warning_notes(result.warnings),
            html.Ul([html.Li(step) for step in steps], className="notes"),
            None
            if plan.cohort
            else html.P(
                ["This host starts at ", html.Strong(chance(result.before[focus], 1)), f" {name}."]
            ),
        ]
    shifts = result.shifts[~result.shifts["id"].isin(plan.clamps)]
    call = html.Div(_call(name, plan, experiment, result), className="call")
    if plan.cohort:
        call = html.Div("Running it in every sample…", id="knockouts-cohort-call", className="call")
    caveat = (
        f"A knockout shows that a profile looks more or less {focus}, not that the host would "
        "become so."
    )
    return [
        html.P(f"In the {average_host(model)}:", className="muted") if plan.cohort else None,
        html.Div(
            [html.H2(f"{count(len(shifts), 'molecule')} shifted downstream"), _clear_shifts(shifts)]
        ),
        *warning_notes([*result.warnings, *[ASSUMED] * result.direction_assumed]),
        html.Div(
            [p for row in shifts.head(MOST_LED).itertuples() for p in _shift(row)],
            className="shifts",
        ),
        call,
        html.P(caveat, className="muted small"),
    ]


def _clear_shifts(shifts: pd.DataFrame) -> Component | None:
    """Tiny shifts travel far, so the count alone would overstate the effect."""
    clear = (shifts["shift"].abs() >= STEPS[1]).sum()
    text = f"{f'{clear:,}' if clear else 'None'} by {STEPS[1]} standard deviations (SD) or more"
    return html.P(text, className="muted small") if len(shifts) else None


def _shift(row: Any) -> list[Component]:
    share = min(abs(row.shift) / FULL_BAR, 1) / 2
    style = {
        "width": f"{share:.1%}",
        "left": f"{0.5 - share * (row.shift < 0):.1%}",
        "background": shift_colour(row.shift),
    }
    return [
        html.Span(row.molecule, title=row.molecule),
        html.Div(html.I(style=style), className="shift-bar"),
        html.Span(f"{signed(row.shift)} SD"),
    ]


def _call(name: str, plan: Plan, experiment: Experiment, result: Knockout) -> list[Any]:
    (focus, other), delta = experiment.contrast.names, result.delta_log_odds
    if abs(delta) < ROUNDING_ERROR:
        reading = "The call does not move."
        if not experiment.average:
            reading += " Only molecules in the evidence count toward it."
    else:
        size = next(word for least, word in SIZES.items() if abs(delta) >= least)
        reading = f"{size} move toward {focus if delta > 0 else other}."
    before, after = (chance(side[focus], 1) for side in (result.before, result.after))
    if not plan.start.sample and any(given in plan.clamps for given, _ in plan.start.given):
        reading += f" {REPLACED}"
    edges = "this edge" if len(plan.cuts) == 1 else "these edges"
    supports = f" toward {focus if result.rests_on > 0 else other}" * (
        abs(result.rests_on) >= ROUNDING_ERROR
    )
    rests: list[Any] = [
        hint(f"How much the call rests on {edges}", RESTS_ON),
        f": {signed(result.rests_on).lstrip('+−')}{supports}.",
    ]
    return [
        html.H3(f"Chance of {name}, before and after"),
        html.Strong(f"{before} → {after}", id="knockouts-chance"),
        html.Div(
            [
                html.B(signed(delta), id="knockouts-delta"),
                " in ",
                hint("log-odds", LOG_ODDS),
                f". {reading}",
            ]
        ),
        html.Div(rests, className="muted small") if plan.cuts else None,
    ]


def shifts_card(result: Knockout) -> Component | None:
    if result.shifts.empty:
        return None
    columns = [
        column("molecule", "Molecule"),
        column("layer", "Layer"),
        formatted("before", "Before", "amount"),
        formatted("after", "After", "amount"),
        formatted("shift", "Shift (SD)", "signed"),
    ]
    grid = table("knockouts-shifts", result.shifts, "shifts", columns, min(6, len(result.shifts)))
    return card("Every molecule that shifts", grid, lead="Before and after are in your own units.")


def cut_rows(experiment: Experiment, plan: Plan) -> dict[str, list[str]]:
    """The rows of the screen to highlight."""
    listed = experiment.screen.head(MOST_LISTED)
    edges = zip(listed["source_id"], listed["target_id"], strict=True)
    return {"ids": [str(row) for row, edge in enumerate(edges) if edge in plan.cuts]}


def screen_card(experiment: Experiment, plan: Plan) -> Component:
    screen, title = experiment.screen, "Every edge, cut alone"
    if screen.empty:
        return card(
            title, note("The model has no edges. You can still hold molecules and modules.")
        )
    listed = screen.head(MOST_LISTED).assign(row=lambda rows: rows.index.astype(str))
    listed = listed.assign(
        direction=listed["direction_assumed"].map({True: "assumed", False: "known"})
    )
    columns = [
        column("source", "From"),
        column("target", "To"),
        formatted(
            "delta_log_odds",
            f"Log-odds toward {experiment.contrast.names[0]}",
            "signed",
            minWidth=190,
        ),
        column("weight", "Strength", "+.2f", maxWidth=90),
        column(
            "direction",
            "Direction",
            maxWidth=90,
            cellClassRules={"caution": "params.data.direction_assumed"},
        ),
    ]
    lead = (
        "At full dose, largest effect first. Click a row to cut that edge, and again to restore it."
    )
    if len(listed) < len(screen):
        lead += f" The first {len(listed):,} of {len(screen):,} are listed."
    everything = dmc.Button("Download all", id="knockouts-all", variant="default", size="xs")
    grid = table(
        "knockouts-screen",
        listed,
        "edges",
        columns,
        min(8, len(listed)),
        options={
            "rowSelection": {"mode": "multiRow", "checkboxes": False, "headerCheckbox": False}
        },
        getRowId="params.data.row",
        selectedRows=cut_rows(experiment, plan),
    )
    return card(title, grid, lead=lead, actions=everything if len(listed) < len(screen) else None)
