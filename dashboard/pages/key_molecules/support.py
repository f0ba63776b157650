"""In plain words, how far the subjects bear a ranking out."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from dashboard.components import hint
from dashboard.figures.words import signed
from modeling import Model
from modeling.analysis.support import FALSE_DISCOVERY

FDR = (
    "Of all that differ at least this clearly, the share expected by chance. It comes from each "
    "one's own measurements, with the outcomes shuffled among subjects or their groups."
)
LIKELY_RANK = "Its rank in 90% of resamples of the subjects, or of their groups"
CONTROLS = "_vs_controls"


def headline(ranking: pd.DataFrame, kind: str) -> Component:
    """How many pass, or why that is not said."""
    rate = hint("false discovery rate", FDR)
    if "fdr" not in ranking:
        words: list[Any] = [
            "This ranking has no ",
            rate,
            ": that is for the target host, over all times.",
        ]
        return html.Div(words, id="key-passing", className="muted")
    count = int((ranking["fdr"] <= FALSE_DISCOVERY).sum())
    passing = f"{count:,} of {len(ranking):,} {kind}" if count else f"None of the {kind}"
    verb = "differ" if count > 1 else "differs"
    ending = f" of {FALSE_DISCOVERY:.0%}." + " This order may be luck." * (not count)
    if count and not (ranking["fdr"].head(10) <= FALSE_DISCOVERY).any():
        ending += " None is in the top ten: sort by FDR to see them."
    return html.Div(
        [html.Strong(passing), f" {verb} beyond chance, at a ", rate, ending], id="key-passing"
    )


def facts(model: Model, row: Mapping[str, Any]) -> Component | None:
    """About one row of the ranking."""
    lines = []
    if (rate := row.get("fdr")) is not None:
        low, high = row["rank_low"], row["rank_high"]
        ranks = f"{low:,}" if low == high else f"{low:,} to {high:,}"
        clear = "Differs beyond chance" if rate <= FALSE_DISCOVERY else "Could be chance"
        lines.append(f"{clear}. With subjects resampled it ranks {ranks}.")
    changes: dict[str, Any] = {state: row.get(state + CONTROLS) for state in model.states}
    if known := [f"{s} {signed(change)}" for s, change in changes.items() if pd.notna(change)]:
        lines.append(f"Against controls, on the plot's scale: {', '.join(known)}.")
    return html.P(" ".join(lines), id="key-facts", className="small") if lines else None
