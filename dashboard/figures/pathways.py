"""Pathways as bars of how sure each is."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import ACCENT, GREY, MUTED, OUTCOME_COLOURS, figure, plain
from dashboard.figures.words import clipped
from modeling.analysis.pathways import distinct

MOST, ROW, FRAME = 6, 26, 90  # bars for each group; pixels


def pathway_bars(found: pd.DataFrame, most: int = MOST) -> go.Figure:
    """The best distinct pathways of each group in a table of `modeling.analysis.pathways`."""
    shown = distinct(found).groupby("group", sort=False).head(most).reset_index(drop=True)
    bars = [
        go.Bar(
            x=-np.log10(own["fdr"]),
            y=own.index,
            orientation="h",
            name=plain(str(group)[:1].upper() + str(group)[1:]),
            marker_color=OUTCOME_COLOURS.get(
                str(group).removeprefix("higher in "), GREY if number else ACCENT
            ),
            text=[f"{n} of {size}" for n, size in zip(own["overlap"], own["size"], strict=True)],
            textposition="outside",
            textfont={"color": MUTED, "size": 12},
            cliponaxis=False,
            customdata=[(plain(row.pathway), row.fdr) for row in own.itertuples()],
            hovertemplate="%{customdata[0]}<br>%{text} measured members<br>"
            "False discovery rate %{customdata[1]:.1e}<extra></extra>",
        )
        for number, (group, own) in enumerate(shown.groupby("group", sort=False))
    ]
    return figure(
        *bars,
        height=FRAME + ROW * max(len(shown), 2),
        showlegend=True,
        barmode="overlay",
        margin_r=70,
        xaxis={"title": "How sure (−log₁₀ of the false discovery rate)", "fixedrange": True},
        yaxis={
            "tickvals": shown.index,
            "ticktext": [plain(clipped(name, 56)) for name in shown["pathway"]],
            "range": [max(len(shown), 2) - 0.5, -0.5],
            "ticklabelstandoff": 6,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )
