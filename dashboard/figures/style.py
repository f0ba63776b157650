"""The look that all figures share."""

import html
from collections.abc import Iterable
from functools import cache
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

FONT = "-apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"
INK, MUTED, RULE, GREY, ACCENT = "#1c2733", "#5b6877", "#e3e8ee", "#aab4c0", "#0b7285"

# Okabe and Ito's colours, which colour-blind readers tell apart. Blue and vermilion are kept for
# the outcomes and mean nothing else.
TOLERANT, SENSITIVE, RESISTANT = "#0072b2", "#d55e00", "#009e73"
OUTCOME_COLOURS = {"tolerant": TOLERANT, "sensitive": SENSITIVE, "resistant": RESISTANT}
CATEGORIES = ("#cc79a7", "#e6b800", "#44aa99", "#332288", "#88ccee", "#882255", "#999933", "#555")
CONFIG: Any = {"showSendToCloud": False, "displayModeBar": False, "displaylogo": False}
GAMMA, TEXT_LUMINANCE = 2.2, 0.135
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross")


def colours(labels: Iterable[str]) -> dict[str, str]:
    """A colour for each outcome or other label, whatever order they come in."""
    labels = list(labels)
    others = sorted(set(labels) - set(OUTCOME_COLOURS))
    known = OUTCOME_COLOURS | dict(zip(others, cycle(CATEGORIES)))
    return {label: known[label] for label in labels}


def symbol(number: int) -> str:
    """Five symbols against eight colours: forty labels before a look repeats."""
    return SYMBOLS[number % len(SYMBOLS)]


def faint(colour: str, opacity: float = 0.12) -> str:
    red, green, blue = _channels(colour)
    return f"rgba({red},{green},{blue},{opacity})"


def as_text(colour: str) -> str:
    """The same hue, dark enough to read on white or on a selected row."""
    red, green, blue = ((channel / 255) ** GAMMA for channel in _channels(colour))
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    scale = min(1, TEXT_LUMINANCE / luminance) ** (1 / GAMMA)
    return "#" + bytes(int(scale * channel) for channel in _channels(colour)).hex()


def _channels(colour: str) -> bytes:
    digits = colour.lstrip("#")
    return bytes.fromhex(digits if len(digits) == 6 else digits * 2)


def plain(text: object) -> str:
    """Users' text, safe in a Plotly label: Plotly reads tags there, and `%{...}` in hovers."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


@cache
def house_layout() -> dict[str, Any]:
    """The house style as plain data, shared: never change it in place."""
    return figure().to_dict()["layout"]


def figure(*traces: Any, **layout: Any) -> go.Figure:
    """A figure in the house style. `layout` is passed to `update_layout`."""
    axis = {
        "gridcolor": RULE,
        "zerolinecolor": GREY,
        "automargin": True,
        "title": {"standoff": 8, "font": {"size": 13}},
    }
    base = go.Layout(
        template={"layout": {"xaxis": axis, "yaxis": axis}},  # there, a title cannot displace it
        font={"family": FONT, "size": 13, "color": INK},
        colorway=(ACCENT, *CATEGORIES),
        paper_bgcolor="white",
        plot_bgcolor="white",
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        hoverlabel={"bgcolor": "white", "font": {"family": FONT, "color": INK}},
    )
    return go.Figure(list(traces), base).update_layout(**layout)
