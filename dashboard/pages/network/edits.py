"""From an intent to the edits that it stands for."""

from typing import Any

import pandas as pd

from dashboard.pages.network.details import NO_MODULE
from dashboard.pages.network.intent import Intent
from dashboard.pages.network.learn import SURE
from dashboard.pages.network.scene import Scene
from dashboard.workspace import Edit
from dashboard.workspace.editing import possible
from dashboard.workspace.module_edits import moving, naming
from dashboard.workspace.suggestions import among_suggestions
from modeling import InputError
from modeling.wording import count

FIELDS = ["source", "target", "sign", "lag", "confidence", "directed"]


def edits_for(scene: Scene, intent: Intent) -> tuple[list[Edit], str]:
    """The edits, and what to say once they are made."""
    match intent.do:
        case "add":
            edit = Edit(action="add", source=intent.source, target=intent.target)
            edits = [edit.but(sign=intent.sign or 0, lag=intent.lag or 0)]
            return edits, f"Added {_named(scene, edits)}."
        case "edit":
            return intent.edits, "The edge is in, and closes no loop."
        case "remove" | "reverse" | "set":
            return _of_edges(scene, intent)
        case "move" | "name":
            return _of_modules(scene, intent)
    return _of_suggestions(scene, intent)


def _of_edges(scene: Scene, intent: Intent) -> tuple[list[Edit], str]:
    now = _as_edits(scene.network.joining(intent.edges))
    if intent.do == "set":
        return [edit for edge in now for edit in _changed(edge, intent)], ""
    removals = [edge.but(action="remove") for edge in now]
    if intent.do == "remove":
        return removals, f"Removed {_named(scene, now)}."
    turned = [e.but(action="reverse", source=e.target, target=e.source, directed=True) for e in now]
    if len(now) > 1:  # all go first, or one already turned could close a loop with one not yet
        turned = removals + [edge.but(action="add") for edge in turned]
    return turned, f"Reversed {_named(scene, now)}."


def _changed(edge: Edit, intent: Intent) -> list[Edit]:
    new = edge
    if intent.sign is not None:
        new = new.but(sign=intent.sign, directed=True)
    if intent.confidence is not None:
        try:
            new = new.but(confidence=float(intent.confidence))
        except ValueError:
            raise InputError("A confidence is a number from 0 to 1, such as 0.8.") from None
    if intent.lag is not None and intent.lag != edge.lag:
        return [edge.but(action="remove"), new.but(lag=intent.lag, directed=True)]
    return [new] * (new != edge)


def _of_modules(scene: Scene, intent: Intent) -> tuple[list[Edit], str]:
    modules, contents = scene.project.modules(), scene.project.contents
    if modules is None or not intent.module:
        raise InputError("Choose a module first.")
    if intent.do == "name":
        return naming(modules, contents, intent.module, intent.text), "Renamed the module."
    module = "" if intent.module == NO_MODULE else intent.module
    edits = moving(modules, contents, intent.molecules, module)
    where = f"to {scene.view.module_title(module)}" if module else "out of the modules"
    return edits, f"Moved {count(len(edits), 'molecule')} {where}."


def _of_suggestions(scene: Scene, intent: Intent) -> tuple[list[Edit], str]:
    chosen, new = among_suggestions(scene.suggestions, intent.edges), scene.suggested("new")
    if intent.do == "reject":
        return [edit.but(action="reject") for edit in _as_edits(chosen)], ""
    if intent.do != "accept":
        sure = new[new["confidence"] >= SURE]
        chosen = {"accept_sure": sure, "prune_all": scene.suggested("unsupported")}[intent.do]
    pruned = [e.but(action="remove") for e in _as_edits(chosen[chosen["status"] != "new"])]
    wanted = pruned + _as_edits(chosen[chosen["status"] == "new"])
    edits = possible(scene.network, wanted) if len(wanted) > 1 else wanted
    said = [
        f"{verb} {_named(scene, done)}."
        for verb, done in (("Pruned", pruned), ("Added", edits[len(pruned) :]))
        if done
    ]
    if left := len(wanted) - len(edits):
        said.append(f"Left out {count(left, 'edge')} that would close a loop.")
    return edits, " ".join(said)


def _as_edits(edges: pd.DataFrame) -> list[Edit]:
    records: list[Any] = edges[FIELDS].to_dict("records")
    return [Edit(action="add", **record) for record in records]


def _named(scene: Scene, edits: list[Edit]) -> str:
    if len(edits) != 1:
        return count(len(edits), "edge")
    return " → ".join(
        scene.network.labels.get(end, end) for end in (edits[0].source, edits[0].target)
    )
