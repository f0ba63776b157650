"""A knockout on the network: which molecules to draw, and their colours."""

from collections.abc import Sequence

import pandas as pd

from dashboard.figures import neighbourhoods as near
from dashboard.figures.modules import HIGHER, LOWER

UNMOVED = "#ffffff"
# The least shift of each shade, in standard deviations. Fixed, so that a tiny shift stays pale.
STEPS = (1, 0.25, 0)
SHADES = {True: (HIGHER, "#e0b93f", "#f6ebc3"), False: (LOWER, "#a58fd0", "#e4dcf2")}
SIZES = ("1 SD or more", "0.25 to 1 SD", "under 0.25 SD")
LEADERS, MOST_DRAWN = 6, 14
MOST_EDGES = 22  # more, and one is hard to click


def shift_colour(shift: float) -> str:
    return SHADES[shift > 0][next(at for at, least in enumerate(STEPS) if abs(shift) >= least)]


def shift_keys() -> dict[str, str]:
    """The legend: each label's colour."""
    return {
        f"{way} {size}": colour
        for way, up in (("Up", True), ("Down", False))
        for size, colour in zip(SIZES, SHADES[up], strict=True)
    } | {"Unchanged": UNMOVED}


def essential(changed: Sequence[str], shifted: Sequence[str]) -> list[str]:
    """What must be on screen: the latest changes, and the molecules that shift most."""
    return list(dict.fromkeys([*changed[-LEADERS:], *shifted[:LEADERS]]))


def surroundings(edges: pd.DataFrame, needed: list[str], shifted: Sequence[str]) -> list[str]:
    """`needed`, then as many shifted molecules and neighbours as stay readable."""
    wanted = [*needed, *shifted[:MOST_DRAWN], *near.ends(near.touching(edges, needed))]
    nodes = list(dict.fromkeys(wanted))[:MOST_DRAWN]
    edges = near.among(edges, nodes)
    while len(nodes) > len(needed) and len(near.among(edges, nodes)) > MOST_EDGES:
        nodes.pop()
    return nodes
