"""The pathways of the key molecules, of every module or of one, and the panel for one of them."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import (
    card,
    column,
    empty_state,
    fit_guard,
    graph,
    icon,
    link_button,
    page_frame,
    records,
    table,
)
from dashboard.components.navigation import href
from dashboard.components.site import on_site
from dashboard.components.trust import chance_warning
from dashboard.figures.pathways import MOST, pathway_bars
from dashboard.pages.page import Query
from dashboard.pages.pathways.gene_sets import gene_sets_card
from dashboard.workspace import Project
from dashboard.workspace.module_edits import title, titles
from dashboard.workspace.pathways import TOPS, Pathways, choices, pathways_of
from modeling import Modules
from modeling.analysis.pathways import BETWEEN, RATE, distinct
from modeling.wording import count, examples

TITLE, LEAD = "Pathways", "What the key molecules and the modules are known to do."
KEY, EVERY = "key", "modules"
LISTED = f"Listed at a false discovery rate of {RATE:.0%}, with near-duplicates under the best."
NONE = "No pathway holds more of these molecules than chance would."


def layout(project: Project, query: Query) -> Component:
    if guard := fit_guard(project):
        return page_frame(TITLE, LEAD, guard)
    model, (top, bundled) = project.model(), choices(query)
    found = pathways_of(project, top, bundled)
    group = query["group"] if query.get("group") in (EVERY, *model.modules.names) else KEY
    sets = "reactome" if bundled else "own"
    return page_frame(
        TITLE,
        LEAD,
        chance_warning(model) if group == KEY else None,
        *_results(project, found, group, f"top={found.top}&sets={sets}"),
        gene_sets_card(project),
        actions=_choices(project, group, found.top, sets),
    )


def detail(project: Project, row: Mapping[str, Any]) -> list[Any]:
    """`row` is one of the table's."""
    counts = (
        f"{row['overlap']} of the pathway's {count(row['size'], 'measured member')}, "
        f"where chance gives {row['expected']:.2g}."
    )
    parts = [
        html.Div([html.H2(row["pathway"]), html.P(row["description"], className="muted small")]),
        html.P(f"{row['where']}: {counts}", className="small"),
        html.P(row["molecules"]),
    ]
    if row["similar"]:
        similar = examples((f"“{name}”" for name in row["similar"].split(BETWEEN)), 4)
        parts.append(html.P(f"Mostly the same molecules: {similar}.", className="muted small"))
    if row["group"] in project.model().modules.names:
        address = href(project.id, "network", module=row["group"])
        parts.append(html.Div(link_button("See the module in the network", address, False)))
    return parts


def _choices(project: Project, group: str, top: int, sets: str) -> list[Component]:
    def select(id: str, label: str, options: dict[str, str], value: str, **more: Any) -> Component:
        data: Any = [{"value": key, "label": text} for key, text in options.items()]
        more["aria-label"] = label
        return dmc.Select(id=f"pathways-{id}", data=data, value=value, allowDeselect=False, **more)

    modules = project.model().modules
    groups = {KEY: "Key molecules", EVERY: "All modules"}
    groups |= {name: title(modules, name, "Module ") for name in modules.names}
    most = max(top, len(modules.molecules))
    tops = {str(number): f"Top {number}" for number in TOPS if number <= most}
    sources = {"own": "Your sets", "reactome": "Reactome"}
    own = project.contents.of_kind("gene_sets")
    return [
        select("sets", "Gene sets", sources, sets, w=120, display=None if own else "none"),
        select("top", "How many", tops, str(top), w=110, display=None if group == KEY else "none"),
        select("group", "Pathways of", groups, group, w=260, searchable=True),
    ]


def _results(project: Project, found: Pathways, group: str, search: str) -> list[Any]:
    if found.mismatch:
        return [empty_state("Nothing can be tested", found.mismatch, symbol="pathways")]
    modules, own = project.model().modules, found.of_top if group == KEY else found.of_modules
    own = own if group in (KEY, EVERY) else own[own["group"] == group]
    if own.empty:
        return [empty_state("No pathway stands out", f"{NONE} {found.coverage}", symbol="pathways")]
    rows = _rows(own, modules)
    everything = html.A(
        [icon("download"), "Download all"],
        href=on_site(f"/api/projects/{project.id}/pathways?{search}"),
        title="Every significant pathway of the key molecules and the modules, as CSV",
        className="link-button",
    )
    about = html.P(f"{found.coverage} {LISTED}", className="muted small")
    listing = [
        card(None, _table(rows, group), about),
        html.Div(detail(project, records(rows[:1])[0]), id="pathways-detail", className="card"),
    ]
    listed = html.Div(listing, className="with-panel")
    if group == EVERY:
        lead = (
            f"{own['group'].nunique()} of {count(len(modules), 'module')} have a pathway. Those "
            "that best tell the outcomes apart come first. Only the surest pathways name a module."
        )
        return [card("All modules", lead=lead, actions=everything), listed]
    figure = pathway_bars(own, MOST if group == KEY else 2 * MOST)
    name = (
        f"The top {found.top} key molecules" if group == KEY else title(modules, group, "Module ")
    )
    lead = "Beside each bar: how many of the pathway's measured members are among them."
    bars = graph("pathways-bars", figure, "pathways", figure.layout.height)
    return [card(name, bars, lead=lead, actions=everything), listed]


def _rows(found: pd.DataFrame, modules: Modules) -> pd.DataFrame:
    rows = distinct(found)
    where = [
        " · ".join(filter(None, [group[0].upper() + group[1:], titles(modules).get(group)]))
        for group in rows["group"]
    ]
    return rows.assign(where=where, id=rows.index.astype(str))


def _table(rows: pd.DataFrame, group: str) -> Component:
    def number(field: str, header: str, digits: str, width: int, about: str) -> dict[str, Any]:
        return column(field, header, digits, headerTooltip=about, minWidth=width, maxWidth=width)

    among = column("where", "Among", minWidth=145, maxWidth=145)
    columns = [
        column("where", "Module", flex=3) if group == EVERY else among,
        column("pathway", "Pathway", flex=4),
        number("overlap", "Found", ",", 62, "How many of these molecules are in the pathway"),
        number("fold", "× chance", ".1f", 78, "How many times more than chance gives"),
        number("fdr", "FDR", ".1e", 76, "False discovery rate"),
        column("molecules", "Molecules", flex=2, hide=group in (KEY, EVERY)),
    ]
    selection = {"mode": "singleRow", "checkboxes": False, "enableClickSelection": True}
    return table(
        "pathways-table",
        rows,
        "pathways",
        columns if group in (KEY, EVERY) else columns[1:],
        rows=min(max(len(rows), 4), 11),
        options={"rowSelection": selection, "defaultCsvExportParams": {"allColumns": True}},
        getRowId="params.data.id",
        selectedRows={"ids": ["0"]},
    )
