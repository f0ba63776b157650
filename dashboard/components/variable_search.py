"""Choosing anything that has a level in a model: a molecule, a module or the load."""

from typing import Any

import pandas as pd
from dash import Dash
from dash.development.base_component import Component

from dashboard.components.molecule_search import (
    MOST_FOUND,
    molecule_search,
    options,
    other_symbols,
    register_options,
)
from dashboard.workspace import Project
from dashboard.workspace.module_edits import title, titles
from modeling import Model, Modules
from modeling.analysis.questions import LOAD, MODULE
from modeling.cache import bounded


@bounded
def module_summary(modules: Modules) -> pd.DataFrame:
    """Each module's `size`, and its three most `typical` molecules.

    `leaders` are those and `more` are ten, each after the module's name.
    """
    members = modules.table().sort_values("strength", key=abs, ascending=False)
    names = members.groupby("module")["molecule"].agg(list).reindex(modules.names).dropna()
    own = {module: f"{text}: " for module, text in titles(modules).items()}
    joined = {
        key: [own.get(str(module), "") + ", ".join(n[:most]) for module, n in names.items()]
        for key, most in [("leaders", 3), ("more", 10)]
    }
    typical = [", ".join(n[:3]) for n in names]
    return pd.DataFrame({"size": names.map(len), "typical": typical, **joined}).rename_axis(
        "module"
    )


def describe(model: Model, name: str, host: str | None = None) -> tuple[str, str, str]:
    """The id, label and kind of whatever `name` means."""
    if name.casefold() == LOAD:
        return LOAD, "Load", "amount of pathogen"
    if (module := model.reader.module(name)) is not None:
        label = model.modules.names[module]
        leaders = module_summary(model.modules)["typical"].get(label, "")
        return MODULE + label, title(model.modules, label, "Module "), leaders
    at = model.reader.find(name, model.reader.state("host", host) if host else None)
    return model.molecules.ids[at], model.molecules.names[at], model.molecules.layers[at]


def variable_search(
    id: str, model: Model, value: str | None = None, load: bool = True, **props: Any
) -> Component:
    """Call `register_variable_search` with the same `id` and `load`."""
    search: Any = molecule_search(id, model.molecules, value, **props)
    search.data = variable_options(model, "", value, load)
    search.nothingFoundMessage = "The model has nothing of that name"
    return search


def register_variable_search(app: Dash, id: str, load: bool = True) -> None:
    def find(project: Project, text: str, chosen: str | None) -> Any:
        return variable_options(project.model(), text, chosen, load)

    register_options(app, id, find)


def variable_options(
    model: Model, text: str, chosen: str | None, load: bool
) -> list[dict[str, str]]:
    def matching(labels: dict[str, str]) -> list[dict[str, str]]:
        found = [key for key in labels if text.strip().casefold() in labels[key].casefold()]
        kept = dict.fromkeys([*found[:MOST_FOUND], *labels.keys() & {chosen}])
        return [{"value": key, "label": labels[key]} for key in kept]

    leaders = module_summary(model.modules)["typical"]
    return [
        *matching({LOAD: "Load"} if load and model.has_load else {}),
        *options(model.molecules, text, chosen, other_symbols(model)),
        *matching(
            {
                f"{MODULE}{m}": f"{title(model.modules, m, 'Module ')} · {names}"
                for m, names in leaders.items()
            }
        ),
    ]
