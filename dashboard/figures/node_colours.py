"""Ways to colour nodes. Each gives the nodes' colours and a legend of label -> colour."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from dashboard.figures.shifts import SHADES, STEPS, UNMOVED
from dashboard.figures.style import CATEGORIES

OTHER = "#dde3e9"
# The least KL divergence of each shade. Fixed, so that a weak molecule stays pale in any company.
SEPARATION = (
    (2, "2 or more", "#084c59"),
    (0.5, "0.5 to 2", "#2a96a9"),
    (0.1, "0.1 to 0.5", "#a5d8e0"),
    (0, "under 0.1", UNMOVED),
)


@dataclass(frozen=True)
class Colouring:
    colours: dict[str, str] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)


def by_module(module_of: pd.Series, title: Callable[[str], str]) -> Colouring:
    """The modules with most of these molecules get a colour each."""
    common = module_of[module_of != ""].value_counts().index[: len(CATEGORIES)]
    palette = dict(zip(sorted(common, key=lambda name: int(name[1:])), CATEGORIES, strict=False))
    colours = {
        str(node): palette.get(module, OTHER if module else UNMOVED)
        for node, module in module_of.items()
    }
    keys = {title(module): colour for module, colour in palette.items()}
    return _used(colours, keys | {"Other modules": OTHER, "In no module": UNMOVED})


def by_separation(scores: pd.Series) -> Colouring:
    colours = {
        str(node): next((shade for least, _, shade in SEPARATION if score >= least), UNMOVED)
        for node, score in scores.items()
    }
    return _used(colours, {f"Separation {words}": shade for _, words, shade in SEPARATION})


def by_level(levels: pd.Series) -> Colouring:
    """`levels` are in standard deviations from the training average."""
    far, near = STEPS[:2]
    keys = {}
    for way, up in (("above", True), ("below", False)):
        keys[f"{far} SD or more {way} average"] = SHADES[up][0]
        keys[f"{near} to {far} SD {way}"] = SHADES[up][1]
    colours = {
        str(node): SHADES[level > 0][abs(level) < far] if abs(level) >= near else UNMOVED
        for node, level in levels.items()
    }
    return _used(colours, keys | {"Near average": UNMOVED})


def _used(colours: dict[str, str], keys: dict[str, str]) -> Colouring:
    return Colouring(
        colours, {key: shade for key, shade in keys.items() if shade in colours.values()}
    )
