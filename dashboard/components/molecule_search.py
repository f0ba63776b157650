"""Choosing one of thousands of molecules. The search runs on the server; the value is an id."""

from collections.abc import Callable
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State
from dash.development.base_component import Component

from dashboard.components.frame import icon
from dashboard.components.navigation import PROJECT
from dashboard.session import open_project
from dashboard.workspace import Project
from modeling import Model, Study
from modeling.cache import bounded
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


@bounded
def other_symbols(source: Model | Study) -> dict[str, str]:
    """By molecule id, the hosts' own symbols that a search for its name would miss."""
    found: dict[str, dict[str, str]] = {}
    pairs = [] if source.matching is None else source.matching[["id", "name"]].to_numpy().tolist()
    for id, name in pairs:
        if name.casefold() not in id.casefold().partition(":")[2]:
            found.setdefault(id, {}).setdefault(name.casefold(), name)
    return {id: ", ".join(names.values()) for id, names in found.items()}


def options(
    molecules: Molecules, text: str, chosen: str | None = None, others: dict[str, str] | None = None
) -> Any:
    """Names that hold `text`: those that start with it first, then the shortest.

    A molecule that is found only by its `others` symbols shows them.
    """
    text, labels = text.strip().casefold(), list(molecules.labels)
    for at, id in enumerate(molecules.ids):
        if others and id in others and text not in labels[at].casefold():
            both = f"{labels[at]} · {others[id]}"
            labels[at] = both if text in both.casefold() else labels[at]
    found = sorted(
        (not name.casefold().startswith(text), len(name) if text else 0, at)
        for at, name in enumerate(molecules.names)
        if text in labels[at].casefold()
    )
    positions = [at for *_, at in found[:MOST_FOUND]] + molecules.matches(chosen or "")
    return [{"value": molecules.ids[at], "label": labels[at]} for at in dict.fromkeys(positions)]


def register_search(app: Dash, id: str) -> None:
    def find(project: Project, text: str, chosen: str | None) -> Any:
        study = project.study()
        return options(study.molecules, text, chosen, other_symbols(study))

    register_options(app, id, find)


def register_options(app: Dash, id: str, find: Callable[[Project, str, str | None], Any]) -> None:
    """As she types, `find` gives the options for the text and the value already chosen."""

    @app.callback(
        Output(id, "data"),
        Input(id, "searchValue"),
        State(id, "value"),
        PROJECT,
        prevent_initial_call=True,
    )
    def search(text: str | None, chosen: str | None, project_id: str) -> Any:
        return find(open_project(project_id), text or "", chosen)
