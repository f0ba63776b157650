"""Held-out accuracy against the size of a panel."""

import plotly.graph_objects as go

from dashboard.figures.style import ACCENT, GREY, INK, MUTED, faint, figure
from modeling.analysis.panel_design import PanelDesign


def accuracy_by_size(design: PanelDesign) -> go.Figure:
    """The panels' AUC with its 90% band, between that of all molecules and that of guessing."""
    curve, sizes = design.curve, list(design.sizes)
    ends = [0.5, max(sizes, default=1) + 0.5]

    def level(name: str, auc: float, colour: str, dash: str) -> go.Scatter:
        line = {"color": colour, "dash": dash, "width": 1.5}
        hover = f"{name}: AUC {auc:.2f}<extra></extra>"
        return go.Scatter(
            x=ends, y=[auc] * 2, name=name, mode="lines", line=line, hovertemplate=hover
        )

    traces = [
        go.Scatter(
            x=sizes + sizes[::-1],
            y=[*curve["auc_high"], *curve["auc_low"][::-1]],
            mode="none",
            fill="toself",
            fillcolor=faint(ACCENT),
            hoverinfo="skip",
            showlegend=False,
        ),
        go.Scatter(
            x=sizes,
            y=curve["auc"].tolist(),
            name="Panel, with 90% interval",
            mode="lines+markers",
            line_color=ACCENT,
            marker={"size": [14 if size == design.size else 6 for size in sizes], "opacity": 1},
            customdata=curve[["auc_low", "auc_high", "right", "log_loss"]].to_numpy().tolist(),
            hovertemplate="Panel of %{x}: AUC %{y:.2f} (%{customdata[0]:.2f} to "
            "%{customdata[1]:.2f})<br>%{customdata[2]:.0%} right, log loss "
            "%{customdata[3]:.2f}<extra></extra>",
        ),
        level("All molecules", design.everything.auc, INK, "dash"),
        level("Base rate alone", 0.5, GREY, "dot"),
    ]
    if design.at_usual_depth:
        corrected = go.Scatter(
            x=sizes,
            y=curve["auc_at_usual_depth"].tolist(),
            name="Corrected for depth",
            mode="lines",
            line={"color": MUTED, "width": 1},
            hovertemplate="Panel of %{x}, corrected: AUC %{y:.2f}<extra></extra>",
        )
        traces.insert(2, corrected)
    return figure(
        *traces,
        xaxis={"title": "Molecules in the panel", "range": ends, "tickvals": sizes},
        yaxis={"title": "Held-out AUC", "range": [min([0.5, *curve["auc_low"]]) - 0.03, 1.03]},
        legend_traceorder="normal",
    )
