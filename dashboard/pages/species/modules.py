"""Which modules follow the outcome in the same way in each host."""

import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, graph, note, table
from dashboard.components.number_columns import formatted
from dashboard.components.variable_search import module_summary
from dashboard.figures.species import module_effects
from dashboard.pages.page import Query
from dashboard.workspace import Project
from modeling.wording import examples

MOST_DRAWN = 12
AGREEMENTS = {
    "alike": "Same direction",
    "opposite": "Opposite direction",
    "differs": "Clearly different",
    "unclear": "Cannot tell",
}
ABOUT = (
    "Each subject counts once, averaged over its visits and not adjusted for load. Lines are 95% "
    "intervals; among many modules, one in twenty may stand out by chance."
)


def layout(project: Project, query: Query) -> list[Component]:
    model = project.model()
    effects = model.transfer.effects() if model.transfer else pd.DataFrame()
    if effects.empty:
        return [note("Comparing hosts takes modules, and subjects of both outcomes in each host.")]
    # The target's clearest modules first; the others' if the target has no outcomes.
    own = effects[effects["host"] == model.target_host]
    sizes = (own if len(own) else effects).groupby("module")["difference"].mean().abs()
    leaders = module_summary(model.modules)["leaders"]
    effects = effects.assign(
        size=effects["module"].map(sizes), leaders=effects["module"].map(leaders)
    )
    effects = effects.sort_values("size", ascending=False, kind="stable").drop(columns="size")
    drawn = effects["module"].unique()[:MOST_DRAWN].tolist()
    difference = " less ".join(model.contrast.names)
    hosts = sorted(model.variables["host"], key=lambda host: host != model.target_host)
    figure = module_effects(effects[effects["module"].isin(drawn)], hosts, difference)
    height = 90 + len(drawn) * max(33, 11 * effects["host"].nunique())
    more = f" The table has all {len(sizes)} modules." * (len(sizes) > len(drawn))
    return [
        card(
            "Do the modules act alike?",
            *_summary(effects, model.target_host),
            graph("species-effects", figure, "module-effects", height),
            html.P(ABOUT + more, className="muted small"),
        ),
        card("Every module in every host", _table(effects, model.target_host)),
    ]


def _summary(effects: pd.DataFrame, target: str) -> list[Component]:
    if target not in effects["host"].tolist():
        return [note(f"{target} has too few labelled subjects to compare the others with.")]
    words = {
        "alike": "the same direction in",
        "opposite": "the opposite direction in",
        "differs": "clearly different in",
    }
    lines = []
    for host, own in effects[effects["host"] != target].groupby("host", sort=False):
        found = {how: own.loc[own["agreement"] == how, "module"].tolist() for how in words}
        parts = [f"{words[how]} {examples(names, 8)}" for how, names in found.items() if names]
        text = "; ".join(parts) or "no module is clearly alike or different"
        lines.append(html.Div([html.Strong(str(host)), f" against {target}: {text}."]))
    return [html.Div(lines, id="species-agreement")]


def _table(effects: pd.DataFrame, target: str) -> Component:
    columns = [
        column("module", "Module"),
        column("leaders", "Led by", flex=2),
        column("host", "Host", flex=2),
        formatted("difference", "Difference", "signed", cellClass="strong-number"),
        formatted("low", "95% from", "signed"),
        formatted("high", "95% to", "signed"),
        column("agreement", f"Against {target}", flex=2),
    ]
    rows = effects.assign(agreement=effects["agreement"].map(AGREEMENTS))
    return table("species-modules", rows, "module-effects", columns, min(10, len(rows)))
