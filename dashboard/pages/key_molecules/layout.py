"""The ranking, and the panel for one of its rows."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components import (
    card,
    column,
    fit_guard,
    graph,
    icon,
    link_button,
    page_frame,
    table,
)
from dashboard.components.hosts import clock_note
from dashboard.components.molecule_search import other_symbols
from dashboard.components.navigation import href
from dashboard.components.question import Question
from dashboard.components.table import records
from dashboard.components.times import comparable_times, time_select
from dashboard.components.trust import chance_warning
from dashboard.components.variable_search import describe, module_summary
from dashboard.figures.answers import fitted_curves
from dashboard.figures.style import as_text, colours
from dashboard.pages.key_molecules.panel import panel_view
from dashboard.pages.key_molecules.support import CONTROLS, FDR, LIKELY_RANK, facts, headline
from dashboard.pages.page import Query
from dashboard.workspace import Project
from dashboard.workspace.module_edits import title, titles
from modeling import Model
from modeling.analysis.contrast import Contrast
from modeling.analysis.questions import MODULE

TITLE, LEAD = "Key molecules", "Which molecules and modules best tell the outcomes apart."
PANEL_LEAD = "The fewest molecules to measure, and how well so few tell the outcomes apart."
KINDS = ("molecules", "modules", "panel")
SHORT_NAME = 12  # characters
SCORES = {
    "Separation": "how differently it is spread in the two outcomes; this sets the rank",
    "Sway": "how far the call moves when it alone goes from low to high",
}
EQUAL_LOAD = (
    "Hosts are compared at equal load. A molecule that ranks much higher ignoring load mostly "
    "follows the amount of pathogen."
)


def layout(project: Project, query: Query) -> Component:
    if guard := fit_guard(project):
        return page_frame(TITLE, LEAD, guard)
    model = project.model()
    kind = query["kind"] if query.get("kind") in KINDS else KINDS[0]
    if kind == "panel":
        body = panel_view(project, model, query.get("layer"))
        unused = html.Div(time_select("key-time", model, None), hidden=True)
        actions = [unused, *_choices(model, kind, None, None)]
        return page_frame(TITLE, PANEL_LEAD, chance_warning(model), body, actions=actions)
    state = query.get("state") if query.get("state") in model.states else None
    host = query.get("host") if query.get("host") in model.variables["host"] else None
    time = query.get("time") if query.get("time") in comparable_times(model) else None
    ranking = _ranking(model, kind, state, host, time)
    chosen = (
        ranking["id"][ranking["id"] == query.get("item")].tolist() or ranking["id"].tolist()[:1]
    )
    view = {
        "kind": kind,
        "state": state,
        "host": host,
        "time": time,
        "item": next(iter(chosen), None),
    }
    rows = records(ranking[ranking["id"].isin(chosen)])
    panel = detail(project, rows[0], host, time) if rows else html.P("This model has no modules.")
    parts = [
        _table(model, ranking, kind, state, chosen),
        html.Div(panel, id="key-detail", className="card"),
    ]
    return page_frame(
        TITLE,
        LEAD,
        chance_warning(model),
        html.Div(parts, className="with-panel"),
        dcc.Store(id="key-view", data=view),
        actions=[time_select("key-time", model, time), *_choices(model, kind, state, host)],
    )


def detail(
    project: Project, row: Mapping[str, Any], host: str | None, time: str | None
) -> list[Component | None]:
    model, study = project.model(), project.study()
    name, label, kind = describe(model, row["id"])
    fitted = model.distribution(name, study, host=host, time=time)
    figure = fitted_curves(fitted, study.column("outcome"), model.labels)
    place = {"module": name.removeprefix(MODULE)} if name.startswith(MODULE) else {"molecule": name}
    ask = href(
        project.id,
        "ask",
        **Question(((name, "high"), *[("host", host or "")] * bool(host))).at(time).query(),
    )
    links = [link_button("Ask with it", ask)]
    if "module" in place or study.molecules.matches(name):
        links.append(link_button("See in network", href(project.id, "network", **place), False))
    caption = "Curves are the fitted model; dots are your samples" + " at that time" * bool(time)
    if symbols := other_symbols(model).get(name):
        kind += f" · also called {symbols}"
    caption += ", not adjusted for load" * model.has_load + ". " + clock_note(model, time and host)
    return [
        html.Div([html.H2(label), html.P(kind, className="muted small")]),
        facts(model, row),
        graph("key-curves", figure, "levels", 270),
        html.P(caption.strip(), className="muted small"),
        dmc.Group(links, gap="xs"),
    ]


def _ranking(
    model: Model, kind: str, state: str | None, host: str | None, time: str | None
) -> pd.DataFrame:
    if kind == "modules":
        ranking = model.rank_modules(state=state, host=host, time=time)
        leaders = ranking["module"].map(module_summary(model.modules)["leaders"])
        ranking = ranking.assign(id=[MODULE + name for name in ranking["module"]], leaders=leaders)
    else:
        ranking = model.rank(state=state, host=host, time=time)
        ranking["module"] = [title(model.modules, module) for module in ranking["module"]]
        if symbols := other_symbols(model):
            ranking = ranking.assign(symbols=ranking["id"].map(symbols))
    higher = [text.removeprefix("higher in ") for text in ranking["direction"]]
    ranking = ranking.assign(rank=ranking.index + 1, direction=higher)
    return ranking.drop(columns=["difference", "kl_unadjusted"], errors="ignore")


def _choices(model: Model, kind: str, state: str | None, host: str | None) -> list[Component]:
    def select(id: str, label: str, data: Any, value: str, shown: bool) -> Component:
        named: dict[str, Any] = {
            "aria-label": label,
            "display": None if shown and kind != "panel" else "none",
        }
        width = 180 if id == "key-host" else 220
        return dmc.Select(id=id, data=data, value=value, allowDeselect=False, w=width, **named)

    contrasts = [
        {"value": s, "label": " against ".join(Contrast.of(model.states, s).names)}
        for s in model.states
    ]
    hosts = model.variables["host"]
    kinds: Any = [{"value": name, "label": name.title()} for name in KINDS]
    return [
        select("key-host", "Host", hosts, host or hosts[model.reader.main_host], len(hosts) > 1),
        select("key-state", "Outcomes", contrasts, state or model.states[0], len(contrasts) > 2),
        dmc.SegmentedControl(id="key-kind", data=kinds, value=kind, color="brand"),
    ]


def _table(
    model: Model, ranking: pd.DataFrame, kind: str, state: str | None, chosen: list[str]
) -> Component:
    options = {
        "rowSelection": {"mode": "singleRow", "checkboxes": False, "enableClickSelection": True},
        "includeHiddenColumnsInQuickFilter": True,
        "headerHeight": 54,
        "defaultCsvExportParams": {"allColumns": True},
    }
    grid = table(
        "key-table",
        ranking,
        f"key-{kind}",
        _columns(model, ranking, kind, Contrast.of(model.states, state)),
        rows=11,
        options=options,
        getRowId="params.data.id",
        selectedRows={"ids": chosen},
    )
    named: dict[str, Any] = {"aria-label": "Search the ranking"}
    search = dmc.TextInput(
        id="key-search",
        placeholder=f"Search {len(ranking):,} {kind}",
        leftSection=icon("search"),
        **named,
    )
    meanings = [[html.Strong(name), f" is {text}. "] for name, text in SCORES.items()]
    about: list[Any] = [*meanings[0], *meanings[1], EQUAL_LOAD * model.has_load]
    return card(None, headline(ranking, kind), search, grid, html.P(about, className="muted small"))


def _columns(
    model: Model, ranking: pd.DataFrame, kind: str, contrast: Contrast
) -> list[dict[str, Any]]:
    def number(field: str, header: str, digits: str, width: int, about: str) -> dict[str, Any]:
        sizes = {"minWidth": width, "maxWidth": width + 4}
        return column(field, header, digits, headerTooltip=about, wrapHeaderText=True, **sizes) | {
            "getQuickFilterText": {"function": "''"}
        }

    focus, other = contrast.names
    tints = [
        {
            "condition": f"params.value == {state!r}",
            "style": {"color": as_text(colour), "fontWeight": 600},
        }
        for state, colour in colours(model.states).items()
        if state.isalnum()
    ]
    later: list[dict[str, Any]] = []
    if kind == "modules":
        names = [
            column("module", "Module", maxWidth=85, minWidth=76),
            column("leaders", "Led by", flex=3),
        ]
    else:
        # With the load's column too there is no room; the detail panel names the layer.
        layer = column("layer", "Layer", flex=2, minWidth=88, hide=model.has_load)
        widest = 200 if titles(model.modules) else 70
        longest = int(ranking["molecule"].head(50).str.len().quantile(0.8))
        width = min(max(80, 7 * longest + 16), 210)
        names = [column("molecule", "Molecule", flex=3, minWidth=width)]
        later = [
            *[layer] * (len(model.molecules.by_layer) > 1),
            column("module", "Module", flex=3, minWidth=62, maxWidth=widest),
            *[column("symbols", "Other symbols", hide=True)] * bool(other_symbols(model)),
        ]
        if longest <= SHORT_NAME:  # otherwise these go last, where a narrow table scrolls to them
            names, later = names + later, []
    columns = [
        number("rank", "Rank", ",", 56, "By separation"),
        *names,
        column("direction", "Higher in", minWidth=82, cellStyle={"styleConditions": tints}),
        number(
            "kl_expression",
            "Separation",
            ".3f",
            90,
            f"KL from P(level | {other}) to P(level | {focus})",
        ),
        number(
            "kl_tolerance", "Sway", ".3f", 60, "KL between P(outcome | low) and P(outcome | high)"
        ),
    ]
    if "fdr" in ranking:
        span = "d3.format(',')(params.value) + '–' + d3.format(',')(params.data.rank_high)"
        likely = number("rank_low", "Likely rank", ",", 72, LIKELY_RANK)
        rate = number("fdr", "FDR", ".2~p", 60, f"False discovery rate. {FDR}")
        columns += [
            rate,
            likely | {"valueFormatter": {"function": span}},
            column("rank_high", "Likely rank, up to", hide=True),
        ]
    unadjusted = number("rank_unadjusted", "Rank ignoring load", ",", 70, "Not adjusted for load")
    changes = [
        column(name, f"{name.removesuffix(CONTROLS)} against controls", hide=True)
        for name in ranking.columns
        if name.endswith(CONTROLS)
    ]
    return columns + [unadjusted] * model.has_load + later + changes
