"""The samples at a glance: a PCA of one study, with the chosen transforms."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component

from dashboard.components import card, graph, note
from dashboard.figures.overview import sample_map
from dashboard.workspace import Project
from dashboard.workspace.hosts import hosts_of
from modeling import InputError
from modeling.analysis.overview import principal_components
from modeling.cache import bounded
from modeling.study import Study


def both_words(study: Study, state: str) -> str:
    return f"{state} (“{study.labels[state]}”)" if state in study.labels else state


def map_card(project: Project, part: Project, colour_by: str) -> Component:
    columns = part.study_as_read().samples.columns.tolist()
    colour_by = colour_by if colour_by in columns else next(iter(columns), "")
    label: dict[str, Any] = {"aria-label": "Colour by"}
    select = dmc.Select(
        id="data-colour", data=columns, value=colour_by, allowDeselect=False, w=190, **label
    )
    try:
        plot = graph("data-pca", pca(project, part, colour_by), "pca", height=300)
    except InputError as error:
        return card("Samples at a glance", note(str(error)))
    return card(
        "Samples at a glance",
        plot,
        lead="Similar samples lie close together (PCA).",
        actions=[html.Span("Colour by", className="muted small"), select],
    )


def pca(project: Project, part: Project, colour_by: str) -> go.Figure:
    study, chosen = part.study_as_read(), tuple(project.settings.preparation.transforms.items())
    try:
        # Transforms go by the names that hosts and layers have once they are joined.
        source = project.plan().whole if chosen else study
    except InputError:
        source, chosen = study, ()
    scores, shares = _components(study, source, part.study_name if chosen else None, chosen)
    words = {state: both_words(study, state) for state in study.labels}
    return sample_map(scores, list(shares), study.column(colour_by), words)


@bounded
def _components(
    own: Study, joined: Study, name: str | None, chosen: tuple[tuple[str, str], ...]
) -> tuple[pd.DataFrame, np.ndarray]:
    study = joined.select((joined.samples["study"] == name).to_numpy()) if name else joined
    hosts = ["", *hosts_of(study)]
    transforms = {key: kind for key, kind in chosen if key.rpartition(":")[0] in hosts}
    scores, shares = principal_components(study, transforms)
    return scores.rename(dict(zip(study.samples.index, own.samples.index, strict=True))), shares
