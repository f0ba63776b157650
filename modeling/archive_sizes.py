"""Whether the parts of a stored model agree in size, so that no index can point outside them."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

# By class and field, a name for each axis. Axes of one name have one length throughout a file.
AXES = {
    "Model": {"calibrations": "hosts"},
    "Predictor": {"scales": "hosts"},
    "Molecules": {"layers": "molecules", "names": "molecules"},
    "Scale": {"baseline": "molecules"},
    "Parameters": {
        "means": "outcomes pathogens hosts causes",
        "covariances": "outcomes causes causes",
        "responses": "hosts",
    },
    "Response": {"intercepts": "molecules", "effects": "molecules causes", "noise": "molecules"},
    "Wiring": {"weights": "molecules molecules"},
    "Signatures": {
        "components": "components molecules",
        "rest": "molecules",
        "with_outcome": "outcomes molecules",
        "relevance": "kinds molecules",
        "penalties": "kinds",
        "usual": "moments molecules",
    },
    "Dynamics": {
        "presence": "outcomes knots",
        "course": "hosts knots drifting",
        "by_phase": "hosts phases drifting",
        "by_pathogen": "pathogens drifting",
        "slopes": "modules",
        "drift": "drifting",
        "noise": "drifting",
        "timescales": "drifting",
    },
    "Clock": {"units": "hosts", "paces": "hosts"},
    "Phases": {
        "knots": "knots",
        "outcome": "phases",
        "state": "phases",
        "initial": "phases",
        "rates": "gaps phases phases",
    },
    "Memory": {"own": "molecules", "lagged": "molecules molecules"},
    "Calibration": {"subjects": "outcomes"},
    "Curve": {"mix": "kinds", "load": "draws"},
    "Modules": {"samples": "samples"},
    "Clusters": {"assignment": "molecules", "strength": "molecules"},
}
# By class and field, the columns that a table with any rows must have.
COLUMNS = {
    "Model": {
        "edges": "source target sign confidence directed lag origin weight",
        "set_aside": "source target reason",
        "held_out": "sample subject outcome",
        "matching": "host layer name id how",
    },
    "Support": {"molecules": "fdr rank_low rank_high", "modules": "fdr rank_low rank_high"},
    "Evaluation": {
        "methods": "method label kind",
        "calls": "method repeat fold sample subject group outcome",
    },
    "PanelDesign": {"molecules": "molecule layer id bits"},
}


def check_sizes(value: Any) -> None:
    """Raise `ValueError` unless they agree."""
    _walk(value, {})


def _walk(value: Any, sizes: dict[str, int]) -> None:
    if is_dataclass(value):
        for name, axes in AXES.get(type(value).__name__, {}).items():
            if (part := getattr(value, name)) is not None:
                _measure(part, axes, sizes)
        for name, columns in COLUMNS.get(type(value).__name__, {}).items():
            _has(getattr(value, name), columns.split())
        for field in fields(value):
            _walk(getattr(value, field.name), sizes)
        _check_own(value, sizes)
    elif isinstance(value, dict):
        _walk(tuple(value.values()), sizes)
    elif isinstance(value, tuple) and value and not isinstance(value[0], str):
        for item in value:
            _walk(item, sizes)


def _check_own(value: Any, sizes: dict[str, int]) -> None:
    """What `AXES` cannot say."""
    match type(value).__name__:
        case "Model":
            for end in ("source_index", "target_index"):
                _index(value.edges[end].to_numpy(), sizes["molecules"])
            _agree(len(value.modules.clusters.activities) == sizes["modules"])
            _has(value.held_out, [f"p_{state}" for state in value.states])
        case "Evaluation":
            _has(value.calls, [f"p_{state}" for state in value.states])
        case "Predictor":
            _index(np.array([value.target]), sizes["hosts"])
        case "Scale":
            _measure(value.range.centre, "molecules", sizes)
            for layer, members in value.molecules.by_layer.items():
                _agree(len(value.transforms[layer].offsets) == len(members))
        case "Transform":
            _agree(value.offsets.shape == value.typical.shape == value.anchors.shape)
        case "Range":
            _agree((4, *value.centre.shape) == (4, *value.spread.shape) == value.marks.shape)
        case "Signatures":
            _agree(len(value.usual) == len(value.knots) + 1)
        case "Calibration":
            _agree(value.sizes.shape == value.usual_misfit.shape)
        case "Parameters":
            _agree(0 <= value.modules < sizes["causes"])
            sizes["modules"] = value.modules
            for name in ("outcome", "pathogen", "host"):
                _measure(value.discrete.variables[name].states, f"{name}s", sizes)
        case "DiscreteNetwork":
            for name, own in value.variables.items():
                shape = [len(value.variables[n].states) for n in (*own.parents, name)]
                _agree(list(own.table.shape) == shape)
        case "Phases":
            _index(np.append(value.outcome, value.state), sizes["outcomes"])
            _agree(len(value.rates) == len(value.knots) - 1)
        case "Clusters":
            _index(value.assignment + 1, len(value.activities) + 1)  # -1 is in no module
        case "Modules":
            _agree(value.clusters.activities.shape[1] == len(value.samples))
        case "BySize" | "Curve":
            _agree(len(value.sizes) == len(value.random) == len(value.top))
            for draws in (*value.random, *value.top, *value.layers.values()):
                _measure(draws, "draws", sizes)
        case "PanelDesign":
            _agree(len(value.sizes) == len(value.accuracies))


def _measure(part: Any, axes: str, sizes: dict[str, int]) -> None:
    shape = (len(part),) if isinstance(part, tuple) else part.shape
    for axis, length in zip(axes.split(), shape, strict=True):
        _agree(sizes.setdefault(axis, length) == length)


def _has(table: pd.DataFrame | None, columns: list[str]) -> None:
    _agree(table is None or not len(table) or set(columns) <= set(table))


def _index(positions: np.ndarray, length: int) -> None:
    if len(positions):
        _agree(positions.dtype.kind in "iu" and 0 <= positions.min() <= positions.max() < length)


def _agree(condition: bool) -> None:
    if not condition:
        raise ValueError("Its parts do not agree in size")
