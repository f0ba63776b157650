"""The panel's two interruptions: adding an edge, and finding a way out of a loop."""

from collections.abc import Sequence
from itertools import pairwise

from dash import html

from dashboard.components import note
from dashboard.components.molecule_search import molecule_search
from dashboard.pages.network.controls import LAGS, SIGNS, Parts, button, choice, form, heading
from dashboard.pages.network.scene import Scene
from dashboard.workspace import Edit
from dashboard.workspace.editing import LoopError

LAG = "Choose the next visit for slow effects and feedback. Knockouts do not follow such an edge."


def edge_form(scene: Scene, source: str | None) -> Parts:
    molecules = scene.network.molecules
    fields = [
        molecule_search(
            "network-source", molecules, source, name="source", label="From", size="xs"
        ),
        choice("sign", "Effect", SIGNS, 1),
        molecule_search("network-target", molecules, name="target", label="To", size="xs"),
    ]
    if scene.project.has_time():
        fields += [choice("lag", "When it acts", LAGS, 0), html.P(LAG, className="muted small")]
    return [
        button("‹ Back", "clear", "back"),
        heading("Add an edge", "Or point at a molecule on the graph, and drag from its +."),
        form("add", *fields, submit="Add this edge"),
    ]


def ways_out(scene: Scene, error: LoopError, wanted: Sequence[Edit]) -> Parts:
    """Each button makes the `wanted` edits, in a way that breaks this loop."""
    labels, closing, ways = scene.network.labels, error.edit, {}
    at = wanted.index(closing)
    if scene.project.has_time():
        late = [closing.but(action="remove")] * (closing.action == "reverse")
        late += [closing.but(action="add", lag=1)]
        ways["Let it act at the next visit instead"] = [*wanted[:at], *late, *wanted[at + 1 :]]
    for source, target in pairwise(error.loop[1:]):
        removal = Edit(action="remove", source=source, target=target)
        label = f"Remove {labels[source]} → {labels[target]} to make way"
        ways[label] = [*wanted[:at], removal, *wanted[at:]]
    options = [
        button(label, "edit", edits=[edit.model_dump() for edit in edits])
        for label, edits in ways.items()
    ]
    return [
        note(str(error), warning=True),
        html.Div([*options, button("Leave the network as it is", "clear")], className="fields"),
    ]
