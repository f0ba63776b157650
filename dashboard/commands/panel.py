"""`crom3top panel`."""

from typing import TYPE_CHECKING, Any

import click

from dashboard.commands.options import each_stage_once, fit_options, on_workers
from dashboard.commands.printing import print_table, say

if TYPE_CHECKING:
    from modeling import Study


@click.command()
@click.option("--layer", metavar="NAME", help="Choose only from this layer.")
@fit_options
@on_workers(processes=True)
def panel(study: "Study", **settings: Any) -> None:
    """The fewest molecules that keep most of the accuracy.

    A row's scores are for a panel of its size, on held-out subjects.
    """
    from modeling.analysis.panel import design_panel

    design = design_panel(study, progress=each_stage_once(), **settings)
    say(*filter(None, [design.sentence, design.depth_note]))
    print_table(design.table())
