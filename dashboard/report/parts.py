"""What a section of the report is made of. A plain string is a paragraph."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True)
class Said:
    text: str
    style: str  # verdict, caution, small or heading


@dataclass(frozen=True)
class Points:
    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, frame: pd.DataFrame, **columns: str | tuple[str, str]) -> "Table":
        """Those of `columns` that the frame has, each with a heading and perhaps a format."""
        shown = {n: (c, "") if isinstance(c, str) else c for n, c in columns.items() if n in frame}
        rows = [
            [
                "" if pd.isna(row[name]) else format(row[name], spec)
                for name, (_, spec) in shown.items()
            ]
            for row in frame.to_dict("records")
        ]
        return cls([heading for heading, _ in shown.values()], rows)


@dataclass(frozen=True)
class Plots:
    """Side by side, each under its caption."""

    figures: dict[str, go.Figure]
    height: int = 300


Part = str | Said | Points | Table | Plots
