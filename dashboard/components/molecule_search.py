"""Choosing one of thousands of molecules. The search runs on the server; the value is an id."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State
from dash.development.base_component import Component

from dashboard.components.frame import icon
from dashboard.components.navigation import PROJECT
from dashboard.session import open_project
from modeling.molecules import Molecules

MOST_FOUND = 20


def molecule_search(
    id: str, molecules: Molecules, value: str | None = None, **props: Any
) -> Component:
    """Call `register_search` with the same `id`."""
    return dmc.Select(
        id=id,
        value=value,
        data=options(molecules, "", value),
        searchable=True,
        selectFirstOptionOnChange=True,
        allowDeselect=False,
        nothingFoundMessage="No measured molecule has that name",
        leftSection=icon("search"),
        **{"placeholder": "Search molecules", **props},
    )


def options(molecules: Molecules, text: str, chosen: str | None = None) -> Any:
    """Names that hold `text`: those that start with it first, then the shortest."""
    text = text.strip().casefold()
    found = sorted(
        (not name.casefold().startswith(text), len(name) if text else 0, at)
        for at, name in enumerate(molecules.names)
        if text in molecules.labels[at].casefold()
    )
    positions = [at for *_, at in found[:MOST_FOUND]] + molecules.matches(chosen or "")
    return [
        {"value": molecules.ids[at], "label": molecules.labels[at]}
        for at in dict.fromkeys(positions)
    ]


def register_search(app: Dash, id: str) -> None:
    @app.callback(
        Output(id, "data"),
        Input(id, "searchValue"),
        State(id, "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def search(text: str | None, chosen: str | None, project_id: str) -> Any:
        return options(open_project(project_id).study().molecules, text or "", chosen)
