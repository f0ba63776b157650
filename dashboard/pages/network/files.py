"""The Files tab, and the account of which edges are in use."""

import dash_mantine_components as dmc
import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, icon, table
from dashboard.components.site import on_site
from dashboard.components.upload import upload_button, upload_status
from dashboard.pages.network.controls import Parts, buttons, heading, row
from dashboard.pages.network.scene import Scene
from dashboard.workspace import Project
from dashboard.workspace.network import EDGE_ACTIONS, imports_of
from dashboard.workspace.network_files import matches
from modeling.network.export import FORMATS, SIF_LIMITS
from modeling.network.report import NO_LAYER
from modeling.network.report import REASONS as REPORTED
from modeling.wording import count

MOST_LISTED = 1000
READS = "CSV, TSV, SIF, GraphML, .cyjs, or an export of STRING, OmniPath or TRRUST. Edits stay."
WRITES = "The edges in use. GraphML and JSON open in Cytoscape with weights, modules and scores."
REASONS = {
    "not measured": "One end was not measured",
    "self-loop": "Joins a molecule to itself",
    "duplicate": "Repeats another edge",
    "would close a cycle": "Would close a loop",
    "too many parents": "Its target already has as many incoming edges as are allowed",
    "removed by you": "Removed by hand",
}


def tab(scene: Scene) -> Parts:
    project, address = scene.project, on_site(f"/api/projects/{scene.project.id}/network")
    uploads = [
        upload_button(f"{address}/{action}", [icon("upload", 14), label], "tool")
        for action, label in (("merge", "Add to network"), ("replace", "Replace it"))
    ]
    downloads = [
        html.A(
            name, href=f"{address}/{format}", className="tool", title=SIF_LIMITS * (format == "sif")
        )
        for format, name in FORMATS.items()
    ]
    return [
        *[heading("Import a file", READS), buttons(*uploads), upload_status()] * project.can_edit,
        heading("Export", WRITES),
        buttons(*downloads),
        heading("What matched the data", f"From {_sources(project)}, before any edits."),
        html.Div(
            [_match(one) for one in matches(project).to_dict("records")], id="network-matches"
        ),
    ]


def summary(project: Project) -> Component:
    """Where the edges came from, and those that the model does not use."""
    network, edits = project.network(), len(project.contents.edits_of(*EDGE_ACTIONS))
    lead = f"From {_sources(project)}" + (
        f", with {count(edits, 'edit')} by hand." if edits else "."
    )
    counts = network.set_aside["reason"].value_counts().rename(REASONS)
    reasons = " ".join(f"{reason} ({number:,})." for reason, number in counts.items())
    tabs = [
        dmc.TabsTab(f"Set aside ({len(network.set_aside):,})", value="aside"),
        dmc.TabsTab(f"In use ({len(network.edges):,})", value="used"),
    ]
    panels = [
        dmc.TabsPanel(_edges(project, network.set_aside, "aside", reasons), value="aside", pt="sm"),
        dmc.TabsPanel(_edges(project, network.edges, "used", ""), value="used", pt="sm"),
    ]
    shown = "aside" if len(network.set_aside) else "used"
    return card("Edges", dmc.Tabs([dmc.TabsList(tabs), *panels], value=shown), lead=lead)


def _sources(project: Project) -> str:
    imports = imports_of(project.contents)
    names = [file.name for file in project.contents.of_kind("network")]
    if project.network().bundled:
        names = ["the bundled STRING interactions (CC BY 4.0)"]
    elif imports and imports[0].action == "replace":
        names = []
    return " and ".join(names + [edit.file.name for edit in imports if edit.file]) or "your studies"


def _match(layer: dict) -> Component:
    if layer["layer"] == NO_LAYER:
        text = f"{count(layer['molecules'], 'name')}, so {count(layer['edges'], 'edge')} set aside."
        return row(html.Strong("Not in the data"), text)
    text = f"{layer['molecules']:,} of {count(layer['measured'], 'molecule')} named. "
    text = (
        text * bool(layer["measured"])
        + f"{layer['kept']:,} of {count(layer['edges'], 'edge')} used."
    )
    aside = ", ".join(f"{reason} ({layer[reason]:,})" for reason in REPORTED if layer[reason])
    return row(html.Strong(layer["layer"]), text + f" Set aside: {aside}." * bool(aside))


def _edges(project: Project, edges: pd.DataFrame, which: str, about: str) -> list[Component]:
    if edges.empty:
        return [html.P("None.", className="muted")]
    rows, labels = edges.head(MOST_LISTED), project.network().labels
    effect = rows["sign"].map({1: "Activates", -1: "Inhibits", 0: "Unknown"})
    listed = pd.DataFrame(
        {end: [labels.get(name, name) for name in rows[end]] for end in ("source", "target")}
        | {"sign": effect.mask(rows["lag"] > 0, effect + ", at the next visit")},
        rows.index,
    )
    columns = [column("source", "From"), column("target", "To"), column("sign", "Effect")]
    # Where all are alike, the source gave none and the number is only a default.
    if edges["confidence"].nunique() > 1:
        listed["confidence"] = rows["confidence"]
        columns.append(column("confidence", "Confidence", ".2f"))
    if "reason" in rows:
        listed["reason"] = rows["reason"].replace(REASONS)
        columns.append(column("reason", "Why", flex=3))
    parts: list = [about]
    if len(edges) > MOST_LISTED:
        whole = html.A(
            "download them all", href=on_site(f"/api/projects/{project.id}/edges/{which}")
        )
        parts += [f" The first {MOST_LISTED:,} are listed; ", whole, "."]
    return [
        dmc.Text(parts, size="sm", c="gray.7", mb="xs"),
        table(f"network-{which}", listed, f"edges-{which}", columns, rows=min(8, len(rows))),
    ]
