"""Hosts compared: their modules' effects, and the weights of borrowed subjects."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import CATEGORIES, INK, MUTED, RULE, colours, figure, plain, symbol
from dashboard.figures.words import clipped, outcome_name

HOST_COLOURS = (INK, *CATEGORIES)


def module_effects(effects: pd.DataFrame, hosts: Sequence[str], difference: str) -> go.Figure:
    """A row for each module, in the order given, with a point and an interval for each host."""
    leaders = effects.drop_duplicates("module").set_index("module")["leaders"].fillna("")
    shown = [host for host in hosts if host in effects["host"].tolist()]
    traces = []
    for at, host in enumerate(shown):
        own, colour = effects[effects["host"] == host], HOST_COLOURS[at % len(HOST_COLOURS)]
        offset = 0.7 * ((at + 0.5) / len(shown) - 0.5)
        traces.append(
            go.Scatter(
                x=own["difference"].tolist(),
                y=(leaders.index.get_indexer(own["module"]) + offset).tolist(),
                error_x={"array": (own["high"] - own["difference"]).tolist(), "width": 0},
                mode="markers",
                name=plain(host),
                marker={"color": colour, "symbol": symbol(at), "size": 8},
                text=[plain(module) for module in own["module"]],
                hovertemplate="%{text}: %{x:+.2f}",
            )
        )
    labels = [plain(clipped(f"{module} · {names}", 36)) for module, names in leaders.items()]
    return figure(
        *traces,
        showlegend=True,
        xaxis={"title": plain(f"Module activity, {difference} (SD)"), "zerolinecolor": MUTED},
        yaxis=_rows(labels),
    )


def subject_weights(weights: pd.DataFrame, labels: Mapping[str, str]) -> go.Figure:
    hosts = pd.Index(weights["host"].unique()).sort_values()
    spread = np.random.default_rng(0).uniform(-0.3, 0.3, len(weights))
    points = weights.assign(row=hosts.get_indexer(weights["host"]) + spread)
    traces = [
        go.Scatter(
            x=own["weight"].tolist(),
            y=own["row"].tolist(),
            mode="markers",
            name=plain(outcome_name(state, labels)),
            marker={"color": colour, "size": 8, "opacity": 0.8},
            text=[plain(subject) for subject in own["subject"]],
            hovertemplate="%{text}: %{x:.2f}<extra></extra>",
        )
        for state, colour in colours(sorted(set(points["outcome"]), reverse=True)).items()
        for own in [points[points["outcome"] == state]]
    ]
    return figure(
        *traces,
        showlegend=True,
        xaxis={"title": "Weight", "rangemode": "tozero"},
        yaxis=_rows([plain(clipped(host, 28)) for host in hosts]),
    )


def _rows(labels: list[str]) -> dict[str, object]:
    """An axis of named rows from the top down, with a line between each two."""
    between = [row + 0.5 for row in range(len(labels) - 1)]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "ticklabelstandoff": 8,
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "minor": {"tickvals": between, "showgrid": True, "gridcolor": RULE},
    }
