"""A Plotly figure on a page."""

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components.frame import downloadable
from dashboard.figures.style import CONFIG
from dashboard.figures.style import figure as blank


def graph(id: str, figure: go.Figure | dict | None, name: str, height: int = 320) -> Component:
    """A figure that downloads as `name`.svg or .png. Callbacks set `id`'s `figure`."""
    plot = dcc.Graph(
        id=id,
        figure=figure or blank(xaxis_visible=False, yaxis_visible=False),
        config=CONFIG,
        responsive=True,
        style={"height": height},
    )
    # The box keeps the figure's place while Plotly loads, so that the page does not jump.
    return downloadable(html.Div(plot, style={"minHeight": height}), name, "SVG", "PNG")
