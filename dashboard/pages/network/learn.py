"""The Learn tab: edges that the data suggests, and those that it does not support."""

from typing import Any

import pandas as pd
from dash import html

from dashboard.components import job_progress, note
from dashboard.figures.neighbourhoods import among
from dashboard.figures.placement import Positions
from dashboard.pages.network.controls import Parts, button, choice, form, heading, icon_button, row
from dashboard.pages.network.edge_details import edge_name, keys
from dashboard.pages.network.scene import Scene
from dashboard.workspace.suggestions import RESAMPLES
from modeling.wording import count

SURE, MOST_ROWS = 0.9, 20
ABOUT = (
    f"Searches {RESAMPLES} resamples of the data. An edge's confidence is the share that have it. "
    "Molecules that move together need not act on each other. Nothing changes until you accept."
)
MANY, SLOW = 3000, " With this many molecules it takes minutes; you can leave the page."
STARTS = {"prior": "From this network", "blank": "From edits only"}


def tab(scene: Scene, drawn: Positions) -> Parts:
    project, state = scene.project, scene.project.state("learn")
    start = "prior" if project.settings.learn_from_prior else "blank"
    label = "Learn edges" if state == "todo" else "Learn again"
    starter = form("learn", choice("text", "Start", STARTS, start), submit=label)
    parts = [
        heading("Learn edges from the data", ABOUT + SLOW * (len(scene.network.molecules) > MANY)),
        job_progress(project, "learn"),
        note("The data has changed since the last search.") if state == "stale" else None,
        starter if project.can_edit and state != "running" else None,
        None
        if project.can_edit
        else html.P("This takes a project that you can edit.", className="small"),
    ]
    return [*_new(scene, drawn), *_unsupported(scene, drawn), *parts] if state == "done" else parts


def _new(scene: Scene, drawn: Positions) -> Parts:
    new = scene.suggested("new")
    sure = int((new["confidence"] >= SURE).sum())
    every = button(f"Accept the {sure:,} of {SURE:.0%} or more", "accept_sure")
    return [
        heading(
            count(len(new), "suggested edge"),
            "Click one on the graph, or decide here." * bool(len(new)),
        ),
        html.Div(every) if sure and scene.project.can_edit else None,
        *_rows(scene, new, drawn, ("check", "Accept"), ("close", "Reject")),
    ]


def _unsupported(scene: Scene, drawn: Positions) -> Parts:
    weak = scene.suggested("unsupported").iloc[::-1]
    about = "In under half the resamples. A small study misses many real edges."
    every = button(f"Prune all {len(weak):,}", "prune_all", "danger")
    return [
        heading(count(len(weak), "unsupported edge"), about * bool(len(weak))),
        html.Div(every) if len(weak) and scene.project.can_edit else None,
        *_rows(scene, weak, drawn, ("trash", "Prune"), ("check", "Keep")),
    ]


def _rows(scene: Scene, edges: pd.DataFrame, drawn: Positions, *verbs: tuple[str, str]) -> Parts:
    """Those on the graph, or if there are none the first few."""
    shown = among(edges, drawn)
    listed, rows = (shown.head(MOST_ROWS) if len(shown) else edges.head(5)), []
    edge: Any
    for edge, key in zip(listed.itertuples(), keys(listed), strict=True):
        name = " to ".join(scene.network.labels[end] for end in key[:2])
        tools = [
            icon_button(symbol, f"{verb} {name}", do, edges=[key])
            for (symbol, verb), do in zip(verbs, ("accept", "reject"), strict=True)
            if scene.project.can_edit
        ]
        share = html.Span(f"{edge.confidence:.0%}", className="muted share")
        rows.append(row(edge_name(scene, edge), "", share, *tools))
    return [html.Div(rows)] if rows else []
