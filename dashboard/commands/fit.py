"""`crom3top fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import modeling
from dashboard.commands.options import (
    PATH,
    each_stage_once,
    fit_options,
    on_workers,
    writable,
)
from dashboard.commands.printing import say

if TYPE_CHECKING:
    from modeling import Study


@click.command()
@click.option("-o", "--output", type=PATH, required=True, callback=writable, help="The model file.")
@fit_options
@on_workers(processes=False)
def fit(study: "Study", output: Path, **settings: Any) -> None:
    """Fit and calibrate a model on one study folder, or on several joined."""
    model = modeling.fit(study, progress=each_stage_once(), **settings)
    model.save(output)
    say(*(f"Caution: {text}" for text in model.provenance.cautions))
    say(*model.notes, *([model.accuracy.sentence] if model.accuracy else []), f"Wrote {output}.")
