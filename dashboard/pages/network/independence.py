"""The Independence tab: does one variable say anything about another, once others are known?"""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from dashboard.components import hint, link_button
from dashboard.components.navigation import PROJECT, href
from dashboard.components.network import edge_key, node_key
from dashboard.components.variable_search import describe, variable_options
from dashboard.figures.dependence import KEYS, dependence_drawing
from dashboard.figures.network_views import Drawing
from dashboard.pages.network.controls import Parts, form, heading
from dashboard.pages.network.scene import Scene
from dashboard.session import open_project
from modeling import InputError, Model
from modeling.analysis.dependence import SHARED

DIVIDER = "\t"  # between the given variables; names may hold commas
MOST_LISTED = 40
BLANKET = "Its parents, its children and their other parents. Given these, nothing else matters."
CAVEAT = (
    "This is read from the model's graph for one visit (d-separation), not tested on the data. "
    "An open path may be a weak one, and edges of unknown direction count as the model runs them."
)


def question(scene: Scene) -> tuple[Model, list[str], list[str]]:
    """The model, the two variables asked about, and those given, as its graph names them."""
    model, query = scene.project.model(), scene.query
    given = [name for name in query.get("given", "").split(DIVIDER) if name]
    asked = [query.get("a", ""), query.get("b", "")]
    if not all(asked):
        raise InputError("Choose two variables.")
    return model, [_node(model, name) for name in asked], [_node(model, name) for name in given]


def drawing(scene: Scene) -> Drawing:
    model, (first, second), given = question(scene)
    path = model.independence(first, second, given).path
    return dependence_drawing(
        model.dependence.graph,
        [first, second],
        given,
        path,
        model.blanket(first),
        lambda name: _label(model, name),
    )


def legend(drawn: Drawing) -> list[Component]:
    used = {element["data"].get("colour") for element in drawn.elements}
    lit = any("lit" in element["classes"] for element in drawn.elements)
    keys = [node_key(label, colour) for label, colour in KEYS.items() if colour in used]
    return keys + [edge_key("Acts on", "directed")] + [edge_key("Open path", "lit")] * lit


def tab(scene: Scene) -> Parts:
    if scene.model is None:
        button = link_button("Go to Model", href(scene.project.id, "model"))
        return [heading("Is A independent of B?", "This takes a fitted model."), html.Div(button)]
    asked, given = question(scene)[1:] if scene.asking else ([scene.view.molecule, ""], [])
    fields = [
        dmc.Select(value=name or None, label=label, **_field(scene.model, key, [name]))
        for key, label, name in zip("ab", ("Is", "independent of"), asked, strict=True)
    ]
    known = dmc.MultiSelect(
        value=given,
        label="given",
        hiddenInputValuesDivider=DIVIDER,
        **_field(scene.model, "given", given),
    )
    about = html.P(CAVEAT, className="muted small")
    answer = _answer(scene) if scene.asking else []
    return [form("ask", *fields, known, submit="Check"), *answer, about]


def register(app: Dash) -> None:
    for key in ("a", "b", "given"):

        @app.callback(
            Output(f"network-{key}", "data"),
            Input(f"network-{key}", "searchValue"),
            State(f"network-{key}", "value"),
            PROJECT,
            prevent_initial_call=True,
        )
        def search(text: str | None, chosen: Any, project_id: str) -> Any:
            kept = chosen if isinstance(chosen, list) else [chosen]
            return _options(open_project(project_id).model(), text or "", kept)


def _answer(scene: Scene) -> Parts:
    model, asked, given = question(scene)
    found, blanket = model.independence(asked[0], asked[1], given), model.blanket(asked[0])
    first, second = (_label(model, name) for name in asked)
    title, text = "Independent", f"No open path joins {first} and {second}."
    if not found.independent:
        title, text = "Not independent", f"One open path: {first}"
        for before, name in zip(found.path, found.path[1:], strict=False):
            arrow = "→" if model.dependence.graph.has_edge(before, name) else "←"
            text += f" {arrow} {_label(model, name)}"
    names = ", ".join(_label(model, name) for name in blanket[:MOST_LISTED]) or "nothing"
    more = f", and {len(blanket) - MOST_LISTED:,} more" * (len(blanket) > MOST_LISTED)
    return [
        html.Div([html.H2(title), html.P(text)], id="network-verdict", role="status"),
        html.P(
            [hint(f"Markov blanket of {first}", BLANKET), f": {names}{more}."], className="small"
        ),
    ]


def _field(model: Model, key: str, chosen: list[str]) -> dict[str, Any]:
    return {
        "id": f"network-{key}",
        "name": key,
        "data": _options(model, "", chosen),
        "searchable": True,
        "size": "xs",
        "placeholder": "Molecule, module or outcome",
    }


def _options(model: Model, text: str, chosen: list[str]) -> list[dict[str, str]]:
    varied = [name for name, states in model.variables.items() if len(states) > 1]
    labels = {name: _label(model, name) for name in varied if text.casefold() in name.casefold()}
    labels |= {name: _label(model, name) for name in chosen if name}
    labels |= {
        found["value"]: found["label"] for found in variable_options(model, text, None, True)
    }
    return [{"value": name, "label": label} for name, label in labels.items()]


def _node(model: Model, name: str) -> str:
    return name if name in model.dependence.graph else describe(model, name)[0]


def _label(model: Model, name: str) -> str:
    if name in model.variables or name == SHARED:
        return name[0].upper() + name[1:]
    return describe(model, name)[1]
